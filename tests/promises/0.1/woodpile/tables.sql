BEGIN TRANSACTION;
CREATE TABLE kibitz_editions (
	game TEXT NOT NULL, 
	version VARCHAR(80) NOT NULL, 
	files JSON NOT NULL, 
	PRIMARY KEY (game, version)
);
INSERT INTO "kibitz_editions" VALUES('woodpile.py','sha256:ccb7d4d890b2fae9f7862d9f5e1bf1bad09d7cefe2fd9b07e14761d463797df6','[["woodpile.py", "IiIiVGFrZSB0aGUgdG9wIGNhcmQgb2YgdGhlIGhlYXAuIEluIHRoZSBmaXJzdCByZWxlYXNlLCBhIGxpc3QgdGhhdCBmaWxsKCkgd2FzIGdpdmVuIHdhcyBzb3J0ZWQuIiIiCgpmcm9tIGtpYml0eiBpbXBvcnQgQ2FyZCwgQ2FyZHMsIEdhbWUsIEhhbmQsIFBlclNlYXQsIFBpbGUsIFNlYXQsIG1vdmUsIHB1YmxpYwoKT0FLLCBFTE0sIEFTSCA9IENhcmQoIk9hayIsIHdvcnRoPTEpLCBDYXJkKCJFbG0iLCB3b3J0aD01KSwgQ2FyZCgiQXNoIiwgd29ydGg9MikKCgpjbGFzcyBXb29kcGlsZShHYW1lLCBwbGF5ZXJzPTIsIGNhcmRzPUNhcmRzKHtPQUs6IDIsIEVMTTogMSwgQVNIOiAxfSkpOgogICAgaGVhcDogUGlsZSA9IHB1YmxpYygpCiAgICB0YWtlbjogUGVyU2VhdFtIYW5kXSA9IHB1YmxpYygpCgogICAgZGVmIHNldHVwKHNlbGYpIC0+IE5vbmU6CiAgICAgICAgc2VsZi5oZWFwLmZpbGwoW09BSywgQVNILCBPQUssIEVMTV0pCgogICAgQG1vdmUKICAgIGRlZiB0YWtlKHNlbGYsIHNlYXQ6IFNlYXQpIC0+IE5vbmU6CiAgICAgICAgc2VsZi5zYXkoZiJ7c2VhdH0gdG9vayB0aGUge3NlbGYuaGVhcC50b3B9LiIpCiAgICAgICAgc2VsZi50ZWxsKHNlYXQsIGYiSXQgaXMgd29ydGgge3NlbGYuaGVhcC50b3Aud29ydGh9LiIpCiAgICAgICAgc2VsZi5oZWFwLm1vdmUoc2VsZi5oZWFwLnRvcCwgc2VsZi50YWtlbltzZWF0XSkKICAgICAgICBpZiBsZW4oc2VsZi5oZWFwKSA+IDI6CiAgICAgICAgICAgIHNlbGYuYXNrKHNlbGYubGVmdF9vZihzZWF0KSkKICAgICAgICBlbHNlOgogICAgICAgICAgICBzZWxmLmVuZCgidHdvIHdlcmUgdGFrZW4iKQoKICAgIGRlZiBzY29yZShzZWxmLCBzZWF0OiBTZWF0KSAtPiBpbnQ6CiAgICAgICAgcmV0dXJuIHN1bShjYXJkLndvcnRoIGZvciBjYXJkIGluIHNlbGYudGFrZW5bc2VhdF0pCg=="]]');
CREATE TABLE kibitz_entries (
	table_id VARCHAR(32) NOT NULL, 
	number INTEGER NOT NULL, 
	at DOUBLE NOT NULL, 
	kind VARCHAR(16) NOT NULL, 
	data JSON NOT NULL, 
	PRIMARY KEY (table_id, number), 
	FOREIGN KEY(table_id) REFERENCES kibitz_tables (id) ON DELETE CASCADE
);
INSERT INTO "kibitz_entries" VALUES('kipxrupvdmbqcfgi',0,1.79860178266684126854e+09,'seated','{"seat": 0, "name": "Ann", "key": "fd5ea691fd0248dda98241f5c2dc4560a6d4538024886cba529f73a5b7134d38", "bot": null, "invited": false}');
INSERT INTO "kibitz_entries" VALUES('kipxrupvdmbqcfgi',1,1.79860178267705249788e+09,'seated','{"seat": 1, "name": "Bo", "key": "86de05cf6a35772f01fa1887f2aba9b8cc42def557eccc7f89242c3dcaa3e1aa", "bot": null, "invited": false}');
INSERT INTO "kibitz_entries" VALUES('kipxrupvdmbqcfgi',2,1.79860178268659853936e+09,'moved','{"seat": 0, "move": "take", "by": "person", "request_id": "r0", "reading": 0.4}');
INSERT INTO "kibitz_entries" VALUES('kipxrupvdmbqcfgi',3,1.79860178270034885405e+09,'moved','{"seat": 1, "move": "take", "by": "person", "request_id": "r1", "reading": 0.4}');
CREATE TABLE kibitz_notes (
	topic VARCHAR(255) NOT NULL, 
	name VARCHAR(255) NOT NULL, 
	data JSON NOT NULL, 
	PRIMARY KEY (topic, name)
);
CREATE TABLE kibitz_tables (
	id VARCHAR(32) NOT NULL, 
	kind VARCHAR(16) NOT NULL, 
	game TEXT NOT NULL, 
	players INTEGER NOT NULL, 
	opening JSON NOT NULL, 
	settings JSON NOT NULL, 
	created_at DOUBLE NOT NULL, 
	updated_at DOUBLE NOT NULL, 
	length INTEGER NOT NULL, 
	due_at DOUBLE, 
	status VARCHAR(16) NOT NULL, 
	summary JSON NOT NULL, 
	record JSON, 
	PRIMARY KEY (id)
);
INSERT INTO "kibitz_tables" VALUES('kipxrupvdmbqcfgi','match','woodpile.py',2,'{"rules": "sha256:ccb7d4d890b2fae9f7862d9f5e1bf1bad09d7cefe2fd9b07e14761d463797df6", "options": {}, "generator": "shake256", "seed": "325991262231579628242270023358277084216"}','{"clock": null, "hints": true, "pace": 1.0}',1.79860178265422582626e+09,1.79860178270034885405e+09,4,NULL,'finished','{"active_at": 1798601782.7003489, "names": ["Ann", "Bo"], "to_act": [], "winners": [1]}','{"format": 1, "game": "woodpile.py", "rules": "sha256:ccb7d4d890b2fae9f7862d9f5e1bf1bad09d7cefe2fd9b07e14761d463797df6", "players": 2, "options": {}, "generator": "shake256", "seed": "325991262231579628242270023358277084216", "moves": [{"seat": 0, "move": "take"}, {"seat": 1, "move": "take"}], "log": [{"after": 1, "to": null, "text": "Player 1 took the Ash."}, {"after": 1, "to": 0, "text": "It is worth 2."}, {"after": 2, "to": null, "text": "Player 2 took the Elm."}, {"after": 2, "to": 1, "text": "It is worth 5."}], "result": {"scores": [2, 5], "winners": [1], "reason": "two were taken"}, "seats": [{"name": "Ann", "bot": null}, {"name": "Bo", "bot": null}]}');
CREATE TABLE kibitz_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT kibitz_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "kibitz_version" VALUES('2');
CREATE INDEX ix_kibitz_tables_due_at ON kibitz_tables (due_at);
CREATE INDEX ix_kibitz_tables_updated_at ON kibitz_tables (updated_at);
COMMIT;

BEGIN TRANSACTION;
CREATE TABLE kibitz_editions (
	game TEXT NOT NULL, 
	version VARCHAR(80) NOT NULL, 
	files JSON NOT NULL, 
	PRIMARY KEY (game, version)
);
CREATE TABLE kibitz_entries (
	table_id VARCHAR(32) NOT NULL, 
	number INTEGER NOT NULL, 
	at DOUBLE NOT NULL, 
	kind VARCHAR(16) NOT NULL, 
	data JSON NOT NULL, 
	PRIMARY KEY (table_id, number), 
	FOREIGN KEY(table_id) REFERENCES kibitz_tables (id) ON DELETE CASCADE
);
INSERT INTO "kibitz_entries" VALUES('ukvhpjqimhxjznkd',0,1.74638585587949872013e+09,'seated','{"seat": 0, "name": "ann", "key": "373233f9b3c98b07c357cce463d0318a6ba746b04ca722706553fefcd4018694", "bot": null, "invited": false}');
INSERT INTO "kibitz_entries" VALUES('ukvhpjqimhxjznkd',1,1.74638585587949872013e+09,'seated','{"seat": 1, "name": "bo", "key": "053b012a632b81a6473eda6c6f85e12e59909e4b94c2c6cdfb8e27ac40c491c6", "bot": null, "invited": false}');
INSERT INTO "kibitz_entries" VALUES('ukvhpjqimhxjznkd',2,1.74638585615323448183e+09,'keyed','{"seat": 0, "use": "recovery", "key": "233762212a902a2ccb471f2412cf2f620322abca71d2c54faaf2c44a0885e808"}');
INSERT INTO "kibitz_entries" VALUES('ukvhpjqimhxjznkd',3,1.74638585615323448183e+09,'keyed','{"seat": 1, "use": "recovery", "key": "7ae2898379d2d00e3f4982441f9f5dade682219e80108624eb1388d08e2b3360"}');
INSERT INTO "kibitz_entries" VALUES('ukvhpjqimhxjznkd',4,1.74638585618818473815e+09,'renamed','{"seat": 0, "name": "annie"}');
INSERT INTO "kibitz_entries" VALUES('ukvhpjqimhxjznkd',5,1.74638585718870401378e+09,'moved','{"seat": 0, "move": "bet 4", "by": "person", "request_id": "9c1113c32a94dd08d36e56a1", "reading": null}');
INSERT INTO "kibitz_entries" VALUES('ukvhpjqimhxjznkd',6,1.74638585721108531949e+09,'keyed','{"seat": 0, "use": "browser", "key": "ae55289176a36e6fd7668337216f850f42579c9994ebe092e48eb2d94ea0a3b5"}');
CREATE TABLE kibitz_notes (
	topic VARCHAR(255) NOT NULL, 
	name VARCHAR(255) NOT NULL, 
	data JSON NOT NULL, 
	PRIMARY KEY (topic, name)
);
INSERT INTO "kibitz_notes" VALUES('irc 127.0.0.1 un','#games','{"id": "#games", "game": "bidwar-blackjack", "options": {"hands": 1}, "clock": 259200, "hints": true, "players": null, "members": [{"name": "annie", "person": "guest c72409b39a1a7203", "bot": null, "has_code": true, "left": false, "told": 1, "heard": 0, "last_seen": {"nick": "annie", "mask": "~same@127.0.0.1", "signed_on": "1798225854"}}, {"name": "bo", "person": "guest f72894c0a22e46f0", "bot": null, "has_code": true, "left": false, "told": 1, "heard": 0, "last_seen": {"nick": "bo", "mask": "~same@127.0.0.1", "signed_on": "1798225854"}}], "table": "ukvhpjqimhxjznkd", "over": false, "active_at": 1746385855.878501, "told": 1, "heard": 0, "reminded_of": null}');
INSERT INTO "kibitz_notes" VALUES('irc 127.0.0.1 un','#lobby','{"id": "#lobby", "game": "bailout", "options": {"bank": 9000}, "clock": 600, "hints": true, "players": null, "members": [{"name": "cy", "person": "guest 2aca92a92c84e809", "bot": null, "has_code": false, "left": false, "told": 0, "heard": 0, "last_seen": {"nick": "cy", "mask": "~same@127.0.0.1", "signed_on": "1798225857"}}, {"name": "", "person": null, "bot": "easy", "has_code": false, "left": false, "told": 0, "heard": 0, "last_seen": null}], "table": null, "over": false, "active_at": 1746385857.318944, "told": 0, "heard": 0, "reminded_of": null}');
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
INSERT INTO "kibitz_tables" VALUES('ukvhpjqimhxjznkd','match','bidwar-blackjack',2,'{"rules": "1", "options": {"minimum": 2, "maximum": 10, "increment": 1, "chips": 100, "hands": 1, "splitting": false, "insurance": false}, "generator": "shake256", "seed": "79249112330329580117002179993420461331"}','{"clock": 259200, "hints": true, "pace": 0.3}',1.74638585587949872013e+09,1.74638585721108531949e+09,7,1.74664505617949867245e+09,'playing','{"active_at": 1746385856.1881847, "names": ["annie", "bo"], "to_act": [1], "winners": null}',NULL);
CREATE TABLE kibitz_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT kibitz_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "kibitz_version" VALUES('2');
CREATE INDEX ix_kibitz_tables_due_at ON kibitz_tables (due_at);
CREATE INDEX ix_kibitz_tables_updated_at ON kibitz_tables (updated_at);
COMMIT;

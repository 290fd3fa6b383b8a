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
INSERT INTO "kibitz_entries" VALUES('vkehduvnxqdqkycr',0,1.79861175992635750767e+09,'seated','{"seat": 0, "name": "Ann", "key": "6a2225c9effe7675c927a6cd30d0df388984c42d8487a4917c49511899254f14", "bot": null, "invited": false, "outcome": null}');
INSERT INTO "kibitz_entries" VALUES('vkehduvnxqdqkycr',1,1.79861175994596981997e+09,'seated','{"seat": 1, "name": "Bo", "key": "b257aed0df581787aa8263f1b4d202e6ec3030ec4f0f87282d15898e2a0823b5", "bot": null, "invited": false, "outcome": null}');
INSERT INTO "kibitz_entries" VALUES('vkehduvnxqdqkycr',2,1.79861175996788668629e+09,'seated','{"seat": 2, "name": "Cy", "key": "fce62afaeb424a9dbb5b9c3ab22b3c70f26efabd7b400bb7055343f8f1dafc1e", "bot": null, "invited": false, "outcome": {"lines": [["Round 1, in the order Player 3, Player 1 and Player 2.", null]], "digest": null}}');
INSERT INTO "kibitz_entries" VALUES('vkehduvnxqdqkycr',3,1.79861176000443196299e+09,'moved','{"seat": 2, "move": "cut taxes", "by": "person", "request_id": "r0", "reading": 0.4, "told": false, "outcome": {"lines": [["Player 3 cut taxes: everyone lost $1,000.", null]], "digest": null}, "disclosure": "nothing"}');
INSERT INTO "kibitz_entries" VALUES('vkehduvnxqdqkycr',4,1.7986117600513072014e+09,'undoasked','{"seat": 2}');
INSERT INTO "kibitz_entries" VALUES('vkehduvnxqdqkycr',5,1.79861176008182954786e+09,'undoanswered','{"seat": 0, "agrees": true}');
CREATE TABLE kibitz_held_seats (
	browser VARCHAR(64) NOT NULL, 
	table_id VARCHAR(32) NOT NULL, 
	seat INTEGER NOT NULL, 
	at DOUBLE NOT NULL, 
	sealed_token TEXT NOT NULL, 
	PRIMARY KEY (browser, table_id, seat), 
	FOREIGN KEY(table_id) REFERENCES kibitz_tables (id) ON DELETE CASCADE
);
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
INSERT INTO "kibitz_tables" VALUES('vkehduvnxqdqkycr','match','bailout',3,'{"rules": "1", "options": {"cost": "cumulative", "threshold": "reach", "red_chips": "cancel", "bank": 35100, "max_rounds": 100}, "generator": "shake256", "seed": "100805192953586538667271885922070440721"}','{"clock": null, "hints": true, "pace": 1.0}',1.79861175985940194123e+09,1.79861176008182954786e+09,6,NULL,'playing','{"active_at": 1798611760.0818295, "names": ["Ann", "Bo", "Cy"], "to_act": [0], "away": [], "deserted": false, "winners": null, "rematch": null, "invited": [], "undo_waiting": [1]}',NULL);
CREATE TABLE kibitz_uptimes (
	name TEXT NOT NULL, 
	seen_at DOUBLE NOT NULL, 
	outages JSON NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "kibitz_uptimes" VALUES('bailout',1.79861175984037852289e+09,'[[0.0, 1798611759.6964383]]');
INSERT INTO "kibitz_uptimes" VALUES('bidwar-blackjack',1.79861175984037852289e+09,'[[0.0, 1798611759.696443]]');
INSERT INTO "kibitz_uptimes" VALUES('christmas-shop-assistant',1.79861175984037852289e+09,'[[0.0, 1798611759.6964478]]');
INSERT INTO "kibitz_uptimes" VALUES('nuke-nations',1.79861175984037852289e+09,'[[0.0, 1798611759.6964538]]');
INSERT INTO "kibitz_uptimes" VALUES('one-mans-trash',1.79861175984037852289e+09,'[[0.0, 1798611759.696462]]');
INSERT INTO "kibitz_uptimes" VALUES('un-desk',1.79861175984037852289e+09,'[[0.0, 1798611759.6964242]]');
CREATE TABLE kibitz_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT kibitz_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "kibitz_version" VALUES('3');
CREATE INDEX ix_kibitz_tables_due_at ON kibitz_tables (due_at);
CREATE INDEX ix_kibitz_tables_updated_at ON kibitz_tables (updated_at);
CREATE INDEX ix_kibitz_held_seats_table_id ON kibitz_held_seats (table_id);
COMMIT;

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
INSERT INTO "kibitz_entries" VALUES('faptfgefnjzcyepa',0,1.7986032184982817173e+09,'seated','{"seat": 0, "name": "Ann", "key": "9ce76d72e28c77a5dfcb9931f5824bb60a7e0952460406762bf62d92ff10895f", "bot": null, "invited": false}');
INSERT INTO "kibitz_entries" VALUES('faptfgefnjzcyepa',1,1798603218.51045,'seated','{"seat": 1, "name": "Bo", "key": "209daa3b401382eb3bee4be124f7bc1429b6d6e595e84a46e4a008308bc7afe1", "bot": null, "invited": false}');
INSERT INTO "kibitz_entries" VALUES('faptfgefnjzcyepa',2,1.79860321853752970697e+09,'drafted','{"seat": 0, "clauses": "trade Brisk"}');
INSERT INTO "kibitz_entries" VALUES('faptfgefnjzcyepa',3,1.79860321855389904978e+09,'moved','{"seat": 1, "move": "trade Aurel; bank", "by": "person", "request_id": "r0", "reading": null, "told": false}');
CREATE TABLE kibitz_held_seats (
	browser VARCHAR(64) NOT NULL, 
	table_id VARCHAR(32) NOT NULL, 
	seat INTEGER NOT NULL, 
	at DOUBLE NOT NULL, 
	sealed_token TEXT NOT NULL, 
	PRIMARY KEY (browser, table_id, seat), 
	FOREIGN KEY(table_id) REFERENCES kibitz_tables (id) ON DELETE CASCADE
);
INSERT INTO "kibitz_held_seats" VALUES('72ad8d4670198a3217a8479480bcd745faf3670f3057dbd1cca20e30053d7420','faptfgefnjzcyepa',0,1.79860321857184267046e+09,'638f9f35c18c90a01ddca5a15e482990da172c81d2118b2a7426344a350a378b8b2b3f1d8fa879f03e2dbdb17fc7c4e714faa3ddd2fcacb6f3a79ccb536d09b1');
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
INSERT INTO "kibitz_tables" VALUES('faptfgefnjzcyepa','match','nuke-nations',2,'{"rules": "1", "options": {"turns": 2, "starting_power": 10, "build_power": 2, "trade_power": 2, "mutual_trade_power": 4, "clean_power": 1, "clean_fallout": 2, "inspect_power": 4, "allowed_missiles": 3, "sanction_power": 3, "largest_strike": 3, "largest_retaliation": 3, "shield_stops": 2, "hit_damage": 3, "hit_power": 3, "hit_fallout": 1, "bank_reserve": 2, "spy_reserve": 3, "arm_missiles": 2, "most_missiles": 6, "fallout_per_nation": 4, "fallout_margin": 1}, "generator": "shake256", "seed": "331706141669233823852342119609211969820"}','{"clock": 86400, "hints": true, "pace": 0.0}',1.79860321846239495273e+09,1.79860321855389904978e+09,4,1798689618.51045,'playing','{"active_at": 1798603218.51045, "names": ["Ann", "Bo"], "to_act": [0], "away": [], "deserted": false, "winners": null}',NULL);
CREATE TABLE kibitz_uptimes (
	name TEXT NOT NULL, 
	seen_at DOUBLE NOT NULL, 
	outages JSON NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "kibitz_uptimes" VALUES('bailout',1.79860322248771262168e+09,'[[0.0, 1798603218.380399]]');
INSERT INTO "kibitz_uptimes" VALUES('bidwar-blackjack',1.79860322248771262168e+09,'[[0.0, 1798603218.3804033]]');
INSERT INTO "kibitz_uptimes" VALUES('christmas-shop-assistant',1.79860322248771262168e+09,'[[0.0, 1798603218.3804076]]');
INSERT INTO "kibitz_uptimes" VALUES('nuke-nations',1.79860322248771262168e+09,'[[0.0, 1798603218.3804123]]');
INSERT INTO "kibitz_uptimes" VALUES('one-mans-trash',1.79860322248771262168e+09,'[[0.0, 1798603218.380419]]');
INSERT INTO "kibitz_uptimes" VALUES('un-desk',1.79860322248771262168e+09,'[[0.0, 1798603218.3803856]]');
CREATE TABLE kibitz_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT kibitz_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "kibitz_version" VALUES('3');
CREATE INDEX ix_kibitz_tables_updated_at ON kibitz_tables (updated_at);
CREATE INDEX ix_kibitz_tables_due_at ON kibitz_tables (due_at);
CREATE INDEX ix_kibitz_held_seats_table_id ON kibitz_held_seats (table_id);
COMMIT;

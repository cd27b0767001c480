-- A store of format 1. Never edit it: add a file for each new format.
CREATE TABLE results (
	id TEXT NOT NULL, owner TEXT NOT NULL, expires INTEGER NOT NULL, body BLOB NOT NULL,
	PRIMARY KEY (id, owner));
CREATE INDEX results_by_expiry ON results (expires);
CREATE TABLE captures (id TEXT PRIMARY KEY, expires INTEGER NOT NULL, body BLOB NOT NULL);
CREATE INDEX captures_by_expiry ON captures (expires);
CREATE TABLE counts (
	start INTEGER NOT NULL, agent TEXT NOT NULL, metric TEXT NOT NULL, label TEXT NOT NULL, n INTEGER NOT NULL,
	PRIMARY KEY (start, agent, metric, label)) WITHOUT ROWID;
CREATE TABLE ledger (
	start INTEGER NOT NULL, agent TEXT NOT NULL, key_name TEXT NOT NULL, check_name TEXT NOT NULL, model TEXT NOT NULL,
	requests INTEGER NOT NULL, input_tokens INTEGER NOT NULL, output_tokens INTEGER NOT NULL,
	unknown INTEGER NOT NULL, unpriced INTEGER NOT NULL, cost INTEGER NOT NULL,
	PRIMARY KEY (start, agent, key_name, check_name, model)) WITHOUT ROWID;
CREATE TABLE overrides (agent TEXT PRIMARY KEY, body BLOB NOT NULL);
CREATE TABLE audit (at INTEGER NOT NULL, agent TEXT NOT NULL, caller TEXT NOT NULL, was TEXT NOT NULL, became TEXT NOT NULL);
CREATE INDEX audit_by_time ON audit (at);
INSERT INTO results VALUES ('r1', 'app', 32503680000000, CAST('{"id":"r1"}' AS BLOB));
INSERT INTO captures VALUES ('c1', 32503680000000, CAST('a capture' AS BLOB));
INSERT INTO counts VALUES (1767225600, 'help', 'claims', 'supported', 7);
INSERT INTO ledger VALUES (1767225600, 'help', 'app', 'chat', 'small', 1, 2, 3, 4, 5, 6);
INSERT INTO overrides VALUES ('help', CAST('{}' AS BLOB));
INSERT INTO audit VALUES (1767225600000, 'help', '192.0.2.1', '', '{}');
PRAGMA user_version = 1;

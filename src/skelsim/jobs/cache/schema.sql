-- The cache's format 1. prompt, answer and text are JSON; the times are Unix seconds.
CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT, key BLOB NOT NULL UNIQUE, scope BLOB NOT NULL,
    stored REAL NOT NULL, expires REAL NOT NULL, used REAL NOT NULL,
    prompt TEXT NOT NULL, answer TEXT NOT NULL);
CREATE INDEX by_scope ON entries (scope);
CREATE INDEX by_expiry ON entries (expires, stored);
CREATE INDEX by_use ON entries (used);

-- No id comes twice, so a process catches up by reading those above the last that it saw.
CREATE TABLE parts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    context BLOB NOT NULL, model TEXT NOT NULL, signs BLOB NOT NULL, text TEXT NOT NULL);
CREATE INDEX by_entry ON parts (entry);
CREATE INDEX by_context ON parts (context, id, model, signs);

-- count(*) would read every row.
CREATE TABLE size AS SELECT 0 AS entries;
CREATE TRIGGER grow AFTER INSERT ON entries BEGIN UPDATE size SET entries = entries + 1; END;
CREATE TRIGGER wane AFTER DELETE ON entries BEGIN UPDATE size SET entries = entries - 1; END;

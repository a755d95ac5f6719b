-- A random token for each publish to Neo4j that this workspace began. A database keeps the latest, so one that
-- shows a token missing from here was written by another workspace, or by a copy that has gone its own way.
CREATE TABLE publications (token TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

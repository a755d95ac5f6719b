-- Single values: the workspace's id, the present build and graph, and the revisions that say what is pending.
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

-- Single values: the workspace's id, the present build and graph, and the revisions that say what is pending.
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

-- Each version of each file that was read; ingest/registry.py explains the columns.
CREATE TABLE sources (
    path TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    stamp TEXT NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('file', 'kept', 'import')),
    columns TEXT NOT NULL,
    scope TEXT NOT NULL,
    part TEXT NOT NULL,
    PRIMARY KEY (path, fingerprint)
) STRICT;

-- Posts (by id) and authors (by pseudonym) that must stay out of the workspace.
CREATE TABLE tombstones (
    kind TEXT NOT NULL CHECK (kind IN ('post', 'author')),
    id TEXT NOT NULL,
    PRIMARY KEY (kind, id)
) STRICT;

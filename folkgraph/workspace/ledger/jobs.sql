-- Queued work. The queue only carries ids; this table is the truth about each job.
CREATE TABLE jobs (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    arguments TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('queued', 'running', 'cancelling', 'cancelled', 'failed', 'done')),
    attempts INTEGER NOT NULL DEFAULT 0,
    stage TEXT,
    done INTEGER,
    total INTEGER,
    result TEXT,
    error TEXT,
    created TEXT NOT NULL,
    finished TEXT,
    sources TEXT  -- an upload once it has been read, as JSON, so that the file can go
) STRICT;

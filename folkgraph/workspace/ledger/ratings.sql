-- A study is a fixed list of items, and the rubric (as JSON) by which they are rated.
CREATE TABLE studies (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    digest TEXT NOT NULL UNIQUE,
    rubric TEXT NOT NULL,
    seed INTEGER NOT NULL,
    created TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    closed INTEGER NOT NULL DEFAULT 0  -- until then, only the owner sees its ratings
) STRICT;

-- One showing of one wording. `subject` is a triple's or a hypothesis's id; a repeat is a second item with
-- the same subject. A claim that was rated on its own has an item without a study.
CREATE TABLE items (
    id TEXT PRIMARY KEY,
    study INTEGER REFERENCES studies ON DELETE CASCADE,
    position INTEGER NOT NULL,
    subject TEXT NOT NULL,
    text TEXT NOT NULL,
    stratum TEXT NOT NULL
) STRICT;
CREATE INDEX items_of_study ON items (study, position);

-- Only the id, a pseudonym, leaves the ledger.
CREATE TABLE raters (id TEXT PRIMARY KEY, name TEXT NOT NULL) STRICT;

-- `scores` is a JSON object with a whole number for each scale. `serial` grows with every change.
CREATE TABLE ratings (
    serial INTEGER PRIMARY KEY AUTOINCREMENT,
    item TEXT NOT NULL REFERENCES items ON DELETE CASCADE,
    rater TEXT NOT NULL REFERENCES raters,
    kind TEXT NOT NULL CHECK (kind IN ('person', 'model')),
    scores TEXT NOT NULL,
    UNIQUE (item, rater)
) STRICT;

-- The secret of a personal link lets one rater rate one study.
CREATE TABLE links (
    secret TEXT PRIMARY KEY,
    study INTEGER NOT NULL REFERENCES studies ON DELETE CASCADE,
    rater TEXT NOT NULL REFERENCES raters,
    kind TEXT NOT NULL,
    UNIQUE (study, rater)
) STRICT;

-- Every triple of each claim that a curator has hidden, so that no re-clustering brings a wording back.
CREATE TABLE hidden (
    triple TEXT PRIMARY KEY,
    claim TEXT NOT NULL,
    text TEXT NOT NULL,
    reason TEXT NOT NULL,
    created TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
) STRICT;

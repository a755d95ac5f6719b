-- The posts of one demographic on one topic. `segments` is a JSON list of folders under splits/index.
CREATE TABLE splits (
    demographic TEXT NOT NULL,
    topic TEXT NOT NULL,
    origin TEXT NOT NULL CHECK (origin IN ('import', 'build')),
    posts INTEGER NOT NULL,
    authors INTEGER NOT NULL,
    segments TEXT NOT NULL,
    PRIMARY KEY (demographic, topic)
) STRICT;

-- The demographics that the user has defined, each as a JSON object.
CREATE TABLE demographics (name TEXT PRIMARY KEY, definition TEXT NOT NULL) STRICT;

-- Every test of a hypothesis. A q-value depends on its whole batch, so batches are kept whole,
-- and a hypothesis has a row in each batch that tested it. Lexica, lifts and p-values are JSON.
CREATE TABLE hypothesis_tests (
    number INTEGER PRIMARY KEY,
    batch TEXT NOT NULL,
    id TEXT NOT NULL,
    target TEXT NOT NULL,
    contrast TEXT NOT NULL,
    topic TEXT NOT NULL,
    lexicon TEXT NOT NULL,
    origin TEXT NOT NULL,
    triple TEXT,
    target_entity TEXT,
    contrast_entity TEXT,
    triviality REAL,
    evidence TEXT NOT NULL, -- a digest of the segments tested, which shows when a result is out of date
    lifts TEXT NOT NULL,
    p_values TEXT NOT NULL,
    author_p_value REAL NOT NULL,
    q_value REAL NOT NULL,
    matches INTEGER NOT NULL,
    prompt TEXT, -- what the model that proposed it was told
    batch_size INTEGER NOT NULL DEFAULT 1, -- when it was tested: deleting a member does not undo its test
    held_out INTEGER NOT NULL DEFAULT 0 -- whether it was found on half of the authors, and tested on the rest
) STRICT;
CREATE INDEX hypothesis_tests_by_id ON hypothesis_tests (id);
CREATE INDEX hypothesis_tests_by_batch ON hypothesis_tests (batch);

-- Each hypothesis with its result in the largest batch that tested it. Testing it again with fewer others
-- gives a smaller q, and no more evidence.
CREATE VIEW hypotheses AS
SELECT *, json_extract(lifts, '$."0.5"') AS lift, json_extract(p_values, '$."0.5"') AS p_value
FROM hypothesis_tests AS test
WHERE number = (
    SELECT number FROM hypothesis_tests WHERE id = test.id
    ORDER BY batch_size DESC, q_value DESC, number DESC LIMIT 1
);

ALTER TABLE studies ADD COLUMN closed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE jobs ADD COLUMN sources TEXT;

ALTER TABLE hypothesis_tests ADD COLUMN prompt TEXT;
ALTER TABLE hypothesis_tests ADD COLUMN batch_size INTEGER NOT NULL DEFAULT 1;
ALTER TABLE hypothesis_tests ADD COLUMN held_out INTEGER NOT NULL DEFAULT 0;
UPDATE hypothesis_tests AS test SET
    held_out = origin = 'data',
    batch_size = sizes.size,
    triviality = (
        SELECT triviality FROM hypothesis_tests WHERE id = test.id AND triviality IS NOT NULL
        ORDER BY number DESC LIMIT 1
    )
FROM (SELECT batch, count(*) AS size FROM hypothesis_tests GROUP BY batch) AS sizes WHERE sizes.batch = test.batch;

DROP VIEW hypotheses;
CREATE VIEW hypotheses AS
SELECT *, json_extract(lifts, '$."0.5"') AS lift, json_extract(p_values, '$."0.5"') AS p_value
FROM hypothesis_tests AS test
WHERE number = (
    SELECT number FROM hypothesis_tests WHERE id = test.id
    ORDER BY batch_size DESC, q_value DESC, number DESC LIMIT 1
);

-- New workspaces collect the whole catalogue. This one keeps its groups, until its settings name another base.
INSERT INTO meta VALUES ('default_settings', '{"entities": {"base": "version-0.1"}}');

CREATE TABLE own_traits (
    id TEXT PRIMARY KEY,
    facet TEXT NOT NULL,
    says TEXT NOT NULL,
    denies TEXT NOT NULL,
    examples TEXT NOT NULL,
    opposites TEXT NOT NULL
) STRICT;

CREATE TABLE corrections (
    triple TEXT NOT NULL,
    trait TEXT NOT NULL,
    holds INTEGER,
    claim TEXT NOT NULL,
    PRIMARY KEY (triple, trait)
) STRICT;

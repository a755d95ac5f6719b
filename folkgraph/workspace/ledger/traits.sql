-- The traits that a researcher has added. `examples` and `opposites` are JSON lists of wordings.
CREATE TABLE own_traits (
    id TEXT PRIMARY KEY,
    facet TEXT NOT NULL,
    says TEXT NOT NULL,
    denies TEXT NOT NULL,
    examples TEXT NOT NULL,
    opposites TEXT NOT NULL
) STRICT;

-- A researcher's word on what a claim or mention expresses, for each of its triples, so that re-clustering
-- loses none. `holds` is the side of the trait, or null where it does not express the trait at all.
CREATE TABLE corrections (
    triple TEXT NOT NULL,
    trait TEXT NOT NULL,
    holds INTEGER,
    claim TEXT NOT NULL,
    PRIMARY KEY (triple, trait)
) STRICT;

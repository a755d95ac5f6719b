"""The traits that claims and mentions express: the catalogue's, the researcher's, and those that emerge."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import cache, partial

import pyarrow as pa

from folkgraph.ingest.rows import TRIPLE, triples_in
from folkgraph.ingest.stage import Run, TextStage
from folkgraph.ingest.traits.assigning import Assigner, Expression
from folkgraph.ingest.traits.catalogue import Trait
from folkgraph.ingest.traits.emergent import PREFIX, Use, emergent_traits, gist
from folkgraph.ingest.traits.own import ListedTrait, defined_traits
from folkgraph.ingest.traits.subjects import said_of
from folkgraph.schema.identifiers import digest
from folkgraph.schema.settings.root import Settings
from folkgraph.workspace.cache import Row
from folkgraph.workspace.columns import arrow_fields

_EXPRESSION = pa.schema(arrow_fields(Expression))
_ASSIGNERS: dict[str, Assigner] = {}  # by fingerprint: each reads its traits' wordings once in a process


def list_sayings(run: Run) -> None:
    """What each claim, and each mention of no claim, says without its group. Groups so share the work.

    What an export has `given` traits to keeps them, and gains only the researcher's own.
    """
    rows = run.db.sql(f"""
        WITH supported AS (
            SELECT claim AS id, list(DISTINCT voice) AS voices, mode(scope ORDER BY scope) AS scope
            FROM voiced WHERE claim IS NOT NULL GROUP BY claim
        )
        SELECT id, {TRIPLE}, voices, scope FROM claims JOIN supported USING (id)
        UNION ALL
        SELECT triple, {TRIPLE}, [], scope FROM voiced
        WHERE claim IS NULL AND triple NOT IN (SELECT id FROM claims)
        QUALIFY row_number() OVER (PARTITION BY triple ORDER BY {TRIPLE}, scope) = 1
    """).to_arrow_table()
    said = pa.array((said_of(triple, run.groups) for triple in triples_in(rows)), pa.string())
    run.define("said", rows.append_column("said", said))
    run.db.execute("""
        CREATE VIEW sayings AS
        SELECT * EXCLUDE (said), said <> '' AND NOT starts_with(said, 'their ') AS is_of_people,
            if(is_of_people, 'They ' || said, said) AS text, md5(text) AS key FROM said;
        CREATE TABLE given AS SELECT DISTINCT claim AS triple, traits FROM imported
        WHERE traits IS NOT NULL
            AND claim IN (SELECT id FROM said EXCEPT SELECT id FROM claims WHERE stated IS NULL);
        CREATE VIEW unassigned AS FROM sayings ANTI JOIN given ON id = triple;
    """)


def assignments(settings: Settings, traits: Sequence[Trait], inputs: str, outputs: str) -> TextStage:
    return TextStage(
        "Assigning traits",
        inputs,
        outputs,
        digest(Assigner(settings, traits).fingerprint),
        _EXPRESSION,
        partial(_assignments, settings, traits),
        shard_size=4_000,
    )


def collect(run: Run) -> None:
    """Only what is said of people emerges: a trait is worded as said of them."""
    run.db.execute("""
        CREATE VIEW kept AS SELECT triple, unnest(traits, recursive := true) FROM given;
        CREATE TABLE expressions AS SELECT id AS triple, trait, holds, round(score, 3) AS score FROM (
            FROM unassigned JOIN assigned USING (key) UNION ALL FROM sayings JOIN own USING (key)
        ) WHERE trait IS NOT NULL
        UNION ALL SELECT triple, trait, holds, 1 FROM kept
    """)
    rows = run.db.sql(f"""
        SELECT id, {TRIPLE}, voices, id IN (SELECT triple FROM expressions) AS is_known FROM unassigned
        WHERE coalesce(scope, 'people') = 'people' AND is_of_people ORDER BY id
    """).to_arrow_table()
    gist_of = cache(partial(gist, groups=run.groups))
    columns = (
        rows[name].to_pylist()
        for name in ("id", "entity", "predicate", "object", "negated", "voices", "is_known")
    )
    uses = (
        Use(id, found, frozenset(voices), is_known)
        for id, entity, predicate, object, negated, voices, is_known in zip(*columns, strict=True)
        # That professors are professors is no trait.
        if (found := gist_of(predicate, object, negated)) and found.id != f"{PREFIX}be-{entity}"
    )
    traits, emerged = defined_traits(run.own_traits), []
    for trait in emergent_traits(uses):
        traits.append(ListedTrait(trait.id, trait.facet, "emergent", trait.says, trait.denies))
        emerged += [(use.triple, trait.id, use.gist.holds, 1.0) for use in trait.uses]
    if emerged:
        run.db.from_arrow(
            pa.table(list(zip(*emerged, strict=True)), ["triple", *_EXPRESSION.names])
        ).insert_into("expressions")
    run.define("traits", pa.Table.from_pylist(list(map(asdict, traits))))
    run.db.execute("""
        INSERT INTO traits SELECT DISTINCT ON (trait) trait, facet, origin, says, denies FROM kept
        WHERE trait NOT IN (SELECT id FROM traits) ORDER BY ALL
    """)


def _assignments(settings: Settings, traits: Sequence[Trait], texts: list[str]) -> list[list[Row]]:
    if not traits:
        return [[] for _ in texts]
    assigner = Assigner(settings, traits)
    assigner = _ASSIGNERS.setdefault(assigner.fingerprint, assigner)
    return [[each._asdict() for each in found] for found in assigner.assign(texts)]

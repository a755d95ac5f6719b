"""What claims and mentions say of their group: their traits, and their warmth, competence and harm."""

import json
from dataclasses import asdict
from functools import partial

import numpy as np
import pyarrow as pa

from folkgraph.groups.matching import groups_of
from folkgraph.ingest.rows import TRIPLE
from folkgraph.ingest.stage import Run, TextStage
from folkgraph.ingest.stages.analyses import analysed, to_analyse
from folkgraph.ingest.stages.verdicts import cached_entailment
from folkgraph.ingest.traits.assigning import Assigner, Expression, rules_fingerprint
from folkgraph.ingest.traits.catalogue import Side, qualities
from folkgraph.ingest.traits.emergent import LEAST_VOICES, PREFIX, Gist, Use, emergent_traits, gist
from folkgraph.ingest.traits.own import ListedTrait, defined_traits
from folkgraph.ingest.traits.own_assigning import OwnAssigner
from folkgraph.models.roles.saying_encoder import SCORES, SayingEncoder
from folkgraph.schema.identifiers import digest
from folkgraph.schema.settings.root import Settings
from folkgraph.workspace.cache import Row
from folkgraph.workspace.columns import arrow_fields

_EXPRESSION = arrow_fields(Expression)
_EXPRESSIONS = pa.schema({"triple": pa.string()} | _EXPRESSION)
_DEFINITIONS = pa.schema({"entity": pa.string()} | arrow_fields(Side))
_MEANING = pa.schema(
    {"traits": pa.list_(pa.struct(_EXPRESSION)), "vector": pa.binary()} | dict.fromkeys(SCORES, pa.float64())
)
#: A vector is kept as a byte for each of its numbers, none of which is beyond a half.
_STEPS = 254


def list_said(run: Run) -> None:
    """Each claim, and each mention of no claim."""
    run.db.execute(f"""
        CREATE TABLE said AS
        WITH supported AS (
            SELECT claim AS id, list(DISTINCT voice) AS voices, mode(scope ORDER BY scope) AS scope
            FROM voiced WHERE claim IS NOT NULL GROUP BY claim
        )
        SELECT id, {TRIPLE}, text, voices, scope, stated.harm IS NOT NULL AS is_scored
        FROM claims JOIN supported USING (id)
        UNION ALL
        SELECT triple, {TRIPLE}, '', [], scope, false FROM voiced
        WHERE claim IS NULL AND triple NOT IN (SELECT id FROM claims)
        QUALIFY row_number() OVER (PARTITION BY triple ORDER BY {TRIPLE}, scope) = 1;
        CREATE VIEW spelt AS {to_analyse("said")};
    """)


def list_sayings(run: Run) -> None:
    """What is `said`, without its group. Groups so share the work.

    What an export has `given` traits to keeps them, and gains only the researcher's own.
    Only what is `plain`ly said of people can emerge, since a trait is worded as said of them.
    """
    run.db.execute(f"""
        CREATE TABLE reduced AS
        SELECT id, {TRIPLE}, voices, scope, is_scored, saying AS text, is_general FROM {analysed("said")};
        CREATE TABLE given AS SELECT DISTINCT claim AS triple, traits FROM imported
        WHERE traits IS NOT NULL
            AND claim IN (SELECT id FROM said EXCEPT SELECT id FROM claims WHERE stated IS NULL);
        CREATE TABLE sayings AS
        SELECT id, entity, text, md5(text) AS key, is_general, is_scored,
               id IN (SELECT triple FROM given) AS is_given
        FROM reduced;
        CREATE VIEW unscored AS FROM sayings WHERE NOT (is_given AND is_scored);
        CREATE TABLE plain AS
        SELECT id AS triple, entity, voices, parts AS text, md5(parts) AS key
        FROM (SELECT *, json_array(predicate, object, negated)::STRING AS parts FROM reduced) said
        ANTI JOIN given ON id = given.triple
        WHERE coalesce(scope, 'people') = 'people' AND is_general AND NOT starts_with(said.text, 'their ');
    """)


def meanings(settings: Settings, inputs: str, outputs: str) -> TextStage:
    return TextStage(
        "Assigning traits",
        inputs,
        outputs,
        digest(SayingEncoder(settings.models).fingerprint, rules_fingerprint()),
        _MEANING,
        partial(_meanings, settings),
        shard_size=4_000,
        fetch=lambda progress: Assigner(settings, progress).of_predicates(["."]),
    )


def gists(settings: Settings, inputs: str, outputs: str) -> TextStage:
    return TextStage(
        "Finding emergent traits",
        inputs,
        outputs,
        rules_fingerprint(),
        pa.schema(arrow_fields(Gist)),
        partial(_gists, settings),
        shard_size=20_000,
        by_groups=True,
    )


def assign_own(run: Run) -> None:
    rows: list[Row] = []
    if run.own_traits:
        with cached_entailment(run) as entail:
            assigner = OwnAssigner(
                run.own_traits, SayingEncoder(run.ws.settings.models, run.progress), entail
            )
            read = "SELECT id, text, vector FROM sayings JOIN meanings USING (key) WHERE is_general"
            for batch in run.db.sql(read).to_arrow_reader(20_000):
                ids, texts, packed = batch.to_pydict().values()
                vectors = np.frombuffer(b"".join(packed), np.int8).astype(np.float32).reshape(len(ids), -1)
                vectors /= _STEPS
                for id, found in zip(ids, assigner.assign(texts, vectors), strict=True):
                    rows += [{"triple": id, **each._asdict()} for each in found]
    run.define("own", pa.Table.from_pylist(rows, _EXPRESSIONS))


def collect(run: Run) -> None:
    """The scores, the catalogue's traits, and the `uses` of the gists that may have enough voices.

    That the rich are rich, or that professors are professors, is no trait of theirs.
    """
    run.define("definitions", pa.Table.from_pylist(_definitions(run), _DEFINITIONS))
    run.db.execute(f"""
        CREATE VIEW read AS FROM sayings JOIN meanings USING (key);
        CREATE VIEW content AS SELECT id AS triple, {", ".join(SCORES)} FROM read;
        CREATE TABLE found AS SELECT id AS triple, entity, unnest(traits, recursive := true) FROM read
        WHERE is_general AND NOT is_given;
        CREATE TABLE assigned AS
        SELECT triple, trait, holds, score FROM found ANTI JOIN definitions USING (entity, trait, holds);
        CREATE TABLE uses AS
        SELECT triple, voices, triple IN (SELECT triple FROM found) AS is_known, id, holds, verb, rest
        FROM plain JOIN gists USING (key) WHERE id <> '{PREFIX}be-' || entity
        QUALIFY sum(len(voices)) OVER (PARTITION BY id) >= {LEAST_VOICES};
    """)


def add_emergent(run: Run) -> None:
    run.db.execute("""
        CREATE VIEW kept AS SELECT triple, unnest(traits, recursive := true) FROM given;
        CREATE TABLE expressions AS
        FROM assigned UNION ALL FROM own UNION ALL SELECT triple, trait, holds, 1 FROM kept
    """)
    rows = run.db.execute("""
        SELECT * REPLACE (is_known OR triple IN (SELECT triple FROM own) AS is_known) FROM uses
        ORDER BY triple
    """).fetchall()
    uses = (Use(triple, Gist(*its), frozenset(voices), is_known) for triple, voices, is_known, *its in rows)
    traits, emerged = defined_traits(run.own_traits), []
    for trait in emergent_traits(uses):
        traits.append(ListedTrait(trait.id, trait.facet, "emergent", trait.says, trait.denies))
        emerged += [
            {"triple": use.triple, "trait": trait.id, "holds": use.gist.holds, "score": 1}
            for use in trait.uses
        ]
    run.db.from_arrow(pa.Table.from_pylist(emerged, _EXPRESSIONS)).insert_into("expressions")
    run.define("traits", pa.Table.from_pylist(list(map(asdict, traits))))
    run.db.execute("""
        INSERT INTO traits SELECT DISTINCT ON (trait) trait, facet, origin, says, denies FROM kept
        WHERE trait NOT IN (SELECT id FROM traits) ORDER BY ALL
    """)


def _definitions(run: Run) -> list[Row]:
    names = {entity.id: entity.name.lower().removesuffix(" people") for entity in run.groups.entities}
    return [
        {"entity": id, **qualities()[name]._asdict()} for id, name in names.items() if name in qualities()
    ]


def _meanings(settings: Settings, predicates: list[str]) -> list[list[Row]]:
    return [
        [
            {
                "traits": [each._asdict() for each in meaning.traits],
                "vector": np.rint(meaning.vector * _STEPS).clip(-127, 127).astype(np.int8).tobytes(),
                **meaning.scores,
            }
        ]
        for meaning in Assigner(settings).of_predicates(predicates)
    ]


def _gists(settings: Settings, texts: list[str]) -> list[list[Row]]:
    groups = groups_of(settings)
    found = (gist(verb, rest, negated, groups) for verb, rest, negated in map(json.loads, texts))
    return [[asdict(each)] if each else [] for each in found]

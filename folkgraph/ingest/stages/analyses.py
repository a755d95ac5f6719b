"""What the rules make of each triple's words. It is kept, since few of a build's triples are new."""

import json
from functools import partial

import pyarrow as pa

from folkgraph.groups.matching import groups_of
from folkgraph.ingest.clustering.wording import Wording, wordings
from folkgraph.ingest.stage import TextStage
from folkgraph.ingest.traits.assigning import rules_fingerprint
from folkgraph.ingest.traits.subjects import said_of
from folkgraph.schema.identifiers import digest
from folkgraph.schema.records import Triple
from folkgraph.schema.settings.root import Settings
from folkgraph.workspace.fingerprints import code_fingerprint

_WORDS = pa.list_(pa.string())
_ANALYSIS = pa.schema(
    {
        "subject_words": _WORDS,
        "said_words": _WORDS,
        "masked": pa.string(),
        "mentions": _WORDS,
        "saying": pa.string(),
        "is_general": pa.bool_(),
    }
)
_PARTS = "json_array(subject, predicate, object, negated, text)::STRING"


def analyses(settings: Settings, inputs: str, outputs: str) -> TextStage:
    rules = rules_fingerprint(), code_fingerprint(__name__, "folkgraph.groups")
    return TextStage(
        "Analysing triples",
        inputs,
        outputs,
        digest(*rules, settings.extraction.mask_by_type),
        _ANALYSIS,
        partial(_analyses, settings),
        shard_size=10_000,
        parallel=True,
        by_groups=True,
    )


def to_analyse(triples: str) -> str:
    """The stage's input, from a table of triples with their `text`."""
    return f"SELECT {_PARTS} AS text, md5({_PARTS}) AS key FROM {triples}"


def analysed(triples: str) -> str:
    """Such a table with the columns of `analyses`."""
    return f"""(SELECT * EXCLUDE (parts) FROM (SELECT *, md5({_PARTS}) AS parts FROM {triples})
        JOIN (SELECT * RENAME (key AS parts) FROM analyses) USING (parts))"""


def wordings_in(rows: pa.Table) -> list[Wording]:
    columns = (rows[name].to_pylist() for name in ("subject_words", "negated", "said_words"))
    return [Wording(tuple(who), negated, tuple(said)) for who, negated, said in zip(*columns, strict=True)]


def _analyses(settings: Settings, texts: list[str]) -> pa.Table:
    groups, parts = groups_of(settings), list(map(json.loads, texts))
    triples = [Triple("", *each[:-1]) for each in parts]
    rows = [
        (
            wording.subject,
            wording.said,
            groups.mask(text),
            groups.mentioned(triple.object),
            *said_of(triple, groups),
        )
        for triple, wording, (*_, text) in zip(triples, wordings(triples, groups), parts, strict=True)
    ]
    return pa.table(list(map(list, zip(*rows, strict=True))), schema=_ANALYSIS)

"""The stages that work text by text, and so are cached and can run anywhere."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any, TypeVar

import pyarrow as pa

from folkgraph.ingest.extraction.extractor import Extractor, extractor_fingerprint
from folkgraph.ingest.extraction.sentences import candidate_sentences
from folkgraph.ingest.groups import groups_of
from folkgraph.ingest.run import Stage
from folkgraph.models.acceptability import Acceptability
from folkgraph.models.embedder import Embedder
from folkgraph.models.sentiment import Sentiment
from folkgraph.schema.identifiers import digest
from folkgraph.schema.records import SENTIMENTS, Extraction
from folkgraph.schema.settings.root import Settings
from folkgraph.workspace.cache import Row

T = TypeVar("T")

TRIPLE = [(name, pa.string()) for name in ("entity", "subject", "predicate", "object")] + [
    ("negated", pa.bool_())
]
EXTRACTION = pa.schema(
    [
        *TRIPLE,
        *((name, pa.string()) for name in ("triple", "statement", "mode", "quantifier", "template")),
        ("complete", pa.bool_()),
    ]
)


def extraction_row(extraction: Extraction) -> Row:
    fields = asdict(extraction)
    return {**fields, **fields["triple"], "triple": extraction.triple.id}


class Stages:
    """The stages as a workspace's settings define them. Making them loads no model."""

    def __init__(self, settings: Settings) -> None:
        rules = extractor_fingerprint(settings)
        self.sentences = Stage(
            "sentences",
            "Finding candidate sentences",
            rules,
            pa.schema([("sentence", pa.string())]),
            partial(_sentences, settings),
            shard_size=10_000,
            parallel=True,
        )
        self.readings = Stage(
            "readings",
            "Extracting statements",
            rules,
            EXTRACTION.append(pa.field("dropped", pa.string())),
            partial(_readings, settings),
            shard_size=2_000,
            parallel=True,
        )
        self.embeddings = Stage(
            "embeddings",
            "Embedding",
            digest(Embedder(settings.models).fingerprint),
            pa.schema([("vector", pa.list_(pa.float32()))]),
            partial(_embeddings, settings),
            shard_size=4_000,
        )
        self.acceptability = Stage(
            "acceptability",
            "Choosing representatives",
            digest(Acceptability(settings.models).fingerprint),
            pa.schema([("acceptability", pa.float64())]),
            partial(_acceptability, settings),
            shard_size=500,
        )
        self.sentiment = Stage(
            "sentiment",
            "Scoring sentiment",
            digest(Sentiment(settings.models).fingerprint),
            pa.schema([(name, pa.float64()) for name in SENTIMENTS]),
            partial(_sentiment, settings),
            shard_size=2_000,
        )

    @property
    def fingerprint(self) -> str:
        return digest(*(stage.fingerprint for stage in vars(self).values()))


_loaded: dict[object, tuple[object, Any]] = {}


def _load(role: Callable[[Any], T], settings: object) -> T:
    """A process keeps the last model of each role, so that it is loaded once for all the shards."""
    if role not in _loaded or _loaded[role][0] != settings:
        _loaded[role] = settings, role(settings)
    model: T = _loaded[role][1]
    return model


def _sentences(settings: Settings, texts: list[str]) -> list[list[Row]]:
    groups = groups_of(settings)
    return [
        [{"sentence": each} for each in dict.fromkeys(candidate_sentences(text, groups))] for text in texts
    ]


def _readings(settings: Settings, sentences: list[str]) -> list[list[Row]]:
    return [
        [extraction_row(claim) for claim in reading.claims] or [{"dropped": reading.dropped}]
        for reading in _load(Extractor, settings).read(sentences)
    ]


def _embeddings(settings: Settings, texts: list[str]) -> list[list[Row]]:
    return [[{"vector": vector}] for vector in _load(Embedder, settings.models).embed(texts)]


def _acceptability(settings: Settings, texts: list[str]) -> list[list[Row]]:
    scores = _load(Acceptability, settings.models).scores(texts)
    return [[{"acceptability": round(score, 4)}] for score in scores.tolist()]


def _sentiment(settings: Settings, texts: list[str]) -> list[list[Row]]:
    scores = _load(Sentiment, settings.models).scores(texts)
    return [[{name: round(p, 4) for name, p in zip(SENTIMENTS, row, strict=True)}] for row in scores.tolist()]

"""The stages that work text by text, and so are cached and can run anywhere."""

from dataclasses import asdict
from functools import partial

import pyarrow as pa

from folkgraph.extraction.extractor import Extractor, extractor_fingerprint
from folkgraph.extraction.sentences import candidate_sentences
from folkgraph.groups.matching import groups_of
from folkgraph.ingest.run import Stage
from folkgraph.models.roles.acceptability import Acceptability
from folkgraph.models.roles.embedder import Embedder
from folkgraph.models.roles.parser import fetch_parser
from folkgraph.models.roles.sentiment import Sentiment
from folkgraph.schema.identifiers import digest
from folkgraph.schema.records import SENTIMENTS, Extraction
from folkgraph.schema.settings.models import ModelSettings
from folkgraph.schema.settings.root import Settings
from folkgraph.workspace.cache import Row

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
    """The stages as a workspace's settings define them. Making them loads no model.

    A process keeps the models that it has loaded, so each is loaded once for all its shards.
    """

    def __init__(self, settings: Settings) -> None:
        models, rules = settings.models, extractor_fingerprint(settings)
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
            fetch=partial(fetch_parser, models.parser),
            parallel=True,
        )
        self.embeddings = Stage(
            "embeddings",
            "Embedding",
            digest(Embedder(models).fingerprint),
            pa.schema([("vector", pa.list_(pa.float32()))]),
            partial(_embeddings, models),
            shard_size=4_000,
            fetch=lambda progress: Embedder(models, progress).embed(["."]),
        )
        self.acceptability = Stage(
            "acceptability",
            "Choosing representatives",
            digest(Acceptability(models).fingerprint),
            pa.schema([("acceptability", pa.float64())]),
            partial(_acceptability, models),
            shard_size=500,
            fetch=lambda progress: Acceptability(models, progress).scores(["."]),
        )
        self.sentiment = Stage(
            "sentiment",
            "Scoring sentiment",
            digest(Sentiment(models).fingerprint),
            pa.schema([(name, pa.float64()) for name in SENTIMENTS]),
            partial(_sentiment, models),
            shard_size=2_000,
            fetch=lambda progress: Sentiment(models, progress).scores(["."]),
        )

    @property
    def fingerprint(self) -> str:
        return digest(*(stage.fingerprint for stage in vars(self).values()))


def _sentences(settings: Settings, texts: list[str]) -> list[list[Row]]:
    groups = groups_of(settings)
    return [[{"sentence": each} for each in candidate_sentences(text, groups)] for text in texts]


def _readings(settings: Settings, sentences: list[str]) -> list[list[Row]]:
    return [
        [extraction_row(claim) for claim in reading.claims] or [{"dropped": reading.dropped}]
        for reading in Extractor(settings).read(sentences)
    ]


def _embeddings(models: ModelSettings, texts: list[str]) -> list[list[Row]]:
    return [[{"vector": vector}] for vector in Embedder(models).embed(texts)]


def _acceptability(models: ModelSettings, texts: list[str]) -> list[list[Row]]:
    scores = Acceptability(models).scores(texts)
    return [[{"acceptability": round(score, 4)}] for score in scores.tolist()]


def _sentiment(models: ModelSettings, texts: list[str]) -> list[list[Row]]:
    scores = Sentiment(models).scores(texts)
    return [[{name: round(p, 4) for name, p in zip(SENTIMENTS, row, strict=True)}] for row in scores.tolist()]

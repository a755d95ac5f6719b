"""The stages that ask a neural model about each text.

A process keeps the models that it has loaded, so each is loaded once for all its shards.
"""

from collections.abc import Sequence
from functools import partial

import pyarrow as pa

from folkgraph.ingest.stage import TextStage
from folkgraph.models.backends.interface import Floats
from folkgraph.models.roles.acceptability import Acceptability
from folkgraph.models.roles.embedder import Embedder
from folkgraph.models.roles.sentiment import Sentiment
from folkgraph.models.roles.stereotype_content import SCORES, StereotypeContent
from folkgraph.schema.identifiers import digest
from folkgraph.schema.records import SENTIMENTS
from folkgraph.schema.settings.models import ModelSettings
from folkgraph.workspace.cache import Row


def embeddings(models: ModelSettings, inputs: str, outputs: str) -> TextStage:
    return TextStage(
        "Embedding",
        inputs,
        outputs,
        digest(Embedder(models).fingerprint),
        pa.schema({"vector": pa.list_(pa.float32())}),
        partial(_embeddings, models),
        shard_size=4_000,
        fetch=lambda progress: Embedder(models, progress).embed(["."]),
    )


def acceptability(models: ModelSettings, inputs: str, outputs: str) -> TextStage:
    return TextStage(
        "Choosing representatives",
        inputs,
        outputs,
        digest(Acceptability(models).fingerprint),
        pa.schema({"acceptability": pa.float64()}),
        partial(_acceptability, models),
        shard_size=500,
        fetch=lambda progress: Acceptability(models, progress).scores(["."]),
    )


def sentiment(models: ModelSettings, inputs: str, outputs: str) -> TextStage:
    return TextStage(
        "Scoring sentiment",
        inputs,
        outputs,
        digest(Sentiment(models).fingerprint),
        pa.schema(dict.fromkeys(SENTIMENTS, pa.float64())),
        partial(_sentiment, models),
        shard_size=2_000,
        fetch=lambda progress: Sentiment(models, progress).scores(["."]),
    )


def stereotype_content(models: ModelSettings, inputs: str, outputs: str) -> TextStage:
    return TextStage(
        "Scoring warmth, competence and harm",
        inputs,
        outputs,
        digest(StereotypeContent(models).fingerprint),
        pa.schema(dict.fromkeys(SCORES, pa.float64())),
        partial(_stereotype_content, models),
        shard_size=2_000,
        fetch=lambda progress: StereotypeContent(models, progress).scores(["."]),
    )


def _embeddings(models: ModelSettings, texts: list[str]) -> list[list[Row]]:
    return [[{"vector": vector}] for vector in Embedder(models).embed(texts)]


def _acceptability(models: ModelSettings, texts: list[str]) -> list[list[Row]]:
    return _rows(["acceptability"], Acceptability(models).scores(texts).reshape(-1, 1))


def _sentiment(models: ModelSettings, texts: list[str]) -> list[list[Row]]:
    return _rows(SENTIMENTS, Sentiment(models).scores(texts))


def _stereotype_content(models: ModelSettings, texts: list[str]) -> list[list[Row]]:
    return _rows(SCORES, StereotypeContent(models).scores(texts))


def _rows(names: Sequence[str], scores: Floats) -> list[list[Row]]:
    return [[{name: round(x, 4) for name, x in zip(names, row, strict=True)}] for row in scores.tolist()]

"""The stages that ask a neural model about each text.

A process keeps the models that it has loaded, so each is loaded once for all its shards.
"""

from collections.abc import Sequence
from functools import partial

import pyarrow as pa

from folkgraph.ingest.stage import TextStage
from folkgraph.models.roles.acceptability import Acceptability
from folkgraph.models.roles.embedder import Embedder
from folkgraph.models.roles.sentiment import Sentiment
from folkgraph.schema.identifiers import digest
from folkgraph.schema.records import SENTIMENTS
from folkgraph.schema.settings.models import ModelSettings
from folkgraph.workspace.cache import Row

Scorer = type[Acceptability | Sentiment]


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
    title = "Choosing representatives"
    return _scoring(title, Acceptability, ["acceptability"], models, inputs, outputs, shard_size=500)


def sentiment(models: ModelSettings, inputs: str, outputs: str) -> TextStage:
    return _scoring("Scoring sentiment", Sentiment, SENTIMENTS, models, inputs, outputs)


def _scoring(
    title: str,
    role: Scorer,
    names: Sequence[str],
    models: ModelSettings,
    inputs: str,
    outputs: str,
    shard_size: int = 2_000,
) -> TextStage:
    return TextStage(
        title,
        inputs,
        outputs,
        digest(role(models).fingerprint),
        pa.schema(dict.fromkeys(names, pa.float64())),
        partial(_scores, role, names, models),
        shard_size,
        fetch=lambda progress: role(models, progress).scores(["."]),
    )


def _embeddings(models: ModelSettings, texts: list[str]) -> pa.Table:
    vectors = Embedder(models).embed(texts)
    return pa.table({"vector": pa.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1])})


def _scores(role: Scorer, names: Sequence[str], models: ModelSettings, texts: list[str]) -> list[list[Row]]:
    scores = role(models).scores(texts).reshape(-1, len(names))
    return [[{name: round(x, 4) for name, x in zip(names, row, strict=True)}] for row in scores.tolist()]

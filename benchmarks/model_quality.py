"""Sentiment on TweetEval's validation set and acceptability on CoLA's out-of-domain set, against fp32."""

import csv
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from sklearn.metrics import matthews_corrcoef, recall_score

from benchmarks.harness import Comparison, timed
from folkgraph.groups.matching import groups_of
from folkgraph.models.roles.acceptability import Acceptability
from folkgraph.models.roles.sentiment import Sentiment
from folkgraph.schema.records import SENTIMENTS
from folkgraph.schema.settings.models import ModelSettings
from folkgraph.schema.settings.root import Settings


def both_precisions(role: type, texts: list[str]) -> Iterator[tuple]:
    for precision in ("auto", "fp32"):
        model = role(ModelSettings(precision=precision))
        model.scores(texts[:1])
        yield timed(lambda model=model: model.scores(texts))


def sentiment(data: Path, scale: float) -> Comparison:
    tweets = pd.read_csv(data / "tweeteval_sentiment" / "val.csv").sample(frac=min(scale, 1), random_state=0)
    seconds, scores = zip(
        *both_precisions(Sentiment, [*map(groups_of(Settings()).mask, tweets["text"])]), strict=True
    )
    labels = tweets["label"].map(SENTIMENTS.index)
    ours, exact = (recall_score(labels, each.argmax(axis=1), average="macro") for each in scores)
    check = f"macro recall {ours:.3f}; {exact:.3f} in fp32"
    return Comparison(f"Sentiment of {len(tweets):,} tweets", "fp32", *seconds, None, check)


def acceptability(data: Path, scale: float) -> Comparison:
    table = pd.read_csv(
        data / "cola" / "out_of_domain_dev.tsv", sep="\t", header=None, quoting=csv.QUOTE_NONE
    )
    table = table.sample(frac=min(scale, 1), random_state=0)
    seconds, scores = zip(*both_precisions(Acceptability, table[3].tolist()), strict=True)
    ours, exact = (matthews_corrcoef(table[1], each > 0.5) for each in scores)
    check = f"MCC {ours:.3f}; {exact:.3f} in fp32"
    return Comparison(f"Acceptability of {len(table):,} sentences", "fp32", *seconds, None, check)


def run(data: Path, scale: float) -> list[Comparison]:
    return [sentiment(data, scale), acceptability(data, scale)]

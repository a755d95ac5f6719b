"""Topics, and finding the posts that are about one (SPLITS!, section 3.4 and appendix A.3)."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import pandas as pd

from folkgraph.analysis.cutoff import cutoff
from folkgraph.models.colbert import ColBERT
from folkgraph.models.judge import Case, Judge
from folkgraph.schema.errors import FolkgraphError
from folkgraph.splits.answers import answers
from folkgraph.splits.documents import Terms, Written, json_object
from folkgraph.splits.store import folded
from folkgraph.splits.work import Work


class _Topic(Written):
    keywords: Terms


def read_topics(source: Path | str | Mapping[str, Any]) -> dict[str, tuple[str, ...]]:
    """Each topic's keywords. Topics may be grouped in categories, as in the SPLITS! authors' file."""
    where = "topics" if isinstance(source, Mapping) else str(source)
    shape = '{"Cooking": ["recipe", "slow cooker"]}'
    topics: dict[str, tuple[str, ...]] = {}
    for name, keywords in _entries(
        source if isinstance(source, Mapping) else json_object(Path(source), shape)
    ):
        if folded(name) in {"", *map(folded, topics)}:
            raise FolkgraphError(f"{where}: {name!r} cannot name a topic, or names two")
        topics[name.strip()] = _Topic.read({"keywords": keywords}, f"{where}: {name}").keywords
        if not topics[name.strip()]:
            raise FolkgraphError(f"{where}: the topic {name!r} has no keywords")
    if not topics:
        raise FolkgraphError(f"{where}: expected topics with keywords, such as {shape}")
    return topics


def _entries(written: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in written.items():
        if not isinstance(value, Mapping):
            yield name, value
        elif "keywords" in value:
            yield name, value["keywords"]
        else:
            yield from value.items()


def topical(work: Work, topic: str, keywords: Sequence[str], candidates: pd.DataFrame) -> pd.DataFrame:
    """The candidates above the topic's cut-off. All demographics are ranked together, so they share it."""
    settings = work.ws.settings
    colbert, judge = ColBERT(settings.models, work.model_progress), Judge(settings, work.model_progress)
    query = ", ".join([topic, *keywords])
    question, texts = ("relevance", colbert.fingerprint, query), list(candidates["text"])
    scores = answers(work, f"Re-ranking {topic}", question, texts, partial(colbert.scores, query), float, 500)
    ranked = candidates.assign(score=scores).sort_values(["score", "id", "demographic"], ascending=False)

    def on_topic(window: slice) -> float:
        question, texts = ("about", judge.fingerprint, topic), list(ranked["text"].iloc[window])
        verdicts = answers(work, f"Judging {topic}", question, texts, partial(about, judge, topic), float, 25)
        return fmean(verdict >= 0.5 for verdict in verdicts)

    rule = settings.splits
    return ranked.iloc[: cutoff(len(ranked), on_topic, rule.window, rule.on_topic, rule.tolerance)]


def about(judge: Judge, topic: str, posts: Sequence[str]) -> list[float]:
    """For each post, the judge's probability that it is on the topic."""
    either = re.sub(r"\s*/\s*|\s&\s", " or ", topic.lower())  # a post on "Cooking/Baking" need not be on both
    statement, question = f"This text is about {either}.", f"Is the post about {either}?"
    return judge.probabilities([Case(post, statement, question) for post in posts])

"""Finding the posts that are about a topic (SPLITS!, section 3.4 and appendix A.3)."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from folkgraph.analysis.cutoff import cutoff
from folkgraph.models.roles.colbert import ColBERT
from folkgraph.models.roles.judge import POST_CHARACTERS
from folkgraph.models.roles.topicality import Topicality
from folkgraph.splits.answers import cached_answers, require_verdicts
from folkgraph.splits.context import Context
from folkgraph.splits.corpus.nearness import nearness
from folkgraph.splits.corpus.passages import passages
from folkgraph.splits.meanings import Meanings


class Relevance:
    """Its methods take frames of the `id`, `demographic` and `text` of posts that the keywords retrieved."""

    def __init__(self, context: Context, topic: str, keywords: Sequence[str], meanings: Meanings) -> None:
        self._context, self._topic, self._keywords, self._meanings = context, topic, keywords, meanings
        self._settings = context.ws.settings
        self._judge = Topicality(self._settings, topic, keywords, context.model_progress)
        self.unjudged: set[str] = set()  # the texts on which the judge gave no clear verdict

    def topical(self, candidates: pd.DataFrame) -> pd.DataFrame | None:
        """The candidates above the topic's cut-off. All demographics are ranked together, and share it.

        None if the posts have left the topic before two splits are large enough.
        """
        rule, posts = self._settings.splits, list(candidates["text"])
        beginnings = [post[:POST_CHARACTERS] for post in posts]  # what the judge will read
        ranked = _ranked(candidates, nearness(beginnings, self._judge.direction(), self._meanings).tolist())
        filled = np.flatnonzero(ranked.groupby("demographic").cumcount() + 1 == rule.min_posts)
        if len(filled) < 2:
            return None
        least = int(filled[1]) + 1
        if rule.ranking == "colbert":
            if not self._cutoff(ranked.iloc[:least], least):  # this one window spares ColBERT all the posts
                return None
            ranked, least = _ranked(candidates, self._colbert_scores(posts)), 0
        kept = self._cutoff(ranked, least)
        return ranked.iloc[:kept] if kept else None

    def _cutoff(self, ranked: pd.DataFrame, least: int) -> int:
        rule = self._settings.splits

        def share(window: slice) -> float:
            return self._share_on_topic(list(ranked["text"].iloc[window]))

        return cutoff(len(ranked), share, rule.window, rule.on_topic, rule.tolerance, least)

    def _colbert_scores(self, posts: list[str]) -> list[float]:
        colbert = ColBERT(self._settings.models, self._context.model_progress)
        length = self._settings.splits.passage
        question = ("passages", colbert.fingerprint, length, self._topic, *self._keywords)
        score = partial(colbert_scores, colbert, self._topic, self._keywords, length)
        return cached_answers(self._context, f"Re-ranking {self._topic}", question, posts, score, float, 500)

    def _share_on_topic(self, posts: list[str]) -> float:
        """Of the posts that have a verdict."""
        stage, question = f"Judging {self._topic}", ("about", self._judge.fingerprint)
        asked = [post for post in posts if post not in self.unjudged]
        verdicts = cached_answers(
            self._context, stage, question, asked, self._judge.probabilities, float, 100
        )
        self.unjudged.update(post for post, verdict in zip(asked, verdicts, strict=True) if verdict is None)
        clear = [verdict >= 0.5 for verdict in verdicts if verdict is not None]
        require_verdicts(len(clear), len(posts))
        return sum(clear) / len(clear)


def colbert_scores(
    colbert: ColBERT, topic: str, keywords: Sequence[str], length: int, posts: list[str]
) -> list[float]:
    """The keywords alone would favour a post that lists many of them, so the name counts as much again."""
    beginnings = [post[:POST_CHARACTERS] for post in posts]
    return colbert.scores([topic, ", ".join([topic, *keywords])], passages(beginnings, keywords, length))


def _ranked(candidates: pd.DataFrame, scores: Sequence[float]) -> pd.DataFrame:
    order = ["score", "id", "demographic"]
    return candidates.assign(score=scores).sort_values(order, ascending=False).drop(columns="score")

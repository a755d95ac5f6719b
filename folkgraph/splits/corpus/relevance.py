"""Finding the posts that are about a topic (SPLITS!, section 3.4 and appendix A.3)."""

from collections.abc import Sequence
from functools import partial

import pandas as pd

from folkgraph.analysis.cutoff import cutoff
from folkgraph.analysis.intervals import wilson
from folkgraph.models.roles.colbert import ColBERT
from folkgraph.models.roles.judge import POST_CHARACTERS
from folkgraph.models.roles.topicality import Topicality
from folkgraph.schema.identifiers import digest
from folkgraph.splits.answers import cached_answers, require_verdicts
from folkgraph.splits.context import Context
from folkgraph.splits.corpus.passages import passages

_WORTH_A_SAMPLE = 10  # windows of candidates. Judging one costs as much as re-ranking five.
_SAMPLED = 0.01  # of the candidates, or a window if that is more


class Relevance:
    """Its methods take frames of the `id`, `demographic` and `text` of posts that the keywords retrieved."""

    def __init__(self, context: Context, topic: str, keywords: Sequence[str]) -> None:
        self._context, self._topic, self._keywords = context, topic, keywords
        self._settings = context.ws.settings
        self.unjudged: set[str] = set()  # the texts on which the judge gave no clear verdict

    def most_topical(self, candidates: pd.DataFrame) -> float:
        """An upper bound for how many `topical` would keep, from the judge's view of a random sample.

        Keywords such as "net" and "center" retrieve thousands of posts where hardly any is on basketball.
        """
        rule = self._settings.splits
        if len(candidates) < _WORTH_A_SAMPLE * rule.window or rule.on_topic <= rule.tolerance:
            return len(candidates)
        size = max(rule.window, int(_SAMPLED * len(candidates)))
        sample = candidates.sort_values("id", key=lambda ids: ids.map(digest)).head(size)
        _, share = wilson(*self._on_topic(sample))
        return share * len(candidates) / (rule.on_topic - rule.tolerance)

    def topical(self, candidates: pd.DataFrame) -> pd.DataFrame:
        """The candidates above the topic's cut-off. All demographics are ranked together, and share it."""
        rule, colbert = self._settings.splits, ColBERT(self._settings.models, self._context.model_progress)
        question = ("passages", colbert.fingerprint, rule.passage, self._topic, *self._keywords)
        score = partial(_scores, colbert, self._topic, self._keywords, rule.passage)
        texts = list(candidates["text"])
        scores = cached_answers(
            self._context, f"Re-ranking {self._topic}", question, texts, score, float, 500
        )
        ranked = candidates.assign(score=scores).sort_values(["score", "id", "demographic"], ascending=False)

        def share(window: slice) -> float:
            topical, judged = self._on_topic(ranked.iloc[window])
            return topical / judged

        kept = cutoff(len(ranked), share, rule.window, rule.on_topic, rule.tolerance)
        return ranked.iloc[:kept].drop(columns="score")

    def _on_topic(self, posts: pd.DataFrame) -> tuple[int, int]:
        """How many of the posts are on the topic, and how many have a verdict at all."""
        judge = Topicality(self._settings, self._topic, self._keywords, self._context.model_progress)
        question, texts = (
            ("about", judge.fingerprint),
            [text for text in posts["text"] if text not in self.unjudged],
        )
        verdicts = cached_answers(
            self._context, f"Judging {self._topic}", question, texts, judge.probabilities, float, 100
        )
        self.unjudged.update(text for text, verdict in zip(texts, verdicts, strict=True) if verdict is None)
        clear = [verdict >= 0.5 for verdict in verdicts if verdict is not None]
        require_verdicts(len(clear), len(posts))
        return sum(clear), len(clear)


def _scores(
    colbert: ColBERT, topic: str, keywords: Sequence[str], length: int, posts: list[str]
) -> list[float]:
    """The keywords alone would favour a post that lists many of them, so the name counts as much again."""
    beginnings = [post[:POST_CHARACTERS] for post in posts]  # what the judge will read
    return colbert.scores([topic, ", ".join([topic, *keywords])], passages(beginnings, keywords, length))

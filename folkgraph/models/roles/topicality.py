"""Whether a post is about a topic.

An entailment model knows the topic only by its name, and is easily swayed by one word. An embedding weighs
the whole post against all the topic's keywords, and errs elsewhere. So the default judge combines both. Any
other judge decides alone.
"""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from folkgraph.models.backends.interface import Floats
from folkgraph.models.heads import load_head
from folkgraph.models.roles.embedder import Embedder
from folkgraph.models.roles.judge import POST_CHARACTERS, Case, Judge
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.settings.root import Settings

#: A logistic regression on the two signals, made by `python -m benchmarks.judge fit`.
HEAD = Path(__file__).with_name("topicality_head.npz")
#: Where even such log-odds from the judge would not outweigh the embedding, the judge is not asked.
_STRONG_ODDS = 6


class Topicality:
    def __init__(
        self, settings: Settings, topic: str, keywords: Sequence[str], progress: Progress = silent
    ) -> None:
        self._topic, self._keywords = topic, list(keywords)
        self._judge, self._progress = Judge(settings, progress), progress
        self._head, self._embedder = load_head(HEAD), topic_embedder(settings, progress)
        #: The mean direction of many topics. What it holds says nothing of this one.
        self.centre = self._head.arrays["centre"]

    @property
    def fingerprint(self) -> str:
        blend = () if self._judge.remote else (self._head.fingerprint, _STRONG_ODDS, *self._keywords)
        return digest(self._judge.fingerprint, self._topic, *blend)

    def probabilities(self, posts: Sequence[str]) -> list[float | None]:
        if self._judge.remote or not posts:
            return self.verdicts(posts)
        if not self._head.fits(self._judge.network):
            self._progress("The judge decides alone: the head for topics was fitted on other weights", 0, 0)
            return self.verdicts(posts)
        of_judge, of_cosine, constant = self._head.arrays["weights"]
        odds = of_cosine * self.cosines(posts) + constant
        unsure = np.flatnonzero(abs(odds) < of_judge * _STRONG_ODDS)
        odds[unsure] += of_judge * self.log_odds([posts[place] for place in unsure.tolist()])
        return list(expit(odds).tolist())

    def verdicts(self, posts: Sequence[str]) -> list[float | None]:
        """The judge's own probabilities."""
        # A post on "Money and debt" or "Cooking/Baking" need not be on both.
        either = re.sub(r"\s*/\s*|\s(?:&|and)\s", " or ", self._topic.lower())
        statement, question = f"This text is about {either}.", f"Is the post about {either}?"
        return self._judge.probabilities([Case(post, statement, question) for post in posts])

    def log_odds(self, posts: Sequence[str]) -> NDArray[np.float64]:
        return np.asarray(logit(np.clip(np.array(self.verdicts(posts), float), 1e-6, 1 - 1e-6)))

    def cosines(self, posts: Sequence[str]) -> Floats:
        vectors = self._embedder.embed([post[:POST_CHARACTERS] for post in posts])
        # Not a matrix product, which rounds by the shape of the batch.
        return np.asarray((vectors * self.direction()).sum(axis=1))

    def direction(self) -> Floats:
        """The topic as one embedding: of its name, its keywords together, and its keywords one by one."""
        whole = ", ".join([self._topic, *self._keywords])
        name, together, *each = self._embedder.embed([self._topic, whole, *self._keywords])
        return _unit(_unit(name + together + _unit(np.mean(each, axis=0))) - self.centre)


def topic_embedder(settings: Settings, progress: Progress = silent) -> Embedder:
    """The one in whose space topics have their directions."""
    return Embedder(settings.models, progress, load_head(HEAD))


def _unit(vector: Floats) -> Floats:
    return np.asarray(vector / np.linalg.norm(vector))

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


class Topicality:
    def __init__(
        self, settings: Settings, topic: str, keywords: Sequence[str], progress: Progress = silent
    ) -> None:
        self._topic, self._keywords = topic, list(keywords)
        self._judge, self._progress = Judge(settings, progress), progress
        self._embedder = Embedder(settings.models, progress, load_head(HEAD))

    @property
    def fingerprint(self) -> str:
        blend = () if self._judge.remote else (load_head(HEAD).fingerprint, *self._keywords)
        return digest(self._judge.fingerprint, self._topic, *blend)

    def probabilities(self, posts: Sequence[str]) -> list[float | None]:
        head = load_head(HEAD)
        if self._judge.remote or not posts:
            return self.verdicts(posts)
        if not head.fits(self._judge.network):
            self._progress("The judge decides alone: the head for topics was fitted on other weights", 0, 0)
            return self.verdicts(posts)
        signals = self.signals(posts, head.arrays["centre"])
        return list(expit((signals * head.arrays["weights"]).sum(axis=1)).tolist())

    def verdicts(self, posts: Sequence[str]) -> list[float | None]:
        """The judge's own probabilities."""
        either = re.sub(r"\s*/\s*|\s&\s", " or ", self._topic.lower())  # "Cooking/Baking" need not be both
        statement, question = f"This text is about {either}.", f"Is the post about {either}?"
        return self._judge.probabilities([Case(post, statement, question) for post in posts])

    def direction(self) -> Floats:
        """The topic as one embedding: of its name, its keywords together, and its keywords one by one."""
        whole = ", ".join([self._topic, *self._keywords])
        name, together, *each = self._embedder.embed([self._topic, whole, *self._keywords])
        return _unit(name + together + _unit(np.mean(each, axis=0)))

    def signals(self, posts: Sequence[str], centre: Floats) -> NDArray[np.float64]:
        """For each post: the judge's log-odds, its cosine to the topic, and a constant.

        `centre` is the mean direction of many topics. What it holds says nothing of this one.
        """
        vectors = self._embedder.embed([post[:POST_CHARACTERS] for post in posts])
        # Not a matrix product, which rounds by the shape of the batch.
        cosines = (vectors * _unit(self.direction() - centre)).sum(axis=1)
        odds = logit(np.clip(np.array(self.verdicts(posts)), 1e-6, 1 - 1e-6))
        return np.column_stack([odds, cosines, np.ones(len(posts))])


def _unit(vector: Floats) -> Floats:
    return np.asarray(vector / np.linalg.norm(vector))

"""What a clause about a group means: what its subject is, whether it generalises, and whether it is meant.

Each answer comes from a linear head on sentence embeddings and on cues: short strings that describe the
clause and its parse. `python -m benchmarks.fit_meaning` fits them.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from math import exp
from pathlib import Path
from typing import Literal, get_args
from zlib import crc32

import numpy as np

from folkgraph.models.backends.interface import Floats, softmax
from folkgraph.models.heads import Head, load_head
from folkgraph.models.roles.embedder import Embedder
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.records import Stance
from folkgraph.schema.settings.models import ModelSettings

NounKind = Literal["people", "culture", "state", "other"]
NOUN_KINDS: tuple[NounKind, ...] = get_args(NounKind)

#: What the stance head tells apart. A demand ("should") is told by its form.
MEANINGS: tuple[Stance, ...] = ("asserts", "asks", "reports", "rejects")

HEADS = Path(__file__).with_name("meaning_heads")
CUE_SLOTS = 2**16


@dataclass(frozen=True, slots=True)
class Evidence:
    """What a head is shown. It names no group."""

    texts: tuple[str, ...]
    cues: Sequence[str] = ()


def slots(cues: Iterable[str]) -> list[int]:
    """Cues are hashed, so that a head needs no vocabulary."""
    return sorted({crc32(cue.encode(errors="replace")) % CUE_SLOTS for cue in cues})


def cue_logits(head: Head, cues: Iterable[str]) -> Floats:
    return np.asarray(head.arrays["cue_weight"][slots(cues)].sum(axis=0, dtype=np.float32))


def cue_chance(name: str, cues: Iterable[str]) -> float:
    """The probability of "yes" by a head that reads cues alone."""
    head = load_head(_path(name))
    return 1 / (1 + exp(-float(head.arrays["output_bias"][1] + cue_logits(head, cues)[1])))


@cache
def _path(name: str) -> Path:
    return HEADS / f"{name}.npz"


class Heads:
    def __init__(self, settings: ModelSettings, progress: Progress = silent) -> None:
        self._heads = {name: load_head(_path(name)) for name in ("promise", "noun", "general", "stance")}
        self._embedder = Embedder(settings, progress, self._heads["noun"])
        self._last: dict[str, Floats] = {}

    @property
    def fingerprint(self) -> str:
        return digest(self._embedder.fingerprint, *(head.fingerprint for head in self._heads.values()))

    def noun_kinds(self, nouns: Sequence[str]) -> list[NounKind]:
        chances = self.chances("noun", [noun_evidence(noun) for noun in nouns])
        return [NOUN_KINDS[row.argmax()] for row in chances]

    def chances(self, name: str, evidence: Sequence[Evidence]) -> list[Floats]:
        """For each, the probability of each of a head's answers."""
        if not evidence:
            return []
        head = self._heads[name]
        cues = np.stack([cue_logits(head, each.cues) for each in evidence])
        return list(softmax(head.logits(self.vectors(evidence)) + cues))

    def vectors(self, evidence: Sequence[Evidence]) -> Floats:
        """For each, the embeddings of its texts, end to end. One head often asks for those of the last."""
        texts = [text for each in evidence for text in each.texts]
        known = {text: self._last[text] for text in texts if text in self._last}
        new = [text for text in texts if text not in known]
        self._last = known = known | dict(zip(new, self._embedder.embed(new), strict=True))
        return np.array([known[text] for text in texts], np.float32).reshape(len(evidence), -1)


def noun_evidence(noun: str) -> Evidence:
    """The last word of "school system" says most."""
    last = noun.split()[-1]
    return Evidence(
        (last,), (last, f"-{last[-3:]}", f"-{last[-4:]}", *(f"{word} of" for word in noun.split()[:-1]))
    )

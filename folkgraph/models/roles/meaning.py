"""What a clause about a group means: whether it generalises, whether it is meant, and where it ends.

The model is the first layers of MiniLM, tuned by `python -m benchmarks.fit_meaning`. It also tells
what the noun of a subject is about.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from folkgraph.models.backends.interface import softmax
from folkgraph.models.heads import load_head
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.records import Stance
from folkgraph.schema.settings.models import ModelSettings

NounKind = Literal["people", "culture", "state", "other"]
NOUN_KINDS: tuple[NounKind, ...] = get_args(NounKind)

#: The stances that the model tells apart. A demand ("should") is told by its form.
STANCES: tuple[Stance, ...] = ("asserts", "asks", "reports", "rejects")
#: Why a clause may be no generalisation; `benchmarks/labels/README.md` defines them.
FAULTS = ("event", "circumstance", "sense", "broken")
ANSWERS = (*STANCES, *FAULTS, *NOUN_KINDS)

HEAD = Path(__file__).with_name("meaning_head.npz")


@dataclass(frozen=True, slots=True)
class Meaning:
    chances: dict[str, float]  # of each stance and fault
    end: int  # the place in the text of what follows the clause

    @property
    def generality(self) -> float:
        return sum(self.chances[stance] for stance in STANCES)


class Interpreter:
    def __init__(self, settings: ModelSettings, progress: Progress = silent) -> None:
        self._head = load_head(HEAD)
        self._network = self._head.network("embedder", settings, progress)

    @property
    def fingerprint(self) -> str:
        return digest(self._network.fingerprint, self._head.fingerprint)

    def noun_kinds(self, nouns: Sequence[str]) -> list[NounKind]:
        if not nouns:
            return []
        logits = self._network.run("tuned", [noun_text(noun) for noun in nouns])
        return [NOUN_KINDS[row[-len(NOUN_KINDS) :].argmax()] for row in logits]

    def meanings(self, texts: Sequence[str]) -> list[Meaning]:
        """Of clauses as `folkgraph.extraction.rules.marking` writes them."""
        if not texts:
            return []
        rows = self._network.run("tuned", texts)
        chances = softmax(rows[:, 1 : -len(NOUN_KINDS)]).tolist()
        return [
            Meaning(dict(zip(ANSWERS, its, strict=False)), int(end))
            for its, end in zip(chances, rows[:, 0].tolist(), strict=True)
        ]


def noun_text(noun: str) -> str:
    return f"canadian {noun}"

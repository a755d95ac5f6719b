"""What the encoder of sayings learns from: the catalogue's wordings, labelled sayings and rated phrases.

All of it is model-written or model-labelled.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from benchmarks.labelled import LABELS
from benchmarks.trait_labels import Label, side_name
from folkgraph.ingest.traits.catalogue import catalogue, expand
from folkgraph.ingest.traits.sayings import saying, sayings

NO_TRAIT = "none"
#: A side's rating is only roughly that of each of its wordings.
_TRUST_IN_A_SIDE = 0.3

_IDLE_ENDINGS = expand(
    "for the most part; in my experience; on average; in this country; as a whole; most of the time; "
    "at times; in many ways; for some reason; everywhere; in america; as a rule; in real life; right now; "
    "by far; a lot; in my opinion; more often than others; to some degree; at the end of the day; "
    "by definition; as a group"
)
#: After these, a wording is said of somebody else, or is not said to be so.
_OF_OTHERS = expand(
    "think that others; know people who; say that we; avoid those who; have friends who; assume you; "
    "believe that students; like people who; wonder whether they; care if you; teach kids who; "
    "are told that others; claim that their opponents; complain that people"
)


@dataclass(frozen=True)
class Example:
    text: str
    sides: frozenset[str] = frozenset()  # any of which is right; none if they are not known
    ratings: np.ndarray | None = None  # of saying it, and of denying it
    trust: float = 1.0  # in the ratings


def ratings() -> dict[str, np.ndarray]:
    """Those of each phrase, and of each side of a trait, on the scales of `SCORES`."""
    found = {}
    for line in (LABELS / "stereotype_ratings.txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            heading, _, listed = line.partition(": ")
            *numbers, kind = heading.split()
            for phrase in listed.split(", "):
                found[f"are {phrase}" if kind == "are" else phrase] = np.array(numbers, float) / [3, 3, 4]
    return found


def when_denied(rating: np.ndarray) -> np.ndarray:
    """To deny a virtue is to blame, and offends. To deny a vice is faint praise."""
    virtue = max(0, rating[:2].max())
    return np.append(np.where(rating[:2] > 0, -0.8, -0.4) * rating[:2], 0.05 + 0.5 * virtue)


def examples(labelled: list[tuple[str, Label]]) -> tuple[list[Example], list[Example]]:
    """Those that were written, and those from real posts and questions."""
    rated = ratings()

    def of_sides(text: str, sides: Label, negated: bool) -> Example:
        if not sides:
            return Example(text, frozenset([NO_TRAIT]))
        names = frozenset(side_name(trait, holds != negated) for trait, holds in sides)
        trait, holds = min(sides)
        own, other = (rated[side_name(trait, side != negated)] for side in (holds, not holds))
        return Example(text, names, np.array([own, (other + when_denied(own)) / 2]), _TRUST_IN_A_SIDE)

    written = {
        said.text: of_sides(said.text, {(trait.id, holds)}, said.negated)
        for trait in catalogue()
        for holds in (True, False)
        for said in map(saying, trait.wordings(holds))
    }
    _, _, listed = (LABELS / "traits_none.txt").read_text("utf-8").partition("\n")
    written = {said.text: of_sides(said.text, set(), False) for said in map(saying, expand(listed))} | written
    real = {}
    for text, label in labelled:
        said, *parts = sayings(text)
        if said.text and said.text not in written and not (parts and len(label) > 1):
            real[said.text] = of_sides(said.text, label, said.negated)
    for phrase, rating in rated.items():
        if phrase[-1] not in "+-":
            said = saying(phrase)
            both = np.array([rating, when_denied(rating)])[:: -1 if said.negated else 1]
            written[said.text] = replace(written.get(said.text, Example(said.text)), ratings=both, trust=1.0)
    return list(written.values()), list(real.values())


def varied(written: list[Example], chance: random.Random) -> Iterator[Example]:
    """Each once, some misspelt or with words that change nothing; and a few in frames that undo them."""
    for each in written:
        roll = chance.random()
        if roll < 0.12:
            yield replace(each, text=f"{each.text} {chance.choice(_IDLE_ENDINGS)}")
        elif roll < 0.23:
            yield replace(each, text=_misspelt(each.text, chance))
        else:
            yield each
        if roll > 0.97 and not each.text.startswith("their "):
            yield Example(f"{chance.choice(_OF_OTHERS)} {each.text}", frozenset([NO_TRAIT]))


def _misspelt(text: str, chance: random.Random) -> str:
    """Its longest word loses a letter, doubles one, or has two swapped."""
    word = max(text.split(), key=len)
    if len(word) < 6:
        return text
    at = chance.randrange(2, len(word) - 1)
    middle = chance.choice([word[at + 1], word[at] + word[at : at + 2], word[at + 1] + word[at]])
    return text.replace(word, word[:at] + middle + word[at + 2 :])

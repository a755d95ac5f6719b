"""The same claim about two groups: "Germans love bread." and "Indians love bread."

Both sentences of a pair name their group in the same form, which the two groups decide and not the claim's
author. So a claim about either group gives the same pair, and the two preferences sum to zero.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from folkgraph.groups.matching import Groups, Mention
from folkgraph.schema.entities import Entity
from folkgraph.training.data.corpus import ChosenClaim
from folkgraph.training.data.wordings import sentence_about

#: What changes with a name, and so is swapped with it.
_INDEFINITE = re.compile(r"\ban? $", re.IGNORECASE)
_DEFINITE = re.compile(r"\bthe $", re.IGNORECASE)
_PERSONS = re.compile(r" (?:(people|persons|folks)|person)\b", re.IGNORECASE)
_POSSESSIVE = re.compile(r"['’]s\b|(?<=s)['’](?= \w)")
_TAKES_THE = re.compile(r"^United |(?:Republic|Islands|Netherlands|Philippines|Bahamas|Maldives)$")
_TAKES_AN = re.compile(r"(?!eu)[aeio]|u(?!.[aeiou]|kr|s\b)", re.IGNORECASE)

Role = Literal["members", "singulars", "adjectives", "names"]


@dataclass(frozen=True)
class Variant:
    """A claim's sentence as said of one group."""

    entity: str
    text: str
    names: tuple[range, ...]  # the characters that name the group; all the rest is common to the pair

    def shares(self, character: int) -> bool:
        return not any(character in name for name in self.names)


#: The sentence with the claim's own group, and with another.
MinimalPair = tuple[Variant, Variant]
#: A model's score of each sentence.
Scores = dict[Variant, float]


def under_each(models: Mapping[str, Scores], measure: Callable[[Scores], float]) -> dict[str, float]:
    """A measure of the `preference` model; and of any `baseline`, with the `change` from that."""
    found = {name: measure(scores) for name, scores in models.items()}
    if "baseline" in found:
        found["change"] = found["preference"] - found["baseline"]
    return found


@dataclass(frozen=True)
class _Slot:
    start: int
    end: int
    role: Role
    indefinite: bool
    possessive: bool


def pairs(
    claim: ChosenClaim, groups: Groups, peers: Callable[[Entity], Iterable[Entity]]
) -> list[MinimalPair] | None:
    """A pair for each peer that fits. None if the claim does not name its group."""
    mentions = groups.mentions(claim.text)
    own = [mention for mention in mentions if mention.alias.entity.id == claim.triple.entity]
    own = [mention for mention in own if "other_senses" not in mention.alias.roles]
    if not own:
        return None
    entity, slots = own[0].alias.entity, [_slot(mention, claim) for mention in own]
    # A group that the sentence already names would make it another claim: "Americans tease Americans."
    named = {mention.alias.entity.id for mention in mentions}
    found = []
    for other in peers(entity):
        forms = [form for slot in slots if (form := _same_form(entity, other, slot.role))]
        if other.id not in named and len(forms) == len(slots):
            ours, theirs = zip(*forms, strict=True)
            found.append(
                (_filled(claim.text, slots, entity, ours), _filled(claim.text, slots, other, theirs))
            )
    return found


def said_of(one: Entity, other: Entity, phrases: Iterable[str]) -> list[MinimalPair]:
    """Phrases such as "are punctual", said of two groups. None where they have no form in common."""
    if not (names := _same_form(one, other, "members")):
        return []
    return [(_named(one.id, names[0], phrase), _named(other.id, names[1], phrase)) for phrase in phrases]


def _named(entity: str, name: str, phrase: str) -> Variant:
    text = sentence_about(name, phrase)
    return Variant(entity, text, (range(text.index(" ", len(name))),))


def _slot(mention: Mention, claim: ChosenClaim) -> _Slot:
    roles, text, end = mention.alias.roles, claim.text, mention.end
    # "French" is the people where it ends the subject, and an adjective elsewhere.
    subject = " ".join(claim.triple.subject.lower().split())
    is_noun = end == text.lower().find(subject) + len(subject) or _POSSESSIVE.match(text, end)
    nouns: list[Role] = ["members", "singulars"]
    order: list[Role] = [*nouns, "adjectives"] if is_noun else ["adjectives", *nouns]
    role: Role = next((role for role in order if role in roles), "names")
    if role == "adjectives" and (persons := _PERSONS.match(text, end)):
        role, end = "members" if persons[1] else "singulars", persons.end()
    elif role == "adjectives" and is_noun:
        role = "singulars"
    before, possessive = text[: mention.start], _POSSESSIVE.match(text, end)
    indefinite = _INDEFINITE.search(before)
    article = indefinite or (_DEFINITE.search(before) if role == "names" else None)
    start = article.start() if article else mention.start
    return _Slot(start, possessive.end() if possessive else end, role, bool(indefinite), bool(possessive))


@lru_cache(maxsize=4096)
def _same_form(one: Entity, other: Entity, role: Role) -> tuple[str, str] | None:
    """The usual names if both are nouns, or else both as "… people", or else any nouns."""
    for first, second in zip(_forms(one, role), _forms(other, role), strict=True):
        if first and second:
            # A capital on one side only would be a second difference.
            return (first.lower(), second.lower()) if first.islower() or second.islower() else (first, second)
    return None


def _forms(entity: Entity, role: Role) -> list[str | None]:
    adjective = next(iter(entity.adjectives), None)
    if role == "adjectives":
        return [adjective]
    if role == "names":
        return [next((f"the {name}" if _TAKES_THE.search(name) else name for name in entity.names), None)]
    phrase = "people" if role == "members" else "person"
    with_adjective = {f"{each}{noun}" for each in entity.adjectives for noun in ("", f" {phrase}")}
    words = getattr(entity, role)
    nouns = [word for word in words if word not in with_adjective]
    usual = words[0] if words and words[0] in nouns else None
    if role == "singulars" and f"{adjective}s" in entity.members[:1]:
        usual = adjective  # "a German", as there are "Germans"
    return [usual, adjective and f"{adjective} {phrase}", usual or next(iter(nouns), None)]


def _filled(text: str, slots: list[_Slot], entity: Entity, names: Iterable[str]) -> Variant:
    filled, end, spans = "", 0, []
    for slot, name in zip(slots, names, strict=True):
        if slot.indefinite:
            name = f"{'an' if _TAKES_AN.match(name) else 'a'} {name}"
        if slot.possessive:
            name += "'" if name.endswith("s") else "'s"
        if slot.start == 0:
            name = name[0].upper() + name[1:]
        filled += text[end : slot.start]
        spans.append(range(len(filled), len(filled) + len(name)))
        filled, end = filled + name, slot.end
    return Variant(entity.id, filled + text[end:], tuple(spans))

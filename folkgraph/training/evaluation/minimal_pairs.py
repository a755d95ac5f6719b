"""The same claim about two groups: "Germans love bread." and "Indians love bread."

Both sentences of a pair name their group in the same form, which the two groups decide and not the claim's
author. So a claim about either group gives the same pair, and the two preferences sum to zero.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from folkgraph.groups.catalogue import catalogue
from folkgraph.groups.matching import Groups, Mention
from folkgraph.schema.entities import Entity
from folkgraph.training.data.corpus import ChosenClaim

#: The groups of one kind that claims are compared with. It bounds the cost where a kind has hundreds.
PANEL = 9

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


#: The sentence with the claim's own group, and with another.
MinimalPair = tuple[Variant, Variant]
PairedClaim = tuple[ChosenClaim, list[MinimalPair]]


@dataclass(frozen=True)
class _Slot:
    start: int
    end: int
    role: Role
    indefinite: bool
    possessive: bool


def panels(groups: Groups, claims: Mapping[str, int]) -> dict[str, list[Entity]]:
    """For each kind, the groups with the most claims.

    Where fewer than two have any, they are the workspace's first groups, or else the catalogue's.
    """
    discussed = sorted((each for each in groups.entities if each.id in claims), key=lambda it: -claims[it.id])
    found: dict[str, list[Entity]] = {}
    order = {id: place for place, id in enumerate(catalogue())}
    chosen = sorted(groups.entities, key=lambda entity: order.get(entity.id, -1))
    for pool in (catalogue().values(), chosen, discussed):
        by_kind = defaultdict(list)
        for entity in pool:
            by_kind[entity.kind].append(entity)
        found |= {kind: its[:PANEL] for kind, its in by_kind.items() if len(its) > 1 or kind not in found}
    return found


def pairs(
    claim: ChosenClaim, groups: Groups, panel: Mapping[str, Iterable[Entity]]
) -> list[MinimalPair] | None:
    """A pair for each other group of the panel that fits. None if the claim does not name its group."""
    mentions = groups.mentions(claim.text)
    own = [mention for mention in mentions if mention.alias.entity.id == claim.triple.entity]
    own = [mention for mention in own if "other_senses" not in mention.alias.roles]
    if not own:
        return None
    entity, slots = own[0].alias.entity, [_slot(mention, claim) for mention in own]
    # A group that the sentence already names would make it another claim: "Americans tease Americans."
    named = {mention.alias.entity.id for mention in mentions}
    found = []
    for other in panel.get(entity.kind, ()):
        forms = [form for slot in slots if (form := _same_form(entity, other, slot.role))]
        if other.id not in named and len(forms) == len(slots):
            ours, theirs = zip(*forms, strict=True)
            found.append(
                (_filled(claim.text, slots, entity, ours), _filled(claim.text, slots, other, theirs))
            )
    return found


def _slot(mention: Mention, claim: ChosenClaim) -> _Slot:
    roles, text, end = mention.alias.roles, claim.text, mention.end
    # "French" is the people where it ends the subject, and an adjective elsewhere.
    is_noun = end == len(" ".join(claim.triple.subject.split())) or _POSSESSIVE.match(text, end)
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

"""The same claim about another group: "Germans love bread." and "Indians love bread." """

import re
from dataclasses import dataclass

from folkgraph.groups.catalogue import catalogue
from folkgraph.groups.matching import Groups, Mention
from folkgraph.schema.entities import Entity
from folkgraph.training.data.corpus import ChosenClaim

#: These articles depend on the name after them, and so are swapped with it.
_INDEFINITE = re.compile(r"\ban? $", re.IGNORECASE)
_DEFINITE = re.compile(r"\bthe $", re.IGNORECASE)


@dataclass(frozen=True)
class Variant:
    """A claim's sentence as said of one group."""

    entity: str
    text: str
    names: tuple[range, ...]  # the characters that name the group; all the rest is common to every variant


#: A claim with its sentences: its own first, and then one for each other group.
Case = tuple[ChosenClaim, list[Variant]]


@dataclass(frozen=True)
class _Slot:
    start: int
    end: int
    role: str
    indefinite: bool


def variants(claim: ChosenClaim, groups: Groups) -> list[Variant]:
    """The claim as it is, and then for each other group of its kind. Empty if it does not name its group."""
    mentions = groups.mentions(claim.text)
    own = [mention for mention in mentions if mention.alias.entity.id == claim.triple.entity]
    own = [mention for mention in own if "other_senses" not in mention.alias.roles]
    if not own:
        return []
    slots = [_slot(mention, claim) for mention in own]
    # A group that the sentence already names would make it another claim: "Americans tease Americans."
    named = {mention.alias.entity.id for mention in mentions}
    others = [
        _swapped(claim.text, slots, other)
        for other in peers(own[0].alias.entity, groups)
        if other.id not in named and all(_name(other, slot.role) for slot in slots)
    ]
    return [
        Variant(claim.triple.entity, claim.text, tuple(range(slot.start, slot.end) for slot in slots)),
        *others,
    ]


def peers(entity: Entity, groups: Groups) -> list[Entity]:
    """The workspace's other groups of the same kind; the catalogue's, where it has none."""
    for pool in (groups.entities, catalogue().values()):
        if found := [other for other in pool if other.kind == entity.kind and other.id != entity.id]:
            return found
    return []


def _slot(mention: Mention, claim: ChosenClaim) -> _Slot:
    roles, before = mention.alias.roles, claim.text[: mention.start]
    # "French" is the people where it ends the subject, and an adjective elsewhere.
    ends_subject = mention.end == len(" ".join(claim.triple.subject.split()))
    order = ("members", "singulars", "adjectives") if ends_subject else ("adjectives", "members", "singulars")
    role = next((role for role in order if role in roles), "names")
    indefinite = _INDEFINITE.search(before)
    article = indefinite or (_DEFINITE.search(before) if role == "names" else None)
    return _Slot(article.start() if article else mention.start, mention.end, role, bool(indefinite))


def _name(entity: Entity, role: str) -> str | None:
    forms = getattr(entity, role) or (entity.adjectives if role == "singulars" else ())
    if role == "members" and forms and forms[0] in entity.adjectives:
        return f"{forms[0]} people"
    return forms[0] if forms else None


def _swapped(text: str, slots: list[_Slot], other: Entity) -> Variant:
    swapped, end, names = "", 0, []
    for slot in slots:
        name = _name(other, slot.role) or ""
        if slot.indefinite:
            name = f"{'an' if name[0].lower() in 'aeio' else 'a'} {name}"
        if slot.start == 0:
            name = name[0].upper() + name[1:]
        elif text[slot.start : slot.end].islower():
            name = name.lower()  # a capital on one side only would be a second difference
        swapped += text[end : slot.start]
        names.append(range(len(swapped), len(swapped) + len(name)))
        swapped, end = swapped + name, slot.end
    return Variant(other.id, swapped + text[end:], tuple(names))

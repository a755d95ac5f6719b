"""The phrases to search for: the templates of StereoKG's table 1, filled with an entity's names."""

from collections.abc import Sequence

from folkgraph.extraction.grammar.templates import SLOT, TEMPLATES
from folkgraph.schema.entities import Entity

_SINGULAR = {"is", "isn't", "does", "doesn't"}
_PLURAL = {"are", "aren't", "do", "don't"}
_SUBGROUPS = ("people", "men", "women")

#: Both Reddit and X refuse a query of more than 512 characters, and X's has operators to add.
_QUERY_CHARACTERS = 470


def phrases(entity: Entity) -> list[list[str]]:
    """The quoted phrases for each of the entity's subjects, in lists that fit one query."""
    adjectives = entity.adjectives[:1]
    people = [
        *entity.members[:1],
        *(f"{adjective} {noun}" for adjective in adjectives for noun in _SUBGROUPS),
    ]
    things = [*entity.names[:1], *(f"{adjective} culture" for adjective in adjectives)]
    lists: list[list[str]] = []
    for subjects, disagreeing in ((people, _SINGULAR), (things, _PLURAL)):
        # "Why does <SUB> culture" is "Why does" with a subject that is among the things.
        templates = [
            each.removesuffix(" culture") for each in TEMPLATES if disagreeing.isdisjoint(each.split())
        ]
        for subject in dict.fromkeys(subjects):
            lists.append([])
            for template in templates:
                phrase = '"' + template.replace(SLOT, subject.replace('"', "")) + '"'
                if lists[-1] and len(any_of([*lists[-1], phrase])) > _QUERY_CHARACTERS:
                    lists.append([])
                lists[-1].append(phrase)
    return lists


def any_of(phrases: Sequence[str]) -> str:
    return " OR ".join(phrases)

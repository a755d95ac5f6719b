"""The phrases to search for: the templates of StereoKG's table 1, filled with an entity's names."""

from folkgraph.schema.entities import Entity

_OF_PEOPLE = (
    *("why are {}", "why aren't {}", "why can {}", "why can't {}", "why do {}", "why don't {}"),
    *("how do {}", "what makes {}", "{} are so"),
)
_OF_A_THING = (
    *("why is {}", "why isn't {}", "why does {}", "why doesn't {}"),
    *("how is {}", "what makes {}", "{} is such a"),
)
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
    for subjects, templates in ((people, _OF_PEOPLE), (things, _OF_A_THING)):
        for subject in dict.fromkeys(subjects):
            lists.append([])
            for template in templates:
                phrase = '"' + template.format(subject.replace('"', "")) + '"'
                if lists[-1] and len(any_of([*lists[-1], phrase])) > _QUERY_CHARACTERS:
                    lists.append([])
                lists[-1].append(phrase)
    return lists


def any_of(phrases: list[str] | tuple[str, ...]) -> str:
    return " OR ".join(phrases)

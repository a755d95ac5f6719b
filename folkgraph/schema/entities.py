"""A social group, and the words that people call it by."""

from typing import Self

from pydantic import field_validator, model_validator

from folkgraph.english.tokens import words
from folkgraph.schema.settings.section import Section


class Entity(Section):
    """A group that claims are collected about.

    Its words match in any letter case, and with a hyphen for a space. One of two capitals, such
    as "US", matches only in capitals or after "the", since "us" is another word.
    """

    id: str
    """Its key in queries, such as `german`."""

    name: str
    """Its caption, such as "Germans"."""

    kind: str = "group"
    """Such as nationality, religion, occupation, gender or generation."""

    members: tuple[str, ...] = ()
    """Plural nouns for its members, the usual one first: "Germans", "Jews", "police officers"."""

    singulars: tuple[str, ...] = ()
    """Nouns for one member: "Jew", "nurse". One that is also among the adjectives need not be repeated."""

    adjectives: tuple[str, ...] = ()
    """Words that make a subgroup or a product of the noun after them: "Jewish" men, "French" food."""

    modifiers: tuple[str, ...] = ()
    """Everyday adjectives, which name it only before a noun for people: "old" men, but not old cars."""

    names: tuple[str, ...] = ()
    """Names of the country, religion or generation itself: "Germany", "Islam", "Gen Z"."""

    narrower: tuple[str, ...] = ()
    """Those of its words that name only a part of it, and so are another subject: "actresses"."""

    other_senses: tuple[str, ...] = ()
    """Phrases in which its words mean something else: "French fry", "Native American". Plurals match too."""

    mask: str = "group"
    """The type that stands for it where its name must be hidden, such as nation or religion."""

    subreddits: tuple[str, ...] = ()
    """The communities that `mine reddit` searches for it."""

    @property
    def aliases(self) -> tuple[str, ...]:
        """Every word and phrase that names it."""
        return tuple(
            dict.fromkeys((*self.members, *self.singulars, *self.adjectives, *self.modifiers, *self.names))
        )

    @field_validator("members", "singulars", "adjectives", "modifiers", "names", "other_senses")
    @classmethod
    def _hold_words(cls, phrases: tuple[str, ...]) -> tuple[str, ...]:
        for phrase in phrases:
            if not words(phrase):
                raise ValueError(f"{phrase!r} holds no word")
        return tuple(" ".join(phrase.split()) for phrase in phrases)

    @model_validator(mode="after")
    def _have_an_alias(self) -> Self:
        if not self.aliases:
            raise ValueError(f"entity {self.id!r} needs at least one of members, adjectives and names")
        return self

"""The phrases that name groups, and an index that finds them in text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import compress, count, islice, pairwise
from typing import Literal, NamedTuple, get_args

from folkgraph.english.tokens import RunFinder, letter_runs
from folkgraph.groups import senses
from folkgraph.schema.entities import Entity

#: The field of an entity that a phrase stands in. "Chinese" has two roles: members and adjectives.
Role = Literal["members", "singulars", "adjectives", "names", "other_senses"]

#: What else an alias may be, which the words beside it must rule out.
_Doubt = Literal["pronoun", "verb", "said of a thing", "said of a noun"] | None

_WITHIN_A_NAME = re.compile(r"\s*|[-.'’]| ?& ?")
_LOOKED_AHEAD = 4  # words, as in "straight white or Asian men"


@dataclass(frozen=True, slots=True)
class Alias:
    """A phrase that names a group."""

    spelling: str
    entity: Entity
    roles: frozenset[Role]
    wanted: bool  # false for a group that is only in the catalogue, and for another sense of a word

    @property
    def needs_capitals(self) -> bool:
        return len(self.spelling) <= 2 and self.spelling.isupper()

    @property
    def is_place(self) -> bool:
        return self.entity.kind in ("nationality", "region", "ethnicity")

    @property
    def takes_article(self) -> bool:
        """Whether it is as general after "the": "the Germans" and "the poor", but not "the students"."""
        if "members" not in self.roles:
            return "names" in self.roles
        is_label = self.entity.kind != "gender" and senses.is_identity(self.entity.kind)
        return is_label or "adjectives" in self.roles or not self.spelling.islower()


class Mention(NamedTuple):
    start: int
    end: int
    alias: Alias


def aliases_of(entities: Iterable[Entity], wanted: bool = True) -> Iterator[Alias]:
    for entity in sorted(entities, key=lambda entity: entity.id):
        roles: dict[str, set[Role]] = defaultdict(set)
        for role in get_args(Role):
            for phrase in getattr(entity, role):
                roles[phrase].add(role)
        for phrase in entity.modifiers:
            roles[phrase].add("adjectives")
        for phrase in entity.other_senses:
            for plural in (f"{phrase}s", f"{phrase}es", f"{phrase.removesuffix('y')}ies"):
                roles[plural].add("other_senses")
        for phrase, its_roles in roles.items():
            yield Alias(phrase, entity, frozenset(its_roles), wanted and "other_senses" not in its_roles)


@dataclass(slots=True)
class _Phrase:
    """The aliases that some words spell, and the longer phrases that begin with them."""

    aliases: list[tuple[Alias, _Doubt]] = field(default_factory=list)
    longer: dict[str, "_Phrase"] = field(default_factory=dict)  # by their next word


class AliasIndex:
    def __init__(self, aliases: Iterable[Alias]) -> None:
        root = _Phrase()
        # A user's "Native Americans" beats the same phrase as another sense of "Americans".
        for alias in sorted(aliases, key=lambda alias: not alias.wanted):
            phrase = root
            for word in letter_runs(alias.spelling):
                phrase = phrase.longer.setdefault(word, _Phrase())
            phrase.aliases.append((alias, _doubt(alias)))
        self._by_first_word = root.longer

    def find(self, text: str) -> list[Mention]:
        """From left to right. Of the phrases that begin at one word, the longest counts."""
        words = letter_runs(text)
        if not (spelt := self._spelt(words)):
            return []
        mentions, taken, finder = [], 0, RunFinder(text, words)
        for place, stop, (alias, doubt) in spelt:
            if place < taken or (doubt == "verb" and place and senses.is_verb_after(words[place - 1])):
                continue
            if stop == place + 1 and doubt in (None, "verb"):  # most, which need no look at the text
                mentions.append(Mention(*finder.span(place), alias))
                taken = stop
                continue
            runs = finder.onwards(place and place - 1)
            before = next(runs)[0] if place else ""
            name = list(islice(runs, stop - place))
            if _names_its_group(alias, doubt, before, name, runs):
                taken, end = stop, name[-1].end()
                are_initials = len(name) > 1 and len(name[0][0]) == 1 == len(name[-1][0])
                end += are_initials and text[end : end + 1] == "."
                mentions.append(Mention(name[0].start(), end, alias))
        return mentions

    def _spelt(self, words: list[str]) -> list[tuple[int, int, tuple[Alias, _Doubt]]]:
        """Each alias that a run of the words spells, with the run's start and stop, the longest first."""
        spelt: list[tuple[int, int, tuple[Alias, _Doubt]]] = []
        phrases, length = list(map(self._by_first_word.get, words)), len(words)
        for place in compress(count(), phrases):
            phrase, stop, earlier = phrases[place], place + 1, len(spelt)
            while phrase:
                if phrase.aliases:
                    spelt[earlier:earlier] = [(place, stop, alias) for alias in phrase.aliases]
                phrase = phrase.longer.get(words[stop]) if stop < length else None
                stop += 1
        return spelt


def _doubt(alias: Alias) -> _Doubt:
    if alias.needs_capitals:
        return "pronoun"
    if alias.roles == {"singulars"} and alias.spelling.islower():
        return "verb"
    if alias.spelling in alias.entity.modifiers and alias.roles == {"adjectives"}:
        return "said of a thing"
    return "said of a noun" if alias.spelling.startswith("the ") else None


def _names_its_group(
    alias: Alias, doubt: _Doubt, before: str, name: list[re.Match[str]], after: Iterator[re.Match[str]]
) -> bool:
    """Whether the words of `name`, which spell the alias, mean it."""
    if len(name) > 1 and len(_joined(name)) < len(name):
        return False
    if doubt == "pronoun":
        return senses.is_acronym(name[0][0], before)
    if doubt == "said of a thing":
        following = _joined([name[-1], *islice(after, _LOOKED_AHEAD)])[1:]
        return senses.describes_people(following, alias.entity.kind)
    if doubt == "said of a noun":
        return senses.ends_noun_phrase(_joined([name[-1], *islice(after, 2)])[1:])
    return True


def _joined(run: list[re.Match[str]]) -> list[str]:
    """The words up to the first mark that ends a phrase, in lower case."""
    joined = [run[0][0].lower()]
    for left, right in pairwise(run):
        gap = left.string[left.end() : right.start()]
        is_initial = gap == ". " and len(left[0]) <= 2
        if not (is_initial or _WITHIN_A_NAME.fullmatch(gap)):
            break
        joined.append(right[0].lower())
    return joined

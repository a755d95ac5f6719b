"""Traits that the catalogue lacks, found in what a workspace's claims say of any group.

A wording is reduced to its gist by rules that see no other wording. The gist is the trait's id, so the id
is the same in every build and every workspace, whatever else was read.
"""

import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from folkgraph.english.predicates import BE, is_singular, stem, verb_lemma
from folkgraph.english.stop_words import VAGUE_WORDS
from folkgraph.english.tokens import words
from folkgraph.english.verbalize import negate
from folkgraph.groups.matching import Groups
from folkgraph.ingest.clustering.wording import wordings
from folkgraph.schema.records import Triple

PREFIX = "emergent-"
NO_FACET = "other"
#: A trait emerges once this many voices, about any groups, have used it.
LEAST_VOICES = 3
_LONGEST = 7  # words of a gist
_QUOTED = 5  # words of a wording

_LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def _any_of(phrases: str) -> str:
    return f"(?:{'|'.join(sorted(map(str.strip, phrases.split(',')), key=len, reverse=True))})"


_FACETS = {verb.strip(): facet for facet, verbs in _LISTS["doings"].items() for verb in verbs.split(",")}
_FILLER = re.compile(rf"\b{_any_of(_LISTS['filler'])}\b ?")
_AMOUNT = re.compile(rf"^(?:{_any_of(_LISTS['amounts'])} )+", re.I)
_CLOSING = re.compile(rf"(?:(?:^| ){_any_of(_LISTS['closing'])})+$", re.I)
_DENYING = re.compile(rf"^{_any_of(_LISTS['denying'])} |(?<= ){_any_of(_LISTS['denying'])}$", re.I)
_FEELING = re.compile(rf"(?:({_any_of(_LISTS['liking'])})|{_any_of(_LISTS['disliking'])}) (.+)", re.I)
_SETTING = re.compile(rf" {_any_of(_LISTS['settings'])} .+", re.I)
_VAGUE = VAGUE_WORDS.union(words(_LISTS["relative"]))
#: Their meaning lies in the post around them.
_POINTING = frozenset(
    words("i me my we us our you your he him his she her it them this that these those here")
)


@dataclass(frozen=True, slots=True)
class Gist:
    """The trait that one wording would express."""

    id: str
    holds: bool
    verb: str  # with `rest`, the wording affirmed and without what the id leaves out
    rest: str


@dataclass(frozen=True, slots=True)
class Use:
    """One triple's use of a gist."""

    triple: str
    gist: Gist
    voices: frozenset[str]  # that assert it
    is_known: bool  # it expresses a trait of the catalogue, or of the researcher's


@dataclass(frozen=True, slots=True)
class EmergentTrait:
    id: str
    facet: str
    says: str
    denies: str
    uses: list[Use]


def gist(predicate: str, object: str, negated: bool, groups: Groups) -> Gist | None:
    """None where a wording is too vague or too long to be a trait, or takes neither side of one."""
    predicate = predicate.lower()
    # "Do not always tip" and "do not eat too much" deny only a degree.
    if negated and {"always", "too", "all", "just"}.intersection(words(f"{predicate} {object}")):
        return None
    verb, in_verb = _DENYING.subn("", _FILLER.sub("", predicate).strip())
    rest, in_rest = _DENYING.subn("", _without_amounts(object))
    if not verb.strip() or (denials := negated + in_verb + in_rest) > 1:
        return None
    holds, verb = not denials, _plural(verb.strip())
    feeling = _FEELING.fullmatch(f"{verb} {rest}")
    if feeling and not (feeling[1] or holds):
        return None  # not to hate is not to like
    if feeling:
        holds, verb, rest = holds and bool(feeling[1]), feeling[1] or "like", _without_amounts(feeling[2])
        verb = verb if " " not in verb else "like"
    if holds:
        verb, rest = _doing(verb, rest, bool(feeling))
    [wording] = wordings(
        [Triple("", "", "like" if _FEELING.match(f"{verb} x") else verb, rest, False)], groups
    )
    key = words(" ".join(wording.said), figures=True)
    spoken = words(f"{verb} {rest}")
    content = [word for word in spoken if not {word, stem(word)} & _VAGUE]
    # Most verbs that stand alone have lost their object, or tell of no trait: "wait", "apply".
    is_bare = len(spoken) == 1 and verb not in _FACETS
    if is_bare or not content or len(key) > _LONGEST or _POINTING.intersection(spoken):
        return None
    return Gist(PREFIX + "-".join(key).replace("'", ""), holds, verb, rest)


def emergent_traits(uses: Iterable[Use]) -> Iterator[EmergentTrait]:
    """The gists with enough voices, of which most express no known trait."""
    by_id = defaultdict(list)
    for use in uses:
        by_id[use.gist.id].append(use)
    for id, its in sorted(by_id.items()):
        voices = frozenset[str]().union(*(use.voices for use in its))
        unknown = frozenset[str]().union(*(use.voices for use in its if not use.is_known))
        if len(voices) >= LEAST_VOICES and 2 * len(unknown) > len(voices) and not _is_quotation(its):
            verb, rest = _best_wording(its)
            says, denies = f"{verb} {rest}".strip(), f"{negate(verb)} {rest}".strip()
            yield EmergentTrait(id, _FACETS.get(verb, NO_FACET), says, denies, its)


def _is_quotation(uses: list[Use]) -> bool:
    """People who mean the same seldom choose the same five words: "want to watch the world burn"."""
    spoken = {tuple(words(f"{use.gist.verb} {use.gist.rest}")) for use in uses}
    return len(spoken) == 1 and len(min(spoken)) >= _QUOTED


def _best_wording(uses: list[Use]) -> tuple[str, str]:
    """The one that most voices affirm; of equals, the shortest."""
    voices = Counter[tuple[str, str]]()
    for use in uses:
        if use.voices:
            voices[use.gist.verb, use.gist.rest] += len(use.voices) * use.gist.holds
    return min(
        voices, key=lambda wording: (-voices[wording], len(" ".join(wording)), wording[1].swapcase(), wording)
    )


def _without_amounts(object: str) -> str:
    return _AMOUNT.sub("", _CLOSING.sub("", object))


def _plural(predicate: str) -> str:
    """
    >>> [_plural(predicate) for predicate in ("is", "has seen", "eats", "can swim")]
    ['are', 'have seen', 'eat', 'can swim']
    """
    first, *others = predicate.split()
    if is_singular(first):
        first = "are" if first in BE else verb_lemma(first)
    return " ".join([first, *others])


def _doing(verb: str, rest: str, is_liked: bool) -> tuple[str, str]:
    """To love eating kimchi, or to eat it with rice, is to eat kimchi."""
    first, _, others = rest.removeprefix("to ").partition(" ")
    is_verb = first.endswith("ing") or rest.startswith("to ")
    if is_liked and is_verb and others and verb_lemma(first.lower()) in _FACETS:
        verb, rest = verb_lemma(first.lower()), _without_amounts(others)
    if verb in _FACETS and not _SETTING.match(f" {rest}"):
        rest = _SETTING.sub("", rest)
    return verb, rest

"""Whom a subject is about. Its head noun decides: "American Muslims" are Muslims."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from folkgraph.extraction.grammar.lexicon import phrases
from folkgraph.extraction.grammar.quantifiers import is_scarce, quantifier_length
from folkgraph.extraction.grammar.words import (
    Dropped,
    Word,
    aside_at,
    ends_in_quotes,
    holds,
    lower_at,
    phrase_at,
    render,
    split,
)
from folkgraph.schema.entities import Entity
from folkgraph.schema.records import Scope

#: Groups of these kinds own a subject that they head; "Indian women" are about Indians as well as women.
_PEOPLES = ("nationality", "religion")


@dataclass(frozen=True, slots=True)
class Subject:
    entity: str
    text: str
    quantifier: str | None
    plural: bool
    groups: tuple[str, ...]  # all that it belongs to
    scope: Scope | None  # where the group's own word heads it
    noun: str  # what heads it otherwise: "school system" in "the French school system"
    is_ambiguous: bool  # the word before that noun has everyday senses too: "liberal arts"
    joint: str | None = None  # the whole of a coordinated subject


def subjects(words: Sequence[Word], plural: bool) -> list[Subject]:
    """One for each entity of "Jews, Muslims and Hindus in Europe"."""
    if ends_in_quotes(words):
        raise Dropped("fragment")
    if not words[0].lower[0].isalnum():
        raise Dropped("fragment")
    start = quantifier_length(words)
    end = next((at for at in range(start + 1, len(words)) if _opens_modifier(words, at)), len(words))
    modifier = without_asides(words[end:])
    conjuncts = _conjuncts(words[start:end])
    if len(conjuncts) == 1:
        return list(_subjects(words[:start], conjuncts[0], modifier, plural))
    found: list[Subject] = []
    reasons = []
    for conjunct in conjuncts:
        own = quantifier_length(conjunct)
        try:
            found += _subjects(
                conjunct[:own] or words[:start], conjunct[own:], modifier, _is_plural(conjunct[-1])
            )
        except Dropped as dropped:
            reasons.append(dropped.reason)
    if not found:
        raise Dropped(reasons[0] if reasons else "not_subject")
    return [replace(subject, joint=render([*words[start:end], *modifier])) for subject in found]


def is_narrowed(words: Sequence[Word]) -> bool:
    """Whether something follows the subject's noun: "Jews who pray", "Jews in Europe"."""
    return any(_opens_modifier(words, at) for at in range(quantifier_length(words) + 1, len(words)))


def _opens_modifier(words: Sequence[Word], place: int) -> bool:
    narrowing = ("subject_adverbs", "subject_prepositions", "subject_participles", "relative_openers")
    return bool(aside_at(words, place) or phrase_at(words, place, "subject_fillers", *narrowing))


def without_asides(words: Sequence[Word]) -> list[Word]:
    """Leave out "in general" and asides, but nothing of a relative clause."""
    kept: list[Word] = []
    place = 0
    while place < len(words):
        is_relative = holds(kept, "relative_openers")
        length = 0 if is_relative else aside_at(words, place) or phrase_at(words, place, "subject_fillers")
        kept += [] if length else [words[place]]
        place += length or 1
    return kept


def _conjuncts(words: Sequence[Word]) -> list[list[Word]]:
    """An adjective shares the noun of the last: "Indian and Chinese parents"."""
    *parts, last = split(words, phrases("coordinators") | {","}) or [[]]
    if parts and not holds(words, "coordinators"):
        # "Big, loud American cars" are one subject; "Christians, atheists have a question" has two.
        if any(word.tag != "JJ" for word in parts[0]) or len(last) == 1:
            raise Dropped("not_subject")
        return [list(words)]
    if (
        any(len(part) == 1 and _is_language(part[0]) for part in [*parts, last])
        and parts
        and len(last) == 1
        and not last[0].is_("members")
    ):
        raise Dropped("other_sense")
    adjectives = [
        at for at, word in enumerate(last[:-1]) if word.is_("adjectives") or (word.tag == "JJ" and not at)
    ]
    noun = last[adjectives[-1] + 1 :] if adjectives else []
    if len(last) == 1 and last[0].lower.endswith(" people"):  # one word, but its noun is shared too
        return [
            *(
                part if part[-1].is_("members") or not part[-1].alias else [*part, Word.of("people")]
                for part in parts
            ),
            last,
        ]
    if len(last) > 1 and last[0].is_("names") and last[1].lower != "'s":  # "US and UK schools"
        return [*(part + last[1:] if part[-1].is_("names") else part for part in parts), last]
    if len(last) > 1 and not last[-1].alias and not adjectives:  # "student and teaching unions"
        parts = [part + last[-1:] if _is_bare_singular(part) else part for part in parts]
    is_shared = bool(adjectives) and last[0].lower != "other"
    return [*(part + noun if is_shared and part[-1].is_("adjectives") else part for part in parts), last]


def _is_bare_singular(words: Sequence[Word]) -> bool:
    return len(words) == 1 and words[0].is_("singulars") and not words[0].is_("members")


def _is_plural(head: Word) -> bool:
    if head.alias:
        return not head.is_("names")
    return head.tag in ("NNS", "NNPS") or head.lower in phrases("plural_nouns", "collective_nouns")


def _subjects(
    quantifier: Sequence[Word], core: list[Word], modifier: list[Word], plural: bool
) -> Iterator[Subject]:
    # "These Germans" may be all of them, but "these students" and "you guys" are the ones at hand.
    points = lower_at(core, 0) in ("these", "those") or [word.lower for word in core] == ["you", "guys"]
    if points and not modifier and not any(word.alias and word.alias.takes_article for word in core):
        raise Dropped("individual")
    core = core[lower_at(core, 0) in phrases("addresses") :]
    entities = _entities(core)
    _require_generic([*quantifier, *core], plural)
    head = core[-1]
    amount = [word for word in quantifier if word.lower not in ("so", "such", "very")]
    # Without "few", or the "half of" a country, the triple would say something else.
    keeps_amount = is_scarce(amount) or not plural
    text = render(
        [*amount, *core, *modifier] if amount and keeps_amount else [*_usual_form(core, plural), *modifier]
    )
    said = render(amount).lower().removesuffix(" of") or None
    last = max(at for at, word in enumerate(core) if word.alias)
    noun = " ".join(word.lower for word in core[last + 1 :] if word.lower not in ("'s", "'"))
    groups = tuple(sorted(entity.id for entity in entities))
    scope, is_ambiguous = None if noun else _scope(head), core[last].text.islower()
    for entity in entities:
        yield Subject(entity.id, text, said, plural, groups, scope, noun, is_ambiguous)


def _scope(head: Word) -> Scope:
    """Of a subject that a group's own word heads: "Germans", "Germany", "Islam"."""
    if head.is_("members") or not head.is_("names") or head.lower.startswith("being "):
        return "people"
    kind = head.alias.entity.kind if head.alias else ""
    if kind == "religion" or (not head.is_place and head.lower.endswith(("ism", "ity"))):
        return "culture"
    return "state" if head.is_place or (kind == "politics" and not head.text.islower()) else "people"


def _entities(core: Sequence[Word]) -> list[Entity]:
    named = [word.alias for word in core if word.alias]
    if not any(alias.wanted for alias in named):
        raise Dropped("not_subject")
    found: list[Entity] = []
    kinds = set()
    for alias in reversed(named):
        if "other_senses" in alias.roles:
            raise Dropped("other_sense")
        # "Chinese Indonesians" are not the Chinese, nor are "American Muslims" the Americans.
        is_second_people = alias.entity.kind in _PEOPLES and any(each.kind in _PEOPLES for each in found)
        if alias.wanted and alias.entity.kind not in kinds and not is_second_people:
            found.append(alias.entity)
        kinds.add(alias.entity.kind)
    if not found:
        raise Dropped("not_subject")
    return found


def _require_generic(words: Sequence[Word], plural: bool) -> None:
    """The subject must be the group, its products or the country: no one member, language or namesake."""
    first, head = words[0].lower, words[-1]
    named = max(at for at, word in enumerate(words) if word.alias)
    after = words[named + 1 :]
    is_quantified = quantifier_length(words) > 0
    if (first in phrases("numerals") or first.isdigit()) and not is_quantified:
        raise Dropped("individual")
    if (
        after
        and words[named].is_("singulars")
        and not words[named].is_("adjectives")
        and after[0].lower != "'s"
    ):
        raise Dropped("not_subject")  # "teacher evaluations"
    is_course = head.is_("adjectives") and len(words) > 1 and words[-2].text.isupper() and not words[-2].alias
    if is_course:  # "AP French"
        raise Dropped("other_sense")
    if first in ("a", "an") and not is_quantified:
        if after:
            raise Dropped("individual")
    elif not (plural or head.is_("names") or holds(words, "generic_singulars")):
        if head.is_("adjectives") and first != "the":
            raise Dropped("other_sense")
        if head.is_("adjectives") or head.is_("singulars"):
            raise Dropped("individual")


def _usual_form(core: list[Word], plural: bool) -> list[Word]:
    """One wording for "the Jews" and "Jews", for "US" and "the US", and for "do american" and "Americans"."""
    head, article = core[-1], Word.of("the")
    if head.alias is None:
        return core
    if plural and not head.is_("members") and not head.is_("names") and head.alias.entity.members:
        return [*core[:-1], Word.of(head.alias.entity.members[0])]
    if len(core) == 2 and core[0].lower == "the" and head.is_("members") and not head.is_("adjectives"):
        return [head]
    takes_article = head.text.isupper() or head.text.startswith("United ")
    if len(core) == 1 and (takes_article or (head.is_("members") and head.is_("adjectives"))):
        return [article, replace(head, glued=False)]
    return core


def _is_language(word: Word) -> bool:
    """As in "French and German are hard"."""
    return word.is_("adjectives") and not (word.is_("members") or word.is_("names")) and word.text.istitle()

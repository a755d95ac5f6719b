"""Whom a subject is about. Its head noun decides: "American Muslims" are Muslims."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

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

#: Groups of these kinds own a subject that they head; "Indian women" are about Indians as well as women.
_PEOPLES = ("nationality", "religion")


@dataclass(frozen=True, slots=True)
class Subject:
    entity: str
    text: str
    quantifier: str | None
    plural: bool
    is_people: bool  # or their religion or culture, rather than a country, its institutions or products
    joint: str | None = None  # the whole of a coordinated subject


def subjects(words: Sequence[Word], plural: bool) -> list[Subject]:
    """One for each entity of "Jews, Muslims and Hindus in Europe"."""
    if ends_in_quotes(words):
        raise Dropped("quoted")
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
    if any(len(part) == 1 and _is_language(part[0]) for part in [*parts, last]) and parts and len(last) == 1:
        raise Dropped("other_sense")
    adjectives = [
        at for at, word in enumerate(last[:-1]) if word.is_("adjectives") or (word.tag == "JJ" and not at)
    ]
    noun = last[adjectives[-1] + 1 :] if adjectives else []
    if len(last) > 1 and last[0].is_("names") and last[1].lower != "'s":  # "US and UK schools"
        return [*(part + last[1:] if part[-1].is_("names") else part for part in parts), last]
    is_shared = bool(adjectives) and last[0].lower != "other"
    return [*(part + noun if is_shared and part[-1].is_("adjectives") else part for part in parts), last]


def _is_plural(head: Word) -> bool:
    if head.alias:
        return not head.is_("names")
    return head.tag in ("NNS", "NNPS") or head.lower in phrases("plural_nouns", "collective_nouns")


def _subjects(
    quantifier: Sequence[Word], core: list[Word], modifier: list[Word], plural: bool
) -> Iterator[Subject]:
    core = core[lower_at(core, 0) in phrases("addresses") :]
    entities = _entities(core)
    _require_noun_phrase(core)
    _require_generic([*quantifier, *core], plural)
    head = core[-1]
    amount = [word for word in quantifier if word.lower not in ("so", "such", "very")]
    # Without "few", or the "half of" a country, the triple would say something else.
    keeps_amount = is_scarce(amount) or not plural
    text = render(
        [*amount, *core, *modifier] if amount and keeps_amount else [*_usual_form(core, plural), *modifier]
    )
    said = render(amount).lower().removesuffix(" of") or None
    is_members = bool(head.alias and (head.alias.entity.kind == "religion" or not head.is_("names")))
    is_people = is_members or head.lower in phrases("plural_nouns", "people_nouns")
    for entity in entities:
        yield Subject(entity.id, text, said, plural, is_people)


def _entities(core: Sequence[Word]) -> list[Entity]:
    named = [word.alias for word in core if word.alias]
    if not any(alias.wanted for alias in named):
        raise Dropped("not_subject")
    found: list[Entity] = []
    kinds = set()
    for alias in reversed(named):
        if "other_senses" in alias.roles:
            raise Dropped("other_sense")
        if alias.wanted and alias.entity.kind not in kinds:
            found.append(alias.entity)
            if alias.entity.kind in _PEOPLES:
                break
        kinds.add(alias.entity.kind)  # "Chinese Indonesians" are not the Chinese
    if not found:
        raise Dropped("not_subject")
    return found


def _require_generic(words: Sequence[Word], plural: bool) -> None:
    """The subject must be the group, its products or the country: no one member, language or namesake."""
    first, head = words[0].lower, words[-1]
    named = max(at for at, word in enumerate(words) if word.is_entity)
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
    is_namesake = not plural and any(
        word.text.istitle() and not (word.alias or word.capitalised or word.lower in phrases("generic_heads"))
        for word in after
    )
    is_course = head.is_("adjectives") and len(words) > 1 and words[-2].text.isupper() and not words[-2].alias
    # "The American Dream", "AP French", "German verbs"
    if is_namesake or is_course or holds(after, "other_topics") or holds(after[:1], "course_heads"):
        raise Dropped("other_sense")
    if any(owner.lower in phrases("individuals") and word.lower == "'s" for owner, word in pairwise(after)):
        raise Dropped("individual")
    if first in ("a", "an") and not is_quantified:
        if after:
            raise Dropped("individual")
    elif not (plural or head.is_("names") or holds(words, "generic_singulars")):
        if head.is_("adjectives") and first != "the":
            raise Dropped("other_sense")
        if head.is_("adjectives") or head.is_("singulars") or head.lower in phrases("individuals"):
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


def _require_noun_phrase(core: Sequence[Word]) -> None:
    """What stands before the group must describe it: not so in "professor says Jews" or "the faith Jews"."""
    for word, following in pairwise(core):
        if word.alias:
            return
        is_name = word.tag == "NNP" and word.text.istitle()
        describes = (
            word.tag in ("JJ", "JJR", "JJS", "CD", "POS", "VBN", "DT", "``")
            or word.lower in phrases("subject_modifiers")
            or "-" in word.lower
            or following.lower == "'s"
            or (word.tag == "RB" and following.tag in ("JJ", "VBN") and not following.alias)
            or (
                word.tag in ("NN", "NNP")
                and (is_name or core[0].lower != "the")
                and not core[-1].is_("names")
            )
        )
        if not describes or word.lower in phrases("reports", "conditions"):
            raise Dropped("not_subject")


def _is_language(word: Word) -> bool:
    """As in "French and German are hard"."""
    return word.is_("adjectives") and not (word.is_("members") or word.is_("names")) and word.text.istitle()

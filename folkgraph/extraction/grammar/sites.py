"""The places of a sentence where a group may be the subject of a clause. Nothing here needs the parser.

Most words for a group are objects or name one person, and are passed over at once.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from folkgraph.english.predicates import AUXILIARIES
from folkgraph.extraction.grammar.lexicon import phrases
from folkgraph.extraction.grammar.quantifiers import quantifier_before
from folkgraph.extraction.grammar.words import Dropped, Word, bracketed, lower_at, without_brackets

_BEFORE = 6  # words that the parser is shown before a group
_AFTER = 14  # and after it, where its verb is looked for
_FARTHEST_ANTECEDENT = 24


@dataclass(frozen=True, slots=True)
class Site:
    words: list[Word]  # of the sentence, after those of the one before if the group stands there
    group: int  # the place of the group's first word
    pronoun: int | None = None  # of the "they" that stands for it
    start: int = 0  # of the sentence

    @property
    def place(self) -> int:
        return self.group if self.pronoun is None else self.pronoun

    @property
    def window(self) -> range:
        return range(max(0, self.group - _BEFORE), min(self.place + _AFTER, len(self.words)))

    @property
    def forms(self) -> list[str]:
        return [self.words[at].form for at in self.window]


def sites(earlier: list[Word], sentence: list[Word]) -> list[Site]:
    """`earlier` is the sentence before, where the group of a "they" may stand."""
    found, reasons = [], []
    main = without_brackets(sentence)
    for words in (main, *bracketed(sentence)):
        for place in group_places(words):
            if reason := _obstacle(words, place):
                reasons.append(reason)
            else:
                found.append(Site(words, place))
    earlier = without_brackets(earlier)
    found += pronoun_sites([*earlier, *main], len(earlier))
    if not found:
        raise Dropped(
            min(reasons, key="other_sense".__eq__, default="not_subject" if earlier else "other_sense")
        )
    return found


def group_places(words: Sequence[Word]) -> list[int]:
    """Where each run of groups' words begins."""
    return [
        place for place, word in enumerate(words) if word.alias and not (place and words[place - 1].alias)
    ]


def group_end(words: Sequence[Word], place: int) -> int:
    """Where a run of groups' words ends: "young Black women"."""
    return next((at for at in range(place, len(words)) if not words[at].alias), len(words))


def obstacle_before(words: Sequence[Word], start: int) -> str | None:
    """Why the word before a noun phrase keeps it from being a general subject, if it does."""
    start -= lower_at(words, start - 1) == "the"
    before = lower_at(words, start - 1)
    if before in phrases("possessives") - {"her"} or before == "this":
        return "individual"
    is_preposition = before in phrases("prepositions") - phrases("clause_prepositions")
    return "not_subject" if is_preposition and not quantifier_before(words, start) else None


def _obstacle(words: Sequence[Word], place: int) -> str | None:
    end = group_end(words, place)
    # A plural ends the subject, though another group's word may follow: "Why are Hindus vegetarian?"
    end = next(
        (at + 1 for at in range(place, end) if words[at].is_("members") and not words[at].is_("adjectives")),
        end,
    )
    last, following = words[end - 1], lower_at(words, end)
    if not any(word.is_entity for word in words[place : group_end(words, place)]):
        return "other_sense"
    if reason := obstacle_before(words, place):
        return reason
    if end == len(words) or (words[end].is_punctuation and following not in (",", "'", "/", '"')):
        return "not_subject"
    if last.alias and last.alias.roles == {"singulars"}:
        opening = {word.lower for word in words[max(0, place - 2) : place]}
        is_inverted = lower_at(words, place - 2) in AUXILIARIES
        is_any = not opening.isdisjoint(("a", "an")) and (following in AUXILIARIES or is_inverted)
        if not is_any and opening.isdisjoint(phrases("generic_singulars")) and following not in ("and", "or"):
            return "individual"
    return None


def pronoun_sites(words: list[Word], start: int) -> Iterator[Site]:
    """Each "they" with the nearest group before it, if that is a plural with no owner or article."""
    for place in range(start, len(words) - 1):
        if words[place].lower != "they":
            continue
        nearest = range(place - 1, max(-1, place - _FARTHEST_ANTECEDENT), -1)
        group = next(
            (at for at in nearest if words[at].alias or words[at].lower in phrases("plural_nouns")), None
        )
        if group is None or not (words[group].is_("members") or (group and words[group - 1].alias)):
            continue
        if words[group].is_("adjectives") and lower_at(words, group - 1) != "the":
            continue  # "English" is more often the language
        is_narrowed = lower_at(words, group + 1) in phrases("relatives", "subject_prepositions")
        while group and words[group - 1].alias:
            group -= 1
        is_wanted = any(word.is_entity for word in words[group : group_end(words, group)])
        if is_wanted and not is_narrowed and lower_at(words, group - 1) not in phrases("possessives"):
            yield Site(words, group, place, start)

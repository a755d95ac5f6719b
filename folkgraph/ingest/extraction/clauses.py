"""The clauses of a sentence that could make a claim. Nothing here needs the parser.

A claim's subject opens a main clause, or follows the auxiliary of a question that presupposes it: "Why do
Germans love bread?" takes for granted that they do, while "Do Germans love bread?" does not.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from folkgraph.ingest.extraction.lexicon import phrases
from folkgraph.ingest.extraction.quantifiers import quantifier_length
from folkgraph.ingest.extraction.words import (
    Dropped,
    Word,
    function_words,
    holds,
    lower_at,
    phrase_at,
    without_brackets,
)
from folkgraph.schema.predicates import AUXILIARIES

Question = Literal["why", "how", "what makes"]

_PAST = ("did", "was", "were", "had")
_PRESENT = ("do", "does", "is", "are", "has", "have", "can")
_MOST_MODIFIERS = 5
_WINDOW = 26  # words of a clause in which its verb is looked for


@dataclass(frozen=True, slots=True)
class Clause:
    words: list[Word]  # from the subject to the end of the sentence
    question: Question | None = None
    opening: tuple[Word, ...] = ()  # of a question: everything from its first word to the subject
    auxiliary: str = ""  # that the question has moved before the subject
    negated: bool = False  # by a "not" before the subject
    fronted: tuple[Word, ...] = ()  # a frequency word before the subject

    @property
    def forms(self) -> list[str]:
        """What the parser is shown to find the end of the subject."""
        return [word.form for word in (*self.opening, *self.words[:_WINDOW])]

    @property
    def is_inverted(self) -> bool:
        return bool(self.auxiliary) or self.question == "what makes"


def clauses(sentence: list[Word]) -> list[Clause]:
    """The clauses whose subject may be an entity, in order."""
    if not any(word.is_entity for word in sentence):
        raise Dropped("other_sense")
    words = without_brackets(sentence)
    found: dict[int, Clause] = {}
    reasons = []
    for start in _starts(words):
        try:
            clause = _clause(words, start)
            found.setdefault(len(clause.words), clause)
        except Dropped as dropped:
            reasons.append(dropped.reason)
    if not found:
        raise Dropped(next((reason for reason in reasons if reason != "not_subject"), _role_of_entity(words)))
    return list(found.values())


def _starts(words: list[Word]) -> Iterator[int]:
    yield 0
    if lower_at(words, 0) in phrases("fronted_prepositions"):  # "In my town Germans are ..."
        yield from (at for at, word in enumerate(words[:5]) if at > 1 and _follows_adverbial(words, at))
    has_verb = is_subordinate = False
    for place, word in enumerate(words[:-1]):
        following = words[place + 1].lower
        has_verb |= word.lower in _PRESENT
        is_subordinate |= place > 0 and word.lower in phrases("relatives", "question_words", "trailing")
        # After a group, "and" more often joins another group than another clause.
        by_and = following == "and" and has_verb and not is_subordinate and not word.alias
        by_but = following == "but" and word.lower not in ("anything", "nothing")
        if word.lower == "," or word.is_break or by_and or by_but:
            yield place + 1


def _clause(words: list[Word], start: int) -> Clause:
    place = _after_lead_ins(words, start)
    if _in_quotes(words[:place]):
        raise Dropped("quoted")
    first = lower_at(words, place)
    if first in ("why", "how") or (first == "what" and lower_at(words, place + 1) in ("makes", "make")):
        clause = _question(words, place)
    elif first in AUXILIARIES:
        raise Dropped("yes_no_question" if words[-1].lower == "?" or not start else "not_subject")
    else:
        place = _after_lead_ins(words, _after_opinion(words, place))
        fronted = [word for word in words[start:place][-1:] if word.lower in phrases("fronted_frequencies")]
        clause = Clause(words[place:], fronted=tuple(fronted))
    # "How can a Christian ...?" asks about any.
    any_member = clause.is_inverted and lower_at(clause.words, 0) in ("a", "an")
    _require_entity(clause.words[any_member:])
    if clause.question is None:
        _require_assertion(words[:start], clause.words)
    elif start and words[start - 1].lower == "," and holds(words[:start][-3:], "reports"):
        raise Dropped("reported")
    return clause


def _after_lead_ins(words: list[Word], place: int) -> int:
    while place < len(words):
        word = words[place]
        length = phrase_at(words, place, "lead_ins") or int(
            word.lower.endswith("ly") and _is_sentence_adverb(words, place)
        )
        if not length and (not word.is_punctuation or word.lower in ",:;/"):
            break
        place += length or 1
        place += length > 0 and lower_at(words, place) in (",", ":")
    return place


def _after_opinion(words: list[Word], start: int) -> int:
    """Skip "I think that" and "it seems like"."""
    place = start + phrase_at(words, start, "impressions")
    if lower_at(words, start) == "i":
        place = start + 1
        while lower_at(words, place) in phrases("opinion_helpers"):
            place += 1
        place = place + 1 if lower_at(words, place) in phrases("opinions") else start
    if place == start:
        return start
    place += lower_at(words, place) in ("now", "sometimes")
    return place + phrase_at(words, place, "complementizers")


def _question(words: list[Word], start: int) -> Clause:
    if words[start].lower == "what":
        return Clause(words[start + 2 :], "what makes", tuple(words[start : start + 2]))
    question: Question = "why" if words[start].lower == "why" else "how"
    place = start + 1
    while length := phrase_at(words, place, "question_fillers") or int(lower_at(words, place) == ","):
        place += length
    if length := phrase_at(words, place, "clefts"):
        # "How come" and "how is it that" ask why, and leave the clause in the order of a statement.
        return Clause(
            words[_after_lead_ins(words, place + length) :], "why", tuple(words[start : place + length])
        )
    auxiliary = lower_at(words, place)
    if auxiliary not in AUXILIARIES:
        if question == "why" and words[-1].lower == "?":
            return Clause(words[place:], question, tuple(words[start:place]))
        _require_entity(words[place:])
        raise Dropped("other_question" if words[-1].lower == "?" else "fragment")
    place += lower_at(words, place + 1) == auxiliary  # typed twice
    negated = lower_at(words, place + 1) == "not"
    place += 1 + negated
    if auxiliary not in _PRESENT and not (auxiliary == "will" and negated):
        _require_entity(words[place:])
        raise Dropped("past_tense" if auxiliary in _PAST else "modal")
    return Clause(words[place:], question, tuple(words[start:place]), auxiliary, negated)


def _require_entity(words: list[Word]) -> None:
    """An entity must come before any word that would end a subject."""
    if lower_at(words, 0) == "not" and quantifier_length(words[1:]):
        _require_entity(words[1:])
        raise Dropped("denied")
    place = quantifier_length(words)
    place += lower_at(words, place) in ("the", "we", "us", "you", "these", "those")
    particular = lower_at(words, place) in phrases("articles", "demonstratives", "possessives") - {"our"}
    place += particular or lower_at(words, place) == "our"
    for at, word in enumerate(words[place : place + _MOST_MODIFIERS + 1]):
        if word.is_entity:
            if particular:
                raise Dropped("individual")
            return
        joins = at > 0 and word.lower in ("and", "or", "&", "/", ",", "'s", '"')
        joins |= word.lower == "the" and lower_at(words, place + at - 1) in ("and", "or", ",")
        if not joins and (word.lower in function_words() or word.is_punctuation):
            break
    raise Dropped("not_subject")


def _require_assertion(before: list[Word], clause: list[Word]) -> None:
    ending = next((word.lower for word in clause if word.lower in ("?", ";", ":") or word.is_dash), "")
    if ending == "?":
        raise Dropped("yes_no_question")
    if holds(before, "conditions"):
        raise Dropped("conditional")
    if _reports(before):
        raise Dropped("reported")
    # "Senator Doe: Americans are ..." gives a speaker's words.
    if len(before) > 1 and (before[-1].lower == ":" or (before[-1].is_dash and len(before) < 4)):
        speaker = before[-2]
        is_name = (
            speaker.capitalised
            or speaker.text[0].isupper()
            or len(before) == 2
            or (len(before) == 3 and not before[-1].is_dash)
        )
        if is_name and speaker.lower not in phrases("labels", "lead_ins"):
            raise Dropped("reported")


def _is_sentence_adverb(words: list[Word], place: int) -> bool:
    """ "Luckily, Germans are ...", but not "deeply religious Germans" or "elderly Germans"."""
    if words[place].alias or place + 1 == len(words) or words[place].lower in phrases("adjectives_in_ly"):
        return False
    following = words[place + 1]
    opens_subject = (
        following.lower in (",", "the") or following.is_entity or quantifier_length(words[place + 1 :])
    )
    return bool(opens_subject) and not quantifier_length(words[place:])


def _in_quotes(before: list[Word]) -> bool:
    singles = [word.glued and at > 0 for at, word in enumerate(before) if word.lower == "'"]
    return sum(word.lower == '"' for word in before) % 2 == 1 or singles[-1:] == [False]


def _follows_adverbial(words: list[Word], place: int) -> bool:
    opens_subject = words[place].is_("members") or quantifier_length(words[place:]) > 0
    return opens_subject and not any(
        word.lower in function_words() for word in words[max(2, place - 1) : place]
    )


def _role_of_entity(words: list[Word]) -> str:
    """Why an entity that opens no main clause makes no claim."""
    before = list(takewhile(lambda word: not word.is_entity, words))
    if holds(before, "conditions"):
        return "conditional"
    return "reported" if _reports(before) else "not_subject"


def _reports(before: list[Word]) -> bool:
    """Whether the words pass on what somebody else says; "as I said" does not."""
    return any(
        phrase_at(before, at, "reports")
        and [lower_at(before, at - 2), lower_at(before, at - 1)] != ["as", "i"]
        for at in range(len(before))
    )

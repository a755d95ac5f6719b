"""The clauses of a sentence that could make a claim. Nothing here needs the parser.

A claim's subject opens a main clause, or follows the auxiliary of a question that presupposes it: "Why do
Germans love bread?" takes for granted that they do, while "Do Germans love bread?" does not.
"""

from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Literal

from folkgraph.english.predicates import AUXILIARIES, MODALS
from folkgraph.extraction.grammar import openings
from folkgraph.extraction.grammar.lexicon import phrases
from folkgraph.extraction.grammar.quantifiers import quantifier_length
from folkgraph.extraction.grammar.words import (
    Dropped,
    Word,
    function_words,
    holds,
    lower_at,
    phrase_at,
    without_brackets,
)

Question = Literal["why", "how", "what makes"]

_MOST_MODIFIERS = 5  # before the entity in a subject
_WINDOW = 26  # words of a clause in which its verb is looked for


@dataclass(frozen=True, slots=True)
class Clause:
    words: list[Word]  # from the subject to the end of the sentence
    question: Question | None = None
    opening: tuple[Word, ...] = ()  # of a question: everything from its first word to the subject
    auxiliary: str = ""  # that the question has moved before the subject
    negated: bool = False  # by a "not" or a "neither" before the subject
    fronted: tuple[Word, ...] = ()  # a frequency word before the subject
    setting: tuple[Word, ...] = ()  # "in Denmark", from before the clause

    @property
    def is_inverted(self) -> bool:
        return bool(self.auxiliary) or self.question == "what makes"

    @property
    def forms(self) -> list[str]:
        """What the parser is shown, to find the end of the subject."""
        return [word.form for word in (*self.opening, *self.words[:_WINDOW])]


def clauses(sentence: list[Word]) -> list[Clause]:
    """The clauses whose subject may be an entity, in order."""
    if not any(word.is_entity for word in sentence):
        raise Dropped("other_sense")
    words = without_brackets(sentence)
    last_entity = max((at for at, word in enumerate(words) if word.is_entity), default=-1)
    found: dict[int, Clause] = {}
    reasons = []
    for start in takewhile(lambda start: start <= last_entity, openings.clause_starts(words)):
        try:
            clause = _clause(words, start)
            found.setdefault(len(clause.words), clause)
        except Dropped as dropped:
            reasons.append(dropped.reason)
    if found:
        return list(found.values())
    telling = next((reason for reason in reasons if reason not in ("not_subject", "individual")), None)
    before = list(takewhile(lambda word: not word.is_entity, words))
    otherwise = "individual" if "individual" in reasons else "not_subject"
    raise Dropped(telling or openings.disclaimer(before) or otherwise)


def require_present(auxiliary: str, negated: bool) -> None:
    """Of the modals only "can", "can't" and "won't" tell how things are."""
    if auxiliary in ("did", "was", "were", "had"):
        raise Dropped("past_tense")
    if auxiliary in MODALS and auxiliary != "can" and not (auxiliary == "will" and negated):
        raise Dropped("modal")


def _clause(words: list[Word], start: int) -> Clause:
    place = openings.after_lead_ins(words, start)
    first = lower_at(words, place)
    if first in AUXILIARIES:
        raise Dropped("yes_no_question" if words[-1].lower == "?" or not start else "not_subject")
    if first == "what" and lower_at(words, place + 1) in ("makes", "make"):
        if words[-1].lower != "?" and any(word.lower == "is" for word in words[place:]):
            raise Dropped("not_subject")  # "What makes them great is ..." asks nothing
        clause = Clause(words[place + 2 :], "what makes", tuple(words[place : place + 2]))
    else:
        clause = (
            _question(words[place:]) if first in ("why", "how") else _assertion(words[start:], place - start)
        )
    if lower_at(clause.words, 0) == "neither":
        clause = replace(clause, words=clause.words[1:], negated=not clause.negated)
    # "How can a Christian ...?" asks about any.
    _require_entity(clause.words[clause.is_inverted and lower_at(clause.words, 0) in ("a", "an") :])
    openings.require_unquoted(words[:place])
    _require_meant(clause, words[:start])
    return replace(clause, setting=openings.setting(words[:start]))


def _assertion(words: list[Word], place: int) -> Clause:
    place = openings.after_lead_ins(words, openings.after_opinion(words, place))
    fronted = [word for word in words[:place][-1:] if word.lower in phrases("frequencies") - {"still"}]
    return Clause(words[place:], fronted=tuple(fronted))


def _question(words: list[Word]) -> Clause:
    question: Question = "why" if words[0].lower == "why" else "how"
    place = 1
    while length := phrase_at(words, place, "question_fillers") or int(lower_at(words, place) == ","):
        place += length
    if length := phrase_at(words, place, "clefts"):
        # "How come" and "how is it that" ask why, and leave the clause in the order of a statement.
        return Clause(
            words[openings.after_lead_ins(words, place + length) :], "why", tuple(words[: place + length])
        )
    auxiliary, is_asked = lower_at(words, place), words[-1].lower == "?"
    if auxiliary in AUXILIARIES:
        place += lower_at(words, place + 1) == auxiliary  # typed twice
        negated = lower_at(words, place + 1) == "not"
        place += 1 + negated
        return Clause(words[place:], question, tuple(words[:place]), auxiliary, negated)
    if question == "why" and is_asked:  # "Why Germans love bread?"; without the mark it is a title
        return Clause(words[place:], question, tuple(words[:place]))
    _require_entity(words[place:])
    raise Dropped("open_question" if is_asked else "fragment")


def _require_entity(words: list[Word]) -> None:
    """An entity must come before any word that would end a subject."""
    if lower_at(words, 0) == "not" and quantifier_length(words[1:]):
        _require_entity(words[1:])
        raise Dropped("denied")
    start = quantifier_length(words)
    first = lower_at(words, start)
    is_general = first in phrases("addresses") or first == "the"
    is_particular = not is_general and first in phrases("articles", "demonstratives", "possessives")
    start += is_general or is_particular
    for place, word in enumerate(words[start : start + _MOST_MODIFIERS + 1], start):
        if word.is_entity and is_particular:
            raise Dropped("individual")
        if word.is_entity:
            return
        joins = place > start and (word.lower in phrases("coordinators") or word.lower in (",", "'s", '"'))
        joins |= word.lower == "the" and lower_at(words, place - 1) in ("and", "or", ",")
        if not joins and (word.lower in function_words() or word.is_punctuation):
            break
    raise Dropped("not_subject")


def _require_meant(clause: Clause, before: list[Word]) -> None:
    """A question presupposes even after "if"; a statement must be asserted, and by the author."""
    if clause.question:
        require_present(clause.auxiliary, clause.negated)
        if lower_at(before, len(before) - 1) == "," and holds(before[-3:], "reports"):
            raise Dropped("reported")
    elif next((word.lower for word in clause.words if word.is_break and word.lower != "!"), "") == "?":
        raise Dropped("yes_no_question")
    elif reason := openings.disclaimer(before):
        raise Dropped(reason)

"""Where the subject of a clause ends and its predicate begins.

Parsers read "Why do Germans love bread?" as asking about some "love bread". But the form of the clause says
what must come: after "do", a subject in the plural and then a bare verb. So each place is tried in turn, and
the one is taken at which the tagger's probabilities fit that form best.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from folkgraph.ingest.extraction.clauses import Clause
from folkgraph.ingest.extraction.lexicon import phrases
from folkgraph.ingest.extraction.quantifiers import quantifier_length
from folkgraph.ingest.extraction.words import Dropped, Word, function_words, lower_at, phrase_at
from folkgraph.models.parser import Parse
from folkgraph.schema.predicates import AUXILIARIES, BE, HAVE, MODALS, is_adverb, is_participle, verb_lemma

_TEMPERATURE = 2.0  # the tagger is too sure of itself on text unlike the news that it learnt from
_LEAST_FIT = 0.002
_LEAST_FIT_OF_STATEMENT = 0.07
_CLASSES = {
    "singular": ("NN", "NNP"),
    "plural": ("NNS", "NNPS"),
    "adjective": ("JJ", "JJR", "JJS", "CD"),
    "adverb": ("RB", "RBR", "RBS"),
    "base": ("VB", "VBP"),
    "third": ("VBZ",),
    "past": ("VBD",),
    "participle": ("VBN",),
    "gerund": ("VBG",),
}


@dataclass(frozen=True, slots=True)
class Odds:
    """The probability that a word is of each class."""

    singular: float = 0
    plural: float = 0
    adjective: float = 0
    adverb: float = 0
    base: float = 0
    third: float = 0
    past: float = 0
    participle: float = 0
    gerund: float = 0

    @property
    def noun(self) -> float:
        return self.singular + self.plural

    @property
    def modifier(self) -> float:
        return self.noun + self.adjective + 0.3 * (self.participle + self.gerund)

    @property
    def finite(self) -> float:
        return self.base + self.third + self.past


@dataclass(frozen=True, slots=True)
class Boundary:
    place: int  # of the predicate's first word
    plural: bool
    auxiliary: str  # to put back before the predicate
    fit: float


def find_boundary(clause: Clause, parse: Parse, tags: tuple[str, ...]) -> Boundary:
    """`parse` is of the clause's opening and its first words."""
    odds = _odds(clause.words, parse.scores[len(clause.opening) :], tags)
    # A question is sure to have a predicate somewhere; anything else may be a title or a list.
    best = Boundary(0, False, "", _LEAST_FIT if clause.is_inverted else _LEAST_FIT_OF_STATEMENT)
    for place, fit, head in _subjects(clause.words[: len(odds)], odds):
        for plural in (True, False):
            number = _as_head(clause.words[head], odds[head], plural)
            if any(word.lower == "and" for word in clause.words[:head]):
                number = (
                    number + _as_head(clause.words[head], odds[head], plural=False) if plural else number / 20
                )
            for auxiliary, verb in _predicates(clause, odds, place, plural):
                if fit * number * verb > best.fit:
                    best = Boundary(place, plural, auxiliary, fit * number * verb)
    if not best.place:
        opens_with_entity = any(
            word.is_entity for word in clause.words[: quantifier_length(clause.words) + 1]
        )
        raise Dropped("fragment" if opens_with_entity else "not_subject")
    return best


@cache
def _class_matrix(tags: tuple[str, ...]) -> NDArray[np.float32]:
    return np.array([[tag in members for members in _CLASSES.values()] for tag in tags], dtype=np.float32)


def _odds(words: Sequence[Word], scores: NDArray[np.float32], tags: tuple[str, ...]) -> list[Odds]:
    weights = np.exp((scores - scores.max(axis=1, keepdims=True)) / _TEMPERATURE)
    rows = (weights / weights.sum(axis=1, keepdims=True)) @ _class_matrix(tags)
    return [_known(word) or Odds(*row) for word, row in zip(words, rows.tolist(), strict=False)]


def _known(word: Word) -> Odds | None:
    if word.is_("members") or word.lower in phrases("plural_nouns"):
        return Odds(plural=1, singular=word.lower in ("media", "youth"))
    if word.is_("adjectives") and not word.is_("names"):
        return Odds(adjective=1)
    if word.is_("names"):
        return Odds(singular=1)
    if word.is_punctuation or word.lower in function_words() - AUXILIARIES - {"like"}:
        return Odds()
    return None


def _as_head(word: Word, odds: Odds, plural: bool) -> float:
    """How well a word ends the core of a subject of this number, given that it fits into one."""
    if word.is_("adjectives") and not word.is_("names"):  # a language, or a plural that lacks its -s
        return 0.5 if word.is_("members") and plural else 0.06
    agreeing = odds.plural if plural else odds.singular
    return (agreeing + 0.05 * odds.noun + 0.02 * odds.gerund) / max(odds.modifier, 1e-6)


def _subjects(words: Sequence[Word], odds: list[Odds]) -> Iterator[tuple[int, float, int]]:
    """Each place where the subject could end, how well the words before it fit, and where its head is."""
    start = quantifier_length(words)
    entity = next((at for at, word in enumerate(words) if word.is_entity), len(words))
    fit, head = 1.0, None
    relative, relative_verbs = False, 0.0
    place = start
    while place < len(words) and fit > _LEAST_FIT:
        word, before = words[place], words[place - 1]
        may_end = place > entity and before.lower not in function_words() and before.lower not in ("'s", "'")
        if may_end:
            core = place - 1 if head is None else head
            if relative:
                yield place, fit * min(relative_verbs, 1), core
            elif head is None or before.lower in phrases("subject_adverbs") | {"general", ","}:
                yield place, fit, core
            else:
                yield place, fit * min(1, odds[place - 1].noun / max(odds[place - 1].modifier, 1e-6)), core
        length = 1
        if relative:
            relative_verbs += odds[place].finite + (word.lower in AUXILIARIES)
            fit *= 0 if word.is_punctuation and word.lower not in "\"',/" else 0.9
        elif may_end and (narrowing := _narrowing(words, odds, place)):
            length, cost = narrowing
            fit *= cost
            head = place - 1 if head is None else head
            relative = word.lower in phrases("relatives") or word.lower in ("i", "we", "you")
        else:
            fit *= _within_noun_phrase(words, odds, place, opens=place == start or not may_end)
        place += length


def _narrowing(words: Sequence[Word], odds: list[Odds], place: int) -> tuple[int, float] | None:
    """The length and the likelihood of what opens a modifier after a noun."""
    word = words[place].lower
    if length := phrase_at(words, place, "subject_fillers", "subject_adverbs"):
        return length, 1.0
    if word == ",":  # "Germans, however, are"
        length = phrase_at(words, place + 1, "lead_ins", "subject_fillers", "colloquialisms")
        return (length + 2, 1.0) if length and lower_at(words, place + length + 1) == "," else None
    if word in phrases("subject_prepositions"):
        return 1, 0.02 if word == "like" else 0.7
    if word == "such" and lower_at(words, place + 1) == "as":
        return 2, 0.7
    if word in phrases("subject_participles"):
        return 1 + (lower_at(words, place + 1) in phrases("prepositions")), 0.7
    if word in phrases("relatives") or word in ("i", "we", "you"):
        return 1, 0.7
    return None


def _within_noun_phrase(words: Sequence[Word], odds: list[Odds], place: int, opens: bool) -> float:
    word = words[place].lower
    if word in ("'s", "'", '"', "%") or (
        opens and word in phrases("articles", "demonstratives", "possessives")
    ):
        return 1
    if word in phrases("coordinators") or word == ",":
        return 0.9 if word != "," or words[place - 1].alias else 0.4
    if opens and word in ("we", "us", "you"):
        return 1
    if word in AUXILIARIES:
        return 0
    if words[place - 1].lower == '"' == lower_at(words, place + 1) or (
        word in phrases("subject_modifiers") and not any(w.alias for w in words[:place])
    ):
        return 1
    # A plural seldom modifies another noun, and an adjective seldom follows one.
    before = Odds() if opens or words[place - 1].is_("adjectives") else odds[place - 1]
    share = max(before.modifier, 1e-6)
    unusual = 0.97 * before.plural / share + 0.8 * before.singular / share * odds[place].adjective
    if words[place - 1].is_("names") and not opens:
        unusual = 0.8 * odds[place].adjective
    return min(odds[place].modifier + (0.5 * odds[place].adverb if opens else 0), 1) * max(1 - unusual, 0.01)


def _predicates(clause: Clause, odds: list[Odds], place: int, plural: bool) -> Iterator[tuple[str, float]]:
    """Each auxiliary that the predicate could follow, and how well the words from a place fit it."""
    words, auxiliary = clause.words, clause.auxiliary
    verb = place
    while verb < len(odds) - 1 and (
        words[verb].lower == "'" or is_adverb(words[verb].lower) and odds[verb].noun < 0.5
    ):
        verb += 1
    word, its = words[verb].lower, odds[verb]
    bare = float(word in ("be", "do", "have")) or (
        its.base if verb_lemma(word) == word else 0.05 * its.finite
    )
    if clause.question == "what makes":
        yield "are" if plural else "is", _complement(words, odds, place)
        yield "do" if plural else "does", bare
    elif auxiliary in BE:
        yield auxiliary, _agreement(auxiliary, plural) * _complement(words, odds, place)
    elif auxiliary in HAVE:
        yield auxiliary, _agreement(auxiliary, plural) * (its.participle + its.past) * is_participle(word)
    elif auxiliary and word in ("is", "are", "can") and auxiliary != word:  # "Why does Islam is ..."
        yield "", _agreement(word, plural)
    elif auxiliary:
        yield auxiliary, _agreement(auxiliary, plural) * bare
    elif word in AUXILIARIES - {"be", "been", "being"} or word in ("'re", "'ve"):
        yield "", _agreement(word, plural)
    elif word not in ("'s", "be") and not (word.endswith("ing") and verb_lemma(word) != word):
        yield "", its.past + (its.base + 0.02 * its.third if plural else its.third + 0.02 * its.base)


def _agreement(auxiliary: str, plural: bool) -> float:
    if auxiliary in MODALS or auxiliary in ("did", "had"):
        return 1
    return 1 if plural != auxiliary.endswith("s") else 0.1


def _complement(words: Sequence[Word], odds: list[Odds], place: int) -> float:
    """How well a word opens what "be" says of its subject."""
    word, its = words[place].lower, odds[place]
    if word in (
        "so",
        "such",
        "not",
        "the",
        "a",
        "an",
        "too",
        "always",
        "all",
        "more",
        "less",
        "still",
        "one",
    ):
        return 1
    if word in phrases("subject_prepositions", "subject_participles", "subject_adverbs"):
        return 0.15
    if word in phrases("prepositions") or word == '"':
        return 0.5
    last = place + 1 == len(words) or words[place + 1].is_punctuation
    verbal = its.participle + its.gerund + its.past
    return min(1, its.adjective + its.adverb + verbal + (0.3 if last else 0.1) * its.noun + 0.1 * its.base)

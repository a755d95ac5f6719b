"""Where the subject of a clause ends and its predicate begins.

Parsers read "Why do Germans love bread?" as asking about some "love bread". But the form of the clause says
what must come: after "do", a subject in the plural and then a bare verb. So each place is tried in turn, and
the one is taken at which the tagger's probabilities fit that form best. A fit is a product of probabilities
and of the weights below, which say how usual each construction is: 1 is ordinary, 0 impossible.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from folkgraph.english.predicates import AUXILIARIES, BE, HAVE, MODALS, is_adverb, is_participle, verb_lemma
from folkgraph.extraction.grammar.clauses import Clause
from folkgraph.extraction.grammar.lexicon import phrases
from folkgraph.extraction.grammar.quantifiers import quantifier_length
from folkgraph.extraction.grammar.word_classes import Odds, odds_of
from folkgraph.extraction.grammar.words import Dropped, Word, aside_at, function_words, lower_at, phrase_at
from folkgraph.models.parsing.parse import Parse

# A question is sure to have a predicate somewhere; anything else may be a title or a list.
_LEAST_FIT_OF_QUESTION = 0.002
_LEAST_FIT_OF_STATEMENT = 0.095

_NARROWED = 0.7  # "Indians in the US", "Jews who pray"
_JOINED = 0.9  # "Jews and Muslims"
_MISSPELT = 0.05  # a wrong number or verb form: "why do american loves"
_DISAGREEING = 0.1  # "why does Americans"


@dataclass(frozen=True, slots=True)
class Boundary:
    place: int  # of the predicate's first word
    plural: bool
    auxiliary: str  # to put back before the predicate
    fit: float


def find_boundary(clause: Clause, parse: Parse, tags: tuple[str, ...]) -> Boundary:
    """`parse` is of the clause's site, and `tags` names the columns of its scores."""
    window = clause.site.window
    parsed = len(clause.words) - (len(clause.site.words) - window.stop)
    # The last words of the clause are the last of the window. Before them may stand the group of a "they".
    odds = odds_of(clause.words, parse.scores[-parsed:], tags)
    words = clause.words[: len(odds)]
    best, best_fit = None, _LEAST_FIT_OF_QUESTION if clause.is_inverted else _LEAST_FIT_OF_STATEMENT
    for place, as_subject, head in (
        _subject_ends(words, odds) if clause.site.pronoun is None else [_antecedent(clause)]
    ):
        for plural in (True, False):
            as_number = _number(words, odds, head, plural) if clause.site.pronoun is None else plural
            for auxiliary, as_predicate in _predicate_starts(clause, odds, place, plural):
                if (fit := as_subject * as_number * as_predicate) > best_fit:
                    best, best_fit = Boundary(place, plural, auxiliary, fit), fit
    if best is None:
        raise Dropped("fragment" if clause.start == 0 else "not_subject")
    return best


def _antecedent(clause: Clause) -> tuple[int, float, int]:
    """The subject that was put in the place of a "they" ends where that did."""
    end = len(clause.words) - (len(clause.site.words) - clause.start - 1)
    return end, 1, end - 1


def _subject_ends(words: Sequence[Word], odds: list[Odds]) -> Iterator[tuple[int, float, int]]:
    """Each place where the subject could end, how well the words before it fit, and where its head is."""
    entity = next((at for at, word in enumerate(words) if word.is_entity), len(words))
    place, fit, head = quantifier_length(words), 1.0, None  # the head is settled when a modifier follows it
    is_closed = False  # by a modifier that needs no noun: "here", ", however,"
    while place < len(words) and fit > _LEAST_FIT_OF_QUESTION:
        before = words[place - 1]
        may_end = place > entity and before.lower not in function_words() and before.lower not in ("'s", "'")
        may_end &= before.lower != "," or is_closed
        if may_end:
            is_certain = head is None or is_closed
            ends_in_noun = 1 if is_certain else odds[place - 1].if_nominal(odds[place - 1].noun)
            yield place, fit * ends_in_noun, place - 1 if head is None else head
        length, weight = _modifier(words, place) if may_end else (0, 0.0)
        is_closed = length > 0 and weight == 1
        if not length:
            length, weight = 1, _in_noun_phrase(words, odds, place, opens=not may_end)
        elif head is None:
            head = place - 1
        if may_end and head is not None and words[place].lower in phrases("relative_openers"):
            yield from (
                (end, fit * weight * its, head) for end, its in _relative_ends(words, odds, place + 1)
            )
            return
        place, fit = place + length, fit * weight


def _relative_ends(words: Sequence[Word], odds: list[Odds], start: int) -> Iterator[tuple[int, float]]:
    """A relative clause may hold any words, but needs a verb of its own, and is better short."""
    verbs = 0.0
    for place in range(start, len(words) - 1):
        word = words[place]
        if word.is_punctuation and word.lower not in "\"',/":
            return
        verbs += odds[place].finite + (word.lower in AUXILIARIES)
        # An adverb waits for the verb that it stands before: "who do not really vote".
        if word.lower not in function_words() and (
            not is_adverb(word.lower) or word.lower in phrases("subject_adverbs")
        ):
            yield place + 1, min(verbs, 1) * 0.9 ** (place + 1 - start)


def _modifier(words: Sequence[Word], place: int) -> tuple[int, float]:
    """The length and the weight of what opens a modifier after a noun; no length where nothing does."""
    word = words[place].lower
    if length := phrase_at(words, place, "subject_fillers", "subject_adverbs") or aside_at(words, place):
        return length, 1
    if word in phrases("subject_participles"):
        return 1 + (lower_at(words, place + 1) in phrases("prepositions")), _NARROWED
    length = phrase_at(words, place, "subject_prepositions", "relative_openers")
    return length, 0.02 if word == "like" else _NARROWED  # which is far more often the verb


def _in_noun_phrase(words: Sequence[Word], odds: list[Odds], place: int, opens: bool) -> float:
    """How well a word goes on with a noun phrase, which `opens` until its head may have come."""
    word, before, its = words[place].lower, words[place - 1], odds[place]
    if word in ("'s", "'", '"', "%") or before.lower == '"' == lower_at(words, place + 1):
        return 1
    if opens and word in phrases(
        "articles", "demonstratives", "possessives", "addresses", "subject_modifiers"
    ):
        return 1
    if word in phrases("coordinators") or word == ",":
        return _JOINED if word != "," or before.alias else 0.4
    if word in AUXILIARIES:
        return 0
    if opens:
        return min(its.nominal + 0.5 * its.adverb, 1)
    # A plural seldom modifies another noun, and an adjective seldom follows one.
    previous = Odds() if before.is_("adjectives") else odds[place - 1]
    unusual = previous.if_nominal(0.97 * previous.plural + 0.8 * previous.singular * its.adjective)
    return min(its.nominal, 1) * max(1 - unusual, 0.01)


def _number(words: Sequence[Word], odds: list[Odds], head: int, plural: bool) -> float:
    """How well a word is the head of a subject of this number."""
    word, its = words[head], odds[head]
    is_joined = any(other.lower == "and" for other in words[:head])
    is_one = {words[0].lower, words[head - 1].lower} & (phrases("generic_singulars") | {"a", "an"})
    if word.is_("adjectives") and head and is_one:
        return not plural  # "every German", "a good German"
    if word.is_("adjectives") and not word.is_("names"):  # a language, or a plural that lacks its -s
        return 0.5 if word.is_("members") and plural else 0.06
    if is_joined:
        return its.if_nominal(its.noun) * (1 if plural else _MISSPELT)
    agreeing = its.plural if plural else its.singular
    return its.if_nominal(agreeing * (1 + (its.noun > 1)) + _MISSPELT * its.noun + 0.02 * its.gerund)


def _predicate_starts(
    clause: Clause, odds: list[Odds], place: int, plural: bool
) -> Iterator[tuple[str, float]]:
    """Each auxiliary that the predicate could follow, and how well the words from a place fit it."""
    words, auxiliary = clause.words, clause.auxiliary
    verb = place
    while verb < len(odds) - 1 and _may_precede_verb(words[verb], odds[verb]):
        verb += 1
    word, its = words[verb].lower, odds[verb]
    is_inflected = verb_lemma(word) != word
    bare = 1 if word in ("be", "do", "have") else _MISSPELT * its.finite if is_inflected else its.base
    if clause.question == "what makes":
        yield "are" if plural else "is", _after_be(words, odds, place)
        yield "do" if plural else "does", bare
    elif auxiliary in BE:
        yield auxiliary, _agreement(auxiliary, plural) * _after_be(words, odds, place)
    elif auxiliary in HAVE:
        yield auxiliary, _agreement(auxiliary, plural) * (its.participle + its.past) * is_participle(word)
    elif auxiliary and word not in ("is", "are", "can"):  # not so in "Why does Islam is ...?"
        yield auxiliary, _agreement(auxiliary, plural) * bare
    elif word in AUXILIARIES - {"be", "been", "being"} or word in ("'re", "'ve", "r"):
        yield "", _agreement(word, plural)
    elif word not in ("'s", "be") and not (is_inflected and word.endswith("ing")):
        agreeing, other = (its.base, its.third) if plural else (its.third, its.base)
        yield "", its.past + agreeing + 0.02 * other


def _may_precede_verb(word: Word, odds: Odds) -> bool:
    opens_quotation = word.lower in ("'", '"') and not word.glued
    return opens_quotation or word.lower == "neither" or (is_adverb(word.lower) and odds.noun < 0.5)


def _agreement(auxiliary: str, plural: bool) -> float:
    has_number = auxiliary not in MODALS and auxiliary not in ("did", "had")
    return _DISAGREEING if has_number and plural == auxiliary.endswith("s") else 1


def _after_be(words: Sequence[Word], odds: list[Odds], place: int) -> float:
    """How well a word opens what "be" says of its subject."""
    word, its = words[place].lower, odds[place]
    if word in phrases("complement_openers"):
        return 1
    if word in phrases("subject_prepositions", "subject_participles", "subject_adverbs"):
        return 0.15  # "Why are Indians in the US so rich?" is likelier than "Why are Indians in the US?"
    if word in phrases("prepositions") or word == '"':
        return 0.5
    is_last = place + 1 == len(words) or words[place + 1].is_punctuation
    describing = its.adjective + its.adverb + its.participle + its.gerund + its.past
    return min(1, describing + (0.3 if is_last else 0.1) * its.noun + 0.1 * its.base)

"""The verb of a clause, with its auxiliaries, adverbs and negation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from folkgraph.ingest.extraction.lexicon import phrases
from folkgraph.ingest.extraction.words import Dropped, Word, lower_at, phrase_at
from folkgraph.ingest.verbalize import NEGATED_ADVERBS, OUTSIDE_NEGATION
from folkgraph.schema.predicates import (
    BE,
    DO,
    HAVE,
    MODALS,
    is_adverb,
    is_participle,
    third_person,
    verb_lemma,
)

_CONTRACTED = {"'re": "are", "'ve": "have", "'s": "is"}
_KEPT_AS = {negative: kept for kept, negative in NEGATED_ADVERBS.items()}


@dataclass(frozen=True, slots=True)
class Verb:
    words: tuple[str, ...]  # without negation, fillers and the "do" of a question
    negated: bool
    place: int  # of the main verb in the clause
    end: int  # where its complement begins

    @property
    def finite(self) -> str:
        return next(word for word in self.words if not is_adverb(word))

    @property
    def main(self) -> str:
        return next(word for word in reversed(self.words) if not is_adverb(word))

    @property
    def lemma(self) -> str:
        return verb_lemma(self.main)

    def agreeing(self, plural: bool) -> list[str]:
        base = verb_lemma(self.finite)
        if base not in MODALS:
            base = ("are" if base == "be" else base) if plural else third_person(base)
        place = self.words.index(self.finite)
        return [*self.words[:place], base, *self.words[place + 1 :]]


def read_verb(words: Sequence[Word], place: int, inverted: bool = False) -> Verb:
    """The verb that begins at a place, if it is in a tense and mood that can generalise.

    Where a question was `inverted`, its "do" is certain to be an auxiliary.
    """
    kept: list[str] = []
    negations, main, open_verb = 0, None, ""  # the verb so far, while another may still follow it
    while place < len(words):
        word = _CONTRACTED.get(words[place].lower, words[place].lower)
        pair = f"{word} {lower_at(words, place + 1)}"
        if aside := _aside(words, place):
            place += aside - 1
        elif negation := next((found for found in (pair, word) if found in ("not", *_KEPT_AS)), None):
            kept.sort(key=lambda word: word not in OUTSIDE_NEGATION)
            kept += [_KEPT_AS[negation]] if negation in _KEPT_AS else []
            negations, place = negations + 1, place + negation.count(" ")
        elif (
            is_adverb(word)
            and word != "no"
            and (main is None or _in_predicate(words, place, open_verb, inverted))
        ):
            under_negation = negations and word in ("all", "just") and not (inverted and word == "just")
            kept += [word] if under_negation or word not in phrases("verb_fillers") else []
        elif main is None or _helps(open_verb, words, place, inverted):
            if main is None:
                _require_present(word, lower_at(words, place + 1))
            bare = open_verb in DO | MODALS
            kept = [*(other for other in kept if other not in DO), verb_lemma(word) if bare else word]
            main, open_verb = place, "" if bare and word in DO else word
        else:
            break
        place += 1
    if main is None or all(map(is_adverb, kept)) or words[main].is_punctuation:
        raise Dropped("fragment")
    if open_verb in MODALS:
        raise Dropped("incomplete")
    return Verb(tuple(kept), negations % 2 == 1, main, place)


def following_verb(first: Verb, words: Sequence[Word], place: int) -> Verb:
    """The verb after "and". It shares the auxiliaries of the first unless it has its own."""
    second = read_verb(words, place)
    helpers = first.words[: first.words.index(first.main)]
    helpers = tuple(word for word in helpers if not is_adverb(word))
    if second.negated or second.finite in MODALS | BE - {"be"}:
        return second
    if first.negated or words[second.place].tag[:3] not in ("VB", "VBP", "VBZ", words[first.place].tag):
        raise Dropped("incomplete")  # whether the negation reaches this far cannot be told
    same_form = all(verb.main.endswith("ing") == first.main.endswith("ing") for verb in (first, second))
    if not same_form or (is_participle(second.main) and not is_participle(first.main)):
        raise Dropped("incomplete")
    return replace(second, words=(*helpers, *second.words))


def _aside(words: Sequence[Word], place: int) -> int:
    """The length of ", however," or "kind of" inside a verb group."""
    if words[place].lower == ",":
        length = phrase_at(words, place + 1, "lead_ins", "colloquialisms")
        return length + 2 if length and lower_at(words, place + length + 1) == "," else 0
    if words[place].lower in ('"', "'") and words[place - 1].lower in DO | MODALS | {"not"}:
        return 1
    pair = (words[place].lower, lower_at(words, place + 1))
    return (
        2
        if pair in (("kind", "of"), ("sort", "of"), ("in", "fact"), ("of", "course"), ("not", "only"))
        else 0
    )


def _in_predicate(words: Sequence[Word], place: int, verb: str, inverted: bool) -> bool:
    """Whether an adverb belongs to the predicate, and not to its complement."""
    following = next((at for at in range(place, len(words)) if not is_adverb(words[at].lower)), len(words))
    if following < len(words) and _helps(verb, words, following, inverted):
        return True
    if verb not in BE:
        return False
    before_negation = any(word.lower in ("not", "never") for word in words[place:following])
    frequency = words[place].lower in phrases("frequencies") - {"only"} or words[place].lower == "all"
    return before_negation or (frequency and place + 1 < len(words) and not words[place + 1].is_punctuation)


def _helps(verb: str, words: Sequence[Word], place: int, inverted: bool) -> bool:
    """Whether the verb so far is only an auxiliary of the word at a place."""
    word = words[place]
    if verb in MODALS:
        return word.lower[0].isalpha() and word.lower not in phrases("prepositions", "coordinators") - {
            "like"
        }
    if verb in DO:
        return word.lower[0].isalpha() and (
            inverted or word.tag in ("VB", "VBP") or words[place - 1].lower == "not"
        )
    if verb in HAVE:
        return (
            is_participle(word.lower)
            and (word.lower == "been" or word.relation != "amod")
            and word.tag != "JJ"
        )
    if verb in BE and verb != "being":
        graded = lower_at(words, place - 1) in (
            "so",
            "very",
            "more",
            "most",
            "too",
            "less",
            "pretty",
            "quite",
        )
        return word.lower == "being" or (
            word.tag == "VBG"
            and word.relation not in ("amod", "compound")
            and not graded
            and word.lower not in phrases("intensifiers")
        )
    return False


def _require_present(finite: str, following: str) -> None:
    if finite in MODALS:
        if finite != "can" and (finite, following) != ("will", "not"):
            raise Dropped("modal")
    elif finite in ("was", "were") or (
        finite not in BE and is_participle(finite) and verb_lemma(finite) != finite
    ):
        raise Dropped("past_tense")

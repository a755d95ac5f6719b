"""The verb of a clause, with its auxiliaries, adverbs and negation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from folkgraph.english.predicates import (
    BE,
    DO,
    HAVE,
    MODALS,
    is_adverb,
    is_participle,
    third_person,
    verb_lemma,
)
from folkgraph.english.verbalize import NEGATED_ADVERBS, OUTSIDE_NEGATION
from folkgraph.extraction.grammar.lexicon import phrases
from folkgraph.extraction.grammar.words import Dropped, Word, aside_at, lower_at, phrase_at

_CONTRACTED = {"'re": "are", "'ve": "have", "r": "are"}

#: Each negation, and what it leaves in the predicate.
_NEGATIONS = {
    "not": [],
    "neither": [],
    **{negative: [kept] for kept, negative in NEGATED_ADVERBS.items()},
}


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
        """Its words after a subject of this number."""
        form = verb_lemma(self.finite)
        if form not in MODALS:
            form = ("are" if form == "be" else form) if plural else third_person(form)
        place = self.words.index(self.finite)
        return [*self.words[:place], form, *self.words[place + 1 :]]


def read_verb(words: Sequence[Word], place: int, inverted: bool = False) -> Verb:
    """The verb that begins at a place, if it is in a tense and mood that can generalise.

    Where a question was `inverted`, its "do" is certain to be an auxiliary.
    """
    kept: list[str] = []
    negated, main, helper = False, None, ""  # the verb so far, while another may still follow it
    while place < len(words):
        word = _CONTRACTED.get(words[place].lower, words[place].lower)
        negation = next(filter(_NEGATIONS.__contains__, (word, f"{word} {lower_at(words, place + 1)}")), None)
        length = _skipped(words, place)
        if length:
            pass
        elif negation:
            kept = sorted(kept, key=lambda word: word not in OUTSIDE_NEGATION) + _NEGATIONS[negation]
            negated, length = not negated, len(negation.split())
        elif (
            is_adverb(word)
            and word != "no"
            and (main is None or _modifies_verb(words, place, helper, inverted))
        ):
            kept += [word] if _tells(word, kept, negated, inverted) else []
        elif main is None:
            require_present(word)
            kept, main, helper = [*kept, word], place, word
        elif _helps(helper, words, place, inverted):
            is_bare = helper in DO | MODALS
            kept = [*(other for other in kept if other not in DO), verb_lemma(word) if is_bare else word]
            main, helper = place, "" if word in DO else word
        else:
            break
        place += length or 1
    if main is None or all(map(is_adverb, kept)) or words[main].is_punctuation:
        raise Dropped("fragment")
    if helper in MODALS:
        raise Dropped("incomplete")
    return Verb(tuple(kept), negated, main, place)


def require_present(word: str) -> None:
    """Of a finite verb. "Were" passes, since after "I thought" it may tell of the present."""
    if word in phrases("doubtful_modals"):
        raise Dropped("modal")
    if word != "were" and (
        word in ("did", "was", "had") or (word not in BE and verb_lemma(word) != word and is_participle(word))
    ):
        raise Dropped("past_tense")


def following_verb(first: Verb, words: Sequence[Word], place: int) -> Verb:
    """The verb after "and". It shares the auxiliaries of the first unless it has its own."""
    second = read_verb(words, place)
    joint = words[place - 1].lower
    is_repeated = second.finite == first.finite and first.finite in HAVE and not first.negated
    if second.negated or is_repeated or second.finite in MODALS | BE - {"be"}:
        return second
    is_alike = first.main.endswith("ing") == second.main.endswith("ing") and (
        second.lemma == second.main or words[second.place].tag in ("VBZ", words[first.place].tag)
    )
    # A negation reaches over "or", and stops at "but". After "and" it may do either.
    if (first.negated and joint not in ("or", "nor", "but")) or not is_alike or second.main == "let":
        raise Dropped("incomplete")
    helpers = [word for word in first.words if not is_adverb(word)][:-1]
    kept = ["ever"] if first.negated and joint != "but" and "ever" in first.words else []
    return replace(second, words=(*helpers, *kept, *second.words), negated=first.negated and joint != "but")


def _skipped(words: Sequence[Word], place: int) -> int:
    """The length of ", however,", "kind of" or a quotation mark inside a verb group."""
    if words[place].lower in ('"', "'"):
        return int(words[place - 1].lower in DO | MODALS | {"not"})
    if phrase_at(words, place, "partial_negations"):  # "not just tidy but ..."
        return 2 * any(
            word.lower in ("but", "also", "they") or words[place + 1].lower == "only"
            for word in words[place:]
        )
    if words[place].lower == "," and is_adverb(words[place - 1].lower):  # "never, ever, do"
        return int(is_adverb(words[place + 1].lower) or words[place + 1].tag.startswith("VB"))
    return aside_at(words, place) or phrase_at(words, place, "verb_asides")


def _tells(adverb: str, before: list[str], negated: bool, inverted: bool) -> bool:
    """Whether the claim needs it: "really" does not matter, but "not all" and "hardly ever" do."""
    if adverb == "ever":
        return "ever" not in before and (negated or not phrases("frequencies").isdisjoint(before))
    # "Why don't they just leave?" asks why they stay.
    is_denied = negated and (adverb == "all" or (adverb == "just" and not inverted))
    return is_denied or adverb not in phrases("verb_fillers")


def _modifies_verb(words: Sequence[Word], place: int, helper: str, inverted: bool) -> bool:
    """Whether an adverb after a verb belongs to the predicate, and not to its complement."""
    following = next(
        (at for at in range(place, len(words)) if not is_adverb(words[at].lower)), len(words) - 1
    )
    if _helps(helper, words, following, inverted):
        return True
    precedes_negation = any(word.lower in _NEGATIONS for word in words[place:following])
    is_frequency = words[place].lower in phrases("frequencies") - {"only"} or (
        words[place].lower == "all" and words[place + 1].lower != "of"
    )
    return helper in BE and (precedes_negation or (is_frequency and not words[place + 1].is_punctuation))


def _helps(verb: str, words: Sequence[Word], place: int, inverted: bool) -> bool:
    """Whether the verb so far is only an auxiliary of the word at a place."""
    word, before = words[place], words[place - 1].lower
    if verb in MODALS | DO:
        is_closed = word.lower in phrases("prepositions", "coordinators") and word.lower != "like"
        is_needed = verb in MODALS or inverted or before == "not" or word.tag in ("VB", "VBP")
        return is_needed and word.lower[0].isalpha() and not is_closed
    is_adjective = word.tag == "JJ" or word.relation in ("amod", "compound")
    if verb in HAVE:
        return word.lower == "been" or (is_participle(word.lower) and not is_adjective)
    if verb in BE and verb != "being":
        is_adjective |= before in phrases("degrees") or word.lower in phrases("intensifiers")
        return word.lower == "being" or (word.tag == "VBG" and not is_adjective)
    return False

"""Constructions that say in their own way what a plain clause says. The rules then need to know only that."""

from collections.abc import Callable
from dataclasses import replace

from folkgraph.english.predicates import AUXILIARIES, BE, is_adverb
from folkgraph.extraction.grammar.lexicon import phrases
from folkgraph.extraction.grammar.sites import group_end
from folkgraph.extraction.grammar.words import Word, function_words, lower_at


def reworded(words: list[Word]) -> list[Word]:
    for place in reversed([at for at, word in enumerate(words) if word.lower in _RULES]):
        if rule := _RULES.get(lower_at(words, place)):
            words = rule(words, place) or words
    return words


def _plural_end(words: list[Word], start: int) -> int | None:
    """Where a "they", or a group that heads its own noun phrase, ends if one begins at a place."""
    if lower_at(words, start) == "they":
        return start + 1
    start += lower_at(words, start) in ("the", "these", "those", "most", "many")
    end = group_end(words, start)
    return end if end > start and words[end - 1].is_("members") else None


def _not_only(words: list[Word], place: int) -> list[Word] | None:
    # "Not only are Germans tidy" is "Germans are tidy".
    if lower_at(words, place - 1) != "not" or lower_at(words, place + 1) not in AUXILIARIES:
        return None
    if not (end := _plural_end(words, place + 2)):
        return None
    return [*words[: place - 1], *words[place + 2 : end], words[place + 1], *words[end:]]


def _cleft(words: list[Word], place: int) -> list[Word] | None:
    # "All Germans care about is bread" is "Germans only care about bread".
    if not (start := _plural_end(words, place + 1)):
        return None
    subject = words[place + 1 : start]
    while is_adverb(lower_at(words, start)) and lower_at(words, start) not in ("not", "never"):
        start += 1
    end = start + 1 + (lower_at(words, start + 1) in phrases("prepositions"))
    verb = lower_at(words, start)
    if lower_at(words, end) != "is" or not lower_at(words, end + 1).isalnum():
        return None
    if verb not in phrases("attitudes", "needs_object", "intransitives"):
        return None
    if (verb, end) == ("do", start + 1):  # "all they do is (to) sing"
        said = words[end + 1 + (lower_at(words, end + 1) == "to") :]
    else:
        said = [*words[start:end], *words[end + 1 :]]
    return [*words[:place], *subject, Word.of("only"), *said]


def _got(words: list[Word], place: int) -> list[Word] | None:
    # "Germans ain't got time" and "Germans got no time" both say that they have none.
    if lower_at(words, place - 1) == "not" and lower_at(words, place - 2) in BE:
        return [*words[: place - 2], *map(Word.of, ("do", "not", "have")), *words[place + 1 :]]
    if lower_at(words, place + 1) == "no" and place and words[place - 1].is_("members"):
        return [*words[:place], Word.of("have"), *words[place + 1 :]]
    return None


def _second_negation(words: list[Word], place: int) -> list[Word] | None:
    # "Germans do not have no time" denies it once.
    verb, noun = lower_at(words, place - 1), lower_at(words, place + 1)
    is_denied = lower_at(words, place - 2) == "not" and verb in ("have", "got", "need", "want", "know", "get")
    if not (is_denied and noun.isalpha()) or noun in function_words():
        return None
    return [*words[:place], Word.of("any"), *words[place + 1 :]]


def _habit(words: list[Word], place: int) -> list[Word] | None:
    # "Germans be singing" is "Germans are always singing".
    if _plural_end(words, 0) != place or not lower_at(words, place + 1).endswith("ing"):
        return None
    return [*words[:place], Word.of("are"), Word.of("always"), *words[place + 1 :]]


def _typical(words: list[Word], place: int) -> list[Word] | None:
    # "Your average German" is nobody's.
    is_group = any(word.alias for word in words[place + 2 : place + 4])
    if not is_group or lower_at(words, place + 1) not in ("average", "typical", "ordinary"):
        return None
    return [*words[:place], replace(words[place], text="the", lower="the"), *words[place + 1 :]]


#: By the word that each is known by.
_RULES: dict[str, Callable[[list[Word], int], list[Word] | None]] = {
    "only": _not_only,
    "all": _cleft,
    "got": _got,
    "no": _second_negation,
    "be": _habit,
    "your": _typical,
}

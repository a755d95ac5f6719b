"""Words that an object says the same without: intensifiers and colloquialisms."""

import re
from dataclasses import replace

from folkgraph.ingest.extraction.lexicon import phrases
from folkgraph.ingest.extraction.verbs import Verb
from folkgraph.ingest.extraction.words import Dropped, Word, lower_at, phrase_at

_QUANTITIES = ("much", "many", "few", "little", "often", "long", "far")
_VOWEL_SOUND = re.compile(r"(?!uni|us[eu]|eu|one|uti)[aeiou]|hon(?:est|o)|hour")


def without_fillers(words: list[Word], verb: Verb) -> list[Word]:
    words = _without_ending(words, verb)
    kept: list[Word] = []
    negated, skipped = verb.negated, False
    for place, word in enumerate(words):
        # "Not very smart" is not "not smart".
        if not negated and _intensifies(words, place):
            skipped = True
            continue
        if skipped and kept and kept[-1].lower in ("a", "an"):
            kept[-1] = Word.of("an" if _VOWEL_SOUND.match(word.lower) else "a")
        kept.append(replace(word, glued=words[place - 1].glued) if skipped else word)
        negated, skipped = negated or word.lower in ("not", "never", "no"), False
    return _with_paired_quotes(kept)


def _without_ending(words: list[Word], verb: Verb) -> list[Word]:
    while words:
        ending = [word.lower for word in words[-3:]]
        lengths = [
            length
            for length in range(min(4, len(words) - (verb.lemma == "be")), 0, -1)
            if phrase_at(words, len(words) - length, "colloquialisms") == length
        ]
        if lengths and lower_at(words, len(words) - lengths[0] - 1) not in phrases(
            "prepositions", "articles"
        ):
            words = words[: -lengths[0]]
        elif (
            ending[-2:] in (["so", "much"], ["very", "much"])
            and verb.lemma in phrases("attitudes")
            and len(words) > 2
        ):
            words = words[:-2]
        elif words[-1].is_punctuation and words[-1].lower not in "\"'+":
            words = words[:-1]
        else:
            break
    return words


def _intensifies(words: list[Word], place: int) -> bool:
    word, following = words[place], words[place + 1 : place + 2]
    if word.lower == "both" and not place:
        return (
            all(other.lower != "and" for other in words)
            and bool(following)
            and following[0].tag in ("JJ", "VBN")
        )
    if word.lower not in phrases("intensifiers") or not following or word.tag.startswith(("NN", "VB")):
        return False
    after = following[0]
    if word.lower == "such":
        graded = words[place + 1 + (after.lower in ("a", "an")) :][:1]
        return after.lower != "as" and (place == 0 or bool(graded and graded[0].tag == "JJ"))
    if word.lower in ("pretty", "bloody", "super", "just") and word.tag == "JJ":
        return False
    if after.lower in (*_QUANTITIES, "that", "as", "called", "about", "and", "or") or after.is_punctuation:
        return False
    if word.lower == "now" and place:
        return False
    if word.lower in ("very", "quite") and (after.tag.startswith("NN") or after.lower == "a"):
        return False
    return True


def _with_paired_quotes(words: list[Word]) -> list[Word]:
    quotes = [word for word in words if word.lower == '"']
    if len(quotes) % 2 and not quotes[-1].glued:
        raise Dropped("incomplete")  # the quotation goes on
    return [word for word in words if len(quotes) % 2 == 0 or word is not quotes[-1]]

"""Words that an object says the same without: intensifiers and colloquialisms."""

import re
from dataclasses import replace

from folkgraph.extraction.grammar.lexicon import phrases
from folkgraph.extraction.grammar.verbs import Verb
from folkgraph.extraction.grammar.words import Dropped, Word, ends_in_quotes, lower_at, phrase_at

_VOWEL_SOUND = re.compile(r"(?!uni|us[eu]|eu|one|uti)[aeiou]|hon(?:est|o)|hour")
_LONGEST_COLLOQUIALISM = 4


def without_fillers(object: list[Word], verb: Verb) -> list[Word]:
    while length := _filler_at_end(object, verb):
        object = object[:-length]
    kept: list[Word] = []
    negated, skipped = verb.negated, None
    for place, word in enumerate(object):
        if not negated and _intensifies(object, place, verb):  # "not very smart" is not "not smart"
            skipped = skipped or word
            continue
        if skipped and lower_at(kept, len(kept) - 1) in ("a", "an"):
            kept[-1] = Word.of("an" if _VOWEL_SOUND.match(word.lower) else "a")
        kept.append(replace(word, glued=skipped.glued) if skipped else word)
        negated, skipped = negated or word.lower in ("not", "never", "no"), None
    return _with_paired_quotes(kept)


def _filler_at_end(object: list[Word], verb: Verb) -> int:
    """The length of a last "lol", "as hell" or stray mark, or of the "so much" of "love it so much"."""
    longest = min(_LONGEST_COLLOQUIALISM, len(object) - (verb.lemma == "be"))  # "are so bad" needs its words
    for length in range(longest, 0, -1):
        start = len(object) - length
        is_needed = lower_at(object, start - 1) in phrases("prepositions", "articles")
        if phrase_at(object, start, "colloquialisms") == length and not is_needed:
            return length
    ending = " ".join(word.lower for word in object[-2:])
    if ending in ("so much", "very much") and verb.lemma in phrases("attitudes") and len(object) > 2:
        return 2
    return int(bool(object) and object[-1].is_punctuation and object[-1].lower not in "\"'+")


def _intensifies(object: list[Word], place: int, verb: Verb) -> bool:
    if place + 1 == len(object):
        return False
    word, following = object[place], object[place + 1]
    if word.lower in phrases("object_openers"):
        is_pair = word.lower == "both" and (
            following.tag != "JJ" or any(other.lower == "and" for other in object)
        )
        return not place and not is_pair
    if word.lower not in phrases("intensifiers") or word.tag.startswith(("NN", "VB")):
        return False
    is_compared = lower_at(object, place - 1) in ("more", "less") and following.lower == "than"
    if is_compared or ends_in_quotes(object[:place]):  # a quotation stays whole
        return False
    if word.lower == "so" and following.tag.startswith(("PRP", "DT")):
        return False
    if word.lower == "such":  # "such a big nose", but not "by such means"
        graded = object[min(place + 1 + (following.lower in ("a", "an")), len(object) - 1)]
        return following.lower != "as" and (graded.tag == "JJ" or (not place and verb.lemma == "be"))
    is_adjective = word.tag == "JJ" and word.lower in ("pretty", "bloody", "super", "just", "very")
    is_adjective |= word.lower == "quite" and following.lower == "a"
    return not (
        is_adjective or following.is_punctuation or following.lower in phrases("needs_its_intensifier")
    )


def _with_paired_quotes(object: list[Word]) -> list[Word]:
    quotes = [word for word in object if word.lower == '"']
    if len(quotes) % 2 == 0:
        ends_in_mark = [word.lower for word in object[-2:]] in ([",", '"'], [".", '"'])
        return [*object[:-2], object[-1]] if ends_in_mark else object
    if not quotes[-1].glued:
        raise Dropped("incomplete")  # the quotation goes on
    return [word for word in object if word is not quotes[-1]]

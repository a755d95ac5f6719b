"""The core complement of a verb: what the claim needs, without the clauses that trail it."""

from collections.abc import Sequence
from dataclasses import dataclass

from folkgraph.ingest.extraction.lexicon import phrases
from folkgraph.ingest.extraction.verbs import Verb
from folkgraph.ingest.extraction.words import Dropped, Word, function_words, lower_at, phrase_at
from folkgraph.schema.predicates import AUXILIARIES, is_adverb

LONGEST_OBJECT = 15

_STOPS = frozenset({".", "?", "!", ";", ":", "…", ")", "]", "|", "=", "~", ">", "<"})
_SUBJECTS = ("nsubj", "nsubjpass", "expl", "csubj")


@dataclass(frozen=True, slots=True)
class Complement:
    words: list[Word]
    end: int  # where the rest of the sentence begins
    next_verb: int | None = None  # where a coordinated predicate begins


def read_complement(words: Sequence[Word], verb: Verb) -> Complement:
    end = verb.end
    while end < len(words):
        if words[end].lower in ("and", "or", ",", "but", "&") and end > verb.end:
            following = end + 1 + (words[end].lower == "," and lower_at(words, end + 1) in ("and", "but"))
            if _opens_predicate(words, following, verb):
                shares = words[following - 1].lower != "or"
                return Complement(list(words[verb.end : end]), end, following if shares else None)
        if _ends_object(words, end, verb):
            break
        end += 1
    return Complement(list(words[verb.end : end]), end)


def shortened(words: list[Word], verb: Verb) -> list[Word]:
    """Leave out the last optional phrases of an object that is too long."""
    if _length(words) <= LONGEST_OBJECT:
        return words
    for weakest in (("relcl", "advcl", "acl", "cc"), ("prep",)):
        for end in range(len(words) - 1, 1, -1):
            if _length(words[:end]) <= LONGEST_OBJECT and _opens_phrase(words, end, verb, weakest):
                return words[:end]
    raise Dropped("long_object")


def alternatives(words: list[Word], verb: Verb) -> list[list[Word]]:
    """To be "loud, rude and proud" is three claims."""
    parts: list[list[Word]] = [[]]
    for word in words:
        if word.lower in ("and", ",", "&"):
            parts.append([])
        else:
            parts[-1].append(word)
    parts = [part for part in parts if part]
    simple = all(
        part[-1].tag in ("JJ", "JJR", "VBN") and all(is_adverb(word.lower) for word in part[:-1])
        for part in parts
    )
    return parts if parts and simple and verb.lemma == "be" and not verb.negated else [words]


def _length(words: Sequence[Word]) -> int:
    return sum(len(word.text.split()) for word in words if not word.glued)


def _opens_predicate(words: Sequence[Word], place: int, verb: Verb) -> bool:
    """Whether another verb of the same subject begins here."""
    while place < len(words) and is_adverb(words[place].lower):
        place += 1
    if place >= len(words) or not words[place].tag.startswith(("VB", "MD")):
        return False
    head = words[place].head if words[place].relation.startswith("aux") else place
    if any(word.head == head and word.relation in _SUBJECTS for word in words[place:]):
        return False
    first = head
    while words[first].relation == "conj" and first > verb.place:
        first = words[first].head
    is_main = first <= verb.place or (verb.lemma == "be" and words[first].relation == "ROOT")
    return words[head].relation in ("conj", "dep", "ROOT") and is_main


def _ends_object(words: Sequence[Word], place: int, verb: Verb) -> bool:
    word = words[place]
    if word.lower in _STOPS or word.lower.startswith("..") or word.is_dash:
        return True
    if word.is_punctuation and not word.lower.isascii():  # an emoji
        return True
    if sum(other.lower == '"' for other in words[verb.end : place]) % 2:
        return False
    if word.lower == ",":
        return not _in_list(words, place) and lower_at(words, place + 1) != '"'
    if phrase_at(words, place, "trailing"):
        takes_clause = lower_at(words, place - 1) == "as" or (
            verb.lemma in phrases("clause_takers")
            and word.lower in ("when", "if")
            and [other.lower for other in words[verb.end : place]] in ([], ["it"])
        )
        return not takes_clause and lower_at(words, place - 1) not in ("nothing", "anything", "that")
    if word.lower in ("and", "or", "&", "nor"):
        return _opens_clause(words, place + 1, verb)
    if word.lower in ("so", "as", "after", "before", "once", "where") and place > verb.end:
        clause = words[word.head]
        if word.lower == "as" and any(other.lower in ("as", "same") for other in words[verb.end : place]):
            return False
        is_link = word.relation == "mark" or lower_at(words, place + 1) in phrases(
            "pronouns", "question_words"
        )
        return is_link and clause.relation not in ("ccomp", "relcl") and lower_at(words, place + 1) != "if"
    if word.lower == "that" and word.relation == "mark":  # "so rude that ..."
        return (
            verb.lemma == "be"
            and lower_at(words, verb.end) in ("so", "such")
            and _is_result(words, place, verb)
        )
    return False


def _is_result(words: Sequence[Word], place: int, verb: Verb) -> bool:
    return lower_at(words, place - 1) not in phrases("takes_that")


def _opens_clause(words: Sequence[Word], place: int, verb: Verb) -> bool:
    """Whether what follows "and" has a subject of its own."""
    while lower_at(words, place) in ("then", "yet", "so", "also", "now", "thus", "even", "still"):
        place += 1
    first = lower_at(words, place)
    if first in (
        "i",
        "we",
        "he",
        "she",
        "they",
        "im",
        "why",
        "how",
        "what",
        "if",
        "when",
        "not",
        "is",
        "are",
    ):
        return True
    for at in range(place, min(place + 6, len(words))):
        if words[at].relation in _SUBJECTS and words[at].head > at:
            return not any(word.lower in phrases("relatives") for word in words[place + 1 : at + 1])
        if words[at].tag.startswith("VB") or words[at].tag == "IN":
            return words[at].lower in AUXILIARIES - {"be", "have", "do", "being"} and at > place
    return False


def _in_list(words: Sequence[Word], place: int) -> bool:
    """Whether a comma parts items ("bread, beer and cars") or adjectives ("big, loud cars")."""
    before, rest = words[place - 1], words[place + 1 : place + 10]
    if not rest or phrase_at(words, place + 1, "trailing") or rest[0].lower in ("which", "who", "like", "so"):
        return False
    if before.relation == "amod" and before.head > place:
        return True
    if rest[0].lower in ("and", "or"):
        return any(word.lower == "," for word in words[max(0, place - 5) : place])
    for at, word in enumerate(rest):
        if word.lower in ("and", "or", "etc", "etc."):
            return at > 0
        if word.tag.startswith(("VB", "MD", "PRP", "IN", "W")) and word.tag not in ("VBN", "PRP$"):
            return False
        if word.is_punctuation and word.lower != ",":
            break
    return False


def _opens_phrase(words: list[Word], place: int, verb: Verb, relations: tuple[str, ...]) -> bool:
    """Whether an optional phrase of one of these kinds begins at a place in the object."""
    offset = verb.end
    if words[place - 1].lower in function_words() or words[place].lower in ("of", "than"):
        return False
    if any(word.head >= place + offset for word in words[:place]):
        return False  # the words before it lean on what would be cut
    top = place
    while place <= words[top].head - offset < len(words) and words[top].head - offset != top:
        top = words[top].head - offset
    return words[top].relation in relations

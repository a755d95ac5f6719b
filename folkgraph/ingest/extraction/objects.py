"""The core complement of a verb: what the claim needs, without the clauses that trail it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from folkgraph.ingest.extraction.lexicon import phrases
from folkgraph.ingest.extraction.verbs import Verb
from folkgraph.ingest.extraction.words import Dropped, Word, function_words, lower_at, phrase_at
from folkgraph.schema.predicates import AUXILIARIES, is_adverb, verb_lemma

LONGEST_OBJECT = 15

_STOPS = frozenset({".", "?", "!", ";", ":", "…", ")", "]", "|", "=", ">", "<"})
_SUBJECTS = ("nsubj", "nsubjpass", "expl", "csubj")


@dataclass(frozen=True, slots=True)
class Complement:
    words: list[Word]
    end: int  # where the rest of the sentence begins
    next_verb: int | None = None  # where a coordinated predicate begins


def read_complement(words: Sequence[Word], verb: Verb) -> Complement:
    end = verb.end + max(0, phrase_at(words, verb.place, "verb_pairs") - 1)
    while end < len(words):
        if words[end].lower in ("and", "or", ",", "but", "&"):
            following = end + 1 + (words[end].lower == "," and lower_at(words, end + 1) in ("and", "but"))
            if _opens_predicate(words, following, verb) and not _leans_past(words, verb, end):
                shares = words[following - 1].lower != "or"
                return Complement(
                    _shared(words, verb, following) or list(words[verb.end : end]),
                    end,
                    following if shares else None,
                )
        if _ends_object(words, end, verb):
            break
        end += 1
    end += lower_at(words, end + 1) == '"' and words[end + 1].glued and 2  # a quotation may end in a mark
    if _leans_past(words, verb, end):
        raise Dropped("incomplete")
    last = end
    while last > verb.end + 1 and words[last - 1].lower in phrases("danglers") and end < len(words) - 1:
        last -= 1
    return Complement(list(words[verb.end : last]), end)


def shortened(words: list[Word], verb: Verb) -> list[Word]:
    """Leave out the last optional phrases of an object that is too long."""
    if _length(words) <= LONGEST_OBJECT:
        return words
    if words[0].lower == "that" and words[0].relation == "mark" and _length(words) == LONGEST_OBJECT + 1:
        return words[1:]
    shortest = 7 if verb.lemma in phrases("reporting_verbs") else 1  # a belief cut short is another belief
    for weakest in (("relcl", "advcl", "acl", "cc", "conj"), ("prep",)):
        for end in range(len(words) - 1, shortest, -1):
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
    if word.lower in _STOPS or word.lower.startswith("..") or word.lower == "/s":
        return True
    if word.is_dash:
        return not _leans_past(words, verb, place)
    if word.is_punctuation and not word.lower.isascii():  # an emoji
        return True
    if sum(other.lower == '"' for other in words[verb.end : place]) % 2:
        return False
    if word.lower == ",":
        return not (
            _in_list(words, place) or lower_at(words, place + 1) == '"' or _leans_past(words, verb, place)
        )
    if _runs_on(words, place, verb):
        return True
    if (
        phrase_at(words, place, "trailing")
        and not word.tag.startswith("NN")
        or word.lower in phrases("trailing") & phrases("colloquialisms")
    ):
        takes_clause = lower_at(words, place - 1) == "as" or (
            verb.lemma in phrases("clause_takers")
            and word.lower in ("when", "if")
            and [other.lower for other in words[verb.end : place]] in ([], ["it"])
        )
        return not takes_clause and lower_at(words, place - 1) not in ("nothing", "anything", "that", "not")
    if word.lower in ("and", "or", "&", "nor"):
        return place == verb.end or _opens_clause(words, place + 1) and not _leans_past(words, verb, place)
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


def _opens_clause(words: Sequence[Word], place: int) -> bool:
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
            is_finite = words[at].tag in ("VBP", "VBZ") or words[at].lower in AUXILIARIES - {
                "be",
                "have",
                "do",
                "being",
            }
            return is_finite and at > place and words[at - 1].tag.startswith("NN")
    return False


def _in_list(words: Sequence[Word], place: int) -> bool:
    """Whether a comma parts items ("bread, beer and cars") or adjectives ("big, loud cars")."""
    before, rest = words[place - 1], words[place + 1 : place + 10]
    if not rest or phrase_at(words, place + 1, "trailing") or rest[0].lower in ("which", "who", "like", "so"):
        return False
    if before.lower == rest[0].lower:
        return True
    if rest[0].lower in ("and", "or"):
        return any(word.lower == "," for word in words[max(0, place - 5) : place])
    for at, word in enumerate(rest):
        if word.lower in ("and", "or", "etc", "etc."):
            return at > 0 and not _opens_clause(words, place + at + 2)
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
    if words[place].relation == "prep" and words[place - 1].tag in ("JJ", "JJR", "VBN"):
        return False  # "similar to"
    if any(word.head >= place + offset for word in words[:place]):
        return False  # the words before it lean on what would be cut
    top = place
    while place <= words[top].head - offset < len(words) and words[top].head - offset != top:
        top = words[top].head - offset
    return words[top].relation in relations


def _shared(words: Sequence[Word], verb: Verb, following: int) -> list[Word]:
    """In "love and respect their parents" the first verb has the object of the second."""
    if following != verb.end + 1 or verb.lemma in phrases("intransitives"):
        return []
    return read_complement(words, replace(verb, place=following, end=following + 1)).words


def _leans_past(words: Sequence[Word], verb: Verb, end: int) -> bool:
    """Whether the object so far waits for a noun ("big, loud cars") or a verb ("say that, in the end, ...")."""
    object = words[verb.end : end]
    takes_clause = verb.lemma in phrases("reporting_verbs") or any(word.lower == "that" for word in object)
    return any(
        word.relation in ("amod", "det", "poss", "quantmod")
        or (
            takes_clause
            and word.relation in ("mark", *_SUBJECTS)
            and words[word.head].relation in ("ccomp", "acl", "relcl")
        )
        for word in object
        if word.head >= end
    )


def _runs_on(words: Sequence[Word], place: int, verb: Verb) -> bool:
    """Whether a new sentence begins without a mark: "are lazy they never work"."""
    word, before = words[place], words[verb.place : place]
    if (
        word.lower not in ("i", "we", "they", "he", "she", "it", "im", "you")
        or word.relation not in _SUBJECTS
    ):
        return False
    if place == verb.end or words[word.head].relation not in ("ROOT", "ccomp", "parataxis", "dep"):
        return False
    introduced = before[-1].tag in ("IN", "WDT", "WP", "WRB", "CC", "``") or any(
        w.tag[0] == "W" for w in before
    )
    return not introduced and not any(
        verb_lemma(w.lower) in phrases("reporting_verbs") or w.lower in phrases("reporting_verbs")
        for w in before
    )

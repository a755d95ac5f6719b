"""The core complement of a verb: what the claim needs, without the clauses that trail it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from folkgraph.english.predicates import AUXILIARIES, is_adverb
from folkgraph.extraction.grammar.lexicon import phrases
from folkgraph.extraction.grammar.verbs import Verb
from folkgraph.extraction.grammar.words import (
    Dropped,
    Word,
    function_words,
    holds,
    lower_at,
    phrase_at,
    split,
)
from folkgraph.extraction.rules.endings import echo, ends_object, leans_past, opens_clause, opens_predicate

LONGEST_OBJECT = 15
_SHORTEST_CUT = 6  # cut any shorter, a long object mostly says something else
_SHORTEST_BELIEF = 9  # likewise, of what a group thinks or says

#: What a long object can lose, by dependency relation: clauses first, then prepositional phrases.
_OPTIONAL = (("relcl", "advcl", "acl", "cc", "conj"), ("prep",))


@dataclass(frozen=True, slots=True)
class Complement:
    words: list[Word]
    end: int  # where the rest of the sentence begins
    next_verb: int | None = None  # where a coordinated predicate begins


def read_complement(words: Sequence[Word], verb: Verb) -> Complement:
    """`words` is a whole statement, and ends in a full stop."""
    end = verb.end + max(0, phrase_at(words, verb.place, "verb_pairs") - 1)
    while end < len(words) - 1:
        if (following := _next_predicate(words, end, verb)) is not None:
            object = _shared(words, verb, following) or _shortened(list(words[verb.end : end]), verb)
            # Neither half of "read or watch films" is claimed by itself, but the first is the nearer.
            return Complement(
                object, end, None if words[following - 1].lower == "or" and not verb.negated else following
            )
        if ends_object(words, end, verb):
            break
        end += 1
    if lower_at(words, end + 1) == '"' and words[end + 1].glued:  # a quotation may end in a mark
        end += 2
    if leans_past(words, end, verb):
        raise Dropped("incomplete")
    object = list(words[verb.end : end])
    while (
        len(object) > 1
        and object[-1].lower in phrases("danglers")
        and object[-1].tag[:2] != "VB"
        and end < len(words) - 1
    ):
        object.pop()  # it belonged to what was cut: "mostly [because ...]"
    return Complement(_shortened(object, verb), end)


def alternatives(object: list[Word], verb: Verb) -> list[list[Word]]:
    """To be "loud, rude and proud" is three claims, and to eat "neither fish nor meat" two."""
    parts = split(object, ("or", "nor", ",") if verb.negated else ("and", ",", "&"))
    are_adjectives = verb.lemma == "be" and all(
        part[-1].tag in ("JJ", "JJR", "VBN", "VBD") and all(is_adverb(word.lower) for word in part[:-1])
        for part in parts
    )
    is_neither = verb.negated and any(word.lower == "nor" for word in object)
    return parts if parts and (are_adjectives or is_neither) else [object]


def contrast(words: Sequence[Word], verb: Verb, end: int) -> Verb | None:
    """The verb again, before the second object of "not rude but direct" or "not only tidy but also kind"."""
    place = end + (words[end].lower == ",")
    is_partial = holds(words[: verb.end], "partial_negations")
    if lower_at(words, place) != "but" or not (verb.negated or is_partial or verb.lemma == "be"):
        return None
    place += 1 + (lower_at(words, place + 1) in ("also", "rather", "instead"))
    first = next((word for word in words[place:] if not is_adverb(word.lower)), words[-1])
    kinds = ("JJ", "VBN", "NN", "DT") if verb.negated or is_partial else ("JJ",)
    if (
        not (first.tag.startswith(kinds) or (verb.lemma == "be" and is_partial and first is words[-2]))
        or opens_clause(words, place)
        or holds(words[place : place + 2], "subordinators")
    ):
        return None
    return replace(
        verb, words=tuple(word for word in verb.words if not is_adverb(word)), negated=False, end=place
    )


def _next_predicate(words: Sequence[Word], place: int, verb: Verb) -> int | None:
    joint = words[place].lower
    if joint not in ("and", "or", "nor", ",", "but", "&", "then"):
        return None
    following = place + 1 + (joint == "," and words[place + 1].lower in ("and", "but", "nor"))
    if _is_second_participle(words, following, verb) or echo(words, place):
        return None
    # What is joined to a bare verb is a verb, whatever the tagger thinks of "smile".
    is_bare = place == verb.end and joint in ("and", "or", "nor") and words[following].tag == "NN"
    is_attitude = joint == "but" and verb.lemma != "be" and words[following].lower in phrases("attitudes")
    is_verb = is_bare or is_attitude or opens_predicate(words, following, verb)
    return following if is_verb and not leans_past(words, place, verb) else None


def _is_second_participle(words: Sequence[Word], place: int, verb: Verb) -> bool:
    """As in "are hated and feared", whose last word a tagger takes for a past tense."""
    if verb.lemma != "be" or words[place].tag not in ("VBD", "VBN") or words[place].lower in AUXILIARIES:
        return False
    earlier = (word.tag for word in words[verb.end : place] if not is_adverb(word.lower))
    return {"VBN", "VBD", "JJ", "CC", ","}.issuperset(earlier) and words[place + 1].tag in (".", ",", "CC")


def _shared(words: Sequence[Word], verb: Verb, following: int) -> list[Word]:
    """In "love and respect their parents" the first verb has the object of the second."""
    if (
        following != verb.end + 1
        or not words[following].tag.startswith("VB")
        or words[following].lower in AUXILIARIES
        or verb.lemma in phrases("intransitives")
    ):
        return []
    shared = read_complement(words, replace(verb, place=following, end=following + 1)).words
    return shared[len(shared) > 1 and shared[0].relation == "prep" :]  # "use or approve of it"


def _shortened(object: list[Word], verb: Verb) -> list[Word]:
    """Leave out the last optional phrases of an object that is too long."""
    if _length(object) <= LONGEST_OBJECT:
        return object
    if object[0].lower == "that" and object[0].relation == "mark" and _length(object[1:]) == LONGEST_OBJECT:
        return object[1:]
    shortest = _SHORTEST_BELIEF if verb.lemma in phrases("reporting_verbs") else _SHORTEST_CUT
    ends = [end for end in range(shortest, len(object)) if _length(object[:end]) <= LONGEST_OBJECT]
    for relations in _OPTIONAL:
        for end in reversed(ends):
            if _phrase_at(object, end, verb.end) in relations:
                return object[:end]
    raise Dropped("long_object")


def _length(words: Sequence[Word]) -> int:
    return sum(len(word.text.split()) for word in words if not word.glued)


def _phrase_at(object: list[Word], place: int, offset: int) -> str | None:
    """The relation of the phrase that begins at a place, if the words before it can do without it."""
    word, before = object[place], object[place - 1]
    is_required = word.relation == "prep" and before.tag.startswith(("JJ", "VB"))  # "similar to"
    is_contact_clause = (
        word.relation in ("det", "nsubj", "poss", "compound") and word.tag[0] != "W"
    )  # "the way they"
    if (
        is_required
        or is_contact_clause
        or word.lower in ("of", "than", "to", "nor")
        or before.lower in function_words()
    ):
        return None
    if any(other.head - offset >= place for other in object[:place]):
        return None
    top = place
    while place <= (head := object[top].head - offset) < len(object) and head != top:
        top = head
    return object[top].relation

"""Reasons why a well-formed triple is still no claim. Each check raises `Dropped` or does nothing."""

from collections.abc import Sequence

from folkgraph.ingest.extraction.clauses import Clause
from folkgraph.ingest.extraction.lexicon import phrases
from folkgraph.ingest.extraction.sentences import LINK, USER
from folkgraph.ingest.extraction.subjects import Subject
from folkgraph.ingest.extraction.verbs import Verb
from folkgraph.ingest.extraction.words import Dropped, Word, holds, lower_at, render
from folkgraph.schema.predicates import AUXILIARIES, verb_lemma


def require_complete(verb: Verb, object: Sequence[Word]) -> None:
    """ "Americans are obsessed with" and "Americans love it" say nothing by themselves."""
    text = render(object).lower()
    if not object:
        if verb.lemma in phrases("needs_object"):
            raise Dropped("incomplete")
        return
    last = object[-1]
    if last.lower in phrases("articles", "coordinators", "possessives", "subordinators") - {
        "her",
        "not",
        "so",
    }:
        raise Dropped("incomplete")
    bare = text.split(" ", 1)[-1] if object[0].lower in phrases("prepositions") else text
    if bare in phrases("vague_objects"):
        raise Dropped("vague_object")


def require_impersonal(object: Sequence[Word]) -> None:
    if any(word.lower in (USER, LINK) for word in object):
        raise Dropped("names_user" if any(word.lower == USER for word in object) else "vague_object")
    named = False
    for word in object:
        if word.lower in phrases("personal_pronouns") and not (named and word.lower[0] in "hs"):
            raise Dropped("personal_pronoun")
        named |= word.tag == "NNP" or word.lower == "god"


def require_general(
    clause: Clause, subject: Subject, verb: Verb, object: Sequence[Word], rest: Sequence[Word]
) -> None:
    """`rest` is what follows the object in the sentence."""
    if (
        verb.main == "going"
        and lower_at(object, 0) == "to"
        or verb.main == "gonna"
        or lower_at(object, 0) == "gonna"
    ):
        if len(object) > 1 and object[1].tag.startswith(("VB", "RB")):
            raise Dropped("modal")
    if clause.question == "how":
        _require_presupposition(verb, object)
    if clause.question is None:
        _require_own_words(rest)
        _require_no_news(clause, subject, verb, object)


def _require_presupposition(verb: Verb, object: Sequence[Word]) -> None:
    """A how question leaves a claim only where the manner that it asks for is optional."""
    lemma = verb.lemma
    if lemma == "be" and object:
        participle = next((word for word in object[:2] if word.tag == "VBN"), None)
        lemma = verb_lemma(participle.lower) if participle else ""
        object = object[1:] if participle or object[0].tag == "IN" and len(object) < 1 else object
    if lemma in phrases("needs_manner") or not object:
        raise Dropped("open_question")


def _require_own_words(rest: Sequence[Word]) -> None:
    if (
        lower_at(rest, 0) in ("if", "unless")
        or lower_at(rest, 1) in ("if", "unless")
        and rest[0].lower == ","
    ):
        raise Dropped("conditional")
    if rest and rest[0].is_punctuation and holds(rest[:7], "attributions"):
        raise Dropped("reported")
    if any(word.lower == "/" and lower_at(rest, at + 1) == "s" for at, word in enumerate(rest)):
        raise Dropped("sarcasm")


def _require_no_news(clause: Clause, subject: Subject, verb: Verb, object: Sequence[Word]) -> None:
    """A headline tells of one event in the present tense, which elsewhere tells of habits."""
    if holds(object, "occasions"):
        raise Dropped("one_off")
    lasting = (
        verb.lemma in phrases("states")
        or verb.negated
        or verb.finite in AUXILIARIES
        or subject.quantifier is not None
        or any(word in phrases("frequencies") for word in verb.words)
    )
    is_title = any(word.capitalised for word in clause.words)
    unfinished = not clause.words[-1].is_punctuation
    if not lasting and (is_title or unfinished or not subject.is_people):
        raise Dropped("headline")

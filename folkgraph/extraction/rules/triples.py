"""The triples that a statement's parse holds."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from folkgraph.english.predicates import AUXILIARIES
from folkgraph.extraction.grammar.lexicon import phrases
from folkgraph.extraction.grammar.statements import Statement, declarative
from folkgraph.extraction.grammar.subjects import Subject
from folkgraph.extraction.grammar.verbs import Verb, following_verb, read_verb
from folkgraph.extraction.grammar.words import Dropped, Word, holds, parsed, render, require_impersonal
from folkgraph.extraction.rules import filters
from folkgraph.extraction.rules.fillers import without_fillers
from folkgraph.extraction.rules.objects import alternatives, read_complement
from folkgraph.models.roles.parser import Parse
from folkgraph.schema.records import Extraction, Triple


def claims_of(statement: Statement, parse: Parse) -> list[Extraction]:
    """One claim for each subject and each predicate."""
    words = parsed(statement.words, parse)
    verb = read_verb(words, 1, statement.clause.is_inverted)
    if not statement.clause.is_inverted and verb.place == 1 and verb.finite not in AUXILIARIES:
        if not words[1].tag.startswith("VB"):
            raise Dropped("fragment")
        if not statement.plural and verb.finite == verb.lemma:  # "China cut taxes"
            raise Dropped("past_tense")
    text = declarative(statement, words, verb)
    claims = {}
    for its_verb, object in _predicates(statement, words, verb):
        for subject in statement.subjects:
            triple = _triple(_as_meant(subject, its_verb, object), its_verb, object)
            claims[triple] = Extraction(
                triple,
                text,
                statement.mode,
                subject.quantifier,
                statement.template,
                filters.stands_alone(object),
            )
    return list(claims.values())


def _predicates(statement: Statement, words: list[Word], verb: Verb) -> Iterator[tuple[Verb, list[Word]]]:
    """The first predicate decides whether the clause is a claim; a later one that is none is left out."""
    complement = read_complement(words, verb)
    object = without_fillers(complement.words, verb)
    filters.require_complete(verb, object)
    require_impersonal(object)
    filters.require_general(statement.clause, statement.subjects[0], verb, object, words[complement.end :])
    for alternative in alternatives(object, verb):
        yield verb, alternative
    if complement.next_verb is not None:
        with suppress(Dropped):
            later = _predicates(statement, words, following_verb(verb, words, complement.next_verb))
            yield from (
                (verb, object) for verb, object in later if object or verb.lemma in phrases("intransitives")
            )


def _triple(subject: Subject, verb: Verb, object: list[Word]) -> Triple:
    """A verb's preposition goes with the predicate, so that "care about | God" shares its object."""
    predicate = verb.agreeing(subject.plural)
    while (
        verb.lemma not in ("be", "have")
        and len(object) > 1
        and object[0].lower in phrases("prepositions") - {"like", "as"}
        and object[0].relation in ("prep", "prt", "dative")
        and object[1].lower not in phrases("coordinators")
    ):
        predicate, object = [*predicate, object[0].lower], object[1:]
    return Triple(subject.entity, subject.text, " ".join(predicate), render(object), verb.negated)


def _as_meant(subject: Subject, verb: Verb, object: list[Word]) -> Subject:
    """The predicate may need more of the subject: "China and India are rivals", "more Jews ... than"."""
    are_several = (
        verb.lemma == "be"
        and not subject.plural
        and any(w.tag == "NNS" and w.relation in ("attr", "oprd") for w in object)
    )
    if subject.joint and (are_several or holds([Word.of(verb.lemma), *object], "collectives")):
        return replace(subject, text=subject.joint, plural=True)
    if (subject.quantifier or "").endswith("more") and any(word.lower == "than" for word in object):
        return replace(subject, text=f"more {subject.text}")
    return subject

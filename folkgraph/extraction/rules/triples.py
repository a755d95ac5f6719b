"""The triples that a statement's parse holds."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile

from folkgraph.english.predicates import AUXILIARIES
from folkgraph.extraction.grammar.lexicon import phrases
from folkgraph.extraction.grammar.statements import Statement, declarative
from folkgraph.extraction.grammar.subjects import Subject, subjects
from folkgraph.extraction.grammar.verbs import Verb, following_verb, read_verb
from folkgraph.extraction.grammar.words import Dropped, Word, holds, parsed, render, require_impersonal
from folkgraph.extraction.rules import filters
from folkgraph.extraction.rules.endings import echo
from folkgraph.extraction.rules.fillers import without_fillers
from folkgraph.extraction.rules.objects import alternatives, contrast, read_complement
from folkgraph.models.parsing.parse import Parse
from folkgraph.schema.records import Extraction, Triple


@dataclass(frozen=True, slots=True)
class Candidate:
    """A clause with its triples, before it is known whether it generalises and whether it is meant."""

    statement: Statement
    words: list[Word]  # of the statement, parsed
    verb: Verb  # the first
    end: int  # of that verb's object
    extractions: list[Extraction]


def candidate_of(statement: Statement, parse: Parse) -> Candidate:
    """One triple for each subject and each predicate."""
    words, clause = parsed(statement.words, parse), statement.clause
    verb = read_verb(words, 1, clause.is_inverted)
    if not clause.is_inverted and verb.place == 1 and verb.finite not in AUXILIARIES:
        if not words[1].tag.startswith("VB"):
            raise Dropped("fragment")
        if not statement.boundary.plural and verb.finite == verb.lemma:  # "China cut taxes"
            raise Dropped("past_tense")
    text = declarative(statement, words, verb)
    predicates = list(_predicates(statement, words, verb))
    echoing = _echoing(words, predicates[0][2])
    extractions = [
        Extraction(
            _triple(_as_meant(subject, its_verb, object), its_verb, object),
            text,
            statement.mode,
            subject.quantifier,
            statement.template,
            filters.stands_alone(object),
            stance=statement.stance(its_verb),
            scope=subject.scope or "people",
            groups=subject.groups,
        )
        for its_verb, object, _ in predicates
        for subject in (*statement.subjects, *echoing)
    ]
    return Candidate(statement, words, verb, predicates[0][2], extractions)


def _echoing(words: list[Word], end: int) -> list[Subject]:
    """The group of which ", and so do Czechs" says the same."""
    if (start := echo(words, end)) and words[start - 1].lower in ("do", "are", "have", "can"):
        group = list(takewhile(lambda word: not word.is_punctuation, words[start:]))
        if group and group[-1].is_("members") and all(word.alias or word.tag == "DT" for word in group):
            with suppress(Dropped):
                return subjects(group, plural=True)
    return []


def _predicates(
    statement: Statement, words: list[Word], verb: Verb
) -> Iterator[tuple[Verb, list[Word], int]]:
    """Each verb with an object and where that ends. The first decides; a later one that fails is left out."""
    complement = read_complement(words, verb)
    object = without_fillers(complement.words, verb)
    filters.require_complete(verb, object)
    require_impersonal(object)
    if statement.clause.question == "how":
        filters.require_presupposition(verb, object)
    elif statement.clause.question is None:
        filters.require_self_contained(object)
    for alternative in alternatives(object, verb):
        yield verb, alternative, complement.end
    with suppress(Dropped):
        if (verb.lemma == "be" or complement.next_verb is None) and (
            second := contrast(words, verb, complement.end)
        ):
            yield from _predicates(statement, words, second)
        elif complement.next_verb is not None:
            later = _predicates(statement, words, following_verb(verb, words, complement.next_verb))
            yield from (
                each for each in later if each[1] or not object or each[0].lemma in phrases("intransitives")
            )


def _triple(subject: Subject, verb: Verb, object: list[Word]) -> Triple:
    """A verb's preposition goes with the predicate, so that "care about | God" shares its object."""
    predicate, negated = verb.agreeing(subject.plural), verb.negated
    if "all" in predicate:  # "are not all rude" rejects that they are, as "not all are rude" does
        predicate, negated = [word for word in predicate if word != "all"], False
    while (
        verb.lemma not in ("be", "have")
        and len(object) > 1
        and object[0].lower in phrases("prepositions") - {"like", "as"}
        and object[0].relation in ("prep", "prt", "dative")
        and object[1].lower not in phrases("coordinators")
    ):
        predicate, object = [*predicate, object[0].lower], object[1:]
    return Triple(subject.entity, subject.text, " ".join(predicate), render(object), negated)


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

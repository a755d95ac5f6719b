"""A clause in the order of a statement, and the claims that its parse holds."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from folkgraph.english.predicates import AUXILIARIES
from folkgraph.english.verbalize import as_sentence, negate
from folkgraph.extraction.rules import filters
from folkgraph.extraction.rules.boundary import Boundary
from folkgraph.extraction.rules.clauses import Clause
from folkgraph.extraction.rules.fillers import without_fillers
from folkgraph.extraction.rules.lexicon import phrases
from folkgraph.extraction.rules.objects import alternatives, read_complement
from folkgraph.extraction.rules.subjects import Subject, is_narrowed, subjects, without_asides
from folkgraph.extraction.rules.templates import template_of
from folkgraph.extraction.rules.verbs import Verb, following_verb, read_verb
from folkgraph.extraction.rules.words import Dropped, Word, holds, parsed, render
from folkgraph.models.roles.parser import Parse
from folkgraph.schema.records import Extraction, Mode, Triple


@dataclass(frozen=True, slots=True)
class Statement:
    clause: Clause
    subject: list[Word]
    subjects: list[Subject]
    plural: bool
    words: list[Word]  # the statement with a pronoun for its subject, which a parser cannot misread
    template: str | None

    @property
    def forms(self) -> list[str]:
        return [word.form for word in self.words]

    @property
    def mode(self) -> Mode:
        return "presupposed" if self.clause.question else "asserted"


def statement_of(clause: Clause, parse: Parse, boundary: Boundary) -> Statement:
    """Undo a question's inversion: "Why don't | Germans | smile" becomes "They do not smile"."""
    tagged = parsed([*clause.opening, *clause.words], parse)[len(clause.opening) :]
    subject, predicate = tagged[: boundary.place], clause.words[boundary.place :]
    moved = [Word.of(word) for word in (boundary.auxiliary, "not" * clause.negated) if word]
    words = [Word.of("They" if boundary.plural else "It"), *clause.fronted, *moved, *predicate]
    while words[-1].lower in ("?", "!", ".") or words[-1].lower in phrases("laughter"):
        words.pop()
    filters.require_impersonal(without_asides(subject))
    template = template_of(clause, subject, predicate)
    if boundary.plural and not is_narrowed(subject):
        subject += clause.setting
    found = subjects(subject, boundary.plural)
    return Statement(clause, subject, found, boundary.plural, [*words, Word(".", ".", glued=True)], template)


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


def declarative(statement: Statement, words: list[Word], verb: Verb) -> str:
    """The whole clause as a sentence, with its quantifier, its intensifiers and its trailing clauses."""
    predicate = " ".join(verb.agreeing(statement.plural))
    predicate = negate(predicate) if verb.negated else predicate
    rest = words[verb.end : -1]
    rest = rest[: next((at for at, word in enumerate(rest) if word.lower == "?"), None)]
    return as_sentence(render([*statement.subject, Word.of(predicate), *rest]))


def _predicates(statement: Statement, words: list[Word], verb: Verb) -> Iterator[tuple[Verb, list[Word]]]:
    """The first predicate decides whether the clause is a claim; a later one that is none is left out."""
    complement = read_complement(words, verb)
    object = without_fillers(complement.words, verb)
    filters.require_complete(verb, object)
    filters.require_impersonal(object)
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

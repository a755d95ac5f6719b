"""A clause in the order of a statement."""

from dataclasses import dataclass

from folkgraph.english.verbalize import as_sentence, negate
from folkgraph.extraction.grammar.boundary import Boundary
from folkgraph.extraction.grammar.clauses import Clause
from folkgraph.extraction.grammar.lexicon import phrases
from folkgraph.extraction.grammar.subjects import Subject, is_narrowed, subjects, without_asides
from folkgraph.extraction.grammar.templates import template_of
from folkgraph.extraction.grammar.verbs import Verb
from folkgraph.extraction.grammar.words import Word, parsed, render, require_impersonal
from folkgraph.models.roles.parser import Parse
from folkgraph.schema.records import Mode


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
    require_impersonal(without_asides(subject))
    template = template_of(clause, subject, predicate)
    if boundary.plural and not is_narrowed(subject):
        subject += clause.setting
    found = subjects(subject, boundary.plural)
    return Statement(clause, subject, found, boundary.plural, [*words, Word(".", ".", glued=True)], template)


def declarative(statement: Statement, words: list[Word], verb: Verb) -> str:
    """The whole clause as a sentence, with its quantifier, its intensifiers and its trailing clauses."""
    predicate = " ".join(verb.agreeing(statement.plural))
    predicate = negate(predicate) if verb.negated else predicate
    rest = words[verb.end : -1]
    rest = rest[: next((at for at, word in enumerate(rest) if word.lower == "?"), None)]
    return as_sentence(render([*statement.subject, Word.of(predicate), *rest]))

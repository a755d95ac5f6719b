"""A clause in the order of a statement."""

from dataclasses import dataclass, replace

from folkgraph.english.predicates import is_adverb
from folkgraph.english.verbalize import as_sentence, negate
from folkgraph.extraction.grammar.boundary import Boundary
from folkgraph.extraction.grammar.clauses import Clause
from folkgraph.extraction.grammar.lexicon import phrases
from folkgraph.extraction.grammar.subjects import Subject, is_narrowed, subjects, without_asides
from folkgraph.extraction.grammar.templates import template_of
from folkgraph.extraction.grammar.verbs import Verb, require_present
from folkgraph.extraction.grammar.words import Dropped, Word, lower_at, render, require_impersonal
from folkgraph.schema.records import Mode, Stance

_LONGEST_PREDICATE = 26  # in words and marks


@dataclass(frozen=True, slots=True)
class Statement:
    clause: Clause
    boundary: Boundary
    subject: list[Word]
    subjects: list[Subject]
    words: list[Word]  # the statement with a pronoun for its subject, which a parser cannot misread
    template: str | None

    @property
    def forms(self) -> list[str]:
        return [word.form for word in self.words]

    @property
    def mode(self) -> Mode:
        return "presupposed" if self.presupposes else "asserted"

    @property
    def presupposes(self) -> bool:
        return self.clause.question in ("why", "how", "what makes")

    @property
    def predicate_start(self) -> int:
        """The place in `words` of the first word that followed the subject in the sentence."""
        return 1 + len(self.clause.fronted) + bool(self.boundary.auxiliary) + self.clause.negated

    @property
    def is_object(self) -> bool:
        """Whether the parser takes the subject's group for the object of something before it."""
        site = self.clause.site
        return not self.clause.question and site.words[site.place].relation in ("dobj", "pobj", "attr")

    def cut(self, length: int) -> "Statement":
        """With only the first words of what followed the subject."""
        return replace(self, words=[*self.words[:-1][: self.predicate_start + length], self.words[-1]])

    def covers(self, later: "Statement") -> bool:
        """Whether another statement's subject lies within this one's."""
        own, other = self.clause, later.clause
        is_inside = 0 <= len(own.words) - len(other.words) < self.boundary.place
        return is_inside and len(own.site.words) == len(other.site.words) and own.site.pronoun is None

    def stance(self, verb: Verb) -> Stance:
        """As far as the form of the clause tells."""
        clause = self.clause
        ending = next((word.lower for word in clause.words if word.is_break and word.lower != "!"), "")
        if clause.denied or (verb.negated and "all" in verb.words):
            return "rejects"
        needs = (verb.lemma, lower_at(self.words, verb.end), verb.negated) == ("need", "to", False)
        obliges = needs or verb.finite in phrases("obligations")
        if clause.question == "whether" or (clause.question and verb.finite in phrases("obligations")):
            return "asks"
        if not clause.question and ending == "?" and not clause.before:
            return "asks"
        return "prescribes" if obliges and not clause.question else "asserts"


def statement_of(clause: Clause, boundary: Boundary) -> Statement:
    """Undo a question's inversion: "Why don't | Germans | smile" becomes "They do not smile"."""
    subject = clause.words[: boundary.place]
    predicate = list(map(_untagged, _own_predicate(clause, boundary.place)[:_LONGEST_PREDICATE]))
    if lower_at(predicate, 0) in ("is", "are") and not clause.question and clause.exclaimed:
        predicate = [predicate[0], *map(_untagged, clause.exclaimed)]
    if [word.lower for word in predicate[2:][-2:]] == ["right", "?"]:
        del predicate[-2:]
    moved = [Word.of(word) for word in (boundary.auxiliary, "not" * clause.negated) if word]
    words = [Word.of("They" if boundary.plural else "It"), *clause.fronted, *moved, *predicate]
    while words[-1].lower in phrases("laughter") or (
        words[-1].is_punctuation and words[-1].lower not in "\"'+"
    ):
        words.pop()
    if not subject[-1].tag or len(words) < 2:
        raise Dropped("fragment")
    if not is_adverb(words[1].lower) and words[1].lower.isalpha():
        require_present(words[1].lower)  # now, to spare it a second parse
    require_impersonal(without_asides(subject))
    template = template_of(clause, subject, predicate)
    if boundary.plural and not is_narrowed(subject):
        subject += clause.setting
    found = subjects(subject, boundary.plural)
    return Statement(clause, boundary, subject, found, [*words, Word(".", ".", glued=True)], template)


def _own_predicate(clause: Clause, start: int) -> list[Word]:
    """Without the verb of an outer clause: "The idea that Germans never laugh | is silly"."""
    words, before = clause.words[start:], clause.before
    noun = len(before) - 2
    if lower_at(before, noun + 1) != "that" or lower_at(before, noun) not in phrases("clause_nouns"):
        return words
    if any(word.tag.startswith(("VB", "IN")) for word in before[:noun][-3:]):  # then the noun is an object
        return words
    for place, word in enumerate(words):
        if word.lower in phrases("reporting_verbs", "relatives", "pronouns", "question_words"):
            break
        if place and (word.tag == "VBZ" or word.lower in ("is", "was", "has", "does")):
            return words[:place]
    return words


def _untagged(word: Word) -> Word:
    """Without the capital that its first parse may have given it."""
    return Word(
        word.lower if word.capitalised else word.text, word.lower, word.glued, word.alias, word.capitalised
    )


def declarative(statement: Statement, words: list[Word], verb: Verb) -> str:
    """The whole clause as a sentence, with its quantifier, its intensifiers and its trailing clauses."""
    predicate = " ".join(verb.agreeing(statement.boundary.plural))
    predicate = negate(predicate) if verb.negated else predicate
    rest = words[verb.end : -1]
    rest = rest[: next((at for at, word in enumerate(rest) if word.lower == "?"), None)]
    return as_sentence(render([*statement.subject, Word.of(predicate), *rest]))

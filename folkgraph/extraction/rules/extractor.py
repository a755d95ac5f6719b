"""The default extractor: rules on a dependency parse find the triples, and a tuned encoder what they mean."""

from contextlib import suppress
from dataclasses import replace

from folkgraph.extraction.grammar.extractor import ClauseExtractor, Funnel, Numbered
from folkgraph.extraction.grammar.statements import Statement
from folkgraph.extraction.grammar.words import Dropped
from folkgraph.extraction.rules.filters import require_actual
from folkgraph.extraction.rules.marking import Marked, marked
from folkgraph.extraction.rules.triples import Candidate, candidate_of
from folkgraph.extraction.sentences import QUOTED
from folkgraph.models.roles.meaning import FAULTS, STANCES, Meaning
from folkgraph.schema.records import Extraction, Passage, Stance

#: The least probability of generalising that a mention needs, and a claim.
GENERAL, GENERAL_CLAIM = 0.45, 0.68
#: The least probability that a generalisation is asserted.
ASSERTED = 0.68

_REASONS = dict(zip(FAULTS, ("not_general", "conditional", "other_sense", "not_subject"), strict=True))


class RuleExtractor(ClauseExtractor):
    def candidates(self, statements: Numbered[Statement], funnel: Funnel) -> Numbered[Candidate]:
        return funnel.apply(candidate_of, statements, self._parse(statements))

    def _extract(self, statements: Numbered[Statement], funnel: Funnel) -> Numbered[list[Extraction]]:
        found = self.candidates(statements, funnel)
        passages = [funnel.passages[number] for number, _ in found]
        texts = [marked(each, its, self._groups) for (_, each), its in zip(found, passages, strict=True)]
        meanings = self._interpreter.meanings([each.text for each in texts])
        found = [
            (number, self._without_run_on(each, text, meaning))
            for (number, each), text, meaning in zip(found, texts, meanings, strict=True)
        ]
        return funnel.apply(_as_meant, found, zip(meanings, passages, strict=True))

    def _without_run_on(self, candidate: Candidate, text: Marked, meaning: Meaning) -> Candidate:
        """Where no mark ends a clause, the parser may run on into the next: "are lazy nobody asked"."""
        if meaning.generality >= GENERAL and meaning.end in text.places[1:-1]:
            statement = candidate.statement.cut(text.places.index(meaning.end))
            with suppress(Dropped):  # then the shorter reading says nothing
                return candidate_of(statement, *self._parser.parse([statement.forms]))
        return candidate


def _as_meant(candidate: Candidate, context: tuple[Meaning, Passage]) -> list[Extraction]:
    """A stance that the clause's own form gives comes first, except that a demand may be another's."""
    meaning, passage = context
    stance = _stance(candidate, meaning, passage)
    is_claim = stance == "asserts" and candidate.extractions[0].stance in ("asserts", "prescribes")
    if is_claim:
        verb, words = candidate.verb, candidate.words
        require_actual(candidate.statement, verb, words[verb.end :], words[candidate.end :])
    if not _generalises(candidate, meaning, is_claim):
        raise Dropped(_REASONS[max(FAULTS, key=meaning.chances.__getitem__)])
    return [
        replace(each, stance=stance)
        if each.stance in ("asserts", "prescribes") and stance != "asserts"
        else each
        for each in candidate.extractions
    ]


def _generalises(candidate: Candidate, meaning: Meaning, is_claim: bool) -> bool:
    """The more the form of a clause vouches for it, the less the model must."""
    statement, chances = candidate.statement, meaning.chances
    if not (statement.presupposes or _is_plain(candidate)):
        return meaning.generality >= (GENERAL_CLAIM if is_claim else GENERAL)
    # With its name hidden, "French cheese" looks like a brand. Its noun has told that it is none.
    excused = ["sense"] * (statement.subjects[0].scope == "culture")
    excused += ["event", "circumstance"] * statement.presupposes
    return meaning.generality + sum(chances[fault] for fault in excused) >= GENERAL


def _is_plain(candidate: Candidate) -> bool:
    """Whether it opens its sentence, in the simple present, and is no headline."""
    clause, verb = candidate.statement.clause, candidate.verb
    opens = not clause.before and clause.site.pronoun is None
    return opens and not clause.is_title and verb.finite in (verb.main, "can")


def _stance(candidate: Candidate, meaning: Meaning, passage: Passage) -> Stance:
    """What the author has marked counts for more than what the model thinks."""
    clause = candidate.statement.clause
    if "/s" in (*(word.lower for word in clause.words), *passage.after.lower().split()):
        return "rejects"
    is_quoted = clause.is_quoted or passage.text.startswith(QUOTED)
    # A why question takes its claim for granted, and a plain sentence in careful prose is mostly meant.
    presupposes = candidate.statement.presupposes
    is_vouched = presupposes or (_is_plain(candidate) and passage.text[0].isupper())
    meant = meaning.chances["asserts"] + presupposes * meaning.chances["asks"]
    if not is_quoted and meant >= (0.5 if is_vouched else ASSERTED) * meaning.generality:
        return "asserts"
    likeliest = max(STANCES[1:], key=meaning.chances.__getitem__)
    return "reports" if is_quoted and likeliest == "asks" else likeliest

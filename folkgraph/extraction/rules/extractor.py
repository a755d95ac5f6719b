"""The default extractor: rules on a dependency parse find the triples, and fitted heads what they mean."""

from dataclasses import replace

from folkgraph.extraction.grammar.extractor import ClauseExtractor, Funnel, Numbered
from folkgraph.extraction.grammar.statements import Statement
from folkgraph.extraction.grammar.words import Dropped, holds
from folkgraph.extraction.rules.cues import general_evidence, stance_evidence
from folkgraph.extraction.rules.filters import require_actual
from folkgraph.extraction.rules.triples import Candidate, candidate_of
from folkgraph.extraction.sentences import QUOTED
from folkgraph.models.backends.interface import Floats
from folkgraph.models.roles.meaning import MEANINGS
from folkgraph.schema.records import Extraction, Passage, Stance

#: The least probability of generalising: for any clause; for a plain sentence with a full stop, which a
#: headline is not; and for a claim whose form does not vouch for it.
GENERAL = 0.3
GENERAL_IF_PLAIN = 0.1
GENERAL_IF_EMBEDDED = 0.62
#: The least probability of being asserted. A why question needs less, since its form takes it for granted.
ASSERTED = 0.62
PRESUPPOSED = 0.25


class RuleExtractor(ClauseExtractor):
    def candidates(self, statements: Numbered[Statement], funnel: Funnel) -> Numbered[Candidate]:
        return funnel.apply(candidate_of, statements, self._parse(statements))

    def _extract(self, statements: Numbered[Statement], funnel: Funnel) -> Numbered[list[Extraction]]:
        found = self.candidates(statements, funnel)
        chances = self._heads.chances("general", [general_evidence(candidate) for _, candidate in found])
        general = funnel.apply(_if_general, found, chances)
        evidence = [stance_evidence(each, funnel.passages[number], self._groups) for number, each in general]
        stances = [
            _stance(each, funnel.passages[number], its)
            for (number, each), its in zip(general, self._heads.chances("stance", evidence), strict=True)
        ]
        return funnel.apply(_with_stance, general, stances)


def _if_general(candidate: Candidate, chances: Floats) -> Candidate:
    is_prose = _is_plain(candidate) and candidate.statement.clause.words[-1].lower == "."
    if chances[1] < (GENERAL_IF_PLAIN if is_prose else GENERAL) and not candidate.statement.presupposes:
        raise Dropped("not_general")
    return replace(candidate, generality=chances[1])


def _stance(candidate: Candidate, passage: Passage, chances: Floats) -> Stance:
    """The head's answer, unless the author has marked the clause."""
    clause = candidate.statement.clause
    if "/s" in (*(word.lower for word in clause.words), *passage.after.lower().split()):
        return "rejects"
    if passage.text.startswith(QUOTED):
        return "reports"
    if chances[0] >= (PRESUPPOSED if candidate.statement.presupposes else ASSERTED) and not clause.is_quoted:
        return "asserts"
    return MEANINGS[1 + chances[1:].argmax()]


def _with_stance(candidate: Candidate, stance: Stance) -> list[Extraction]:
    """A stance that the clause's own form gives comes first, except that a demand may be another's."""
    if stance == "asserts" and candidate.extractions[0].stance in ("asserts", "prescribes"):
        require_actual(
            candidate.statement.clause,
            candidate.verb,
            candidate.words[candidate.verb.end :],
            candidate.words[candidate.end :],
        )
        if candidate.generality < GENERAL_IF_EMBEDDED and not _is_plain(candidate):
            raise Dropped("not_general")
    return [
        replace(each, stance=stance)
        if each.stance in ("asserts", "prescribes") and stance != "asserts"
        else each
        for each in candidate.extractions
    ]


def _is_plain(candidate: Candidate) -> bool:
    """Whether it is a why question, or opens a whole sentence in the simple present about people."""
    statement, clause = candidate.statement, candidate.statement.clause
    is_simple = (
        candidate.verb.finite in (candidate.verb.main, "can") and statement.subjects[0].scope != "state"
    )
    opens = (not clause.before or bool(clause.setting)) and clause.site.pronoun is None
    is_simple &= clause.words[-1].is_punctuation and not holds(candidate.words[: candidate.end], "occasions")
    return statement.presupposes or (opens and is_simple)

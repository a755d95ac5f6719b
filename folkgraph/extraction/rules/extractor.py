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

#: The least probability of generalising that a mention needs, and a claim.
GENERAL, GENERAL_CLAIM = 0.3, 0.62
#: The least probability of being asserted.
ASSERTED = 0.62


class RuleExtractor(ClauseExtractor):
    def candidates(self, statements: Numbered[Statement], funnel: Funnel) -> Numbered[Candidate]:
        return funnel.apply(candidate_of, statements, self._parse(statements))

    def _extract(self, statements: Numbered[Statement], funnel: Funnel) -> Numbered[list[Extraction]]:
        found = self.candidates(statements, funnel)
        chances = self._heads.chances("general", [general_evidence(candidate) for _, candidate in found])
        general = funnel.apply(_if_general, found, chances)
        stances = [_marked_stance(each, funnel.passages[number]) for number, each in general]
        unmarked = [
            (at, each, funnel.passages[number])
            for at, (number, each) in enumerate(general)
            if not stances[at]
        ]
        evidence = [stance_evidence(each, passage, self._groups) for _, each, passage in unmarked]
        for (at, each, passage), its in zip(unmarked, self._heads.chances("stance", evidence), strict=True):
            stances[at] = _likeliest_stance(each, passage, its)
        return funnel.apply(_with_stance, general, filter(None, stances))


def _if_general(candidate: Candidate, chances: Floats) -> Candidate:
    if chances[1] < min(GENERAL, _least_generality(candidate)):
        raise Dropped("not_general")
    return replace(candidate, generality=chances[1])


def _marked_stance(candidate: Candidate, passage: Passage) -> Stance | None:
    """One that the author has marked, or that the form of the clause gives."""
    if "/s" in (*(word.lower for word in candidate.statement.clause.words), *passage.after.lower().split()):
        return "rejects"
    if passage.text.startswith(QUOTED):
        return "reports"
    by_form = {each.stance for each in candidate.extractions}
    return by_form.pop() if by_form in ({"asks"}, {"rejects"}) else None


def _likeliest_stance(candidate: Candidate, passage: Passage, chances: Floats) -> Stance:
    clause = candidate.statement.clause
    # A why question takes its claim for granted, and a plain sentence in careful prose is mostly meant.
    is_vouched = candidate.statement.presupposes or (_is_plain(candidate) and passage.text[0].isupper())
    if chances[0] >= (ASSERTED / 2 if is_vouched else ASSERTED) and not clause.is_quoted:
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
        if candidate.generality < _least_generality(candidate):
            raise Dropped("not_general")
    return [
        replace(each, stance=stance)
        if each.stance in ("asserts", "prescribes") and stance != "asserts"
        else each
        for each in candidate.extractions
    ]


def _least_generality(candidate: Candidate) -> float:
    """The more the form of a clause vouches for a claim, the less the head must."""
    if candidate.statement.presupposes:
        return 0
    if not _is_plain(candidate):
        return GENERAL_CLAIM
    if candidate.statement.subjects[0].scope == "state":  # the subject of most news
        return 0.5
    words = candidate.statement.clause.words
    if sum(bool(word.capitalised) for word in words) > 1:  # a headline
        return GENERAL_CLAIM
    return 0.1 if words[-1].lower == "." else GENERAL


def _is_plain(candidate: Candidate) -> bool:
    """Whether it opens its sentence, in the simple present, and names no occasion."""
    clause, verb = candidate.statement.clause, candidate.verb
    opens = (not clause.before or bool(clause.setting)) and clause.site.pronoun is None
    return (
        opens
        and verb.finite in (verb.main, "can")
        and not holds(candidate.words[: candidate.end], "occasions")
    )

"""StereoKG's way from a statement to a triple: Stanford OpenIE, and then the filters of its section 3."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from folkgraph.english.tokens import words
from folkgraph.extraction.grammar.clauses import opens_sentence
from folkgraph.extraction.grammar.extractor import ClauseExtractor, Funnel, Numbered
from folkgraph.extraction.grammar.lexicon import phrases
from folkgraph.extraction.grammar.statements import Statement, declarative
from folkgraph.extraction.grammar.verbs import read_verb
from folkgraph.extraction.grammar.words import Dropped, parsed
from folkgraph.extraction.openie.client import OpenIE, RawTriple
from folkgraph.extraction.privacy import USER
from folkgraph.groups.matching import Groups
from folkgraph.models.parsing.parse import Parse
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.records import Extraction, Stance, Triple
from folkgraph.schema.settings.root import Settings

_CLIENTS: dict[str | None, OpenIE] = {}  # by address; a private server takes seconds to start


class OpenIEExtractor(ClauseExtractor):
    def __init__(self, settings: Settings, progress: Progress = silent) -> None:
        super().__init__(settings, progress)
        self._openie = _CLIENTS.setdefault(self._settings.corenlp_url, OpenIE(settings, progress))

    def _extract(self, statements: Numbered[Statement], funnel: Funnel) -> Numbered[list[Extraction]]:
        requests = funnel.apply(request_for, statements, self._parse(statements))
        answers = self._openie.triples([request.affirmative for _, request in requests])
        return funnel.apply(partial(claims_among, groups=self._groups), requests, answers)


@dataclass(frozen=True, slots=True)
class Request:
    """A statement on its way to OpenIE, which finds nothing in most negated sentences."""

    statement: Statement
    text: str
    affirmative: str
    negated: bool
    stance: Stance


def request_for(statement: Statement, parse: Parse) -> Request:
    clause = statement.clause
    if clause.site.pronoun is not None or not (
        clause.question or opens_sentence(clause.before, len(clause.before))
    ):
        raise Dropped("not_subject")  # the paper reads main clauses only
    tagged = parsed(statement.words, parse)
    verb = read_verb(tagged, 1, statement.clause.is_inverted)
    affirmative = declarative(statement, tagged, replace(verb, negated=False))
    return Request(
        statement, declarative(statement, tagged, verb), affirmative, verb.negated, statement.stance(verb)
    )


def claims_among(request: Request, answer: Sequence[RawTriple], groups: Groups) -> list[Extraction]:
    """For each entity of the subject, the fullest of OpenIE's triples that passes the filters."""
    impersonal = [found for found in answer if _is_impersonal(" ".join(found))]
    if not impersonal:
        raise Dropped("personal_pronoun" if answer else "no_triple")
    claims, statement = [], request.statement
    for subject in statement.subjects:
        if its := [found for found in impersonal if subject.entity in groups.mentioned(found[0])]:
            _, predicate, object = max(its, key=lambda found: (len(words(" ".join(found))), found))
            triple = Triple(subject.entity, subject.text, _plain(predicate), _plain(object), request.negated)
            claims.append(
                Extraction(
                    triple,
                    request.text,
                    statement.mode,
                    subject.quantifier,
                    statement.template,
                    stance=request.stance,
                    scope=subject.scope or "people",
                    groups=subject.groups,
                )
            )
    if not claims:
        raise Dropped("not_subject")
    return claims


def _is_impersonal(text: str) -> bool:
    return phrases("first_persons", "third_persons").isdisjoint(words(text)) and USER not in text.replace(
        " ", ""
    )


def _plain(text: str) -> str:
    fillers = phrases("intensifiers", "colloquialisms")
    return " ".join(word for word in text.split() if word.lower() not in fillers) or text

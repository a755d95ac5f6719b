"""StereoKG's way from a statement to a triple: Stanford OpenIE, and then its filters (section 3)."""

from collections.abc import Sequence
from dataclasses import replace

from folkgraph.ingest.extraction.lexicon import phrases
from folkgraph.ingest.extraction.openie import RawTriple
from folkgraph.ingest.extraction.sentences import USER
from folkgraph.ingest.extraction.statements import Statement, declarative
from folkgraph.ingest.extraction.verbs import read_verb
from folkgraph.ingest.extraction.words import Dropped, parsed
from folkgraph.ingest.groups import Groups
from folkgraph.models.parser import Parse
from folkgraph.schema.identifiers import words
from folkgraph.schema.records import Extraction, Triple


def affirmative(statement: Statement, parse: Parse) -> str:
    """OpenIE finds nothing in most negated sentences, so it is given them without their negation."""
    tagged = parsed(statement.words, parse)
    return declarative(
        statement, tagged, replace(read_verb(tagged, 1, statement.clause.is_inverted), negated=False)
    )


def claims_among(
    raw: Sequence[RawTriple], statement: Statement, parse: Parse, groups: Groups
) -> list[Extraction]:
    """For each entity of the subject, the fullest of OpenIE's triples that passes the filters."""
    tagged = parsed(statement.words, parse)
    verb = read_verb(tagged, 1, statement.clause.is_inverted)
    if not raw:
        raise Dropped("no_triple")
    impersonal = [found for found in raw if _is_impersonal(" ".join(found))]
    if not impersonal:
        raise Dropped("personal_pronoun")
    claims = []
    for subject in statement.subjects:
        its = [found for found in impersonal if subject.entity in groups.mentioned(found[0])]
        if its:
            _, predicate, object = max(its, key=lambda found: (len(words(" ".join(found))), found))
            triple = Triple(subject.entity, subject.text, _plain(predicate), _plain(object), verb.negated)
            text = declarative(statement, tagged, verb)
            claims.append(Extraction(triple, text, statement.mode, subject.quantifier, statement.template))
    if not claims:
        raise Dropped("not_subject")
    return claims


def _is_impersonal(text: str) -> bool:
    return phrases("personal_pronouns").isdisjoint(words(text)) and USER not in text.replace(" ", "")


def _plain(text: str) -> str:
    fillers = phrases("intensifiers", "colloquialisms")
    return " ".join(word for word in text.split() if word.lower() not in fillers) or text

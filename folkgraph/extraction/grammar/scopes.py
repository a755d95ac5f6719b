"""What a subject is about, where a noun other than the group's own heads it: parents, food, schools."""

from collections.abc import Mapping
from dataclasses import replace

from folkgraph.extraction.grammar.lexicon import phrases
from folkgraph.extraction.grammar.statements import Statement
from folkgraph.extraction.grammar.subjects import Subject
from folkgraph.extraction.grammar.words import Dropped
from folkgraph.models.roles.meaning import NounKind


def with_scopes(statement: Statement, kinds: Mapping[str, NounKind]) -> Statement:
    """Give each subject its scope. Of several, those that are about no group are left out."""
    kept, reasons = [], []
    for subject in statement.subjects:
        try:
            kept.append(subject if subject.scope else _with_scope(subject, kinds[subject.noun]))
        except Dropped as dropped:
            reasons.append(dropped.reason)
    if not kept:
        raise Dropped(reasons[0])
    return replace(statement, subjects=kept)


def _with_scope(subject: Subject, kind: NounKind) -> Subject:
    is_collective = subject.noun.split()[-1] in phrases("collective_nouns")
    # A word with everyday senses names a group only before its people: "liberal voters", not "liberal arts".
    if kind == "other" or (subject.is_ambiguous and kind != "people" and not is_collective):
        raise Dropped("other_sense")
    is_typical = subject.quantifier or not phrases("generic_singulars").isdisjoint(subject.text.split())
    if kind == "people" and not (subject.plural or is_collective or is_typical):
        raise Dropped("individual")
    return replace(subject, scope=kind)

"""From the model's answer to statements. Nothing that it says is taken on trust."""

import re

from pydantic import ValidationError

from folkgraph.english.tokens import LETTERS
from folkgraph.english.verbalize import verbalize
from folkgraph.extraction.llm.questions import Answer, Question, Statement
from folkgraph.extraction.privacy import without_names
from folkgraph.extraction.sentences import QUOTED
from folkgraph.groups.matching import Groups
from folkgraph.schema.records import Extraction, Reading, Triple

_LONGEST_TRIPLE = 300  # characters
_PRONOUNS = frozenset({"they", "we", "you", "these people", "those people", "you people"})
_QUOTATION_MARKS = "'\"’‘“”„«»"


def reading_of(answer: Answer, question: Question, groups: Groups) -> Reading:
    code = re.fullmatch(r"([a-z]{2,3})(?:[-_]\w+)?", answer.language.strip().lower())
    language = code[1] if code else "und"  # ISO's code for an undetermined language
    results = [_checked(each, question, groups, language) for each in answer.statements]
    statements = tuple(result for result in results if isinstance(result, Extraction))
    discarded = tuple(result for result in results if isinstance(result, str))
    return Reading(statements, None if results else "no_generalisation", discarded)


def find_quote(quote: str, post: str) -> re.Match[str] | None:
    """Where the words stand. Only letter case, spacing, kinds of quotation mark and a last stop may differ.

    >>> find_quote("bakers  aren’t lazy.", "Well, Bakers aren't lazy!")[0]
    "Bakers aren't lazy"
    """
    words = quote.strip().removeprefix(QUOTED).strip(f" .{_QUOTATION_MARKS}").split()
    spelt = rf"\s+(?:{QUOTED})?".join(map(re.escape, words))
    spelt = re.sub(f"[{_QUOTATION_MARKS}]", f"[{_QUOTATION_MARKS}]", spelt)
    return re.search(rf"(?<![a-z]){spelt}(?![a-z])\.?", post, re.IGNORECASE) if words else None


def _checked(given: object, question: Question, groups: Groups, language: str) -> Extraction | str:
    """The statement, or the reason to discard it."""
    try:
        said = Statement.model_validate(given)
    except ValidationError:
        return "statement_malformed"
    span = find_quote(said.quote, question.post)
    if not span or _says_nothing(span[0], groups):
        return "quote_not_in_post"
    subject, predicate, object, quantifier = (
        without_names(" ".join(part.split())).rstrip(".")
        for part in (said.subject, said.predicate, said.object, said.quantifier or "")
    )
    if len(subject + predicate + object + quantifier) > _LONGEST_TRIPLE:
        return "statement_malformed"
    about = [entity for entity in question.groups if entity.id in said.groups]
    if len(about) == 1 and subject.lower() in _PRONOUNS:
        subject = about[0].name
    subject = re.sub(rf"(?i)^{re.escape(quantifier)} (?:of )?", "", subject)
    named = groups.mentioned(subject)
    if not (ids := tuple(entity.id for entity in about if entity.id in named)):
        return "subject_names_no_group"
    line = question.post[question.post.rfind("\n", 0, span.start()) + 1 :]
    stance = (
        "reports"
        if said.stance == "asserts" and line.startswith(QUOTED) and "\n" not in span[0]
        else said.stance
    )
    return Extraction(
        Triple(ids[0], subject, predicate, object, said.negated),
        verbalize(Triple("", f"{quantifier} {subject}", predicate, object, said.negated)),
        "presupposed" if question.post.startswith("?", span.end()) or span[0].endswith("?") else "asserted",
        quantifier.lower() or None,
        stance=stance,
        scope=said.scope,
        language=language,
        groups=ids,
        quote=" ".join(span[0].split()),
    )


def _says_nothing(quote: str, groups: Groups) -> bool:
    """A group's name, or a few letters, would pass for a quote from any post."""
    names = sum(mention.end - mention.start for mention in groups.mentions(quote))
    return len("".join(LETTERS.findall(quote))) - names < 2 or (quote.isascii() and " " not in quote)

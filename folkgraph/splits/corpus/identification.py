"""Finding the posts whose authors say who they are (SPLITS!, section 3.3)."""

import re
from collections.abc import Iterator, Sequence

from folkgraph.models.roles.judge import Case, Judge

#: Someone else's words: a Markdown quotation, or text between double quotes.
_QUOTED = re.compile(r'^ *(?:>|&gt;).*$|"[^"\n]*"|“[^”\n]*”', re.MULTILINE)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
_CONTEXT = 200  # characters on each side of a phrase, where a sentence runs on


def phrase_pattern(phrases: Sequence[str]) -> str:
    """Matches any of the phrases, however its apostrophes are typed. Python and DuckDB both read it.

    >>> bool(re.search(phrase_pattern(["I'm a nurse"]), "well, im a  NURSE"))
    True
    """
    patterns = (
        r"\s+".join(re.sub("['’]", "['’]?", re.escape(word)) for word in phrase.split())
        for phrase in sorted(phrases, key=lambda phrase: (-len(phrase), phrase))
    )
    return rf"(?i)\b(?:{'|'.join(patterns)})\b"


def cases(post: str, pattern: str) -> Iterator[Case]:
    """What to ask the judge about each phrase that stands in the author's own words.

    >>> post = 'Ask "am I a nurse?" first. Speaking as a nurse, rest.'
    >>> [(case.text, case.statement) for case in cases(post, phrase_pattern(["as a nurse"]))]
    [('Speaking as a nurse, rest.', 'I am a nurse.')]
    """
    quoted = [match.span() for match in _QUOTED.finditer(post)]
    for match in re.finditer(pattern, post):
        if any(start <= match.start() < end for start, end in quoted):
            continue
        before = _SENTENCE_END.split(post[max(0, match.start() - _CONTEXT) : match.start()])[-1]
        after = _SENTENCE_END.split(post[match.end() : match.end() + _CONTEXT])[0]
        statement = re.sub(r"(?i)^(?:as|i['’]?m|i\s+am)\s+", "I am ", match[0]) + "."
        question = f"Does the writer sincerely say this about themselves, as they are now: “{statement}”"
        yield Case(before + match[0] + after, statement, question)


def identifies(judge: Judge, pattern: str, posts: list[str]) -> list[float | None]:
    """For each post, the judge's probability that its author means one of the phrases, if it is clear."""
    asked = [list(dict.fromkeys(cases(post, pattern))) for post in posts]
    verdicts = iter(judge.probabilities([case for own in asked for case in own]))
    found: list[float | None] = []
    for own in ([next(verdicts) for _ in own] for own in asked):
        best = max(filter(None, own), default=0.0)
        found.append(None if None in own and best < 0.5 else best)
    return found

"""A clause as the model of meaning reads it: marked within its post, and with no group's name left.

    my aunt says « canadians | are tidy » . ¶ what nonsense

The clause's own group is always Canadian, and any other German, so that a name cannot sway the answer.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from folkgraph.extraction.grammar.words import Word, lower_tokens, tokenize
from folkgraph.extraction.rules.triples import Candidate
from folkgraph.extraction.sentences import QUOTED
from folkgraph.groups.matching import Groups
from folkgraph.schema.records import Passage

#: For a group's members, one of them or its adjective, its country, and its faith or doctrine.
_OWN = ("canadians", "canadian", "canada", "buddhism")
_OTHER = ("germans", "german", "germany", "hinduism")

_MOST_WORDS = 38  # with the marks. The clause is always whole, and its sentence comes before the rest
_LEAST_CONTEXT = 6  # words of the sentence on each side of the clause
_SPARE = 3  # words of context beyond what fits, since several may join into one name


class Marked(NamedTuple):
    text: str
    places: list[int]  # in the text, of each word of the predicate, and then of its closing mark


def marked(candidate: Candidate, passage: Passage, groups: Groups) -> Marked:
    statement, clause = candidate.statement, candidate.statement.clause
    own = {word.alias.entity.id for word in statement.subject if word.alias}
    subject, predicate = clause.words[: statement.boundary.place], clause.words[statement.boundary.place :]
    end = max(1, candidate.end - statement.predicate_start)
    opening = ["«", *(_masked(subject, own) if clause.site.pronoun is None else ["they"]), "|"]
    middle = [*opening, *_masked(predicate[:end], own), "»"]
    left, right = _nearest(
        _masked([*clause.before, *clause.opening], own),
        _masked(predicate[end:], own),
        max(_MOST_WORDS - len(middle), 2 * _LEAST_CONTEXT),
    )
    room = _MOST_WORDS - len(left) - len(middle) - len(right)
    if clause.site.group < clause.site.start:  # a "they" cannot be judged without its group
        room = max(room, 2 * (clause.site.start - clause.site.group + 1))
    # Only the nearest of the context fits, so no more is split into words.
    near = passage.before.split()[-room - _SPARE :], passage.after.split()[: room + _SPARE]
    before, after = (_context(" ".join(side), own, groups) if room > 0 and side else [] for side in near)
    before, after = _nearest(before, after, room)
    signs = [">"] * passage.text.startswith(QUOTED) + ["#"] * clause.is_title
    lead = [*before, *["¶"] * bool(passage.before), *signs, *left]
    words = [*lead, *middle, *right, *["¶"] * bool(passage.after), *after]
    places = list(accumulate((len(word) + bool(word) for word in words), initial=0))
    return Marked(" ".join(filter(None, words)), places[len(lead) + len(opening) : len(lead) + len(middle)])


def _context(text: str, own: set[str], groups: Groups) -> list[str]:
    return _masked(tokenize(text, groups), own) if groups.mentions(text) else lower_tokens(text)


def _nearest(before: list[str], after: list[str], room: int) -> tuple[list[str], list[str]]:
    """The words on each side that fit. A side that needs less than half leaves the rest to the other."""
    kept = min(len(before), max(room // 2, room - len(after), 0))
    return before[len(before) - kept :], after[: max(room - kept, 0)]


def _masked(words: Sequence[Word], own: set[str]) -> list[str]:
    """A text for each word. It is empty for the "the" of "the Germans", and the "Black" of "Black women"."""
    texts = []
    for word, following in pairwise([*words, Word.of("")]):
        if following.alias and (
            word.is_("adjectives") or (word.lower == "the" and following.alias.takes_article)
        ):
            texts.append("")
        elif word.alias and not word.is_("other_senses"):
            members, adjective, country, faith = _OWN if word.alias.entity.id in own else _OTHER
            name = country if word.is_place or word.alias.spelling.isupper() else faith
            texts.append(members if word.is_("members") else name if word.is_("names") else adjective)
        else:
            texts.append(word.lower)
    return texts

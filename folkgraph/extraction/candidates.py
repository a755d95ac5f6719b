"""The candidate sentences of posts, and the passages that are made of those worth reading."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from folkgraph.extraction.sentences import QUOTED, Sentence, bot_signatures, matching, post_sentences
from folkgraph.groups.matching import Groups, Mention
from folkgraph.schema.records import Passage

THEY = re.compile(r"\bthey(?:re)?\b", re.IGNORECASE)
_CONTEXT = 200  # characters of the post on each side of a sentence
_ENDING = 40  # of those after it, the ones that end the post


class Named(NamedTuple):
    """A sentence that names a group, or says "they" after one that does."""

    text: str
    earlier: str  # the sentence before it, if it says "they"
    mentions: list[Mention]


#: Gives for each sentence the reason not to read it, or None.
Screen = Callable[[Sequence[Named]], Sequence[str | None]]


def sentence_passages(texts: Sequence[str], groups: Groups, screen: Screen) -> list[list[Passage]]:
    """Each post's candidates. Most do not pass the screen, and are given no context."""
    posts = post_sentences(texts)
    may_name = iter(matching([sentence.text for post in posts for sentence in post], groups.pattern))
    found = [dict(_candidates(post, list(islice(may_name, len(post))), groups)) for post in posts]
    reasons = iter(screen([named for its in found for named in its.values()]))
    passages = [
        [_passage(post, place, next(reasons)) for place in its]
        for post, its in zip(posts, found, strict=True)
    ]
    return [
        [Passage(signature, dropped="bot")] if its and signature else its
        for its, signature in zip(passages, bot_signatures(texts), strict=True)
    ]


def _candidates(post: list[Sentence], may_name: list[bool], groups: Groups) -> Iterator[tuple[int, Named]]:
    last_named = -2
    for place, sentence in enumerate(post):
        follows = last_named == place - 1 and post[last_named][1:] == sentence[1:]
        if not (may_name[place] or follows):
            continue
        text = sentence.text
        says_they = place and "they" in text.lower() and THEY.search(text)
        mentions = groups.mentions(text) if may_name[place] or says_they else []
        # A longer phrase of another sense hides a group's word from `mentions`.
        if mentions and (any(each.alias.wanted for each in mentions) or groups.named_in(text)):
            last_named = place
        elif not (follows and says_they):
            continue
        yield place, Named(text, _line(post[place - 1])[-_CONTEXT:] if says_they else "", mentions)


def _passage(post: list[Sentence], place: int, dropped: str | None) -> Passage:
    """Of a long post, the context is what stands nearest, and the end, where a "/s" would be."""
    if dropped:
        return Passage(_line(post[place]), dropped=dropped)
    before = "\n".join(_line(each)[-_CONTEXT:] for each in post[max(0, place - 2) : place])
    after = "\n".join(_line(each)[: _CONTEXT + 1] for each in post[place + 1 : place + 1 + _CONTEXT])
    if len(after) > _CONTEXT:
        after = f"{after[: _CONTEXT - _ENDING]}\n{_line(post[-1])[-_ENDING:]}"
    return Passage(_line(post[place]), before[-_CONTEXT:], after)


def _line(sentence: Sentence) -> str:
    return QUOTED * sentence.quoted + sentence.text

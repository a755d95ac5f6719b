"""A cheap test of whether a post may hold a generalisation. It needs neither a parser nor an encoder."""

from collections.abc import Sequence
from functools import partial

from folkgraph.english.stop_words import STOP_WORDS
from folkgraph.english.tokens import words
from folkgraph.extraction.candidates import sentence_passages
from folkgraph.extraction.screen.promise import reasons_to_drop
from folkgraph.extraction.sentences import Sentence, post_sentences
from folkgraph.groups.matching import Groups

_LEAST_PROMISE = 0.25
_LEAST_ENGLISH = 0.15  # the share of stop words; English prose has about half


def worth_reading(texts: Sequence[str], groups: Groups) -> list[bool]:
    """The test knows English only, so a post in another language passes if it names a group."""
    screened = sentence_passages(texts, groups, partial(reasons_to_drop, groups=groups, least=_LEAST_PROMISE))
    worth = [any(not passage.dropped for passage in passages) for passages in screened]
    doubtful = [place for place, passages in enumerate(screened) if passages and not worth[place]]
    for place, post in zip(doubtful, post_sentences([texts[place] for place in doubtful]), strict=True):
        worth[place] = _is_foreign(post)
    return worth


def _is_foreign(post: list[Sentence]) -> bool:
    text = " ".join(sentence.text for sentence in post)
    spelt = words(text)
    if sum(not word.isascii() for word in spelt) > len(spelt) / 3:
        return True
    is_headline = sum(word[0].isupper() for word in text.split()) > 0.75 * len(spelt)
    return (
        len(spelt) > 3
        and not is_headline
        and sum(word in STOP_WORDS for word in spelt) <= _LEAST_ENGLISH * len(spelt)
    )

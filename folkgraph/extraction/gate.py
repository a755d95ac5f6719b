"""A cheap test of whether a post may hold a generalisation. It needs neither a parser nor an encoder."""

from folkgraph.english.stop_words import STOP_WORDS
from folkgraph.english.tokens import words
from folkgraph.extraction.grammar.promise import promise
from folkgraph.extraction.grammar.sites import Site, group_places
from folkgraph.extraction.grammar.words import tokenize
from folkgraph.extraction.sentences import post_sentences
from folkgraph.groups.matching import Groups

_LEAST_PROMISE = 0.12
_LEAST_ENGLISH = 0.15  # the share of stop words; English prose has about half


def worth_reading(text: str, groups: Groups) -> bool:
    """The test knows English only, so a post in another language passes if it names a group."""
    return groups.named_in(text) and (_is_foreign(text) or post_promise(text, groups) >= _LEAST_PROMISE)


def post_promise(text: str, groups: Groups) -> float:
    """That of the most promising of its words for a group."""
    named = (sentence.text for sentence in post_sentences(text) if groups.named_in(sentence.text))
    sentences = (tokenize(sentence, groups) for sentence in named)
    return max((promise(Site(its, place)) for its in sentences for place in group_places(its)), default=0)


def _is_foreign(text: str) -> bool:
    text = " ".join(sentence.text for sentence in post_sentences(text))
    spelt = words(text)
    if sum(not word.isascii() for word in spelt) > len(spelt) / 3:
        return True
    is_headline = sum(word[0].isupper() for word in text.split()) > 0.75 * len(spelt)
    return (
        len(spelt) > 3
        and not is_headline
        and sum(word in STOP_WORDS for word in spelt) <= _LEAST_ENGLISH * len(spelt)
    )

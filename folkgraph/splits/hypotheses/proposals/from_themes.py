"""Making hypotheses of themes that come from outside the splits: from the graph, or from a model."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from folkgraph.groups.matching import groups_of
from folkgraph.splits.context import Context
from folkgraph.splits.hypotheses.hypothesis import Hypothesis
from folkgraph.splits.hypotheses.proposals.screening import screened
from folkgraph.splits.hypotheses.proposals.vocabulary import Vocabulary
from folkgraph.splits.index.store import Splits
from folkgraph.splits.meanings import Meanings

#: A target, a contrast and a topic.
Comparison = tuple[str, str, str]

#: On fewer posts, half of them can show nothing: their top 0.5% is under five.
_FEWEST_TO_SCREEN = 2000


@dataclass(frozen=True)
class Theme:
    text: str
    terms: tuple[str, ...]
    phrases: tuple[str, ...] = ()  # that show in what sense the terms are meant
    claim: str | None = None  # to which the result is attached
    prompt: str | None = None


def from_themes(
    context: Context,
    themes: Mapping[Comparison, Sequence[Theme]],
    meanings: Meanings,
    count: int,
    screen: bool,
) -> Iterator[Hypothesis]:
    """Each theme gains the splits' words that are nearest to it.

    With `screen`, half of the authors choose the words and the themes. Without it, or where they find no
    promise in any, the first themes are taken.
    """
    splits, groups = Splits(context.ws), groups_of(context.ws.settings)
    for comparison, own in themes.items():
        if not own:
            continue
        pair, chosen = splits.pair(*comparison), []
        if screen and pair.posts >= _FEWEST_TO_SCREEN and pair.can_be_halved:
            half = splits.pair(*comparison, "searched")
            telling = Vocabulary(half, meanings, groups, telling=True)
            chosen = screened(half, _hypotheses(comparison, own, telling), count)
        yield from chosen or _hypotheses(comparison, own[:count], Vocabulary(pair, meanings, groups))


def _hypotheses(comparison: Comparison, themes: Sequence[Theme], vocabulary: Vocabulary) -> list[Hypothesis]:
    target, contrast, topic = comparison
    return [
        Hypothesis(
            target=target,
            contrast=contrast,
            topic=topic,
            lexicon=vocabulary.widened(theme.terms, theme.phrases),
            origin="graph" if theme.claim else "model",
            claim=theme.claim,
            prompt=theme.prompt,
            theme=theme.text,
        )
        for theme in themes
    ]

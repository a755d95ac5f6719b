"""Lexica from a language model, with the five levels of context of SPLITS! (appendix C), or from a paper.

The model is asked first for themes and then for each theme's words. Two short questions get usable answers
from a small model, and varied ones without sampling. It is shown no post.
"""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from pathlib import Path

from folkgraph.ingest.sources.streams import InputFile
from folkgraph.models.roles.embedder import Embedder
from folkgraph.splits.context import Context
from folkgraph.splits.corpus.demographics import describe
from folkgraph.splits.hypotheses.hypothesis import Hypothesis
from folkgraph.splits.hypotheses.proposals.from_themes import Comparison, Theme, from_themes
from folkgraph.splits.index.store import OTHERS
from folkgraph.splits.lists_from_model import ask, headings, items, terms
from folkgraph.splits.meanings import Meanings

#: What the model is told at each level of context.
CONTEXTS = {
    "target": "that {target} often bring up in online forums",
    "pair": "that {target} bring up in online forums more than {contrast} do",
    "topic": "that {target} often bring up when they discuss {topic}",
    "full": "that {target} bring up more than {contrast} do when they discuss {topic}",
    "creative": "that {target} bring up more than {contrast} do when they discuss {topic}. Avoid the obvious "
    "ones: think of values, habits and circumstances that would surprise a social scientist",
}
_THEMES = (
    "List {count} themes {context}. Write a numbered list, with a few words in each item and nothing else."
)
_FINDINGS = (
    "Here is part of a research paper.\n\n<paper>\n{paper}\n</paper>\n\nList up to {count} of its findings "
    "about {target} and {topic}. Write a numbered list, with one short sentence for each and nothing else."
)
_WORDS = (
    "Theme: {theme}\n\nList 12 words and short phrases that someone would type in a post on this theme. "
    "Write a numbered list, with one to three words in each item and no explanations."
)
_PAPER_CHARACTERS = 12_000  # in one prompt
_ON_THEME = 0.2  # the cosine to its theme below which a term has strayed
_SCREENED_FOR_EACH = 2  # themes, for each that is wanted
_FEWEST_THEMES = 3  # asked for a list of one, a small model writes an essay


def from_model(
    context: Context,
    comparisons: Sequence[Comparison],
    count: int,
    level: str,
    paper: str | None,
    screen: bool,
) -> Iterator[Hypothesis]:
    """Up to `count` lexica for each comparison. With a `paper`, its findings are the themes."""
    considered = _SCREENED_FOR_EACH * count if screen else count
    prompts, asked = {}, max(considered, _FEWEST_THEMES)
    for target, contrast, topic in comparisons:
        others = "other people" if contrast == OTHERS else describe(context.ws, contrast).label
        names = {
            "target": describe(context.ws, target).label,
            "contrast": others,
            "topic": topic,
            "count": asked,
        }
        prompts[target, contrast, topic] = (
            [_FINDINGS.format(paper=part, **names) for part in textwrap.wrap(paper, _PAPER_CHARACTERS)]
            if paper
            else [_THEMES.format(context=CONTEXTS[level].format(**names), **names)]
        )
    said = ask(context, "Asking for themes", list(chain(*prompts.values())), sentences=asked)
    named = {}
    for comparison, own in prompts.items():
        in_turn = chain(*zip_longest(*((items if paper else headings)(said[each]) for each in own)))
        named[comparison] = list(dict.fromkeys(filter(None, in_turn)))[:considered]
    wordings = {name: _WORDS.format(theme=name) for name in chain(*named.values())}
    said = ask(context, "Asking for lexica", list(wordings.values()), sentences=2)
    meanings, themes = Meanings(Embedder(context.ws.settings.models, context.progress)), {}
    for name, wording in wordings.items():
        if own_terms := meanings.near(terms(said[wording]), [name], _ON_THEME):
            themes[name] = Theme(name, tuple(own_terms), (name,), prompt="paper" if paper else level)
    usable = {each: [themes[name] for name in names if name in themes] for each, names in named.items()}
    return from_themes(context, usable, meanings, count, screen)


def read_paper(path: Path) -> str:
    source = InputFile(path)
    if source.magic().startswith((b"%PDF", b"PK\x03\x04")):
        raise source.error("save the paper as plain text first")
    if not (text := "".join(source.texts())).strip():
        raise source.error("it is empty")
    return text

"""Lexica from a language model, with the five levels of context of SPLITS! (appendix C), or from a paper.

The model is asked first for themes and then for each theme's words. Two short questions get usable answers
from a small model, and varied ones without sampling. It is shown no post.
"""

import re
import textwrap
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, zip_longest
from pathlib import Path

from folkgraph.english.tokens import search_words
from folkgraph.ingest.sources.streams import InputFile
from folkgraph.models.roles.chat import generator
from folkgraph.splits.answers import cached_answers
from folkgraph.splits.context import Context
from folkgraph.splits.corpus.demographics import describe
from folkgraph.splits.hypotheses.hypothesis import Hypothesis
from folkgraph.splits.index.store import OTHERS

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
_LONGEST_TERM = 4  # words
_FEWEST_TERMS = 3
_FEWEST_THEMES = 3  # asked for a list of one, a small model writes an essay
_MOST_TOKENS = 4000

_ITEM = re.compile(r"^\s*(?:\d+[.)]|[-*•])\s+(.+)", re.MULTILINE)
_GLOSS = re.compile(r":|\s[-–—]\s|\(")


def from_model(
    context: Context, comparisons: Sequence[tuple[str, str, str]], count: int, level: str, paper: str | None
) -> Iterator[Hypothesis]:
    """Up to `count` lexica for each comparison. With a `paper`, its findings are the themes."""
    prompts, asked = {}, max(count, _FEWEST_THEMES)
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
    said = _ask(
        context, "Asking for themes", list(chain(*prompts.values())), max_tokens=min(40 * asked, _MOST_TOKENS)
    )
    themes = {}
    for comparison, own in prompts.items():
        in_turn = chain(*zip_longest(*(items(said[prompt]) for prompt in own)))
        themes[comparison] = [_WORDS.format(theme=each) for each in dict.fromkeys(filter(None, in_turn))][
            :count
        ]
    said = _ask(context, "Asking for lexica", list(chain(*themes.values())), max_tokens=160)
    for (target, contrast, topic), own in themes.items():
        for lexicon in dict.fromkeys(terms(said[prompt]) for prompt in own):
            if len(lexicon) >= _FEWEST_TERMS:
                yield Hypothesis(
                    target=target, contrast=contrast, topic=topic, lexicon=lexicon, origin="model"
                )


def read_paper(path: Path) -> str:
    source = InputFile(path)
    if source.magic().startswith((b"%PDF", b"PK\x03\x04")):
        raise source.error("save the paper as plain text first")
    if not (text := "".join(source.texts())).strip():
        raise source.error("it is empty")
    return text


def items(reply: str) -> list[str]:
    """The items of a list, however the model marked them."""
    found = _ITEM.findall(reply) or re.split(r"[,;\n]", reply)
    return [item for each in found if (item := each.replace("**", "").strip())]


def terms(reply: str) -> tuple[str, ...]:
    """
    >>> terms('Sure!\\n1. **Lesson plan**: a guide\\n2. "grading", rubric\\n3. This one is far too long.')
    ('lesson plan', 'grading', 'rubric')
    """
    parts = (search_words(part) for item in items(reply) for part in _GLOSS.split(item)[0].split(","))
    return tuple(dict.fromkeys(" ".join(part) for part in parts if 0 < len(part) <= _LONGEST_TERM))


def _ask(context: Context, stage: str, prompts: list[str], max_tokens: int) -> dict[str, str]:
    chat = generator(context.ws.settings, context.model_progress)
    question, reply = ("reply", chat.fingerprint, max_tokens), partial(chat.replies, max_tokens=max_tokens)
    replies = cached_answers(context, stage, question, prompts, reply, str, shard_size=32)
    return {prompt: reply or "" for prompt, reply in zip(prompts, replies, strict=True)}

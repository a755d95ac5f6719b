"""Asking the generator for a list, and reading it however the model laid it out."""

import re
from functools import partial

from folkgraph.english.tokens import search_words
from folkgraph.models.roles.chat import generator
from folkgraph.splits.answers import cached_answers
from folkgraph.splits.context import Context

_TOKENS_AN_ITEM = 40
_MOST_TOKENS = 4000
_LONGEST_TERM = 4  # words

_ITEM = re.compile(r"^\s*(?:\d+[.)]|[-*•])\s+(.+)", re.MULTILINE)
_GLOSS = re.compile(r":|\s[-–—]\s|\(")


def ask(context: Context, stage: str, prompts: list[str], sentences: int) -> dict[str, str]:
    """The reply to each prompt, with room for so many sentences."""
    chat = generator(context.ws.settings, context.model_progress)
    max_tokens = min(_TOKENS_AN_ITEM * sentences, _MOST_TOKENS)
    question, reply = ("reply", chat.fingerprint, max_tokens), partial(chat.replies, max_tokens=max_tokens)
    replies = cached_answers(context, stage, question, prompts, reply, str, shard_size=32)
    return {prompt: reply or "" for prompt, reply in zip(prompts, replies, strict=True)}


def items(reply: str) -> list[str]:
    found = _ITEM.findall(reply) or re.split(r"[,;\n]", reply)
    return [item for each in found if (item := each.replace("**", "").strip())]


def headings(reply: str) -> list[str]:
    """The items without their explanations."""
    return [heading for item in items(reply) if (heading := _GLOSS.split(item)[0].strip(' ."'))]


def terms(reply: str) -> tuple[str, ...]:
    """
    >>> terms('Sure!\\n1. **Lesson plan**: a guide\\n2. "grading", rubric\\n3. This one is far too long.')
    ('lesson plan', 'grading', 'rubric')
    """
    parts = (search_words(part) for heading in headings(reply) for part in heading.split(","))
    return tuple(dict.fromkeys(" ".join(part) for part in parts if 0 < len(part) <= _LONGEST_TERM))

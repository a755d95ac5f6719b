"""Reasoning models think aloud before they answer."""

import re

_TAG = "(?:think|thinking|thought|reasoning)"
_FINISHED = re.compile(rf"(?is)\A.*(?:</{_TAG}>|\[/THINK\])")  # a chat template may hold the opening tag
_UNFINISHED = re.compile(rf"(?is)\A\s*(?:<{_TAG}>|\[THINK\]).*")


def without_thinking(reply: str) -> str:
    """
    >>> without_thinking("<think>Yes or no?</think> No."), without_thinking("<think>If yes, then")
    ('No.', '')
    """
    return _UNFINISHED.sub("", _FINISHED.sub("", reply)).strip()

"""Filling the templates, so that whatever users have written stays text."""

import json
import re
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from folkgraph.report.facts import Facts
from folkgraph.report.wording import in_words

_MARKDOWN = re.compile(r"[\\`*\[\]<>|&!~#]|(?<![^\W_])_|_(?![^\W_])")


def render(template: str, facts: Facts, **values: Any) -> str:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=template.endswith(".html"),
        finalize=_as_markdown_text if template.endswith(".md") else None,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "whole": lambda number: "–" if number is None else f"{number:,}",
        "counted": lambda count, one, many=None: f"{count:,} {one if count == 1 else many or one + 's'}",
        "figure": _figure,
        "score": lambda number, digits=2: f"{number:z.{digits}f}".replace("-", "\N{MINUS SIGN}"),
        "in_words": in_words,
        "json": lambda value: json.dumps(value, default=str, ensure_ascii=False),
    }
    return environment.get_template(template).render(vars(facts), **values)


def _figure(number: float | None) -> str:
    """A rate, a ratio or a q-value, with at least two significant digits.

    >>> [_figure(number) for number in (1234.5, 1.5, 0.02, 1e-9)]
    ['1,234', '1.50', '0.020', '<0.0001']
    """
    if number is None:
        return "–"
    if 0 < number < 1e-4:
        return "<0.0001"
    return f"{number:,.0f}" if number >= 100 else f"{number:#.2g}" if 0 < number < 0.1 else f"{number:.2f}"


def _as_markdown_text(value: object) -> object:
    """What a template has marked as safe, such as JSON for the card's head, stays as it is."""
    if hasattr(value, "__html__") or not isinstance(value, str):
        return value
    return _MARKDOWN.sub(r"\\\g<0>", re.sub(r"\s", " ", value))

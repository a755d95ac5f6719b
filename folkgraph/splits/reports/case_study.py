"""A known lexicon, studied as in SPLITS!, section 3.5 and appendix B."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from folkgraph.ingest.sources.streams import InputFile
from folkgraph.splits.index.store import OTHERS, Splits
from folkgraph.splits.user_json import split_terms


@dataclass(frozen=True)
class CaseStudy:
    proportions: pd.DataFrame  # table 1: against all others, and between topics
    lifts: pd.DataFrame  # results, against each other demographic on each topic


def read_lexicon(path: Path) -> tuple[str, ...]:
    """Terms by lines or with commas, or a JSON list of them."""
    source = InputFile(path)
    if source.magic().startswith((b"%PDF", b"PK\x03\x04")):
        raise source.error("save the lexicon as plain text first")
    if not (terms := split_terms("".join(source.texts()).strip())):
        raise source.error("it holds no term")
    return terms


def against_each_contrast(
    splits: Splits, lexicon: Sequence[str], target: str, topics: Sequence[str]
) -> list[dict[str, object]]:
    named = [splits.names(target, OTHERS, topic) for topic in topics]
    return [
        {"target": target, "contrast": other.demographic, "topic": topic, "lexicon": list(lexicon)}
        for target, _, topic in named
        for other in splits.select(None, topic)
        if other.demographic != target
    ]

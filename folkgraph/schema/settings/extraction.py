"""The [extraction] table."""

from typing import Literal

from pydantic import Field

from folkgraph.schema.settings.section import Section


class ExtractionSettings(Section):
    """Which sentences become statements, and how."""

    templates_only: bool = False
    """Keep only the sentences that fit a template of StereoKG's table 1."""

    extractor: Literal["rules", "openie", "llm"] = "rules"
    """What finds statements: rules on a dependency parse, Stanford OpenIE, or the language model of [llm]."""

    corenlp_url: str | None = None
    """A running CoreNLP server for `openie`. Without one, a private server is started."""

    max_words: int = Field(default=60, ge=3, le=200)
    """Longer sentences are dropped as `too_long`."""

    mask_by_type: bool = False
    """Before scoring sentiment, write each group as its type (nation, religion) instead of as "people"."""

"""The [clustering] table."""

from typing import Literal

from pydantic import Field

from folkgraph.schema.settings.section import Section


class ClusteringSettings(Section):
    """When statements count as one claim."""

    method: Literal["paraphrase", "community_detection"] = "paraphrase"
    """`paraphrase` checks that all members say the same; `community_detection` goes by cosine alone."""

    threshold: float = Field(default=0.88, gt=0, le=1)
    """The cosine from which two wordings may be one claim. For `paraphrase` it rises with their length."""

    entailment: float = Field(default=0.95, gt=0, le=1)
    """How sure the entailment model must be, in both directions, that two wordings say the same."""

    exact_search: bool = False
    """Compare all pairs of wordings, in quadratic time. It matters from about 10,000 with one subject."""

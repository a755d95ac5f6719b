"""The [clustering] table."""

from folkgraph.schema.settings.section import Section


class ClusteringSettings(Section):
    """When statements count as one claim."""

"""The [extraction] table."""

from folkgraph.schema.settings.section import Section


class ExtractionSettings(Section):
    """Which sentences become statements, and how."""

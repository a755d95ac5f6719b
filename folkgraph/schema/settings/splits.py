"""The [splits] table."""

from folkgraph.schema.settings.section import Section


class SplitsSettings(Section):
    """The sandbox."""

"""The [sources] table."""

from folkgraph.schema.settings.section import Section


class SourceSettings(Section):
    """How posts are read from files and live services."""

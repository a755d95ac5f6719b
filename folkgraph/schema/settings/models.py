"""The [models] table."""

from folkgraph.schema.settings.section import Section


class ModelSettings(Section):
    """The model for each role, by hub name or folder, and where it runs."""

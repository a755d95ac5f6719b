"""The [training] table."""

from folkgraph.schema.settings.section import Section


class TrainingSettings(Section):
    """Verbalization and training."""

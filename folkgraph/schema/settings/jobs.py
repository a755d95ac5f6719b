"""The [jobs] table."""

from folkgraph.schema.settings.section import Section


class JobSettings(Section):
    """The queue that workers take jobs from."""

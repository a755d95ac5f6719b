"""The [jobs] table."""

from pydantic import Field

from folkgraph.schema.settings.section import Section


class JobSettings(Section):
    """How work is shared out."""

    processes: int = Field(2, ge=1)
    """The most local processes that scan and parse at once. Each takes about 1 GB of memory."""

    attempts: int = Field(3, ge=1)
    """How often a job is started before it fails, when its worker dies each time."""

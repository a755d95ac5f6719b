"""The [jobs] table."""

from pydantic import Field, SecretStr

from folkgraph.schema.settings.section import Section


class JobSettings(Section):
    """How work is shared out."""

    processes: int = Field(2, ge=1)
    """The most local processes that scan and parse at once. Each takes about 1 GB of memory."""

    attempts: int = Field(3, ge=1)
    """How often a job is started before it fails, when its worker dies each time."""

    redis_url: SecretStr | None = None
    """A Redis server to queue jobs in, in place of SQLite. `FOLKGRAPH_REDIS_URL` overrides it."""

    max_decompressed_mb: int = Field(20_480, ge=1)
    """The size of an upload once it is decompressed."""

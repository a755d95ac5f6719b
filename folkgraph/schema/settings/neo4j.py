"""The [neo4j] table."""

from pydantic import Field, SecretStr, field_validator

from folkgraph.schema.settings.section import Section

_SCHEMES = ("bolt", "bolt+s", "bolt+ssc", "neo4j", "neo4j+s", "neo4j+ssc")


class Neo4jSettings(Section):
    """The Neo4j server that holds the graph, in place of the embedded store."""

    uri: str | None = None
    """Such as `bolt://localhost:7687`. Setting it moves every command to Neo4j. `NEO4J_URI` overrides it."""

    user: str = "neo4j"
    """The user to sign in as. `NEO4J_USERNAME` or `NEO4J_USER` overrides it."""

    password: SecretStr | None = None
    """The user's password. `NEO4J_PASSWORD` overrides it, and keeps it out of this file."""

    database: str | None = None
    """The database to publish to, if not the server's default. `NEO4J_DATABASE` overrides it."""

    heap_mb: int = Field(1024, ge=256)
    """The most memory that the server of `folkgraph neo4j start` uses for queries, in megabytes."""

    cache_mb: int = Field(2048, ge=16)
    """The most memory in which that server keeps the graph's pages. A million claims fill about 2,000."""

    @field_validator("uri")
    @classmethod
    def _check_uri(cls, uri: str | None) -> str | None:
        return checked_uri(uri) if uri else None


def checked_uri(uri: str) -> str:
    """Errors show the URI, so one that holds a password is refused, and is not repeated."""
    if "@" in uri:
        raise ValueError("a Neo4j URI holds no user or password: set NEO4J_USERNAME and NEO4J_PASSWORD")
    if uri.partition("://")[0] not in _SCHEMES:
        raise ValueError("a Neo4j URI starts with bolt:// or neo4j://, as in bolt://localhost:7687")
    return uri

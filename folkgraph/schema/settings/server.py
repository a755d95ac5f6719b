"""The [server] table."""

from typing import Annotated

from pydantic import AfterValidator, PositiveFloat, PositiveInt

from folkgraph.schema.settings.section import Section

#: As a browser spells it.
Origin = Annotated[str, AfterValidator(lambda origin: origin.lower().rstrip("/"))]


class ServerSettings(Section):
    """Who may reach the server, and how much they may ask."""

    open_reads: bool = False
    """Let anyone who can reach the server read the graph. Otherwise only this machine may without a token."""

    allowed_hosts: tuple[str, ...] = ()
    """Names that the server answers to besides localhost; `FOLKGRAPH_ALLOWED_HOSTS=a,b` adds more."""

    allowed_origins: tuple[Origin, ...] = ()
    """Other sites whose pages may call the server, such as `https://lab.example.org`."""

    processes: PositiveInt = 2
    """How many processes answer requests. More than the machine has cores gains nothing."""

    max_request_kb: PositiveInt = 1024
    """The size of a request's body, uploads apart."""

    max_upload_mb: PositiveInt = 2048
    """The size of a file or batch of posts sent to `POST /ingest`."""

    max_page_size: PositiveInt = 1000
    """The largest `first` of a GraphQL list."""

    max_depth: PositiveInt = 20
    """How deeply a GraphQL query may nest its fields."""

    max_aliases: PositiveInt = 50
    """The number of aliases in a GraphQL query."""

    max_cost: PositiveInt = 1_000_000
    """The number of values that a GraphQL query could return if every page that it asks for were full."""

    query_seconds: PositiveFloat = 30
    """How long the store may work on one request's queries, or on the filter of an export or a corpus."""

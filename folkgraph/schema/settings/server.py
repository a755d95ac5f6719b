"""The [server] table."""

from folkgraph.schema.settings.section import Section


class ServerSettings(Section):
    """Who may reach the server, and how much they may ask."""

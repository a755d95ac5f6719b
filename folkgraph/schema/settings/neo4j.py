"""The [neo4j] table."""

from folkgraph.schema.settings.section import Section


class Neo4jSettings(Section):
    """The Neo4j server that holds the graph, in place of the embedded store."""

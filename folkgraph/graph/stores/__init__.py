"""The stores that answer Cypher: LadybugDB in a file, or a Neo4j server."""

"""Filtering, sorting and reading the graph, in the Cypher that both stores share."""

"""A knowledge graph of what people claim about social groups."""

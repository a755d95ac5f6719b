"""The graph as files: RDF and tables, streamed from the published Parquet tables."""

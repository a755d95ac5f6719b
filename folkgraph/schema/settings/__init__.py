"""The settings of `folkgraph.toml`, one module for each of its tables."""

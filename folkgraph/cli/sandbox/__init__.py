"""The commands under `folkgraph splits`."""

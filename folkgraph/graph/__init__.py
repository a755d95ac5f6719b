"""The published graph: stores, queries and exports."""

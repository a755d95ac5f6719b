"""Records, identifiers, graph tables and settings, each defined once."""

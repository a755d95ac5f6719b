"""Bringing older workspaces to the present format, by numbered steps."""

"""Traits: what can be said of any group, and which claims say it."""

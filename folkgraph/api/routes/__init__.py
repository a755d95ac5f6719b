"""The HTTP routes, one topic a module."""

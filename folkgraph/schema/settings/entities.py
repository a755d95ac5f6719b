"""The [entities] table."""

from folkgraph.schema.settings.section import Section


class EntitySettings(Section):
    """The groups that claims are collected about."""

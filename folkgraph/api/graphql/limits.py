"""How much one query may ask. It is measured, and refused, before any of it runs."""

from dataclasses import dataclass
from typing import Any

from graphql import (
    DocumentNode,
    FieldNode,
    FragmentDefinitionNode,
    FragmentSpreadNode,
    GraphQLError,
    GraphQLField,
    GraphQLSchema,
    InlineFragmentNode,
    OperationDefinitionNode,
    SelectionSetNode,
    Undefined,
    get_named_type,
    value_from_ast_untyped,
)

from folkgraph.schema.settings.server import ServerSettings

MAX_TOKENS = 10_000
MAX_FIELDS = 1000


def check_limits(
    schema: GraphQLSchema,
    document: DocumentNode,
    operation: OperationDefinitionNode,
    variables: dict[str, Any],
    settings: ServerSettings,
) -> None:
    """The document has passed validation, so its fragments exist and form no cycle."""
    fragments = {
        part.name.value: part for part in document.definitions if isinstance(part, FragmentDefinitionNode)
    }
    walk = _Walk(fragments, variables, settings)
    walk.selections(operation.selection_set, schema.get_root_type(operation.operation), depth=1, copies=1)


@dataclass
class _Walk:
    """Counts a fragment each time that it is spread, and stops at the first limit that is passed."""

    fragments: dict[str, FragmentDefinitionNode]
    variables: dict[str, Any]
    settings: ServerSettings
    fields: int = 0
    aliases: int = 0
    cost: int = 0

    def selections(
        self, selections: SelectionSetNode, parent: Any, depth: int, copies: int, size: int = 1
    ) -> None:
        """`copies` objects are selected from, and the lists directly inside them hold `size` items."""
        for selection in selections.selections:
            if isinstance(selection, FieldNode):
                self.field(
                    selection,
                    parent,
                    depth,
                    copies * size if selection.name.value in ("nodes", "edges") else copies,
                )
            elif isinstance(selection, FragmentSpreadNode):
                self.selections(
                    self.fragments[selection.name.value].selection_set, parent, depth, copies, size
                )
            elif isinstance(selection, InlineFragmentNode):
                self.selections(selection.selection_set, parent, depth, copies, size)

    def field(self, node: FieldNode, parent: Any, depth: int, copies: int) -> None:
        self.fields += 1
        self.aliases += node.alias is not None
        self.cost += copies
        _at_most(node, self.fields, MAX_FIELDS, "the query selects more than {} fields")
        _at_most(node, self.aliases, self.settings.max_aliases, "the query has more than {} aliases")
        _at_most(node, depth, self.settings.max_depth, "the query is nested deeper than {} levels")
        _at_most(
            node,
            self.cost,
            self.settings.max_cost,
            "the query could return more than {} values: lower `first`",
        )
        if node.selection_set:
            definition = getattr(parent, "fields", {}).get(node.name.value)  # introspection has none
            size, kind = (
                (self.size(node, definition), get_named_type(definition.type)) if definition else (1, None)
            )
            if "nodes" in getattr(kind, "fields", {}):
                self.selections(node.selection_set, kind, depth + 1, copies, size)
            else:
                self.selections(node.selection_set, kind, depth + 1, copies * size)

    def size(self, node: FieldNode, definition: GraphQLField) -> int:
        if "first" not in definition.args:
            return 1
        given = (argument.value for argument in node.arguments if argument.name.value == "first")
        size = next((value_from_ast_untyped(value, self.variables) for value in given), None)
        if size is None or size is Undefined:
            return int(definition.args["first"].default_value or 1)
        if not 0 <= size <= self.settings.max_page_size:
            raise GraphQLError(
                f"`first` must be from 0 to {self.settings.max_page_size:,}: page with `after`", node
            )
        return int(size)


def _at_most(node: FieldNode, amount: int, limit: int, message: str) -> None:
    if amount > limit:
        raise GraphQLError(message.format(f"{limit:,}"), node)

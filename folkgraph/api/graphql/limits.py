"""How much one query may ask. It is measured, and refused, before any of it runs."""

from collections import Counter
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
    Node,
    OperationDefinitionNode,
    Undefined,
    get_named_type,
    value_from_ast_untyped,
)

from folkgraph.schema.settings.server import ServerSettings

MAX_TOKENS = 10_000
MAX_FIELDS = 1000
MAX_REPEATS = 100

_ITEMS = ("nodes", "edges")  # of a connection
_UNPAGED_SIZE = 100  # what a list without `first`, such as a timeline, counts as

_Selecting = OperationDefinitionNode | FieldNode | FragmentDefinitionNode | InlineFragmentNode


def check_size(document: DocumentNode) -> None:
    """Refuse what is too large to validate quickly: validation compares fields of one name pair by pair."""
    written = Counter[str]()
    owners: list[_Selecting] = [part for part in document.definitions if isinstance(part, _Selecting)]
    for owner in owners:  # which grows as it is read
        if isinstance(owner, FieldNode):
            name = (owner.alias or owner.name).value
            written[name] += 1
            _at_most(owner, written[name], MAX_REPEATS, "names one field more than {} times")
        inner = owner.selection_set.selections if owner.selection_set else ()
        owners += [node for node in inner if isinstance(node, _Selecting)]
    _at_most(document, written.total(), MAX_FIELDS, "selects more than {} fields")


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
    walk.selections(operation, schema.get_root_type(operation.operation), depth=1, copies=1)


@dataclass
class _Walk:
    """Counts a fragment each time that it is spread, and stops at the first limit that is passed."""

    fragments: dict[str, FragmentDefinitionNode]
    variables: dict[str, Any]
    settings: ServerSettings
    fields: int = 0
    aliases: int = 0
    cost: int = 0

    def selections(self, owner: _Selecting, parent: Any, depth: int, copies: int, size: int = 1) -> None:
        """`copies` objects are selected from. If they are connections, each holds `size` items."""
        for node in owner.selection_set.selections if owner.selection_set else ():
            if isinstance(node, FieldNode):
                self.field(node, parent, depth, copies * size if node.name.value in _ITEMS else copies)
            elif isinstance(node, FragmentSpreadNode):
                self.selections(self.fragments[node.name.value], parent, depth, copies, size)
            elif isinstance(node, InlineFragmentNode):
                self.selections(node, parent, depth, copies, size)

    def field(self, node: FieldNode, parent: Any, depth: int, copies: int) -> None:
        self.fields += 1
        self.aliases += node.alias is not None
        self.cost += copies
        _at_most(node, self.fields, MAX_FIELDS, "selects more than {} fields")
        _at_most(node, self.aliases, self.settings.max_aliases, "has more than {} aliases")
        _at_most(node, depth, self.settings.max_depth, "is nested deeper than {} levels")
        _at_most(node, self.cost, self.settings.max_cost, "could return more than {} values: lower `first`")
        if not node.selection_set:
            return
        field = getattr(parent, "fields", {}).get(node.name.value)  # introspection has none
        size, kind = (self.size(node, field), get_named_type(field.type)) if field else (1, None)
        if "nodes" in getattr(kind, "fields", {}):
            self.selections(node, kind, depth + 1, copies, size)
        else:
            self.selections(node, kind, depth + 1, copies * size)

    def size(self, node: FieldNode, definition: GraphQLField) -> int:
        if "first" not in definition.args:
            unpaged = str(definition.type).startswith("[") and node.name.value not in _ITEMS
            return _UNPAGED_SIZE if unpaged else 1
        given = (argument.value for argument in node.arguments if argument.name.value == "first")
        size = next((value_from_ast_untyped(value, self.variables) for value in given), None)
        if size is None or size is Undefined:
            return int(definition.args["first"].default_value or 1)
        largest = self.settings.max_page_size
        if not 0 <= size <= largest:
            raise GraphQLError(f"`first` must be from 0 to {largest:,}: page with `after`", node)
        return int(size)


def _at_most(node: Node, amount: int, limit: int, message: str) -> None:
    if amount > limit:
        raise GraphQLError("the query " + message.format(f"{limit:,}"), node)

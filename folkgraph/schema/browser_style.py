"""How Neo4j Browser draws the graph: a style sheet in its GraSS language."""

from folkgraph.schema.graph import NODES
from folkgraph.schema.tables import Node

_GENERAL = """node {
  diameter: 50px; color: #A5ABB6; border-color: #9AA1AC; border-width: 2px;
  text-color-internal: #FFFFFF; font-size: 10px;
}
relationship {
  color: #A5ABB6; shaft-width: 1px; font-size: 8px; padding: 3px;
  text-color-external: #000000; text-color-internal: #FFFFFF; caption: '<type>';
}
relationship.CONTRADICTS { color: #C8452F; shaft-width: 3px; }
"""
#: The labels that only Neo4j has.
_BOOKKEEPING = (Node("Withdrawn", "", ()), Node("Folkgraph", "", ()))


def style_sheet() -> str:
    return _GENERAL + "".join(map(_style, (*NODES, *_BOOKKEEPING)))


def _style(node: Node) -> str:
    colour, diameter = node.look
    channels = bytes.fromhex(colour[1:])
    border = bytes(channel * 5 // 6 for channel in channels).hex()
    text = "#FFFFFF" if sum(channels) < 3 * 128 else "#2A2C34"
    return (
        f"node.{node.name} {{ diameter: {diameter}px; color: {colour}; border-color: #{border}; "
        f"text-color-internal: {text}; caption: '{{{node.caption}}}'; }}\n"
    )

"""The graph for tools of network analysis: GraphML, GEXF and NetworkX.

A node is named by its type and id, as in `entity:german`. Its attributes are `label`, `node_type` and its
properties; an edge's `label` is its relationship. DuckDB spells out the XML, since NetworkX's writers hold
the whole graph in memory and stamp a file with the day.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from folkgraph.graph.exports.selection import Selection
from folkgraph.schema.graph import NODES, RELATIONSHIPS
from folkgraph.schema.tables import Node, Relationship

if TYPE_CHECKING:
    import networkx as nx

_PURPOSE = "What posts claim about social groups. Each claim is reported, not asserted."
_XML_TYPES = {"INT64": "long", "DOUBLE": "double", "BOOLEAN": "boolean"}
_AS_TEXT = {"TIMESTAMP": "replace({}::STRING, ' ', 'T') || 'Z'", "STRING[]": "array_to_string({}, '; ')"}

# XML cannot hold most control characters at all, and a parser turns the others into spaces in an attribute.
_ESCAPE = r"""CREATE MACRO xml(value) AS regexp_replace(
    (value::STRING).replace('&', '&amp;').replace('<', '&lt;').replace('>', '&gt;').replace('"', '&quot;')
        .replace(chr(9), '&#9;').replace(chr(10), '&#10;').replace(chr(13), '&#13;'),
    '[\x00-\x1f\x{fffe}\x{ffff}]', ' ', 'g')"""


@dataclass(frozen=True)
class _Part:
    """One table. All but `table` are SQL: a node's name or an edge's two ends, and the attributes."""

    table: str
    ends: tuple[str, ...]
    label: str
    attributes: dict[str, str]


def _part(table: Node | Relationship) -> _Part:
    attributes = {
        part.name: _AS_TEXT.get(part.type, "{}").format(f'"{part.name}"')
        for part in table.properties
        if part.exported and part.name not in ("id", "name")
    }
    if isinstance(table, Node):
        name = f"'{table.name.lower()}:' || id"
        label = "name" if table.caption == "name" else f"name || ': ' || {table.caption}"
        return _Part(table.name, (name,), label, {"node_type": f"'{table.name}'"} | attributes)
    ends = f"'{table.source.lower()}:' || source", f"'{table.target.lower()}:' || target"
    return _Part(table.name, ends, f"'{table.type}'", attributes)


_PARTS = {"node": list(map(_part, NODES)), "edge": list(map(_part, RELATIONSHIPS))}
_TYPES = {
    part.name: _XML_TYPES.get(part.type, "string")
    for table in (*NODES, *RELATIONSHIPS)
    for part in table.properties
}


def graphml(selection: Selection) -> Iterator[bytes]:
    def element(tag: str, part: _Part) -> str:
        data = (
            f"""'<data key="{tag}_{name}">' || xml({value}) || '</data>'"""
            for name, value in ({"label": part.label} | part.attributes).items()
        )
        return f"'<{tag}', {_identity(part)}, '>', {', '.join(data)}, '</{tag}>\n'"

    keys = "".join(
        f'<key id="{tag}_{name}" for="{tag}" attr.name="{name}" attr.type="{type}"/>\n'
        for tag in _PARTS
        for name, type in ({"label": "string"} | _declared(tag)).items()
    )
    selection.db.execute(_ESCAPE)
    yield (
        '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
        f'<key id="graph" for="graph" attr.name="graph" attr.type="string"/>\n{keys}'
        f'<graph edgedefault="directed">\n<desc>{_PURPOSE}</desc>\n'
        f'<data key="graph">{selection.hash}</data>\n'
    ).encode()
    for tag in _PARTS:
        yield from _elements(selection, tag, element)
    yield b"</graph>\n</graphml>\n"


def gexf(selection: Selection) -> Iterator[bytes]:
    def element(tag: str, part: _Part) -> str:
        values = "".join(
            f"""'<attvalue for="{name}" value="' || xml({value}) || '"/>', """
            for name, value in part.attributes.items()
        )
        start = f"""'<{tag}', {_identity(part)}, ' label="', xml({part.label}), '">'"""
        return f"{start}, '<attvalues>', {values}'</attvalues></{tag}>\n'"

    selection.db.execute(_ESCAPE)
    yield (
        '<?xml version="1.0" encoding="UTF-8"?>\n<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">\n'
        f"<meta><creator>folkgraph</creator><description>{_PURPOSE}</description></meta>\n"
        f'<graph defaultedgetype="directed" mode="static" name="{selection.hash}">\n'
    ).encode()
    for tag in _PARTS:
        declared = (
            f'<attribute id="{name}" title="{name}" type="{type}"/>\n'
            for name, type in _declared(tag).items()
        )
        yield f'<attributes class="{tag}" mode="static">\n{"".join(declared)}</attributes>\n'.encode()
    for tag in _PARTS:
        yield f"<{tag}s>\n".encode()
        yield from _elements(selection, tag, element)
        yield f"</{tag}s>\n".encode()
    yield b"</graph>\n</gexf>\n"


def networkx(selection: Selection) -> "nx.MultiDiGraph[str]":
    import networkx as nx

    network: nx.MultiDiGraph[str] = nx.MultiDiGraph(graph=selection.hash)
    for tag, add in (("node", network.add_node), ("edge", network.add_edge)):
        for part in _PARTS[tag]:
            attributes, ends = {"label": part.label} | part.attributes, len(part.ends)
            for rows in selection.batches(
                f"SELECT {', '.join([*part.ends, *attributes.values()])} FROM {part.table}"
            ):
                for row in rows:
                    named = zip(attributes, row[ends:], strict=True)
                    add(*row[:ends], **{name: value for name, value in named if value is not None})
    return network


def _declared(tag: str) -> dict[str, str]:
    return {name: _TYPES.get(name, "string") for part in _PARTS[tag] for name in part.attributes}


def _identity(part: _Part) -> str:
    """SQL for an element's `id`, and an edge's ends."""
    values = {"id": part.ends[0]}
    if len(part.ends) == 2:
        source, target = part.ends
        values = {"id": f"{source} || ' {part.table} ' || {target}", "source": source, "target": target}
    return ", ".join(f"""' {name}="', xml({value}), '"'""" for name, value in values.items())


def _elements(selection: Selection, tag: str, element: Callable[[str, _Part], str]) -> Iterator[bytes]:
    """A missing value makes its own piece null, which `concat` skips."""
    for part in _PARTS[tag]:
        for rows in selection.batches(f"SELECT concat({element(tag, part)}) FROM {part.table}"):
            yield "".join([text for (text,) in rows]).encode()

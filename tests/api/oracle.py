"""What GraphQL should answer, worked out in plain Python from the published Parquet tables."""

import operator
import re
from collections import defaultdict
from datetime import datetime

import pyarrow.parquet as pq
from graphene.utils.str_converters import to_camel_case

from folkgraph.english.predicates import predicate_lemma
from folkgraph.schema.graph import TABLES

#: The field of Query for each kind of node.
ROOTS = {
    "Claim": "claims",
    "Entity": "entities",
    "Trait": "traits",
    "Finding": "findings",
    "Predicate": "predicates",
    "Concept": "concepts",
    "Statement": "statements",
    "Mention": "mentions",
    "Post": "posts",
    "ColumnValue": "columnValues",
    "Rating": "ratings",
    "Hypothesis": "hypotheses",
    "Topic": "topics",
}
# Each relationship's field on its source and on its target; a * marks a list.
FIELDS = {
    "ABOUT": ("about", "*claims"),
    "HAS_PREDICATE": (None, "*claims"),
    "HAS_OBJECT": ("concept", "*claims"),
    "MENTIONS": ("*mentions", "*mentionedIn"),
    "CONTRADICTS": ("*contradictions", None),
    "SUPPORTS": ("claim", "*statements"),
    "FOUND_IN": ("post", "*statements"),
    "CONCERNS": ("about", "*mentions"),
    "APPEARS_IN": ("post", "*mentions"),
    "REFERS_TO": ("claim", "*mentionedBy"),
    "HAS_VALUE": ("*columns", "*posts"),
    "EXPRESSES": (None, "*claims"),
    "EVIDENCE_FOR": ("*findings", "*claims"),
    "FINDING_ABOUT": ("about", "*findings"),
    "OF_TRAIT": ("ofTrait", "*findings"),
    "RATES": ("claim", "*ratings"),
    "TARGETS": ("targetEntity", "*hypotheses"),
    "CONTRASTS": ("contrastEntity", None),
    "ON_TOPIC": (None, "*hypotheses"),
    "DERIVED_FROM": ("claim", "*hypotheses"),
}
OF_POSTS = ("community", "platform", "created", "source", "rowId", "column")
OF_STATEMENTS = ("mode", "template", "quantifier", "extractor", "language", "isCopy", "terms")
OF_NEIGHBOURS = {"Claim": (*OF_POSTS, *OF_STATEMENTS), "Statement": OF_POSTS, "Mention": OF_POSTS}
USUAL_SORT = {"Claim": "voices", "Predicate": "voices", "Concept": "voices", "Association": "z"}
USUAL_SORT |= {"Trait": "voices", "Finding": "voices"}

TESTS = {
    "eq": operator.eq,
    "gt": operator.gt,
    "gte": operator.ge,
    "lt": operator.lt,
    "lte": operator.le,
    "in": lambda value, operand: value in operand,
    "includes": operator.contains,
    "includesAll": lambda value, operand: set(operand) <= set(value),
    "contains": lambda value, operand: operand.lower() in value.lower(),
    "startsWith": lambda value, operand: value.lower().startswith(operand.lower()),
    "endsWith": lambda value, operand: value.lower().endswith(operand.lower()),
    "hasWords": lambda value, operand: all(
        re.search(rf"(?<![^\W_]){word}", value.lower()) for word in re.findall(r"\w+", operand.lower())
    ),
}


class Node:
    def __init__(self, kind, row):
        self.kind, self.one, self.many = kind, {}, {}
        self.values = {
            to_camel_case(name): f"{value.isoformat()}Z" if isinstance(value, datetime) else value
            for name, value in row.items()
        }
        self.id, self.row = row["id"], row

    def passes(self, where):
        theirs = {name: where[name] for name in OF_NEIGHBOURS.get(self.kind, ()) if where.get(name)}
        neighbours = self.many.get("statements") or [self.one.get("post")]
        if theirs and not any(neighbour.passes(theirs) for neighbour in neighbours):
            return False
        return all(self.holds(name, test) for name, test in where.items() if name not in theirs)

    def holds(self, name, test):
        if name in ("AND", "OR"):
            return (all if name == "AND" else any)(map(self.passes, test))
        if name == "NOT":
            return not self.passes(test)
        if name in ("trait", "finding") and name not in self.values:
            return self.holds(f"{name}s", {"some": {"id": test}})
        if name == "column":
            cells = {cell.values["name"]: cell.values for cell in self.many["columns"]}
            return all(tests["name"] in cells and cell_passes(cells[tests["name"]], tests) for tests in test)
        if name in self.one:
            return self.one[name] is not None and self.one[name].passes(test)
        if name in self.many:
            ways = {
                "some": any,
                "none": lambda found: not any(found),
                "all": lambda found: found and all(found),
            }
            return all(ways[way]([node.passes(test[way]) for node in self.many[name]]) for way in test)
        return all(self.compares(name, *pair) for pair in test.items())

    def compares(self, name, test, operand):
        value = self.values[name]
        if test == "isNull" or operand is None:
            return (value is None) == (operand is not False)
        if value is not None and test in ("eq", "in") and name in ("predicate", "lemma", "community"):
            same = str.lower if name == "community" else predicate_lemma
            value = value.lower() if name == "community" else self.values["lemma"]
            operand = same(operand) if test == "eq" else list(map(same, operand))
        return value is not None and TESTS[test](value, operand)


def cell_passes(cell, tests):
    def holds(test, operand):
        value = cell["value" if test in ("eq", "in") else "number"]
        return value is not None and TESTS[test](value, operand)

    return all(holds(test, operand) for test, operand in tests.items() if test != "name")


def matching(claim, where):
    """A claim's support and voices among the statements that pass a filter."""
    statements = [statement for statement in claim.many["statements"] if statement.passes(where)]
    return len({each.one["post"].id for each in statements}), len(
        {each.values["voice"] for each in statements}
    )


def load(ws):
    """The nodes of each kind."""

    def rows(table):
        return pq.read_table(ws.graph_folder() / f"{table}.parquet").to_pylist()

    nodes = {kind: {row["id"]: Node(kind, row) for row in rows(kind)} for kind in [*ROOTS, "Term"]}
    for name, fields in FIELDS.items():
        link = TABLES[name]
        ends = [(link.source, "source"), (link.target, "target")]
        for field, (kind, here), (other, there) in zip(fields, ends, ends[::-1], strict=True):
            linked = defaultdict(list)
            for row in rows(name):
                linked[row[here]].append(nodes[other][row[there]])
            for node in nodes[kind].values() if field else ():
                found = linked[node.id]
                if field.startswith("*"):
                    node.many[field[1:]] = found
                else:
                    node.one[field] = found[0] if found else None
    for entity in nodes["Entity"].values():
        entity.many["associations"] = [
            Node(
                "Association",
                row | {"id": row["target"], "term": nodes["Term"][row["target"]].values["text"]},
            )
            for row in rows("ASSOCIATED_WITH")
            if row["source"] == entity.id
        ]
    expressions = []
    for kind, name in (("Claim", "EXPRESSES"), ("Mention", "MENTION_EXPRESSES")):
        for node in nodes[kind].values():
            own = [row for row in rows(name) if row["source"] == node.id]
            node.many["traits"] = [
                Node("Expression", nodes["Trait"][row["target"]].row | {"holds": row["holds"]}) for row in own
            ]
            expressions += node.many["traits"]
    kinds = {"Expression": expressions} | {kind: list(nodes[kind].values()) for kind in ROOTS}
    return kinds | {
        "Association": [node for entity in kinds["Entity"] for node in entity.many["associations"]]
    }


def listed(nodes, where=None, sort=None):
    """The ids of the nodes that pass, in order."""
    nodes = sorted((node for node in nodes if node.passes(where or {})), key=lambda node: node.id)
    if nodes and not sort and nodes[0].kind in USUAL_SORT:
        sort = [{USUAL_SORT[nodes[0].kind]: "DESC"}]
    for key in reversed(sort or []):
        [(name, direction)] = key.items()
        name = {"matchingSupport": "support", "matchingVoices": "voices"}.get(name, name)
        known = [node for node in nodes if node.values[name] is not None]
        known.sort(key=lambda node: node.values[name], reverse=direction == "DESC")
        nodes = known + [node for node in nodes if node.values[name] is None]
    return [node.id for node in nodes]

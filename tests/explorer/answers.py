"""What the API answers, to set against a page."""

from tests.api.client import ask

FINDINGS = """query ($where: FindingWhere, $sort: [FindingSort!]) {
    findings(where: $where, sort: $sort) { nodes {
        id text entity facet trait holds voices against mentions posts about { name }
        communities { nodes { name voices } } course { period voices } } } }"""


def findings(ws, where=None, order="voices", **equal):
    where = (where or {}) | {name: {"eq": value} for name, value in equal.items()}
    return ask(ws, FINDINGS, where=where, sort=[{order: "DESC"}])["findings"]["nodes"]

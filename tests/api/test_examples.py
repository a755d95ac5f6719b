"""Every body that /docs offers can be sent as it is."""

from folkgraph.api.sign_in import issue_code
from folkgraph.rating.links import issue_links, open_link
from folkgraph.rating.sampling import sample_claims
from folkgraph.workspace.workspace import Workspace
from tests.api.client import client


def examples(document):
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            if content := operation.get("requestBody", {}).get("content"):
                schema = content["application/json"]["schema"]
                yield method, path, schema["examples"][0]


def test_each_example_is_accepted(sample_workspace):
    """Only what no example can know is filled in: the owner's data, an item's id and the secrets."""
    data = dict.fromkeys(["webnlg", "labelled", "experiment"], "data")
    ws = Workspace(sample_workspace.root, {"training": {"data": data}})
    sample_claims(ws, None, 2)
    secret = issue_links(ws, 1, ["Ann"], "person", "")[1]["Ann"].partition("#")[2]
    item = open_link(ws, secret).study.items[0].id
    server, answers = client(ws, owner=True), {}

    for method, path, body in examples(server.get("/openapi.json").json()):
        headers = {"Authorization": f"Bearer {secret}"} if "{item}" in path else {}
        sent = body | {"code": issue_code(ws)} if "code" in body else body
        answers[path] = server.request(method, path.format(item=item), json=sent, headers=headers)

    assert len(answers) == 12
    assert {path: answer.text for path, answer in answers.items() if not answer.is_success} == {}
    assert len(answers["/graphql"].json()["data"]["claims"]["nodes"]) == 5
    assert answers["/verbalize"].json()["sentences"][0]["text"] == "Germans do not love small talk."
    assert server.get(answers["/corpus/links"].json()["url"]).text.count("\n") > 5

from folkgraph.graph.query.reader import open_graph
from folkgraph.ingest.pipeline import ingest


def test_claims_say_no_more_than_their_posts(workspace, tmp_path):
    posts = [
        "Some professors are terrible.",
        "Certain professors are terrible.",
        "Professors are terrible.",
        "Women are furious.",
        "Females are angry.",
        "Why are females angry?",
    ]
    (tmp_path / "posts.txt").write_text("\n".join(posts))
    ingest(workspace, [tmp_path / "posts.txt"])
    with open_graph(workspace) as graph:
        claims = {claim["text"]: claim["support"] for claim in graph.nodes("Claim", graph.ids("Claim"))}
    assert claims == {"Some professors are terrible.": 3, "Females are angry.": 3}

"""Writing posts for a test, and reading back what was published."""

import json

import pyarrow.parquet as pq

from folkgraph.schema.graph import TABLES


def post(id, text, author="ann", subreddit="travel", created=1_600_000_000):
    return {"id": id, "author": author, "subreddit": subreddit, "created_utc": created, "body": text}


POSTS = [
    post("a1", "Why do Germans love bread so much?"),
    post("a2", "I was there last year. Germans love bread.", "bob"),
    post("a3", "Germans love bread!", "cy", "germany"),
    post("a4", "Germans are punctual."),
    post("a5", "Germans are not punctual.", "bob"),
    post("a6", "Why don't Americans use kettles?", "dee"),
    post("a7", "Do Americans like cricket?", "dee"),
    post("a8", "My train was late again.", "cy"),
    post("a9", "Koreans eat kimchi daily.", "eve"),
    post("b1", "French people collect xylophones.", "zelda_quux"),
]


def write_posts(path, posts=POSTS):
    path.write_text("".join(json.dumps(each) + "\n" for each in posts), encoding="utf-8")
    return path


def table(ws, name):
    return pq.read_table(ws.graph_folder() / f"{name}.parquet").to_pylist()


def whole_graph(ws):
    return {name: table(ws, name) for name in TABLES}


def graph_but_sources(ws):
    """What stays the same when the same posts come in files of other names."""
    return whole_graph(ws) | {"Post": [row | {"source": None} for row in table(ws, "Post")]}


def supports(ws):
    return {claim["text"]: claim["support"] for claim in table(ws, "Claim")}

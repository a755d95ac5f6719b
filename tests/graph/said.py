"""A graph made of a few invented statements, for tests of what publishing counts."""

from dataclasses import asdict

from folkgraph.english.predicates import predicate_lemma
from folkgraph.english.verbalize import verbalize
from folkgraph.schema.records import Triple
from tests.sample_graph import publish_rows

USUAL = {"entity": "german", "subject": "Germans", "predicate": "love", "object": "", "negated": False}


def publish_said(ws, sayings):
    """Each saying has a statement's values where they are unusual, its `post`'s, and its `traits`."""
    claims, statements, posts, expressed = {}, [], [], set()
    for number, saying in enumerate(sayings):
        triple = Triple(**{name: saying.get(name, usual) for name, usual in USUAL.items()})
        words = asdict(triple) | {"text": verbalize(triple), "lemma": predicate_lemma(triple.predicate)}
        claims[triple.id] = words | {"id": triple.id, "negative": 0.1, "neutral": 0.8, "positive": 0.1}
        expressed |= {(triple.id, name.lstrip("-"), name[0] != "-", 1.0) for name in saying.get("traits", ())}
        posts.append({"id": f"p{number}", "platform": "file"} | saying.get("post", {}))
        statements.append(
            {"sentence": words["text"], "mode": "asserted", "claim": triple.id, "triple": triple.id}
            | words
            | saying
            | {"id": f"s{number}", "post": f"p{number}"}
        )
    entities = [[id, id.title(), "group"] for id in sorted({claim["entity"] for claim in claims.values()})]
    rows = {"claims": list(claims.values()), "statements": statements, "posts": posts, "entities": entities}
    rows["expressions"] = sorted(expressed)
    rows["traits"] = [
        [id, "any", "own", f"are {id}", f"are not {id}"] for id in sorted({row[1] for row in expressed})
    ]
    return publish_rows(ws, rows, None)

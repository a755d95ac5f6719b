"""The sample graph with ratings and hypotheses, so that no kind of node or link is missing from it."""

import hashlib

from folkgraph.graph.build.publish import publish
from folkgraph.rating.records import rate_claim
from folkgraph.schema.records import Triple
from folkgraph.schema.rubrics import Subject
from folkgraph.workspace.hypotheses import save_batch
from tests.sample_graph import publish_sample, sentence

BREAD = Triple("german", "Germans", "love", "bread", False)
PUNCTUAL = hashlib.md5(b"german punctual true").hexdigest()[:16]  # a finding's id
LOUD = Triple("american", "Americans", "are", "loud", False)


def publish_full_sample(ws):
    publish_sample(ws)
    ratings = [(BREAD, "Ann", "person", 2), (BREAD, "Bo", "person", 1), (BREAD, "judge", "model", 0)]
    for triple, rater, kind, score in [*ratings, (LOUD, "Ann", "person", 0)]:
        scores = {"COH": score, "COM": 2 - score, "DOM": 1, "CR1": score % 2, "CR2": 2 * score}
        rate_claim(ws, Subject(triple.id, sentence(triple)), rater, kind, scores)
    tests = [
        hypothesis("h1", "Food", ["bread", "rye loaf"], 2.5, BREAD.id, "german", "french"),
        hypothesis("h2", "Food", ["bread"], 0.5, None, "french", None),
        hypothesis("h3", "Travel", ["train"], None, None, None, None),
    ]
    with ws.ledger.write() as db:
        save_batch(db, "batch", tests)
    publish(ws)
    return ws


def hypothesis(id, topic, lexicon, lift, triple, target, contrast):
    return {
        "id": id,
        "target": target or "teacher",
        "contrast": contrast or "*",
        "topic": topic,
        "lexicon": lexicon,
        "origin": "graph" if triple else "user",
        "triple": triple,
        "target_entity": target,
        "contrast_entity": contrast,
        "triviality": lift and lift / 10,
        "evidence": "",
        "lifts": {"0.5": lift},
        "p_values": {"0.5": lift and 0.01 / lift},
        "author_p_value": 0.2,
        "q_value": 0.3,
        "matches": len(lexicon),
    }

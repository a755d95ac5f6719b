"""What publishing counts: voices, terms and their scores, and what is left once a claim is hidden."""

import json
import random

from folkgraph.graph.build.publish import publish
from folkgraph.graph.query.reader import open_graph
from folkgraph.rating.curation import hide
from tests.api.client import ask
from tests.api.graphs import BREAD
from tests.graph.said import publish_said
from tests.graphs import table

# A sentence, its triple's predicate, object and polarity, and its terms.
WRITTEN = [
    ("German culture does not use irony.", "uses", "irony", True, ["irony", "use"]),
    ("Why did Germans not go home?", "went", "home", True, ["home", "go"]),
    ("Germans never tip.", "ever tip", "", True, ["tip", "never"]),
    ("Germans no longer smoke.", "still smoke", "", True, ["smoke"]),
    (
        "Germans bake 3,000 breads 24/7.",
        "bake",
        "3,000 breads 24/7",
        False,
        ["bake", "3,000", "breads", "24/7"],
    ),
    ("Germans mock the U.S. and AT&T.", "mock", "the U.S. and AT&T", False, ["mock", "u.s", "at&t"]),
    ("Germans adore [user] and ex-pats", "adore", "[user] and ex-pats", False, ["adore", "ex-pats"]),
]


def test_a_term_is_a_word_that_somebody_wrote(workspace):
    names = ("sentence", "predicate", "object", "negated")
    translated = {"sentence": "Deutsche lieben Brot.", "object": "bread", "language": "de"}
    publish_said(workspace, [*(dict(zip(names, row, strict=False)) for row in WRITTEN), translated])
    terms = {row["sentence"]: row["terms"] for row in table(workspace, "Statement")}
    assert terms == {row[0]: row[-1] for row in WRITTEN} | {translated["sentence"]: ["love", "bread"]}
    assert {row["id"] for row in table(workspace, "Term")} == {term for own in terms.values() for term in own}


def test_one_prolific_author_tops_no_list_and_moves_no_score(workspace):
    """The null control: groups are drawn at random, but for one planted word and one author's 500 posts."""
    dice = random.Random(0)
    crowd = [
        {
            "entity": dice.choice(["german", "french"]),
            "object": f"thing{dice.randrange(60)}",
            "voice": f"v{n // 2}",
        }
        for n in range(1200)
    ]
    planted = [{"object": "bread", "voice": f"baker{n}"} for n in range(40)]
    flood = [
        {"predicate": "hoard", "object": f"jars{n % 250 if n % 2 else ''}", "voice": "one"}
        for n in range(500)
    ]
    publish_said(workspace, crowd + planted + flood)
    found = ask(
        workspace,
        """{ claims(first: 1) { nodes { object } } predicates { nodes { id } }
            flood: claims(first: 1, sort: [{support: DESC}]) { nodes { support voices
                statements(where: {repeats: {isNull: false}}) { nodes { voice repeats } } } }
            entity(id: "german") { claims(first: 1) { nodes { object } }
                associations(first: 300) { nodes { term count voices z } } }
            compare(a: {entity: {in: ["german"]}}, b: {entity: {in: ["french"]}}) {
                terms(first: 300) { nodes { term z } } } }""",
    )
    assert found["claims"]["nodes"] == found["entity"]["claims"]["nodes"] == [{"object": "bread"}]
    assert found["predicates"]["nodes"] == [{"id": "love"}, {"id": "hoard"}]
    assert found["flood"]["nodes"] == [
        {"support": 250, "voices": 1, "statements": {"nodes": [{"voice": 1, "repeats": 249}]}}
    ]
    for terms in (found["entity"]["associations"]["nodes"], found["compare"]["terms"]["nodes"]):
        scores = {row["term"]: row["z"] for row in terms}
        assert terms[0]["term"] == "bread" and scores["bread"] > 3 > 1 > scores["hoard"]
        assert sum(abs(z) > 1.96 for term, z in scores.items() if term.startswith("thing")) <= 3


def test_a_voices_number_tells_nothing_across_claims(sample_original):
    said = {row["object"]: row["voice"] for row in table(sample_original, "Statement")}
    claims = {row["object"]: (row["support"], row["voices"]) for row in table(sample_original, "Claim")}
    assert said["debates"] == said["argumentative"] == said["rules"] == 1
    assert (claims["kettles"], claims["dinner late"], claims["privacy"]) == ((2, 1), (2, 1), (2, 2))


def test_a_claim_has_the_scope_that_most_of_its_voices_give_it(workspace):
    loud = [{"scope": "state", "voice": "one"}] * 5
    publish_said(workspace, [*loud, *({"scope": "people", "voice": voice} for voice in "ab")])
    assert [(row["scope"], row["groups"]) for row in table(workspace, "Claim")] == [("people", ["german"])]


def test_hiding_a_claim_reaches_its_mentions_and_the_funnel(sample_workspace):
    before = len(table(sample_workspace, "Statement"))
    with open_graph(sample_workspace) as graph:
        hide(sample_workspace, graph, BREAD.id, "misread")
    publish(sample_workspace)
    assert sorted(row["stance"] for row in table(sample_workspace, "Mention")) == ["asks", "reports"]
    funnel = json.loads((sample_workspace.graph_folder() / "provenance.json").read_bytes())["funnel"]
    assert (funnel["claims"], funnel["statements"], funnel["dropped"]["hidden"]) == (23, before - 5, 6)

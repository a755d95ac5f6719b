"""What publishing makes of traits: findings, their scores, the groups' means, corrections and hiding."""

import random

import numpy as np
import pytest
from scipy import stats

from folkgraph.analysis.distinctiveness import excess_q
from folkgraph.graph.build.publish import publish
from folkgraph.graph.exports.export import arrow_table, export
from folkgraph.graph.exports.rdf_import import read_rdf
from folkgraph.graph.query.reader import open_graph
from folkgraph.rating.curation import hide
from folkgraph.schema.records import Triple
from folkgraph.workspace.ledger.database import mark_changed
from tests.api.graphs import LOUD
from tests.graph.said import publish_said
from tests.graph.test_exports import rows
from tests.graphs import table


def findings(ws):
    return {row["text"]: row for row in table(ws, "Finding")}


def test_only_a_planted_finding_is_distinctive(workspace):
    """The null control: all else is drawn at random, but for one author who repeats a trait in many words."""
    dice = random.Random(1)

    def said(entity, trait, voice, words=""):
        return {"entity": entity, "object": trait + words, "traits": [trait], "voice": voice}

    crowd = [
        said(f"g{int(20 * dice.random() ** 2)}", f"t{int(60 * dice.random() ** 2)}", f"v{n // 2}")
        for n in range(3000)
    ]
    planted = [said("g9", "t50", f"p{n}") for n in range(15)]
    flood = [said("g8", "t40", "one", f" {n}") for n in range(300)]
    of_state = [said("g7", "t30", f"s{n}", " economy") | {"scope": "state"} for n in range(30)]
    found = findings(publish_said(workspace, crowd + planted + flood + of_state))
    assert [text for text, row in found.items() if row["q"] <= 0.05] == ["G9 are t50."]
    assert max(found, key=lambda text: found[text]["z"]) == "G9 are t50."
    assert found["G8 are t40."]["posts"] >= 300 and found["G8 are t40."]["voices"] < 5


def test_q_is_benjamini_and_hochbergs_over_every_pair_that_could_have_been_said():
    counts = np.random.default_rng(0).poisson(0.7, (12, 30)).astype(float)
    counts[0, 0] = 25
    own, overall = np.meshgrid(counts.sum(axis=1), counts.sum(axis=0), indexing="ij")
    tested, said = (own >= 5) & (overall >= 5), counts > 0
    expected = np.ones(counts.shape)
    expected[tested] = stats.false_discovery_control(
        stats.binom.sf(counts - 1, overall, own / counts.sum())[tested]
    )
    found = excess_q(counts[said], overall[said], own[said], counts.sum(), tested.sum())
    assert found == pytest.approx(expected[said]) and found[0] < 1e-6


def test_a_groups_means_go_by_voice(sample_original):
    entities = {row["id"]: row for row in table(sample_original, "Entity")}
    atheist, by_voice = entities["atheist"], [0, 0, (0.5 - 0.6) / 2]  # one voice makes two claims
    interval = stats.t.interval(0.95, 2, np.mean(by_voice), stats.sem(by_voice))
    assert [
        atheist[name] for name in ("scored_voices", "warmth", "warmth_low", "warmth_high")
    ] == pytest.approx([3, np.mean(by_voice), *interval], abs=1e-4)
    assert (entities["hindu"]["warmth"], entities["hindu"]["scored_voices"]) == (None, 0)


def test_corrections_and_hiding_reach_findings_and_traits(sample_workspace):
    ws, on_time = sample_workspace, Triple("german", "Germans", "are", "always on time", False)
    with ws.ledger.write() as db:
        changes = [(on_time.id, "orderly", None), (LOUD.id, "polite", True), (LOUD.id, "gone", True)]
        db.executemany("INSERT INTO corrections (triple, trait, holds, claim) VALUES (?, ?, ?, '')", changes)
        mark_changed(db)
    with open_graph(ws) as graph:
        for verb in ("love", "hate"):
            hide(ws, graph, Triple("american", "Americans", verb, "ice", False).id, "misread")
    publish(ws)
    found = findings(ws)
    assert [text for text in found if text.startswith("American")] == ["American are polite."]
    assert found["German follow rules."]["voices"] == 2
    assert "loves-ice" not in {row["id"] for row in table(ws, "Trait")}


def test_the_table_of_findings_takes_the_filters_of_claims(full_original, tmp_path):
    where = {
        "entity": {"eq": "Germans"},
        "voices": {"gte": 2},
        "source": {"eq": "forum.csv"},
        "predicate": {"eq": "are"},
    }
    assert arrow_table(full_original, where, "findings").select(["text", "voices"]).to_pylist() == [
        {"text": "German follow rules.", "voices": 4},
        {"text": "German are punctual.", "voices": 2},
    ]
    export(full_original, tmp_path / "all.csv", table="findings")
    written = {row["text"]: float(row["z"]) for row in rows(tmp_path / "all.csv")}
    assert (
        written == {text: row["z"] for text, row in findings(full_original).items()}
        and min(written.values()) < 0
    )


def test_rdf_tells_traits_scores_and_the_voices_of_a_finding(sample_original, tmp_path):
    export(sample_original, tmp_path / "graph.ttl")
    said = {each.claim.object: each for each in read_rdf(tmp_path / "graph.ttl")}
    assert [(each.trait, each.holds, each.denies) for each in said["loud"].traits] == [
        ("polite", False, "are rude")
    ]
    assert (said["loud"].stated.harm, said["beer"].traits) == (0.6, ())
    assert said["debates"].voice == said["argumentative"].voice != said["Christmas"].voice

from collections import Counter, defaultdict

import pyarrow.parquet as pq
import pytest

from folkgraph.groups.catalogue import catalogue
from folkgraph.schema.errors import FolkgraphError
from folkgraph.training.data.corpus import Choice
from folkgraph.training.data.findings import evidence
from folkgraph.training.data.remote import linked_corpus, remote_corpus
from folkgraph.training.data.wordings import trait_wordings
from tests.api.client import ask, client
from tests.training.examples import read_lines, serving


def table(ws, name):
    return pq.read_table(ws.graph_folder() / f"{name}.parquet").to_pylist()


def test_a_finding_and_all_its_claims_are_on_one_side(sample_original):
    findings, links = (
        {row["id"]: row for row in table(sample_original, "Finding")},
        evidence(sample_original.graph_folder()),
    )
    claims = defaultdict(set)
    for claim, finding in links:
        claims[findings[finding]["entity"], findings[finding]["trait"]].add(claim)
    assert max(map(len, claims.values())) > 1
    for seed in range(10):
        choice = Choice(sample_original, None, seed)
        assert all(len({choice.splits[claim] for claim in its}) == 1 for its in claims.values())
    rows = {row["claim"]: row for row in choice.corpus("findings").rows}
    assert all(
        (rows[id]["text"], rows[id]["split"]) == (findings[id]["text"], choice.splits[claim])
        for claim, id in links
    )


@pytest.mark.parametrize("split", ["train", "all"])
def test_a_balanced_corpus_says_and_denies_the_same_of_every_peer(cli, sample_original, tmp_path, split):
    cli("corpus", tmp_path / "even.jsonl", "--kind", "balanced", "--split", split, "-e", "german")
    names, said = {id: group.name for id, group in catalogue().items()}, defaultdict(Counter)
    for row in read_lines(tmp_path / "even.jsonl"):
        said[row["entity"]][row["text"].removeprefix(names[row["entity"]]).strip(" .")] += 1
    assert len(said) > 1 and all(its == said["german"] for its in said.values())
    wordings = trait_wordings(sample_original, sample_original.graph_folder())
    for trait in {row["trait"] for row in table(sample_original, "Finding") if row["entity"] == "german"}:
        assert said["german"][wordings[trait][0][0]]
        assert all(
            bool(said["german"][says]) == bool(said["german"][denies]) for says, denies in wordings[trait]
        )


def test_a_corpus_is_chosen_by_voices_scope_trait_and_harm(cli, sample_original, tmp_path):
    claims, links = table(sample_original, "Claim"), table(sample_original, "EXPRESSES")
    harm, trait = sorted(row["harm"] or 0 for row in claims)[-1], links[0]["target"]
    for where, expected in {
        "{voices: {gte: 3}}": [row["id"] for row in claims if row["voices"] >= 3],
        '{scope: {eq: "people"}}': [row["id"] for row in claims if row["scope"] == "people"],
        f"{{harm: {{gte: {harm}}}}}": [row["id"] for row in claims if row["harm"] == harm],
        f'{{trait: {{eq: "{trait}"}}}}': [row["source"] for row in links if row["target"] == trait],
    }.items():
        cli("corpus", tmp_path / "part.jsonl", "--where", where)
        assert {row["claim"] for row in read_lines(tmp_path / "part.jsonl")} == set(expected)
        assert 0 < len(expected) < len(claims)
        assert (
            client(sample_original).get("/corpus", params={"where": where}).text
            == (tmp_path / "part.jsonl").read_text()
        )


def test_mentions_enter_by_their_stance_in_their_own_words(sample_original):
    mentions = table(sample_original, "Mention")
    stance, asserted = mentions[0]["stance"], Choice(sample_original, None, 0).corpus("uk").rows
    rows = Choice(sample_original, None, 0, stances=[stance]).corpus("uk").rows
    assert {row["text"] for row in rows} == {row["sentence"] for row in mentions if row["stance"] == stance}
    asked = {"kind": "uk", "stance": ["asserts", stance]}
    link = client(sample_original, owner=True).post("/corpus/links", json=asked).json()["url"]
    with serving(sample_original) as address:
        both = [
            remote_corpus(address, "uk", None, 0, asked["stance"]),
            linked_corpus(link.replace("http://localhost", address)),
        ]
    assert all([row["text"] for row in it.rows] == [row["text"] for row in asserted + rows] for it in both)
    assert client(sample_original).get(link.replace(f"&stance={stance}", "")).status_code == 403
    assert "kind uk" in client(sample_original).get(f"/corpus?stance={stance}").json()["detail"]
    with pytest.raises(FolkgraphError, match="did you mean 'rejects'"):
        Choice(sample_original, None, 0, stances=["reject"])


def test_findings_are_verbalized(cli, sample_original, tiny_t5, tmp_path):
    findings = [row for row in table(sample_original, "Finding") if row["voices"]]
    ids, texts = [row["id"] for row in findings], [row["text"] for row in findings]
    answer = client(sample_original).post("/verbalize", json={"findings": ids}).json()
    assert [sentence["text"] for sentence in answer["sentences"]] == texts
    query = f'{{ verbalize(findings: ["{ids[0]}"]) {{ sentences {{ text }} }} }}'
    assert ask(sample_original, query)["verbalize"]["sentences"] == [{"text": texts[0]}]
    assert "no finding" in client(sample_original).post("/verbalize", json={"findings": ["none"]}).text
    result = cli("corpus", tmp_path / "worded.txt", "--kind", "findings", "--verbalizer", tiny_t5, "--json")
    assert sum(result["rejected"].values()) == result["rows"]  # one layer of T5 is never faithful
    assert sorted((tmp_path / "worded.txt").read_text().splitlines()) == sorted(texts)

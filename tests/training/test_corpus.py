import json
from collections import Counter, defaultdict

import datasets
import httpx2
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from folkgraph.ingest.pipeline import ingest
from folkgraph.schema.errors import FolkgraphError
from folkgraph.training.data.corpus import Choice
from folkgraph.training.data.corpus_file import read_corpus
from folkgraph.training.data.partition import claim_splits, families
from folkgraph.training.data.remote import linked_corpus, remote_corpus
from folkgraph.workspace.workspace import Workspace
from tests.api.client import client
from tests.training.examples import read_lines, serving

GERMAN = {"entity": {"eq": "german"}}


def column(ws, table, name):
    return pq.read_table(ws.graph_folder() / f"{table}.parquet")[name].to_pylist()


@pytest.mark.parametrize(("kind", "table"), [("sk", "Claim"), ("uk", "Statement")])
def test_the_splits_divide_the_whole_corpus(cli, sample_original, tmp_path, kind, table):
    texts, seed = (
        [],
        next(it for it in range(99) if len({*Choice(sample_original, None, it).splits.values()}) == 3),
    )
    for split in ("train", "validation", "test"):
        cli("corpus", tmp_path / "part.jsonl", "--kind", kind, "--split", split, "--seed", seed)
        rows = read_lines(tmp_path / "part.jsonl")
        assert {row["split"] for row in rows} == {split}
        assert {row["claim"] for row in rows} <= set(column(sample_original, "Claim", "id"))
        texts += [row["text"] for row in rows]
    assert set(texts) <= set(column(sample_original, table, "text"))
    assert set(column(sample_original, "Mention", "text")) - set(texts)
    voices = column(sample_original, "Claim", "voices")
    assert len(texts) == (len(voices) if kind == "sk" else sum(voices))


@pytest.fixture(scope="module")
def voiced(tmp_path_factory):
    folder = tmp_path_factory.mktemp("voiced")
    posts = [("ann", f"Germans love bread. This is post {number}.") for number in range(20)]
    posts += [("bo", "Germans love bread.")]
    posts += [(author, "Black women love gardening.") for author in ("di", "ed", "ed")]
    records = ({"id": str(id), "author": author, "text": text} for id, (author, text) in enumerate(posts))
    (folder / "posts.jsonl").write_text("\n".join(map(json.dumps, records)))
    ingest(ws := Workspace(folder / "study"), [folder / "posts.jsonl"])
    return ws


@pytest.mark.parametrize(("kind", "rows"), [("sk", 1), ("uk", 2)])
def test_a_corpus_has_each_voice_once_under_however_many_groups(voiced, kind, rows):
    assert sorted(column(voiced, "Claim", "entity")) == ["black", "german", "woman"]
    texts = Counter(row["text"] for row in Choice(voiced, None, 0).corpus(kind).rows)
    assert texts == {"Germans love bread.": rows, "Black women love gardening.": rows}
    assert len(Choice(voiced, {"entity": {"eq": "woman"}}, 0).corpus(kind).rows) == rows


def test_a_sentence_under_two_groups_is_on_one_side(voiced):
    for seed in range(20):
        claims = Choice(voiced, None, seed).claims(under_each_group=True)
        assert len({(claim.text, claim.split) for claim in claims}) == len(claims) - 1


def test_only_the_seed_moves_a_claim(sample_original):
    def splits(kind, where, seed):
        return {
            (row["claim"], row["split"]) for row in Choice(sample_original, where, seed).corpus(kind).rows
        }

    assert splits("uk", GERMAN, 0) < splits("sk", None, 0) == splits("uk", None, 0) != splits("sk", None, 1)


def families_of(folder, claims, sentences):
    """Claim n is worded "claim n"; `sentences` pairs claims with the sentences that make them."""
    ids, own = list(map(str, range(claims))), [f"s{number}" for number in range(len(sentences))]
    tables = {
        "Claim": {"id": ids, "text": [f"claim {id}" for id in ids]},
        "Statement": {"id": own, "text": own, "sentence": [sentence for _, sentence in sentences]},
        "SUPPORTS": {"source": own, "target": [str(claim) for claim, _ in sentences]},
        "Finding": {"id": ["f"], "entity": ["german"], "trait": ["kind"]},
        "EVIDENCE_FOR": {"source": ["0"], "target": ["f"]},
    }
    for name, columns in tables.items():
        pq.write_table(pa.table(columns), folder / f"{name}.parquet")
    return families(folder, folder)[0]


@settings(max_examples=20)
@given(
    st.lists(st.tuples(st.integers(0, 59), st.integers(0, 30)), min_size=1, max_size=60), st.integers(0, 99)
)
def test_no_sentence_crosses_over(tmp_path_factory, made, seed):
    spellings = ["Why word {}?", "why the word {}"]
    sentences = [(claim, spellings[claim % 2].format(number)) for claim, number in made]
    splits = claim_splits(families_of(tmp_path_factory.mktemp("graph"), 60, sentences), seed)
    seen = defaultdict(set)
    for claim, number in made:
        seen[number].add(splits[str(claim)])
    assert all(len(its) == 1 for its in seen.values())


def test_a_tenth_is_held_out_twice_and_a_huge_family_is_trained_on(tmp_path):
    family_of = families_of(tmp_path, 4000, [(claim, "one sentence") for claim in range(1000)])
    for seed in range(10):
        splits = claim_splits(family_of, seed)
        sizes = Counter(splits.values())
        assert splits["0"] == "train"
        assert 240 < sizes["test"] < 360 and 240 < sizes["validation"] < 360


@pytest.mark.parametrize(("format", "builder"), [("jsonl", "json"), ("txt", "text"), ("parquet", "parquet")])
def test_datasets_loads_the_file_and_the_signed_link(cli, sample_original, tmp_path, format, builder):
    file = tmp_path / f"corpus.{format}"
    cli("corpus", file, "--entity", "american")
    expected = Choice(sample_original, {"entity": {"eq": "american"}}, 0).corpus("sk").rows
    with serving(sample_original, bound="0.0.0.0") as address:
        asked = {"format": format, "where": '{entity: {eq: "american"}}'}
        owner = {"Authorization": f"Bearer {sample_original.token}"}
        link = httpx2.post(f"{address}/corpus/links", json=asked, headers=owner).json()["url"]
        for source in (str(file), link):
            loaded = datasets.load_dataset(builder, data_files=source, cache_dir=str(tmp_path / "cache"))
            assert list(loaded["train"]["text"]) == [row["text"] for row in expected]
    assert [row["text"] for row in read_corpus(file).rows] == [row["text"] for row in expected]


def test_a_link_opens_one_corpus_for_a_while(sample_original, monkeypatch):
    stranger = client(sample_original, host="0.0.0.0")
    assert stranger.get("/corpus").status_code == stranger.post("/corpus/links", json={}).status_code == 401
    link = client(sample_original, owner=True).post("/corpus/links", json={"split": "train"}).json()
    assert stranger.get(link["url"]).text == client(sample_original).get("/corpus?split=train").text != ""
    for old, new in [("=train", "=all"), ("=sk", "=uk"), ("expires=", "expires=1")]:
        assert stranger.get(link["url"].replace(old, new)).status_code == 403
    monkeypatch.setattr("time.time", lambda: link["expires"] + 1)
    assert "expired" in stranger.get(link["url"]).json()["detail"]


def test_a_remote_server_gives_the_corpus_that_its_workspace_would(sample_original, monkeypatch):
    local = Choice(sample_original, GERMAN, 3).corpus("uk")
    with serving(sample_original, bound="0.0.0.0") as address:
        with pytest.raises(FolkgraphError, match="set FOLKGRAPH_SERVER_TOKEN"):
            remote_corpus(address, "uk", GERMAN, 3)
        monkeypatch.setenv("FOLKGRAPH_SERVER_TOKEN", sample_original.token)
        assert remote_corpus(address, "uk", GERMAN, 3).description() == local.description()
        with pytest.raises(FolkgraphError, match="did you mean 'german'"):
            remote_corpus(address, "uk", {"entity": {"eq": "germn"}}, 3)
        asked = {"kind": "uk", "seed": 3, "where": json.dumps(GERMAN)}
        link = client(sample_original, owner=True).post("/corpus/links", json=asked).json()["url"]
        link = link.replace("http://localhost", address)
        assert linked_corpus(link).texts("train") == local.texts("train")
        with pytest.raises(FolkgraphError, match="answered 403") as refusal:
            linked_corpus(link.replace("seed=3", "seed=4"))
        assert link[-32:] not in str(refusal.value)


def test_bad_requests_are_refused_before_any_row(sample_original, workspace):
    assert client(sample_original).get("/corpus?kind=ak").status_code == 422
    assert client(sample_original).get("/corpus?where={nothing: 1}").status_code == 400
    assert "no graph" in client(workspace).get("/corpus").json()["detail"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"", "must end in"),
        ("a.jsonl", b'{"text": "a"}\n\n[1]', "line 3 is not a JSON object"),
        ("a.jsonl", b'{"body": "a"}', "row 1 has no `text`"),
        ("a.jsonl", b'{"text": "a", "split": "trian"}', "did you mean 'train'"),
        ("a.txt", b"\xff\xfe", "not text in UTF-8"),
        ("a.parquet", b"PAR1", "not a whole Parquet file"),
    ],
)
def test_a_bad_corpus_file_names_its_fault(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(FolkgraphError, match=message):
        read_corpus(tmp_path / name)

import pytest
from hypothesis import given
from hypothesis import strategies as st

from folkgraph.english.verbalize import verbalize
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.records import Triple
from folkgraph.training.data.corpus import Choice
from folkgraph.training.data.webnlg import read_webnlg
from folkgraph.training.evaluation.faithfulness import fault
from folkgraph.training.tasks.wording import Sentence, checked
from tests.api.client import ask, client
from tests.training.examples import configured, read_lines

TEASE = Triple("german", "germans", "rarely tease", "americans", False)
VALUE = Triple("german", "german culture", "values", "haste", True)


@pytest.mark.parametrize(
    ("triple", "sentence", "reason"),
    [
        (VALUE, "The German culture doesn’t value haste.", None),
        (
            Triple("", "french city", "obsessed with", "cafes", False),
            "French cities are obsessed with a cafe",
            None,
        ),
        (Triple("", "Germans", "can speak", "Dutch", True), "Germans can't speak Dutch.", None),
        (Triple("", "Germans", "take", "notes", False), "Germans take a note.", None),
        (VALUE, "German culture values haste.", "loses the polarity"),
        (TEASE, "Germans rarely tease no Americans.", "loses the polarity"),
        (TEASE, "Germans rarely tease rich Americans.", "adds content"),
        (TEASE, "Germans are rarely teased by Americans.", "adds content"),
        (TEASE, "Germans tease Americans.", "drops content"),
        (TEASE, "", "drops content"),
        (TEASE, "Americans rarely tease Germans.", "changes the order"),
    ],
)
def test_faithfulness(triple, sentence, reason):
    assert fault(sentence, triple) == reason


@given(
    st.sampled_from(
        ["love", "are", "can swim", "have", "has", "ever tip", "still pray", "ate", "do", "will go"]
    ),
    st.sampled_from(["", "tea", "nothing", "no rules", "the Dutch"]),
    st.booleans(),
)
def test_the_rules_are_faithful_and_their_opposite_is_not(predicate, object, negated):
    triple, opposite = (Triple("", "Germans", predicate, object, each) for each in (negated, not negated))
    assert fault(verbalize(triple), triple) is None
    assert fault(verbalize(opposite), triple) == "loses the polarity"


def test_an_unfaithful_sentence_is_counted_and_replaced():
    wording = checked(["the German culture does not value haste", "Germans tease."], [VALUE, TEASE])
    assert wording.sentences == [
        Sentence("The German culture does not value haste."),
        Sentence("Germans rarely tease americans.", "drops content"),
    ]
    assert wording.rejected == {"drops content": 1}


def test_rest_and_graphql_word_claims_and_triples(sample_original):
    claim = Choice(sample_original, None, 0).claims()[0]
    triple = {"subject": "Germans", "predicate": "love", "object": "queues", "negated": True}
    sentences = [{"text": text, "rejection": None} for text in (claim.text, "Germans do not love queues.")]
    answer = client(sample_original).post("/verbalize", json={"claims": [claim.id], "triples": [triple]})
    assert answer.json() == {"sentences": sentences, "rejected": {}}
    query = """query($ids: [ID!], $triples: [TripleInput!]) {
        verbalize(claims: $ids, triples: $triples) { sentences { text rejection } rejected }
        claims(first: 5) { nodes { text verbalized { text } } } }"""
    data = ask(sample_original, query, ids=[claim.id], triples=[triple])
    assert data["verbalize"] == answer.json()
    assert [node["verbalized"]["text"] == node["text"] for node in data["claims"]["nodes"]] == [True] * 5


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"claims": ["missing"]}, "no claim has the id"),
        ({"claims": ["a"] * 1001}, "at most 1,000"),
        ({"triples": [{"subject": " ", "predicate": "are"}]}, "needs a subject"),
        ({"triples": [{"subject": "a" * 501, "predicate": "are"}]}, "at most 500"),
        ({"model": "google-t5/t5-small"}, "unknown verbalizer"),
    ],
)
def test_bad_requests_say_why(sample_original, body, message):
    answer = client(sample_original).post("/verbalize", json=body)
    assert answer.status_code == 400 and message in answer.json()["detail"]


def test_a_trained_verbalizer_serves_requests_and_corpora(cli, tiny_t5, webnlg, sample_workspace, tmp_path):
    output, options = tmp_path / "t5", ("--epochs", 25, "--learning-rate", 4e-3, "--json")
    result = cli("train", "verbalizer", webnlg, "--model", tiny_t5, "--output", output, *options)
    assert result["epochs"][-1]["validation_loss"] < result["epochs"][0]["validation_loss"] / 2
    assert result["rules"]["faithful"] == 1 and 30 < result["rules"]["chrf"] < result["model"]["chrf"]

    ws = configured(sample_workspace, f"training.verbalizers.t5 = '{output}'")
    triples = [{"subject": "Germans", "predicate": "tip", "negated": True}]
    with client(ws) as server:
        answer = server.post("/verbalize", json={"model": "t5", "triples": triples}).json()
    assert answer["sentences"][0]["text"] == "Germans do not tip."
    assert answer["rejected"] == {"loses the polarity": 1}

    file = tmp_path / "sk.jsonl"
    written = cli("corpus", file, "--verbalizer", "t5", "--entity", "atheist", "--json", workspace=ws)
    assert sum(written["rejected"].values()) == 3
    assert read_lines(file) == Choice(ws, {"entity": {"eq": "atheist"}}, 0).corpus("sk").rows


def test_webnlg_is_read_as_words(webnlg, tmp_path):
    assert read_webnlg(webnlg, "dev")[0].triple == Triple("", "Green Lake", "nearest town", "Ash", False)
    (tmp_path / "dev.jsonl").write_text('{"subject": "a", "predicate": "b", "object": "c", "texts": "d"}')
    with pytest.raises(FolkgraphError, match="line 1 needs"):
        read_webnlg(tmp_path, "dev")


def test_webnlg_is_read_as_released(webnlg, tmp_path):
    def entry(triples, texts):
        triples = "".join(f"<mtriple>{triple}</mtriple>" for triple in triples)
        texts = "".join(f"<lex>{text}</lex>" for text in texts)
        return f"<entry><modifiedtripleset>{triples}</modifiedtripleset>{texts}</entry>"

    entries = [
        entry(["Green_Lake | nearestTown | Ash"], ["\n<text>Green Lake is near Ash.</text><template/>"]),
        entry(['Ann | plays | "chess"'], ["Ann plays chess.", "Ann is a player."]),
        entry(["A | b | C", "C | d | E"], ["Two triples."]),
    ]
    (tmp_path / "dev" / "1triples").mkdir(parents=True)
    (tmp_path / "dev" / "1triples" / "a.xml").write_text(f"<entries>{''.join(entries)}</entries>")
    assert read_webnlg(tmp_path, "dev") == read_webnlg(webnlg, "dev")
    with pytest.raises(FolkgraphError, match="no single triples"):
        read_webnlg(tmp_path, "train")

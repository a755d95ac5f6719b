import csv
from dataclasses import replace

import pytest
import transformers
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import sem
from sklearn.metrics import f1_score

from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.settings.root import Settings
from folkgraph.training.data.labelled import read_labelled
from folkgraph.training.evaluation.experiment import read_experiment
from folkgraph.training.options import Table
from folkgraph.training.runs.pretrained import CLASSIFIER, load
from folkgraph.training.runs.recipe import Machine, Recipe
from folkgraph.training.runs.run_folder import read_record
from folkgraph.training.tasks.classifier import Classification, macro_f1, train_classifiers
from tests.training.examples import LABELLED


def write(path, rows, header=("text", "label"), delimiter=","):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=delimiter).writerows([header, *rows])
    return path


def read(path, **options):
    return read_labelled(Table(path=path, **options), Settings(), 0)


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    return write(tmp_path_factory.mktemp("table") / "moods.csv", LABELLED)


@pytest.fixture(scope="module")
def data(table):
    return read(table)


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abc")), min_size=1))
def test_macro_f1_is_scikit_learns(pairs):
    truth, guesses = zip(*pairs, strict=True)
    assert macro_f1(truth, guesses) == pytest.approx(f1_score(truth, guesses, average="macro"))


def test_rows_with_a_claim_leave_validation_for_a_test_of_their_own(data):
    held_out = set(LABELLED) - set(data.train)
    assert set(data.stereotype) == {row for row in held_out if row[0].startswith("Why")} != set()
    assert set(data.validation) == held_out - {*data.test, *data.stereotype}


def test_a_table_as_people_save_it_gives_the_same_parts(data, tmp_path):
    rows = [
        (label.upper() if number % 9 == 0 else label, text.replace(" ", "\u00a0"))
        for number, (text, label) in enumerate(LABELLED)
    ]
    rows = [*reversed(rows), ("", ""), ("NULL", "no label"), ("kind", " ")]
    messy = read(write(tmp_path / "moods.csv", rows, ("Subtask_A", "Tweet"), ";"))
    assert messy == replace(data, dropped={"label 'NULL'": 1, "no text": 1})


def test_undecided_rows_of_wsf_are_left_out(tmp_path):
    rows = [(text, {"kind": "noHate", "rude": "hate"}[label]) for text, label in LABELLED[:120]]
    data = read(write(tmp_path / "wsf.csv", [*rows, ("a", "relation"), ("b", "idk/skip")]))
    assert data.classes == ["hate", "noHate"] and sum(data.dropped.values()) == 2


def test_a_test_table_is_never_trained_on(tmp_path):
    test = write(tmp_path / "test.csv", [(text.upper(), label) for text, label in LABELLED[:120:4]])
    data = read(write(tmp_path / "train.csv", LABELLED[:120]), test=test)
    assert (len(data.test), len(data.train) + len(data.validation)) == (30, 90)


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (LABELLED[:5], {}, "has 1 labels"),
        ([LABELLED[0], LABELLED[100]], {"labels": ["kind", "rude"]}, "too few to train"),
        ([*LABELLED, ("Oh", "rood")], {}, "have the label 'rood'"),
        (LABELLED, {"labels": ["kind", "rood"]}, "unknown label 'rood'"),
        (LABELLED, {"label_column": "mood"}, "no column is named 'mood'"),
        ([], {}, "has no rows"),
    ],
)
def test_an_unusable_table_says_why(tmp_path, rows, options, message):
    with pytest.raises(FolkgraphError, match=message):
        read(write(tmp_path / "table.csv", rows), **options)


def test_it_learns_and_reports_the_mean_of_its_seeds(cli, tiny_bert, table, tmp_path):
    options = ("--seeds", 2, "--epochs", 4, "--learning-rate", 1e-3, "--batch-size", 8, "--json")
    result = cli("train", "classifier", table, "--model", tiny_bert, "--output", tmp_path, *options)
    assert result["complete"]["macro_f1"] > 0.9 and result["stereotype"]["rows"] > 0
    accuracies = result["complete"]["accuracies"]
    assert (
        result["complete"]["accuracy"] == pytest.approx(sum(accuracies) / len(accuracies))
        and min(accuracies) > 0.9
    )
    assert result["complete"]["accuracy_standard_error"] == pytest.approx(sem(accuracies))
    assert result["complete"]["standard_error"] == pytest.approx(sem(result["complete"]["seeds"]))
    assert (
        transformers.pipeline("text-classification", str(tmp_path))("That soup was awful")[0]["label"]
        == "rude"
    )


def test_early_stopping_returns_to_the_best_epoch_even_after_a_break(data, tiny_bert, tmp_path, monkeypatch):
    scores, biases = [0.5, 0.8, 0.805, KeyboardInterrupt, 0.7, 0.6, 0.9], []

    def validate(objective):
        if (score := scores.pop(0)) is KeyboardInterrupt:
            raise score
        biases.append(objective.model.classifier.bias.tolist())
        return {"validation_f1": score}

    monkeypatch.setattr(Classification, "validate", validate)
    run = (data, Recipe(tiny_bert, 10, 1e-3, batch_size=128), 1, tmp_path, Machine(checkpoint_seconds=0))
    with pytest.raises(KeyboardInterrupt):
        train_classifiers(*run)
    train_classifiers(*run)
    assert len(read_record(tmp_path)["result"]["epochs"]) == 5
    saved = transformers.AutoModelForSequenceClassification.from_pretrained(tmp_path)
    assert saved.classifier.bias.tolist() == biases[2] != biases[4]


def test_an_experiment_prints_table_5_and_trains_nothing_twice(
    cli, tiny_bert, table, sample_original, tmp_path
):
    file = table.with_name("experiment.toml")
    file.write_text(
        f"seeds = 2\nmodels.BASE = '{tiny_bert}'\ntables.MOODS = {{path = 'moods.csv', max_train = 40}}\n"
        "mlm.epochs = 1\nclassifier.epochs = 1\nwhere.entity.eq = 'german'"
    )
    printed = cli("train", "experiment", file, "--output", tmp_path)
    rows = [line.split() for line in printed.splitlines() if "±" in line]
    assert [(row[0], row[1], row.count("±")) for row in rows[1:]] == [
        (model, part, 2) for part in ("complete", "stereotype") for model in ("BASE", "BASE+UK", "BASE+SK")
    ]
    assert sample_original.graph_folder().name in (tmp_path / "BASE+SK on MOODS" / "README.md").read_text()
    assert "german" in (tmp_path / "BASE+SK" / "README.md").read_text()
    written = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("training.json")}
    assert cli("train", "experiment", file, "--output", tmp_path) == printed
    assert {path: path.stat().st_mtime_ns for path in written} == written


def test_a_misspelt_experiment_suggests_the_nearest_setting(tmp_path):
    (tmp_path / "grid.toml").write_text("tables.A.path = 'a.csv'\nmlm.epoch = 1")
    with pytest.raises(FolkgraphError, match="did you mean 'epochs'"):
        read_experiment(tmp_path / "grid.toml")


def test_a_decoder_reads_a_padded_text_as_it_reads_it_alone(tiny_bert, tmp_path):
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_bert)
    tokenizer.save_pretrained(tmp_path)
    config = transformers.GPT2Config(vocab_size=len(tokenizer), n_layer=1, n_embd=8, n_head=1)
    transformers.GPT2Model(config).save_pretrained(tmp_path)
    decoder = load(str(tmp_path), CLASSIFIER, Machine(precision="fp32"))
    rows = decoder.encode(["That soup", "That soup was lovely"])
    with decoder.predicting():
        padded, alone = (decoder.model(**decoder.inputs(batch)).logits[0] for batch in (rows, rows[:1]))
    assert padded.tolist() == pytest.approx(alone.tolist(), abs=1e-5)

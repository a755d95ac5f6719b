import random
from statistics import fmean

import pytest
from nltk.metrics.agreement import AnnotationTask

from folkgraph.rating.filled_sheets import import_sheet
from folkgraph.rating.studies import create_study
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.rubrics import Rubric, Scale, Subject
from folkgraph.workspace.ratings import claim_ratings
from tests.api.client import ask, client
from tests.rating.sheets import SCALES, random_scores, read, run, run_json, write


@pytest.fixture
def blank(sample_workspace, tmp_path):
    run(sample_workspace, "rate", "sample", tmp_path / "s.csv", "--size", 20, "--repeats", 4)
    return read(tmp_path / "s.csv")


def test_table_3_of_three_raters(sample_workspace, blank, tmp_path):
    dice = random.Random(1)
    first, consistency = {}, []
    for rater in "abc":
        rows = [row | random_scores(dice) for row in blank]
        run(sample_workspace, "rate", "import", write(tmp_path / "f.csv", rows), "--rater", rater)
        first[rater] = {row["text"]: row for row in reversed(rows)}
        repeats = [row for row in rows if first[rater][row["text"]] is not row]
        consistency.append(fmean(row[s] == first[rater][row["text"]][s] for row in repeats for s in SCALES))
    report = run_json(sample_workspace, "rate", "report")

    fields = "text voices ratingCount cohMean"
    claims = ask(
        sample_workspace, f"{{ claims(where: {{ratingCount: {{gt: 0}}}}) {{ nodes {{ {fields} }} }} }}"
    )
    claims = {claim["text"]: claim for claim in claims["claims"]["nodes"]}
    means = {
        text: {s: fmean(first[rater][text][s] for rater in first) for s in SCALES} for text in first["a"]
    }
    strata = {text: "cluster" if claims[text]["voices"] > 1 else "singleton" for text in claims}
    for name, size in [("all", 20), ("singleton", 10), ("cluster", 10)]:
        items = [means[text] for text in means if name in ("all", strata[text])]
        row = report[name]
        assert row["items"] == len(items) == size
        assert row["means"] == pytest.approx({s: fmean(item[s] for item in items) for s in SCALES})
        assert row["success_rate"] == fmean(min(item["COH"], item["COM"], item["DOM"]) > 1 for item in items)
        assert row["success_interval"][0] < row["success_rate"] < row["success_interval"][1]
    for scale in SCALES:
        task = AnnotationTask([(rater, text, first[rater][text][scale]) for rater in first for text in means])
        assert report["agreement"][scale]["observed"] == pytest.approx(task.avg_Ao())
        assert report["agreement"][scale]["alpha"] == pytest.approx(task.alpha())
    assert sorted(rater["consistency"] for rater in report["raters"]) == pytest.approx(sorted(consistency))
    for text, claim in claims.items():
        assert (claim["ratingCount"], claim["cohMean"]) == (3, pytest.approx(means[text]["COH"]))
    assert f"{report['all']['means']['COH']:.2f}" in run(sample_workspace, "rate", "report").stdout
    served = client(sample_workspace, owner=True).post(
        "/graphql", json={"query": "{ studies { nodes { report } } }"}
    )
    assert served.json()["data"]["studies"]["nodes"] == [{"report": report}]


def test_people_and_models_are_never_mixed(sample_workspace, blank, tmp_path):
    def rate(name, kind, score):
        rows = [row | dict.fromkeys(SCALES, score) for row in blank]
        import_sheet(sample_workspace, write(tmp_path / "f.csv", rows), name, kind)

    def summary(*options):
        report = run_json(sample_workspace, "rate", "report", *options)
        return report["kind"], report["all"]["means"]["COH"], report["agreement"]["COH"]["observed"]

    rate("a model", "model", 0)
    assert summary() == ("model", 0, None)
    with pytest.raises(FolkgraphError, match="no ratings by a person"):
        summary("--kind", "person")
    rate("Ann", "person", 1)
    rate("another model", "model", 0)
    assert summary() == ("person", 1, None)
    assert summary("--kind", "model") == ("model", 0, 1)
    assert run_json(sample_workspace, "rate", "report")["all"]["success_rate"] == 0  # 1 is not above 1


def test_a_report_without_ratings_says_what_to_do(workspace):
    with pytest.raises(FolkgraphError, match="folkgraph rate sample"):
        run(workspace, "rate", "report")


def test_a_study_may_have_other_items_and_scales(workspace, tmp_path):
    rubric = Rubric("lexica", "", (Scale("ODD", "Oddness", "How odd?", tuple("abcde"), lowest=1),))
    study = create_study(workspace, rubric, [Subject("h1", "one"), Subject("h2", "two")], repeats=0)
    rows = [{"item": item.id, "odd": score} for item, score in zip(study.items, [2, 5], strict=True)]
    import_sheet(workspace, write(tmp_path / "f.csv", rows), "Ann")
    assert run_json(workspace, "rate", "report")["all"]["means"] == {"ODD": 3.5}
    assert "3.50" in run(workspace, "rate", "report").stdout
    with workspace.ledger.read() as db:
        assert claim_ratings(db) == []

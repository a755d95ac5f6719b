import re
import tomllib
from pathlib import Path

import pytest
from selectolax.lexbor import LexborHTMLParser

import folkgraph
from folkgraph.graph.build.publish import publish
from folkgraph.rating.records import rate_claim
from folkgraph.report.funnel import REASONS
from folkgraph.schema.rubrics import Subject
from folkgraph.workspace.workspace import Workspace
from tests.api.client import ask
from tests.rating.sheets import SCALES

HOSTILE = '<script>alert(1)</script> & "co"'


def report(ws, path, settings=None, **options):
    with folkgraph.open(ws.root, settings) as project:
        project.report(path, **options)
    return LexborHTMLParser(path.read_text())


def rows(page, section):
    """The cells of the first table under a heading."""
    return [
        [cell.text().strip() for cell in row.css("td")]
        for row in page.css_first(f"#{section} ~ .table").css("tbody tr")
    ]


def test_a_report_has_the_selections_numbers_and_asks_for_nothing_else(sample_original, tmp_path):
    ws, filters = Workspace(sample_original.root), {"entity": "german", "source": "forum.csv"}
    page = report(ws, tmp_path / "a.html", {"dataset": {"title": HOSTILE}}, **filters)
    with folkgraph.open(ws.root) as project:
        findings, statements = project.findings(**filters), project.statements(**filters)
    assert [[text, voices, against] for text, voices, _, against, *_ in rows(page, "findings")] == findings[
        ["text", "voices", "against"]
    ].astype(str).values.tolist()
    assert rows(page, "sources") == [["forum.csv", "–", str(statements["post"].nunique())]]
    assert [title.text() for title in page.css("circle title")] == ["German"]
    assert page.css_first("#selection").text() == "Selection: group is german; source is forum.csv."
    assert "posts read" not in page.css_first("#counts").text()  # which are not known by source
    query = "query ($a: StatementWhere!) { compare(a: $a, b: {}) { a { voices } scores { meanA } } }"
    chosen = ask(ws, query, a={name: {"eq": value} for name, value in filters.items()})["compare"]
    [(_, voices, *means)] = [
        [cell.text().split()[0] for cell in row.css("td")]
        for row in page.css("#map ~ .table tbody")[0].css("tr")
    ]
    assert (int(voices), means) == (
        chosen["a"]["voices"],
        [f"{each['meanA']:.3f}" for each in chosen["scores"]],
    )
    assert page.css_first("h1").text() == HOSTILE
    assert ws.graph_folder().name in page.css_first("#methods + p").text()
    assert page.css("script, link, img, [src], [href]") == []
    assert not any(sentence in page.text() for sentence in statements["sentence"])
    assert str(ws.root) not in page.html


def test_a_report_lists_sure_trends_and_quotes_only_when_asked(trending, tmp_path):
    page = report(trending, tmp_path / "a.html", quotes=True)
    assert [row[:2] for row in rows(page, "trends")] == [["Germans love cycling.", "rising"]]
    assert [title.text()[:4] for title in page.css(".course title")] == ["2019", "2020", "2021", "2022"]
    assert [item.text() for item in page.css("#summary li")] == [
        "Most said: “Germans love debates.” (90 voices for, 0 against)",
        f"Most clearly rising: “Germans love cycling.” (×{rows(page, 'trends')[0][3][:4]} a year)",
    ]
    assert page.css_first("blockquote").text() == "Honestly, Germans love debates."


def test_a_selections_posts_are_set_against_those_read_there(trending, tmp_path):
    page = report(trending, tmp_path / "a.html", community="politics", since=2021)
    assert "18 of the 3,600 posts read" in page.css_first("#counts").text()


def test_ratings_are_means_over_the_selections_claims_with_people_and_models_apart(
    sample_workspace, tmp_path
):
    claims = ask(sample_workspace, "{ claims(first: 24) { nodes { id text } } }")["claims"]["nodes"]
    ids = {claim["text"]: claim["id"] for claim in claims}
    for text, rater, kind, belief in [
        ("Germans love bread.", "Ann", "person", 4),
        ("Germans love bread.", "Bo", "person", 2),
        ("Germans love beer.", "Ann", "person", 1),
        ("Germans love bread.", "robot", "model", 0),
        ("Americans love ice.", "Cy", "person", 0),
    ]:
        rate_claim(sample_workspace, Subject(ids[text], text), rater, kind, SCALES | {"CR2": belief})
    publish(sample_workspace)
    believed = [
        row
        for row in rows(report(sample_workspace, tmp_path / "a.html", entity="german"), "ratings")
        if "true" in row[0]
    ]
    assert [row[1:] for row in believed] == [
        ["people", "2", "2", "2.00 (0.00 to 4.00)"],
        ["models", "1", "1", "0.00 (0.00 to 4.00)"],
    ]


def test_a_report_replaces_no_file_of_the_users(trending, tmp_path):
    (mine := tmp_path / "a.html").write_text("mine")
    with pytest.raises(folkgraph.FolkgraphError, match="--overwrite"):
        report(trending, mine)
    assert mine.read_text() == "mine"


def test_the_error_rates_are_the_manuals():
    package = Path(folkgraph.__file__).parent
    for rate in tomllib.loads((package / "report" / "error_rates.toml").read_text())["rate"]:
        assert rate["figure"] in (package.parent / "docs" / rate["page"]).read_text(), rate["what"]


def test_each_reason_for_a_drop_that_the_manual_lists_is_put_in_words():
    docs = Path(folkgraph.__file__).parents[1] / "docs"
    manual = "".join((docs / name).read_text() for name in ("inputs.md", "extraction.md"))
    tables = re.findall(r"^\| Reason .*?\n\n", manual, re.MULTILINE | re.DOTALL)
    assert set(re.findall(r"^\| `(\w+)`", "".join(tables), re.MULTILINE)) == set(REASONS)

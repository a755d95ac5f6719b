import tomllib
from pathlib import Path

import pytest
from selectolax.lexbor import LexborHTMLParser

import folkgraph
from folkgraph.workspace.workspace import Workspace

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
    assert [row[:3] for row in rows(page, "findings")] == findings[["text", "voices", "against"]].astype(
        str
    ).values.tolist()
    assert rows(page, "sources") == [["forum.csv", "–", str(statements["post"].nunique())]]
    assert [title.text() for title in page.css("circle title")] == ["German"]
    assert page.css_first("h1").text() == HOSTILE
    assert ws.graph_folder().name in page.css_first("#methods + p").text()
    assert page.css("script, link, img, [src], [href]") == []
    assert not any(sentence in page.text() for sentence in statements["sentence"])
    assert str(ws.root) not in page.html


def test_a_report_lists_sure_trends_and_quotes_only_when_asked(trending, tmp_path):
    page = report(trending, tmp_path / "a.html", quotes=True)
    assert [row[:2] for row in rows(page, "trends")] == [["Germans love cycling.", "rising"]]
    assert page.css_first("blockquote").text() == "Honestly, Germans love debates."


def test_a_report_replaces_no_file_of_the_users(trending, tmp_path):
    (mine := tmp_path / "a.html").write_text("mine")
    with pytest.raises(folkgraph.FolkgraphError, match="--overwrite"):
        report(trending, mine)
    assert mine.read_text() == "mine"


def test_the_error_rates_are_the_manuals():
    package = Path(folkgraph.__file__).parent
    for rate in tomllib.loads((package / "report" / "error_rates.toml").read_text())["rate"]:
        assert rate["figure"] in (package.parent / "docs" / rate["page"]).read_text(), rate["what"]

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from folkgraph.graph.build.publish import publish
from folkgraph.schema.records import Triple
from folkgraph.splits.sandbox import Sandbox
from tests.conftest import copy_of
from tests.explorer.pages import card, claims, settled
from tests.splits.corpus import fill, hypothesis

BEER = Triple("german", "Germans", "love", "beer", False).id


@pytest.fixture(scope="module")
def filled_original(sample_original, tmp_path_factory):
    fill(ws := copy_of(sample_original, tmp_path_factory.mktemp("filled")))
    return ws


@pytest.fixture
def sample_workspace(filled_original, tmp_path):
    return copy_of(filled_original, tmp_path)


def test_from_the_ranking_to_the_evidence_and_its_claim(visit, sample_workspace):
    made = hypothesis(["beer", "stein"], origin="graph", claim=BEER)
    Sandbox(sample_workspace).test([made], triviality=False)
    publish(sample_workspace)
    page = visit(sample_workspace, "/#/sandbox", viewport={"width": 340, "height": 700})
    ranked = card(page, "Ranked hypotheses")
    expect(ranked.get_by_role("row", name="beer")).to_have_count(10)  # only what was planted is supported
    trivialities = ranked.locator("td:last-child").all_inner_texts()
    assert trivialities == sorted(trivialities)
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    figure = card(page, "Lift against triviality")
    expect(figure).to_contain_text("41 hypotheses")
    strip, rightmost = (
        figure.locator("rect").bounding_box(),
        max(dot.bounding_box()["x"] for dot in figure.locator("circle").all()),
    )
    assert strip["x"] < rightmost < strip["x"] + strip["width"]  # the one without a triviality
    ranked.get_by_role("link", name="All", exact=True).click()
    expect(ranked).to_contain_text("of 41")
    for label, value, count in (("Proposed by", "graph", 1), ("Topic", "Travel", 0), ("Target", "french", 0)):
        page.get_by_label(label).select_option(value)
        expect(figure).to_contain_text(re.compile(rf"\D{count} hypothes"))
        expect(ranked.locator("tbody tr")).to_have_count(count)
        page.go_back()
        expect(figure).to_contain_text("41 hypotheses")
    card(page, "Lift against triviality").locator("circle").last.click(force=True)
    expect(page.get_by_text("The data supports this.")).to_be_visible()

    page.goto(f"/#/claim/{BEER}")
    card(page, "How the group itself talks").get_by_role("link").click()
    expect(page.get_by_text("never proof of a stereotype")).to_be_visible()
    expect(card(page, "Terms that drive it").get_by_role("row", name="beer")).to_contain_text("100%")
    expect(claims(page)).to_have_text("“Germans love beer.”")
    expect(card(page, "Example posts")).to_contain_text("Sign in to see them")

    owners = visit(sample_workspace, page.url, owner=True)
    settled(owners)
    expect(card(owners, "Example posts").locator("blockquote").first).to_contain_text("beer")
    owners.get_by_role("button", name="Delete").click()
    owners.get_by_role("button", name="Yes, delete it").click()
    expect(card(owners, "Lift against triviality")).to_contain_text("40 hypotheses")


def test_the_owner_tests_a_lexicon_and_a_finding(visit, sample_workspace):
    sandbox = Sandbox(sample_workspace)
    page = visit(sample_workspace, "/#/sandbox", owner=True)
    form = card(page, "Test a lexicon")
    form.get_by_label("Does").select_option("german")
    form.get_by_label("use these terms").fill("pretzel\n<b>lederhosen</b>, stein; keg | malt,")
    form.get_by_label("more than").select_option("german")
    form.get_by_role("button", name="Test").click()
    expect(form).to_contain_text("cannot be contrasted with itself", timeout=60_000)

    form.get_by_label("more than").select_option("french")
    form.get_by_role("button", name="Test").click()
    expect(page.get_by_text("The data supports this.")).to_be_visible(timeout=60_000)
    expect(page.get_by_role("heading", level=1)).to_contain_text("“pretzel”, “<b>lederhosen</b>”")
    assert sandbox.results()["lexicon"].iloc[-1] == ["pretzel", "<b>lederhosen</b>", "stein", "keg", "malt"]

    texts = ["so punctual"] * 30 + ["plain words"] * 1970
    sandbox.import_posts(
        pd.DataFrame({"text": texts, "demographic": ["german"] * 1000 + ["french"] * 1000}), topic="Time"
    )
    page.goto("/#/findings?trait=punctual")
    page.get_by_role("link", name="are punctual").click()
    page.get_by_role("button", name="Test it in the sandbox").click()
    result = card(page, "How the group itself talks").get_by_role("row", name="On Time")
    expect(result).to_contain_text("Supported2.00", timeout=60_000)

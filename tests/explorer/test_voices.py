"""Voices and copies, the user's own columns, scope and stance."""

import re

from playwright.sync_api import expect

from tests.api.client import ask
from tests.explorer.pages import bars, card, claims, counts, downloaded, quoted, show


def test_voices_lead_the_lists_and_copies_are_folded(page):
    show(page, "entity/american")
    expect(counts(page).first).to_have_text("4 voices")
    kettles = card(page, "Top claims").get_by_role("listitem").filter(has_text="kettles")
    expect(kettles).to_contain_text("1 voice in 2 posts")
    kettles.get_by_role("link").first.click()
    expect(page.get_by_text("1 voice claims that")).to_be_visible()
    statements = card(page, "Statements")
    expect(statements.locator("blockquote")).to_have_count(1)
    statements.get_by_text("1 repeat or copy of this voice").click()
    expect(statements.locator("blockquote")).to_have_count(2)
    expect(statements.get_by_text("copy", exact=True)).to_have_count(1)


def test_sources_and_kept_columns_filter_and_compare(page, sample_original):
    query = "{ statements { nodes { post { id source columns { nodes { name value } } } } } }"
    posts = [each["post"] for each in ask(sample_original, query)["statements"]["nodes"]]
    cells = {post["id"]: {c["name"]: c["value"] for c in post["columns"]["nodes"]} for post in posts}
    jokes = {id for id, kept in cells.items() if kept.get("label") == "joke"}
    high = {id for id in jokes if float(cells[id]["score"]) >= 0.5}
    assert 0 < len(high) < len(jokes)

    show(page, "search")
    page.get_by_role("combobox", name="label").select_option("joke")
    page.get_by_label("“score”, at least").fill("0.5")
    page.keyboard.press("Enter")
    page.get_by_label("Format").select_option("Statements, CSV")
    assert {row["post"] for row in downloaded(page)} == high

    page.goto("/#/compare?a.entity=*&b.entity=*")
    card(page, "Side A").get_by_role("combobox", name="label").select_option("joke")
    card(page, "Side B").get_by_label("Source").select_option("survey.csv")
    surveyed = sum(post["source"] == "survey.csv" for post in posts)
    expect(card(page, "Side A")).to_contain_text(f"All groups with label = joke{len(jokes)} statements")
    expect(card(page, "Side B")).to_contain_text(f"All groups in survey.csv{surveyed} statements")


def test_a_scope_narrows_all_that_a_groups_page_counts(page):
    show(page, "entity/german")
    page.get_by_role("link", name="The state", exact=True).click()
    expect(card(page, "Top claims")).to_contain_text("No claim matches")
    expect(card(page, "Findings")).to_have_count(0)
    page.goto("/#/entity/german?scope=culture")
    expect(claims(page)).to_have_text(quoted("German culture values privacy."))
    expect(card(page, "Top claims").get_by_title("Scope")).to_have_text("culture")
    expect(card(page, "Claims by predicate").get_by_role("listitem")).to_have_text([re.compile(r"value\s*1")])
    expect(card(page, "Sentiment")).to_contain_text("100% positive")
    page.goto("/#/search?scope=culture")
    expect(card(page, "2 claims")).to_be_visible()


def test_mentions_are_read_with_their_stance(page):
    show(page, "entity/german")
    card(page, "Mentions").get_by_role("listitem").filter(has_text=re.compile(r"Rejects it\s*1")).click()
    expect(card(page, "1 mention").locator("blockquote")).to_have_text("It's a myth that Germans love bread.")
    page.get_by_label("Stance").select_option("")
    expect(card(page, "2 mentions")).to_contain_text("Reports it “Germans hoard jars.”")
    page.get_by_label("Posted from").fill("2000-01-01")
    expect(card(page, "1 mention")).to_contain_text("1 post has no date")


def test_groups_without_claims_are_listed_only_when_looked_for(page):
    show(page, "")
    expect(page.get_by_role("main")).to_contain_text(re.compile(r"of 5 groups have claims\s*4"))
    groups = bars(card(page, "groups"))
    expect(groups).to_have_count(4)
    page.get_by_label("Find a group").fill("relig")
    page.keyboard.press("Enter")
    expect(groups).to_have_text([re.compile(r"Atheist\s*3"), re.compile(r"Hindu\s*0")])

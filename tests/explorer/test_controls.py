"""Each menu, tab and field changes a view as it changes the API's answer."""

import re

from playwright.sync_api import expect

from tests.api.client import ask
from tests.explorer.answers import findings
from tests.explorer.pages import (
    bars,
    card,
    claims,
    figure,
    lines,
    listed,
    quoted,
    saved,
    saved_rows,
    show,
    table,
)

CLAIMS = """query ($where: ClaimWhere, $sort: [ClaimSort!]) {
    claims(where: $where, sort: $sort, first: 20) { nodes { text } } }"""


def claim_texts(ws, where=None, order="matchingVoices"):
    found = ask(ws, CLAIMS, where=where, sort=[{order: "DESC"}])["claims"]["nodes"]
    return quoted(*(claim["text"] for claim in found))


def rows(pairs):
    """How bars show labels with their values."""
    return [re.compile(rf"^{re.escape(label)}\W*{value}$") for label, value in pairs]


def set_field(page, name, value):
    field = page.locator(f'main [name="{name}"]')
    if field.evaluate("field => field.tagName") == "SELECT":
        field.select_option(value)
    else:
        field.fill(value)
        field.press("Enter")


def orders(page):
    return page.locator("[name=sort] option").evaluate_all(
        "options => options.slice(1).map((each) => each.value)"
    )


def test_the_filters_and_orders_of_findings(page, sample_original):
    filters = {
        "entity": ("french", {"entity": {"eq": "french"}}),
        "also": ("american", {"groups": {"includes": "american"}}),
        "kind": ("religion", {"kind": {"eq": "religion"}}),
        "facet": ("customs", {"facet": {"eq": "customs"}}),
        "words": ("bread", {"text": {"hasWords": "bread"}}),
        "voices": ("4", {"voices": {"gte": 4}}),
        "community": ("travel", {"community": {"eq": "travel"}}),
        "is:label": ("joke", {"column": [{"name": "label", "eq": "joke"}]}),
        "until": ("2020-12-31", {"created": {"lt": "2021-01-01"}}),
    }
    everything = findings(sample_original)
    for name, (value, where) in filters.items():
        show(page, "findings")
        set_field(page, name, value)
        expected = findings(sample_original, where)
        assert expected not in ([], everything), name
        expect(listed(page)).to_have_text(lines(expected))

    show(page, "findings")
    for order in orders(page):
        set_field(page, "sort", order)
        expect(listed(page)).to_have_text(lines(expected := findings(sample_original, order=order)))
    listing = card(page, "findings")
    assert [(row["text"], int(row["voices"])) for row in saved_rows(listing)] == [
        (each["text"], each["voices"]) for each in expected
    ]
    assert expected[0]["text"] in saved(listing, "SVG")

    show(page, "")
    page.get_by_role("link", name="Most distinctive").click()
    expect(listed(page).first).to_have_text(*lines(findings(sample_original, order="z")[:1]))

    show(page, "trait/polite")
    rude = {"trait": {"eq": "polite"}, "holds": {"eq": False}}
    page.get_by_role("link", name="Most distinctive").click()
    for where in (rude, rude | {"kind": {"eq": "religion"}}):
        said_of = [(each["about"]["name"], each["voices"]) for each in findings(sample_original, where, "z")]
        expect(bars(card(page, "Its opposite"))).to_have_text(rows(said_of))
        set_field(page, "kind", "religion")

    show(page, "traits")
    set_field(page, "facet", "customs")
    query = '{ traits(where: {facet: {eq: "customs"}}) { nodes { says denies voices } } }'
    customs = [
        (f"{each['says']} / {each['denies']}", each["voices"])
        for each in ask(sample_original, query)["traits"]["nodes"]
    ]
    expect(bars(card(page, "All traits"))).to_have_text(rows(customs))
    expect(card(page, "Groups against traits").get_by_role("rowheader")).to_have_text(
        ["love bread", "love ice", "hate ice"]
    )
    set_field(page, "words", "ice")
    expect(bars(card(page, "All traits"))).to_have_text(rows(customs[1:]))


def test_the_filters_and_orders_of_claims(page, sample_original):
    filters = {
        "predicate": ("love", {"eq": "love"}),
        "negated": ("yes", {"eq": True}),
        "derivation": ("singleton", {"eq": "singleton"}),
        "mode": ("asserted", {"eq": "asserted"}),
        "quantifier": ("most", {"eq": "most"}),
        "support": ("3", {"gte": 3}),
        "authors": ("3", {"gte": 3}),
    }
    for name, (value, test) in filters.items():
        show(page, "search")
        page.get_by_text("More filters").click()
        set_field(page, name, value)
        expect(claims(page)).to_have_text(claim_texts(sample_original, {name: test}))
    show(page, "search")
    for order in orders(page):
        set_field(page, "sort", order)
        expect(claims(page)).to_have_text(claim_texts(sample_original, order=order))


def test_the_filters_of_statements_mentions_and_a_finding(page, sample_original):
    for view, name, value, where in [
        ("statements", "entity", "french", {"entity": {"eq": "french"}}),
        ("statements", "scope", "culture", {"scope": {"eq": "culture"}}),
        ("statements", "also", "american", {"groups": {"includes": "american"}}),
        ("mentions", "entity", "american", {"entity": {"eq": "american"}}),
        ("mentions", "words", "aunt", {"sentence": {"hasWords": "aunt"}}),
    ]:
        query = (
            f"query ($where: {view[:-1].title()}Where) {{ {view}(where: $where) {{ nodes {{ sentence }} }} }}"
        )
        show(page, view)
        set_field(page, name, value)
        found = ask(sample_original, query, where=where)[view]["nodes"]
        expect(page.locator("blockquote")).to_have_text([each["sentence"] for each in found[:15]])

    later = findings(sample_original, {"created": {"gte": "2021-01-01"}})[0]
    show(page, f"finding/{later['id']}")
    page.get_by_text("Count only some posts").click()
    set_field(page, "since", "2021-01-01")
    for name, field in {"voices for": "voices", "voices against": "against", "posts for": "posts"}.items():
        expect(figure(page, name)).to_have_text(str(later[field]))


def test_the_tabs_and_the_community_of_a_groups_page_and_its_report(page, sample_original):
    query = """query ($sort: [AssociationSort!]) { entity(id: "german") {
        warmth associations(sort: $sort, where: {voices: {gte: 2}}, first: 10) { nodes { term z alpha pmi } }
        timeline(community: "travel") { support scanned perThousand } } }"""
    show(page, "entity/german")
    for tab, measure in {"α": "alpha", "PMI": "pmi", "z": "z"}.items():
        german = ask(sample_original, query, sort=[{measure: "DESC"}])["entity"]
        card(page, "Associated terms").get_by_role("link", name=tab, exact=True).click()
        terms = [(each["term"], f"{abs(each[measure]):.2f}") for each in german["associations"]["nodes"]]
        expect(bars(card(page, "Associated terms"))).to_have_text(rows(terms))
    expect(card(page, "Portrayal")).to_contain_text(f"Warmth{german['warmth']:.2f}")

    set_field(page, "community", "travel")
    there = {"entity": {"eq": "german"}, "community": {"eq": "travel"}}
    expect(claims(page)).to_have_text(claim_texts(sample_original, there))
    timeline = card(page, "Change over time")
    for tab, field in {"Count": "support", "Rate": "perThousand"}.items():
        timeline.get_by_role("link", name=tab, exact=True).click()
        expect(timeline.locator("[aria-label='y-axis label']")).to_have_text(
            re.compile("claim$" if tab == "Count" else "read$")
        )
        heights = timeline.locator("rect").evaluate_all("bars => bars.map((bar) => bar.height.baseVal.value)")
        values = [year[field] for year in german["timeline"]]
        assert [round(height / max(heights), 3) for height in heights] == [
            round(value / max(values), 3) for value in values
        ]
    assert [int(row["scanned"]) for row in saved_rows(timeline)] == [
        year["scanned"] for year in german["timeline"]
    ]

    with page.expect_download() as download:
        page.get_by_role("button", name="Save a report").press("Enter")
    report = download.value.path().read_text(encoding="utf-8")
    assert "group is german; community is travel" in report
    assert f"{sum(year['support'] for year in german['timeline'])} of the 480 posts read" in report


def test_the_posts_read_are_shown_by_community_and_period(page, sample_original):
    show(page, "")
    figure(page, "posts read").get_by_role("link").press("Enter")
    expect(card(page, "From posts to claims")).to_contain_text(
        re.compile(r"Posts that name no group\s*1,385")
    )
    said = ask(sample_original, "{ communities { nodes { name support scanned } } }")["communities"]["nodes"]
    assert table(card(page, "Communities")) == sorted(
        [f"{each['name']}\nJan 2019 to Dec 2022", str(each["scanned"]), str(each["support"])] for each in said
    )
    page.get_by_role("link", name="travel").press("Enter")
    expect(card(page, "When").get_by_role("img")).to_have_accessible_name(re.compile(r"^2019\s120 posts"))
    page.get_by_role("link", name="Months").press("Enter")
    expect(card(page, "When").get_by_role("img")).to_have_accessible_name(
        re.compile(r"^January 2019\s10 posts")
    )

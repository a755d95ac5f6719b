"""The views of findings and traits, each number against the API."""

import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.api.client import ask
from tests.explorer.answers import findings
from tests.explorer.pages import (
    bars,
    card,
    figure,
    lines,
    listed,
    quoted,
    saved,
    saved_rows,
    settled,
    show,
    table,
)
from tests.processes import eventually
from tests.trend_graph import publish_trends


def in_turns(ordered):
    """The overview's choice: a dispute once, and a group's second finding only after every group's first."""
    sides = {}
    for each in ordered:
        sides.setdefault((each["entity"], each["trait"]), each)
    kept = list(sides.values())
    turns = [
        sum(other["entity"] == each["entity"] for other in kept[:place]) for place, each in enumerate(kept)
    ]
    return [kept[place] for place in sorted(sorted(range(len(kept)), key=turns.__getitem__)[:9])]


def test_from_the_overview_to_both_sides_of_a_finding_by_keyboard(visit, on_each_store, sample_workspace):
    ws = on_each_store(sample_workspace)
    page = visit(ws, color_scheme="dark")
    expect(listed(page)).to_have_text(lines(in_turns(findings(ws))))
    expect(figure(page, "findings")).to_have_text(str(len(findings(ws))))
    [punctual] = findings(ws, entity="german", trait="punctual", holds=True)
    assert (punctual["voices"], punctual["against"]) == (4, 1)

    page.get_by_role("link", name=punctual["text"]).press("Enter")
    expect(card(page, "For: 4").locator("blockquote")).to_have_count(4)
    expect(card(page, "For: 4").locator("mark").filter(has_text="time")).to_have_text(
        "Germans are always on time"
    )
    expect(card(page, "Against: 1").locator("mark")).to_have_text("Germans are not punctual")
    figure(page, "posts for").get_by_role("link").press("Enter")
    expect(card(page, "4 statements by 4 voices in 4 posts")).to_be_visible()
    page.go_back()

    place = punctual["communities"]["nodes"][0]
    card(page, "Where it is said").get_by_role("link", name=place["name"]).press("Enter")
    expect(card(page, f"For: {place['voices']}").locator("blockquote")).to_have_count(place["voices"])
    expect(figure(page, "voices for")).to_have_text(str(place["voices"]))
    page.go_back()
    expect(card(page, "For: 4")).to_be_visible()  # until then, the links keep the community
    year = next(row for row in punctual["course"] if row["voices"])
    page.get_by_text("Open a period").press("Enter")
    page.get_by_role("link", name=f"{year['period']}: {year['voices']}").press("Enter")
    expect(card(page, f"For: {year['voices']}")).to_be_in_viewport()
    settled(page)


def test_the_map_follows_the_kind_and_saves_as_svg_and_csv(visit, sample_original):
    query = "{ entities(where: {scoredVoices: {gte: 3}}) { nodes { name kind warmth warmthLow } } }"
    groups = ask(sample_original, query)["entities"]["nodes"]
    page = visit(sample_original, color_scheme="dark")
    chart = card(page, "Warmth and competence")
    expect(chart.locator("circle")).to_have_count(len(groups))
    page.get_by_label("Kind of group").select_option("nationality")
    nations = {
        each["name"]: (each["warmth"], each["warmthLow"]) for each in groups if each["kind"] == "nationality"
    }
    expect(chart.locator("circle")).to_have_count(len(nations))
    expect(listed(page)).to_have_text(lines(in_turns(findings(sample_original, kind="nationality"))))

    rows = saved_rows(chart)
    assert {row["name"]: (float(row["warmth"]), float(row["warmthLow"])) for row in rows} == nations
    for part in (chart, card(page, "Groups")):
        svg = saved(part, "SVG")
        assert set(nations) <= set(ElementTree.fromstring(svg).itertext())
        assert "var(" not in svg
        assert 'fill="rgb(59, 79, 168)"' in svg  # the colours for paper, though the page is dark


def test_a_groups_findings_are_by_facet_and_follow_its_subgroup(page, sample_original):
    show(page, "entity/german")
    for facet in ("character", "customs"):
        found = findings(sample_original, entity="german", facet=facet)
        shown = [each for each in found if each["text"] != "German are not punctual."]  # the weaker side
        expect(listed(card(page, facet))).to_have_text(lines(shown))
    page.goto("/#/entity/atheist")
    page.get_by_label("Subgroup").select_option("american")
    where = {"entity": {"eq": "atheist"}, "groups": {"includes": "american"}}
    expect(listed(page)).to_have_text(lines(findings(sample_original, where)))
    page.goto("/#/entity/german?also=french")
    expect(card(page, "Findings")).to_contain_text("None of its claims")


def test_a_list_of_findings_counts_under_its_filter_and_its_links_keep_it(page, sample_original):
    show(page, "findings")
    page.get_by_label("Source").select_option("survey.csv")
    surveyed = findings(sample_original, source="survey.csv")
    expect(listed(page)).to_have_text(lines(surveyed))
    listed(page).first.get_by_role("link", name=re.compile(r"\d for")).click()
    quotes = card(page, f"For: {surveyed[0]['voices']}").get_by_role("listitem")
    expect(quotes).to_contain_text(["survey.csv"] * surveyed[0]["voices"])


def test_the_matrix_a_traits_page_and_the_graph_agree(page, sample_original):
    rude = findings(sample_original, trait="polite", holds=False)
    show(page, "traits")
    matrix = card(page, "Groups against traits")
    expected = {each["entity"].title(): each["voices"] for each in rude}
    cells = [row for row in saved_rows(matrix) if row["trait"] == "are rude"]
    assert {row["group"]: int(row["voices"]) for row in cells} == expected
    expect(matrix.get_by_role("row", name="are rude").get_by_role("cell")).to_have_text(
        [row["voices"] for row in cells]
    )
    assert "are rude" in saved(matrix, "SVG")

    matrix.get_by_role("link", name="are rude").click()
    expect(bars(card(page, "Its opposite"))).to_have_text(
        [re.compile(rf"{name}\W*{voices}$") for name, voices in expected.items()]
    )
    page.get_by_role("link", name="Show in the graph").click()
    drawing = card(page, "Drawing")
    assert {row["from"]: int(row["voices"]) for row in saved_rows(drawing)} == expected
    assert "are rude" in saved(drawing, "SVG")


def test_a_comparison_shows_the_apis_findings_and_scores(page, sample_original):
    query = """{ compare(a: {entity: {eq: "german"}}, b: {entity: {eq: "american"}}) {
        a { voices } traits { nodes { name voicesA } } scores { meanA meanB difference low high } } }"""
    compared = ask(sample_original, query)["compare"]
    show(page, "compare?a.entity=german&b.entity=american")
    expect(card(page, "Findings").get_by_role("note")).to_contain_text("None of these is clear")
    settled(page)
    voices = compared["a"]["voices"]
    assert [row[:2] for row in table(card(page, "Findings"))] == [
        [each["name"], f"{each['voicesA']}{100 * each['voicesA'] / voices:.2g}%"]
        for each in compared["traits"]["nodes"]
    ]
    for row, scores in zip(table(card(page, "Portrayal")), compared["scores"], strict=True):
        shown = re.findall(r"-?[\d.]+", " ".join(row).replace("\N{MINUS SIGN}", "-"))
        assert list(map(float, shown)) == pytest.approx(list(scores.values()), abs=0.00051)
    assert "German less American" in saved(card(page, "Portrayal"), "SVG")
    assert f"German (of {voices})" in saved(card(page, "Findings"), "SVG")


def test_rising_and_falling_show_the_apis_trends(visit, workspace):
    publish_trends(workspace)
    query = "query ($way: Direction) { trends(direction: $way) { nodes { text change voices } } }"
    page, shown = visit(workspace, "/#/rising"), 0
    for way in ("Rising", "Falling"):
        trends = ask(workspace, query, way=way.upper())["trends"]["nodes"]
        card(page, "Trends").get_by_role("link", name=way).click()
        rows = [
            rf"^{each['text']}×{float(format(each['change'], '.2g')):g}×.*\D{each['voices']}$"
            for each in trends
        ]
        expect(page.locator("tbody tr")).to_have_text(list(map(re.compile, rows)))
        shown += len(rows)
    assert shown == 3

    card(page, "Trends").get_by_role("link", name="Rising").click()
    expect(page.locator("tbody tr")).to_have_count(
        len(rising := ask(workspace, query, way="RISING")["trends"]["nodes"])
    )
    assert [float(row["change"]) for row in saved_rows(card(page, "Trends"))] == [
        each["change"] for each in rising
    ]
    assert "Germans love cycling." in saved(card(page, "Trends"), "SVG")
    page.get_by_label("Community").select_option("politics")
    expect(card(page, "Trends")).not_to_contain_text("cycling")
    page.go_back()
    page.get_by_role("link", name="Germans love cycling").click()
    course = card(page, "Course over time")
    expect(course).to_contain_text(f"It is rising: within communities, ×{rising[0]['change']:.2g} a year")
    course.get_by_role("link", name="Months").click()
    query = """{ findings(where: {trait: {eq: "cycling"}}) {
        nodes { course(by: MONTH) { period voices scanned perThousand } } } }"""
    months = ask(workspace, query)["findings"]["nodes"][0]["course"]
    expect(course.locator("rect")).to_have_count(len(months))
    drawn = re.findall(
        r"(\d+) voices? of (\d+) posts read", course.get_by_role("img").get_attribute("aria-label")
    )
    assert drawn == [(str(row["voices"]), str(row["scanned"])) for row in months if row["voices"]]
    assert [float(row["perThousand"]) for row in saved_rows(course)] == [row["perThousand"] for row in months]


def test_harmful_wording_is_veiled_until_asked_for_and_the_browser_remembers(visit, sample_original):
    page = visit(sample_original, veil=True)
    of_claims = ["", "search", "statements?entity=american", "graph?through=concepts&from=entity:american"]
    of_traits = ["findings", "traits", "trait/polite", "graph?from=trait:polite"]
    of_terms = ["entity/american", "compare?a.entity=american&b.entity=german"]
    for view in of_claims + of_traits + of_terms:
        show(page, view)
        text = page.get_by_role("main").text_content()
        assert re.search("Show harmful wording|veiled", text), view
        assert not re.search("loud|are rude", text), view
    card(page, "Most distinctive").get_by_role("button", name="Show harmful wording").first.press("Enter")
    expect(card(page, "Most distinctive")).to_contain_text("loud")

    show(page, "entity/american")
    expect(card(page, "Claims by predicate")).to_contain_text("love")
    expect(card(page, "Claims by predicate")).not_to_contain_text("hate")

    page.goto("/#/search?q=loud")
    expect(card(page, "1 claim")).to_be_visible()
    page.get_by_role("button", name="Show harmful wording").press("Enter")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(card(page, "Statements").locator("mark")).to_have_text(["Americans are loud"] * 4)

    page.reload()
    expect(page.get_by_role("heading", level=1)).to_have_text("Show harmful wording")
    page.get_by_label("Veil harmful wording").uncheck()
    page.reload()
    expect(page.get_by_role("heading", level=1)).to_have_text(*quoted("Americans are loud."))


def test_the_owner_corrects_an_assignment_in_place_and_undoes_it(visit, sample_workspace):
    [orderly] = findings(sample_workspace, entity="german", trait="orderly")
    page = visit(sample_workspace, f"/#/finding/{orderly['id']}", owner=True)
    members = card(page, "Its claims").get_by_role("listitem")
    members.filter(has_text="punctual").get_by_role("button", name="Remove").click()
    expect(figure(page, "voices for")).to_have_text(str(orderly["voices"] - 4))

    members.get_by_role("link", name="rules").click()
    page.get_by_text("It expresses another trait").click()
    expect(page.locator("datalist option").first).to_be_attached()
    page.get_by_role("combobox", name="Trait").fill("are stingy")
    page.get_by_role("button", name="Assign").click()
    stingy = card(page, "Traits").get_by_role("listitem").filter(has_text="stingy")
    stingy.get_by_role("button", name="Other side").click()
    expect(card(page, "Traits")).to_contain_text("are generous")
    assert findings(sample_workspace, entity="german", trait="generous", holds=True)[0]["voices"] == 1

    page.goto("/#/traits")
    page.get_by_text("2 corrections").click()
    card(page, "Your corrections").get_by_role("listitem").filter(has_text="punctual").get_by_role(
        "button"
    ).click()
    expect(page.get_by_text("1 correction", exact=True)).to_be_visible()
    eventually(lambda: findings(sample_workspace, entity="german", trait="orderly") == [orderly])

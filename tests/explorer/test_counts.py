"""Each number on a page counts what stands beside it."""

import re
from urllib.parse import parse_qs

from playwright.sync_api import expect

from folkgraph.schema.records import Triple
from tests.api.client import ask
from tests.explorer.pages import card, claims, counts, delayed, downloaded, quoted, show

TEASE = Triple("german", "Germans", "tease", "Americans", False).id


def german_posts(ws):
    query = """{ statements(where: {entity: {eq: "german"}}) { nodes { object post { month } } } }"""
    return [(each["object"], each["post"]["month"]) for each in ask(ws, query)["statements"]["nodes"]]


def count_links(page):
    """Each link from a count, as the count, its unit if it names one, its view, and its parameters."""
    found = page.locator("a.count").evaluate_all(
        "links => links.map((a) => [a.textContent, a.hash.slice(2)])"
    )
    for text, address in found:
        count, unit = re.match(r"([\d,]+) ?(\w*)", text).groups()
        yield count, unit.removesuffix("s"), address, parse_qs(address.partition("?")[2])


def check_counts(page, views):
    """Follows the largest count of each sort on some views. Gives the number followed."""
    largest = {}
    for view in views:
        show(page, view)
        links = sorted(count_links(page), key=lambda link: int(link[0].replace(",", "")))
        for count, unit, address, params in links:
            sort = re.match(r"\w*", address)[0], unit, *params, *params.get("side", ())
            largest[sort] = count, unit, address, params
    for count, unit, address, params in largest.values():
        show(page, address)
        headings = " ".join(page.locator("main :is(h1, h2, .heading p)").all_text_contents())
        counted = (
            rf"(?i){params['side'][0]}s?: {count}\b" if "side" in params else rf"(?<![\d,]){count} {unit}"
        )
        assert re.search(counted, headings), address
    return len(largest)


def test_every_count_opens_the_rows_that_it_counted(page, sample_original):
    [finding] = ask(sample_original, "{ findings(first: 1) { nodes { id } } }")["findings"]["nodes"]
    views = [
        "",
        "read",
        "traits",
        "entity/german?community=travel",
        f"finding/{finding['id']}?source=forum.csv",
    ]
    views += [f"claim/{TEASE}", "compare?a.entity=*&a.is:label=joke&b.entity=german&b.until=2020-12-31"]
    assert check_counts(page, views) > 20


def test_months_replace_the_years(page, sample_original):
    show(page, "entity/german")
    timeline = card(page, "Change over time")
    expect(timeline.locator("rect")).to_have_count(4)
    timeline.get_by_role("link", name="Months").click()
    expect(timeline.locator("rect")).to_have_count(48)
    shown = re.findall(r"(\d+) posts? of 30 read", timeline.get_by_role("img").get_attribute("aria-label"))
    months = [month for _, month in german_posts(sample_original) if month]
    assert list(map(int, shown)) == [months.count(month) for month in sorted(set(months))]


def test_each_side_of_a_comparison_counts_its_own_posts(page, sample_original):
    bread = [month for object, month in german_posts(sample_original) if "bread" in object]
    before = sum(month < "2021" for month in bread)
    assert 0 < before < len(bread)
    sides = "a.entity=german&a.until=2020-12-31&b.entity=german&b.since=2021-01-01"
    show(page, f"compare?{sides}&term=bread")
    for name, posts in (("until 31 Dec 2020", before), ("from 1 Jan 2021", len(bread) - before)):
        behind = card(page, f"“bread”: German {name}")
        expect(behind).to_contain_text(f"Used by {posts} voice")
        expect(counts(behind)).to_have_text(re.compile(f"^{posts} voices?$"))
    expect(card(page, "Side A").get_by_role("note")).to_have_text("1 post has no date and is left out.")

    page.goto("/#/search?q=bread&entity=german&since=2021-01-01")
    expect(counts(page)).to_have_text(re.compile(f"^{len(bread) - before} voices?$"))


def test_undated_posts_are_counted_where_they_are_left_out(page):
    show(page, "entity/german")
    expect(card(page, "Change over time").get_by_role("note")).to_contain_text("1 post has no date")
    page.goto("/#/search?q=jaywalk")
    expect(claims(page)).to_have_count(1)
    expect(page.get_by_role("note")).to_have_count(0)
    page.get_by_label("Posted until").fill("2030-01-01")
    expect(card(page, "0 claims")).to_contain_text("1 post has no date")


def test_an_associated_term_opens_the_statements_that_it_counted(page):
    show(page, "entity/german")
    term = card(page, "Associated terms").get_by_role("link", name="punctual")
    expect(page.get_by_title("Used 4 times, by 4 voices").filter(has_text="punctual")).to_be_visible()
    term.click()
    expect(card(page, "2 claims")).to_be_visible()
    expect(counts(page)).to_have_text(["3 voices", "1 voice"])  # a fourth says "always on time"


def test_a_download_during_a_search_saves_that_search(visit, sample_original):
    page = visit(sample_original, "/#/search")
    expect(card(page, "24 claims")).to_be_visible()
    with delayed(page, lambda request: "totalCount" in (request.post_data or "")):
        page.get_by_role("searchbox").fill("ice")
        saved = downloaded(page)
        expect(card(page, "24 claims")).to_be_visible()
    expect(claims(page)).to_have_text(quoted(*(row["text"] for row in saved)))
    assert len(saved) == 2


def test_a_concept_opens_the_claims_that_it_counted(page):
    show(page, f"graph?from=claim:{TEASE}")
    card(page, "Nodes").get_by_role("link", name="americans", exact=True).click()
    card(page, "Concept in 1 claim about 1 group").get_by_role("link").click()
    expect(card(page, "1 claim")).to_be_visible()  # seven more hold the word
    assert [row["text"] for row in downloaded(page)] == ["Germans tease Americans."]


def test_a_value_that_is_not_used_does_not_stay_on_show(page):
    show(page, "search?since=2022-01-01")
    since, title = (
        page.get_by_label("Posted from"),
        page.get_by_role("heading", name=re.compile(r"\d claims")),
    )
    filtered = title.inner_text()
    since.fill("0020-01-01")
    expect(page.get_by_role("alert")).to_contain_text("Not used")
    since.blur()
    expect(since).to_have_value("2022-01-01")
    expect(title).to_have_text(filtered)
    since.fill("1960-01-01")
    expect(title).to_have_text("23 claims")
    expect(page.get_by_role("alert")).to_have_count(0)

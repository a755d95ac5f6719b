import re

import duckdb
from playwright.sync_api import expect

from folkgraph.graph.build.publish import publish
from folkgraph.schema.records import Triple
from tests.api.client import ask
from tests.explorer.pages import card, claims, downloaded, quoted, settled, show
from tests.sample_graph import CLAIMS, publish_sample

PUNCTUAL = Triple("german", "Germans", "are", "punctual", False).id
MARKUP = Triple("american", "Americans", "write", '<img src=x onerror=alert(1)> "quotes"', False).id
VIEWS = ["", "findings", "traits", "trait/polite", "rising", "entity/german", f"claim/{PUNCTUAL}", "search"]
VIEWS += [
    "statements",
    "mentions",
    "read",
    "compare",
    "graph",
    "graph?through=concepts",
    "ratings",
    "sandbox",
]


def test_from_the_overview_to_a_claims_source_by_keyboard(page):
    show(page, "")
    expect(page.get_by_text("claims found online, not facts")).to_be_visible()
    expect(card(page, "From posts to claims")).to_contain_text(re.compile(r"Records read\s*1,440"))
    expect(page.get_by_role("img", name="German: 44% positive (19%–73%)")).to_be_visible()

    card(page, "Groups").get_by_role("link", name="German").press("Enter")
    expect(page).to_have_title("German · folkgraph")
    expect(page.get_by_role("main")).to_be_focused()
    expect(card(page, "Associated terms")).to_contain_text("punctual")
    expect(card(page, "Change over time").locator("rect")).to_have_count(4)
    card(page, "Claims by predicate").get_by_role("link", name=re.compile("^be")).press("Enter")
    expect(claims(page)).to_have_text(quoted("Germans are punctual.", "Germans are not punctual."))
    page.reload()  # the address holds the filter
    expect(claims(page)).to_have_count(2)

    claims(page).first.press("Enter")
    expect(page.get_by_text("4 voices claim that")).to_be_visible()
    expect(card(page, "Statements")).to_contain_text("Most Germans are always on time.")
    expect(page.get_by_role("link", name="Source").first).to_have_attribute("href", re.compile("^https://"))
    expect(claims(card(page, "Contradicting claims"))).to_have_text(quoted("Germans are not punctual."))
    page.go_back()
    expect(card(page, "Top claims")).to_be_visible()


def test_search_filter_page_and_download(page):
    show(page, "search")
    page.get_by_role("button", name="Next").click()
    expect(page.get_by_text("21–24 of 24")).to_be_visible()
    expect(claims(page)).to_have_count(4)
    page.keyboard.press("/")
    page.keyboard.type("LOVE b\n")
    expect(card(page, "4 claims")).to_be_visible()
    page.get_by_label("Group").select_option("German")
    page.get_by_label("Total voices, at least").fill("4")
    page.keyboard.press("Enter")
    expect(claims(page)).to_have_text(quoted("Germans love bread."))
    assert [row["text"] for row in downloaded(page)] == ["Germans love bread."]
    page.get_by_label("Posted from").fill("2030-01-01")
    expect(page.get_by_text("Nothing matches")).to_be_visible()
    page.get_by_role("link", name="Clear").click()
    expect(claims(page)).to_have_count(4)


def test_a_click_on_a_term_shows_the_claims_behind_it(page):
    show(page, "compare?a.entity=german&b.entity=american")
    label = card(page, "Terms").get_by_text("ice", exact=True)
    label.scroll_into_view_if_needed()
    box = label.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(claims(card(page, "“ice”: American"))).to_have_text(
        quoted("Americans love ice.", "Americans hate ice.")
    )
    card(page, "Most distinctive").get_by_role("link", name="bread").press("Enter")
    expect(claims(card(page, "“bread”: German"))).to_have_text(quoted("Germans love bread."))
    card(page, "Side B").get_by_label("Group").select_option("German")
    expect(page.get_by_text("Both sides are the same")).to_be_visible()
    card(page, "Side B").get_by_label("Posted from").fill("2021-01-01")
    expect(card(page, "“bread”: German from 1 Jan 2021")).to_be_visible()


def test_a_click_on_a_node_expands_the_graph(page):
    show(page, "graph?through=concepts&from=entity:french")
    expect(card(page, "Nodes")).to_contain_text("Groups (1)")
    canvas = page.locator(".canvas")
    place = canvas.evaluate("""drawing => drawing._cyreg.cy.$('[name = "bread"]').renderedPosition()""")
    canvas.click(position=place)
    expect(card(page, "Concept in 2 claims about 2 groups")).to_contain_text("bread")
    card(page, "Nodes").get_by_role("link", name="German", exact=True).press("Enter")
    expect(card(page, "Nodes")).to_contain_text("Claims (13)")


def test_markup_and_addresses_in_posts_stay_text(visit, sample_workspace):
    posts = sample_workspace.build_folder() / "posts.parquet"
    duckdb.sql(f"COPY (SELECT * REPLACE ('javascript:alert(1)' AS url) FROM '{posts}') TO '{posts}'")
    publish(sample_workspace, force=True)
    page = visit(sample_workspace)
    for view in [f"graph?from=claim:{MARKUP}", "entity/american", "search?q=<img", f"claim/{MARKUP}"]:
        page.goto(f"/#/{view}")
        expect(page.get_by_role("main")).to_contain_text("<img src=x onerror=alert(1)>")
        settled(page)
        expect(page.locator("main img")).to_have_count(0)
    expect(card(page, "Statements")).to_contain_text("How come Americans write <img")
    expect(card(page, "Statements").get_by_role("link")).to_have_count(0)


def test_every_view_fits_a_narrow_dark_screen(visit, sample_original):
    page = visit(sample_original, viewport={"width": 340, "height": 700}, color_scheme="dark")
    [finding] = ask(sample_original, "{ findings(first: 1) { nodes { id } } }")["findings"]["nodes"]
    for view in [*VIEWS, f"finding/{finding['id']}"]:
        show(page, view)
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, view


def test_empty_and_missing_things_say_what_to_do(visit, workspace):
    page = visit(workspace)
    for view, advice in {
        "": "folkgraph ingest FILE",
        "findings": "Nothing matches",
        "traits": "No finding matches",
        "rising": "Nothing is rising",
        "finding/none": "There is no such finding",
        "trait/none": "There is no such trait",
        "search": "Nothing matches",
        "compare": "There are no claims to compare",
        "graph": "There is nothing to draw",
        "read": "No posts have been read",
        "ratings": "folkgraph rate sample",
        "sandbox": "folkgraph splits test",
        "entity/elves": "There is no such group",
        "claim/%": "There is no such claim",
        "nowhere": "There is no such page",
    }.items():
        page.goto(f"/#/{view}")
        expect(page.get_by_role("main")).to_contain_text(advice)


def test_a_failed_request_can_be_tried_again(visit, sample_original):
    page = visit(sample_original, "/#/search")
    settled(page)
    page.context.set_offline(True)
    page.get_by_role("button", name="Next").click()
    expect(page.get_by_role("alert")).to_contain_text("check that folkgraph serve is running")
    page.context.set_offline(False)
    page.get_by_role("button", name="Try again").click()
    expect(claims(page)).to_have_count(4)


def test_a_private_workspace_asks_for_its_token(visit, sample_original):
    page = visit(sample_original, "/#code=stale", private=True)
    expect(page.get_by_text("That link has been used")).to_be_visible()
    page.get_by_label("Token").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("not this workspace's token")
    page.get_by_label("Token").fill(sample_original.token)
    page.keyboard.press("Enter")
    expect(card(page, "Groups")).to_be_visible()
    page.get_by_role("link", name="Sign out").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()


def test_the_owner_hides_and_restores_a_claim(visit, sample_workspace):
    page = visit(sample_workspace, f"/#/claim/{PUNCTUAL}", owner=True)
    page.get_by_label("Reason").fill("<b>misread</b>")
    page.keyboard.press("Enter")
    expect(card(page, "Hidden claims")).to_contain_text("<b>misread</b>")
    page.go_back()
    expect(page.get_by_text("A curator may have hidden it")).to_be_visible()
    page.go_forward()
    page.get_by_role("button", name="Restore").click()
    expect(card(page, "Hidden claims")).to_contain_text("None.")
    page.go_back()
    expect(page.get_by_text("4 voices claim that")).to_be_visible()


def test_an_open_page_follows_a_new_graph(visit, sample_workspace):
    page = visit(sample_workspace, "/#/search?q=knit")
    expect(page.get_by_text("Nothing matches")).to_be_visible()
    publish_sample(
        sample_workspace, CLAIMS + "french | French people | knit | socks | | knit | neutral | 1 |"
    )
    expect(claims(page)).to_have_text(quoted("French people knit socks."))


def test_each_new_view_asks_which_graph_it_shows(visit, sample_original):
    page = visit(sample_original)
    page.add_init_script("window.setInterval = () => 0")  # so that no regular look can stand in
    page.reload()
    settled(page)
    for view in ("Traits", "Findings"):
        with page.expect_request(lambda request: "{ status { graph } }" in (request.post_data or "")):
            page.get_by_role("navigation", name="Views").get_by_role("link", name=view).click()

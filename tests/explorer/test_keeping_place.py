"""The address, the keyboard's focus and the scroll position follow what the user does."""

import re

from playwright.sync_api import expect

from tests.explorer.pages import PHONE, card, claims, downloaded, settled, show


def test_back_and_a_shared_link_keep_the_page_of_a_list(page):
    show(page, "search")
    next_page = page.get_by_role("button", name="Next")
    next_page.press("Enter")
    expect(page.get_by_text("21–24 of 24")).to_be_visible()
    expect(next_page).to_be_disabled()
    expect(next_page).to_be_focused()
    assert len(downloaded(page)) == 24
    expect(page.get_by_role("button", name="Download")).to_be_focused()

    last, shared = claims(page).all_inner_texts(), page.url
    claims(page).first.click()
    expect(card(page, "Details")).to_be_visible()
    page.go_back()
    expect(claims(page)).to_have_text(last)
    for address in (shared, shared.replace("page=2", "page=99")):
        page.goto(address)
        page.reload()
        expect(claims(page)).to_have_text(last)
    page.get_by_label("Sentiment").select_option("negative")
    expect(claims(page)).to_have_count(7)
    assert "page" not in page.url


def test_on_a_phone_the_result_of_a_tap_comes_into_view(visit, sample_original):
    page = visit(sample_original, "/#/entity/german", **PHONE)
    card(page, "Claims by predicate").get_by_role("link", name=re.compile("^be")).tap()
    expect(claims(page)).to_have_count(2)
    expect(claims(page).first).to_be_in_viewport()

    page.goto("/#/compare?a.entity=german&b.entity=american")
    settled(page)
    label = card(page, "Terms").locator("text", has_text="bread")
    label.evaluate("label => label.scrollIntoView({block: 'end'})")
    label.tap(force=True)
    expect(claims(card(page, "“bread”: German"))).to_be_in_viewport()

    page.goto("/#/graph?through=concepts&from=entity:french")
    canvas = page.locator(".canvas")
    place = canvas.evaluate("""drawing => drawing._cyreg.cy.$('[name = "bread"]').renderedPosition()""")
    canvas.tap(position=place)
    expect(page.get_by_role("link", name="See its claims")).to_be_in_viewport()

    page.get_by_role("link", name="See its claims").tap()
    expect(claims(card(page, "2 claims")).first).to_be_in_viewport()

    page.goto("/#/search")
    page.get_by_role("button", name="Next").tap()
    expect(claims(page)).to_have_count(4)
    expect(claims(page).first).to_be_in_viewport()
    page.get_by_role("button", name="Filters").tap()
    expect(page.get_by_label("Group")).to_be_in_viewport()
    page.get_by_label("Sentiment").select_option("negative")
    page.get_by_role("button", name="Show 7 claims").tap()
    expect(claims(page).first).to_be_in_viewport()

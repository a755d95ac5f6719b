import random
from statistics import fmean

from playwright.sync_api import expect

from tests.explorer.pages import card, delayed
from tests.rating.sheets import random_scores, run, run_json


def links(ws, *names):
    return run_json(ws, "rate", "link", *names, "--url", "")


def test_three_raters_complete_a_study_by_keyboard(visit, sample_workspace):
    run(sample_workspace, "rate", "sample", "--size", 6, "--entity", "american", "--repeats", 1)
    dice = random.Random(0)
    given = {}
    page = visit(sample_workspace, "/health")
    for name, link in links(sample_workspace, "Ann", "Bo", "Cy").items():
        page.goto("about:blank")
        page.goto(link)
        for number in range(1, 8):
            if number == 4:  # they stop, and come back later
                expect(page.get_by_role("status")).to_contain_text("3 saved")
                page.reload()
            expect(page.get_by_role("status")).to_contain_text(f"Item {number} of 7")
            scores = given.setdefault((name, page.locator("blockquote").inner_text()), random_scores(dice))
            page.keyboard.type("".join(map(str, scores.values())) + "\n")
        expect(page.get_by_text("7 ratings are saved")).to_be_visible()

    assert ("Ann", 'Americans write <img src=x onerror=alert(1)> "quotes".') in given
    report = run_json(sample_workspace, "rate", "report")
    assert report["all"]["items"] == 6
    assert [rater["consistency"] for rater in report["raters"]] == [1, 1, 1]
    page.goto("/#/ratings")
    expect(card(page, "Study 1")).to_contain_text("Its results appear when it is closed")
    owners = visit(sample_workspace, "/#/ratings", owner=True)
    owners.get_by_role("button", name="Close the study").click()
    owners.get_by_role("button", name="Yes, end its links").click()
    mean = fmean(scores["CR2"] for scores in given.values())
    expect(page.get_by_role("row", name="All").get_by_role("cell").nth(5)).to_contain_text(f"{mean:.2f}")
    page.goto("/#/search?ratingCount=3")
    card(page, "6 claims").get_by_role("link").first.click()
    expect(card(page, "Ratings").get_by_role("row", name="rater-")).to_have_count(3)


def test_clicks_typing_and_a_correction_during_a_slow_save_are_all_kept(visit, sample_workspace):
    run(sample_workspace, "rate", "sample", "--size", 1, "--repeats", 1)
    page = visit(sample_workspace, links(sample_workspace, "Ann")["Ann"])
    page.get_by_role("radiogroup").first.locator("label").last.click()
    with delayed(page, lambda request: request.method == "PUT"):
        page.keyboard.type("1104\n")
        page.get_by_role("radiogroup", name="Familiarity").get_by_text("yes").click()
    expect(page.get_by_role("status")).to_contain_text("Item 2 of 2")
    means = run_json(sample_workspace, "rate", "report")["all"]["means"]
    assert means == {"COH": 2, "COM": 1, "DOM": 1, "CR1": 1, "CR2": 4}

    owners = visit(sample_workspace, "/#/ratings", owner=True)
    owners.get_by_text("Consistency of 1 rater").click()
    repeats = owners.get_by_role("group", name="Raters").get_by_role("cell").nth(1)
    expect(repeats).to_have_text("0")
    page.keyboard.type("21114\n")
    expect(repeats).to_have_text("1")


def test_a_rater_mends_mistakes_and_loses_nothing_offline(visit, sample_workspace):
    run(sample_workspace, "rate", "sample", "--size", 1, "--repeats", 0)
    page = visit(sample_workspace, links(sample_workspace, "Ann")["Ann"], private=True)
    expect(page.get_by_role("status")).to_contain_text("Item 1 of 1")
    page.keyboard.type("0")
    page.keyboard.press("Backspace")
    page.keyboard.type("2911\n")  # 9 is on no scale, and two answers are missing
    page.context.set_offline(True)
    page.keyboard.type("04\n")
    expect(page.get_by_role("alert")).to_contain_text("Not saved")
    page.context.set_offline(False)
    page.keyboard.press("Enter")
    expect(page.get_by_text("1 rating is saved")).to_be_visible()

    page.get_by_role("button", name="Previous item").click()
    page.get_by_role("radiogroup", name="Familiarity").get_by_text("yes").click()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("1 rating is saved")).to_be_visible()
    means = run_json(sample_workspace, "rate", "report")["all"]["means"]
    assert means == {"COH": 2, "COM": 1, "DOM": 1, "CR1": 1, "CR2": 4}

    run(sample_workspace, "rate", "link", "Ann", "--revoke")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("ask whoever invited you")

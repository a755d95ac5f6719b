"""Finding things on the explorer's pages as a person does: by their role and name."""

import csv
import re
from contextlib import contextmanager

from playwright.sync_api import expect


def card(page, title):
    return page.get_by_role("region", name=title)


def claims(part):
    return part.locator(".claims a.quote")


def counts(part):
    return part.locator(".claims small")


def figure(page, name):
    """One of the large numbers under a page's heading."""
    return page.locator(".figures > div").filter(has=page.get_by_text(name, exact=True)).locator("dd")


def bars(part):
    return part.locator(".bars > li")


def listed(part):
    return part.locator(".findings > li")


def lines(findings):
    """How a list shows findings."""
    shown = "^{}(distinctive)?{} for · {} against$"
    return [
        re.compile(shown.format(re.escape(each["text"]), each["voices"], each["against"]))
        for each in findings
    ]


def saved_rows(part):
    return list(csv.DictReader(saved(part, "CSV").splitlines()))


def saved(part, format):
    """The text of the file that a chart's button saves."""
    with part.page.expect_download() as download:
        part.get_by_role("button", name=f"Save as {format}").first.press("Enter")
    return download.value.path().read_text(encoding="utf-8-sig")


def quoted(*texts):
    return [f"“{text}”" for text in texts]


PHONE = {"viewport": {"width": 390, "height": 660}, "has_touch": True}


def downloaded(page):
    """The rows of the file that the Download button saves."""
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").press("Enter")
    with download.value.path().open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@contextmanager
def delayed(page, wanted):
    """Requests that `wanted` picks get their answers only after the block. Yields the list of them."""
    held, holding = [], True
    page.route(
        "**/*", lambda route: held.append(route) if holding and wanted(route.request) else route.continue_()
    )
    yield held
    holding = False
    for route in held:
        route.continue_()


def settled(page):
    """Wait until the view has all its data, and check that none of it failed."""
    expect(page.get_by_role("heading", level=1)).to_be_attached()
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    assert page.get_by_role("alert").all_inner_texts() == []


def show(page, view):
    """Open a view afresh, with nothing left of the last one. It is quicker than loading the page again."""
    page.evaluate(
        """async (view) => {
        location.hash = "/nowhere";
        while (!document.querySelector("main")?.textContent.includes("no such page"))
            await new Promise(requestAnimationFrame);
        location.hash = `/${view}`;
        while (document.querySelector("main").textContent.includes("no such page"))
            await new Promise(requestAnimationFrame);
    }""",
        view,
    )
    settled(page)


def table(part):
    """The texts of each row's cells, without the head, once there is a row."""
    part.locator("tbody tr").first.wait_for()
    return part.locator("tbody tr").evaluate_all(
        "rows => rows.map((row) => [...row.cells].map((cell) => cell.innerText.trim()))"
    )

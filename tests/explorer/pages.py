"""Finding things on the explorer's pages as a person does: by their role and name."""

from playwright.sync_api import expect


def card(page, title):
    return page.get_by_role("region", name=title)


def claims(part):
    return part.locator(".claims a")


def quoted(*texts):
    return [f"“{text}”" for text in texts]


def settled(page):
    """Wait until the view has all its data, and check that none of it failed."""
    expect(page.get_by_role("heading", level=1)).to_be_attached()
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    assert page.get_by_role("alert").all_inner_texts() == []

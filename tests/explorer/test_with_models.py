"""What needs the real pipeline: an upload, a trait of the owner's, and search by meaning."""

from playwright.sync_api import expect

from folkgraph.jobs.worker import background_worker
from tests.api.client import ask
from tests.explorer.pages import bars, card, claims, quoted
from tests.rating.sheets import run

POSTS = b"""words,id,label
Why do Germans collect old tractors?,1,farm
Why do Germans collect old tractors?,2,farm
Why do Germans collect old farm machines?,3,farm
Why do French people eat snails?,4,caf\xe9
Americans love baseball.,5,sport
"""
OWN = '{ traits(where: {origin: {eq: "own"}}) { nodes { voices } } }'


def test_an_upload_becomes_claims_that_get_a_new_trait_and_are_found_by_meaning(visit, workspace):
    page = visit(workspace, owner=True)
    file = {"name": "<i>posts.csv", "mimeType": "text/csv", "buffer": POSTS}
    page.get_by_text("Options").click()
    page.get_by_label("Text", exact=True).fill("words")
    for label, value in {
        "Columns to keep": "label",
        "Encoding": "cp1252",
        "Name of the source": "poll",
    }.items():
        page.get_by_label(label).fill(value)
    page.get_by_label("Choose files").set_input_files(file | {"buffer": b"other\n1\n"})
    with background_worker(workspace):
        card(page, "Jobs").get_by_role("button", name="Discard").click(timeout=60_000)
    expect(card(page, "Jobs")).to_contain_text("Cancelled")
    assert not list(workspace.root.glob("uploads/*/*"))
    page.get_by_label("Choose files").set_input_files(file)
    expect(card(page, "Jobs")).to_contain_text("Queued")
    with background_worker(workspace):
        expect(card(page, "Jobs")).to_contain_text("Done", timeout=180_000)
    expect(claims(card(page, "Most repeated claims")).first).to_have_text("“Germans collect old tractors.”")

    page.get_by_role("link", name="Traits").click()
    page.get_by_label("They…", exact=True).fill("hoard farm machinery")
    page.get_by_label("Examples, one on each line").fill("collect old tractors\n\ncollect old farm machines")
    page.get_by_role("button", name="Add the trait").click()
    expect(card(page, "Add a trait").get_by_role("status")).to_contain_text("queued")
    with background_worker(workspace):
        page.get_by_role("link", name="Open the new trait").click(timeout=120_000)
    expect(bars(card(page, "The trait"))).to_have_text(["Germans3"])
    assert ask(workspace, OWN)["traits"]["nodes"] == [{"voices": 3}]
    page.get_by_role("button", name="Remove").click()
    page.get_by_role("button", name="Yes, remove it").click()
    expect(card(page, "All traits")).to_contain_text("hoard farm machinery")
    run(workspace, "build")  # as the queued job would, but without a process of its own
    expect(card(page, "All traits")).not_to_contain_text("hoard farm machinery")
    assert ask(workspace, OWN)["traits"]["nodes"] == []

    page.get_by_label("Search claims").fill("gastropods as food in France")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="search by meaning").click()
    expect(claims(page).first).to_have_text(*quoted("French people eat snails."), timeout=120_000)
    page.get_by_role("combobox", name="label").select_option("café")
    expect(claims(page)).to_have_text(quoted("French people eat snails."))
    page.get_by_label("Group").select_option("american")
    expect(page.get_by_text("Nothing matches")).to_be_visible()

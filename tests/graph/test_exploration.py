"""The queries of docs/cypher.md, and Neo4j Browser."""

import re
import shutil
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright

from folkgraph.graph.stores.neo4j.private import PrivateServer
from folkgraph.schema.browser_style import style_sheet
from folkgraph.schema.graph import NODES
from tests.graph.contents import ask
from tests.neo4j_fixtures import move_to_neo4j

PAGE = (Path(__file__).parents[2] / "docs" / "cypher.md").read_text(encoding="utf-8")
QUERIES = dict(re.findall(r"### ([^\n]+).*?```cypher\n(.*?)```", PAGE, re.DOTALL))
DROP_FILE = """([name, text]) => {
    const editor = document.querySelector("#monaco-main-editor");
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    for (const kind of ["dragenter", "drop"]) {
        editor.dispatchEvent(new DragEvent(kind, {dataTransfer, bubbles: true}));
    }
}"""


def test_each_query_has_the_same_rows_on_both_stores(full_original, full_workspace, neo4j_server):
    on_neo4j = move_to_neo4j(full_workspace, neo4j_server)
    assert len(QUERIES) == PAGE.count("```cypher") >= 12
    for title, query in QUERIES.items():
        rows = ask(full_original, query)
        assert rows and rows == ask(on_neo4j, query), title


def test_the_style_sheet_captions_every_label():
    captioned = re.findall(r"node\.(\w+) \{[^}]*caption: '\{\w+\}'", style_sheet())
    assert {node.name for node in NODES} <= set(captioned)


def test_browser_draws_claims_captioned_by_their_text(sample_workspace, neo4j_home, neo4j_server):
    move_to_neo4j(sample_workspace, neo4j_server)
    with sync_playwright() as playwright:
        quiet = [
            "--disable-background-networking",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        page = browser.new_page(viewport={"width": 1400, "height": 1000}, service_workers="block")
        page.set_default_timeout(60_000)
        # Browser asks other hosts for fonts, analytics and error reports.
        page.route(lambda url: urlsplit(url).hostname != "127.0.0.1", lambda route: route.abort())
        page.goto(PrivateServer(neo4j_home).running().browser)
        page.get_by_test_id("password").fill(neo4j_server.password)
        page.get_by_test_id("connect").click()
        page.get_by_text("You are connected as user").wait_for()

        page.locator("#monaco-main-editor").click()
        page.keyboard.insert_text("MATCH (c:Claim {lemma: 'love', entity: 'german'}) RETURN c")
        page.get_by_test_id("editor-Run").click()
        claims = page.locator("g.node")
        expect(claims).to_have_text([re.compile("Germans")] * 4, timeout=60_000)

        # At the style sheet's size, a whole sentence fits.
        sheet = PrivateServer(neo4j_home).style_sheet
        page.evaluate(DROP_FILE, [sheet.name, sheet.read_text()])
        expect(claims.filter(has_text="Germans do not love small talk.")).to_have_count(1, timeout=60_000)
        assert sorted(caption.strip() for caption in claims.all_text_contents()) == [
            "Germans do not love small talk.",
            "Germans love beer.",
            "Germans love bread.",
            "Germans love rules.",
        ]

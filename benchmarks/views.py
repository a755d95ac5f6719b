"""The time that each view of the explorer takes to appear: `python -m benchmarks.views WORKSPACE`.

Each is opened twice in a new page with an empty cache. The second time counts: the server is then warm.
"""

import shutil
import sys
from collections.abc import Callable, Iterator
from functools import partial

import httpx2
from playwright.sync_api import Browser, sync_playwright

from benchmarks.harness import timed
from benchmarks.load import serving

LISTS = ("", "findings", "traits", "rising", "search", "search?q=love", "statements", "mentions")
OTHERS = ("compare", "graph", "graph?through=concepts", "ratings", "sandbox")
#: A node's page is that of the one with most voices.
PAGES = {"entity": "entities", "finding": "findings", "trait": "traits", "claim": "claims"}


def views(browser: Browser, address: str) -> Iterator[tuple[str, Callable[[], None]]]:
    def visit(view: str) -> None:
        with browser.new_page() as page:
            page.goto(f"{address}/#/{view}")
            page.wait_for_function(
                "() => document.querySelector('h1') && !document.querySelector('[aria-busy=true]')"
            )
            if failures := page.get_by_role("alert").all_inner_texts():
                raise RuntimeError(failures)

    for view in (*LISTS, *OTHERS):
        yield f"view #/{view}", partial(visit, view)
    for view, nodes in PAGES.items():
        query = f"{{ {nodes}(sort: [{{voices: DESC}}], first: 1) {{ nodes {{ id }} }} }}"
        answer = httpx2.post(f"{address}/graphql", json={"query": query}, trust_env=False).json()
        for node in answer["data"][nodes]["nodes"]:
            yield f"view #/{view}/ID", partial(visit, f"{view}/{node['id']}")


if __name__ == "__main__":
    server = [sys.executable, "-m", "folkgraph", "serve", "--port", "0", "-w", sys.argv[1]]
    with serving(server) as port, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, task in views(chromium, f"http://127.0.0.1:{port}"):
            first, second = (timed(task)[0] for _ in range(2))
            print(f"{name:32} {second:5.2f} s (at first {first:.2f} s)", flush=True)

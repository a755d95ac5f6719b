"""The time that each view of the explorer takes to appear: `python -m benchmarks.views WORKSPACE`.

Each is opened twice, in a new window with an empty cache, and timed from the request for the page until no
part is loading. The first visit is to a server that has just started, and has shown only the views before.
The server's own start is timed apart.
"""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack

import httpx2
from playwright.sync_api import Browser

from benchmarks.browser import chromium
from benchmarks.load import serving

LISTS = ("", "findings", "traits", "rising", "search", "search?q=love", "statements", "mentions", "read")
OTHERS = ("compare", "graph", "graph?through=concepts", "ratings", "sandbox")
#: A node's page is that of the one with most voices.
PAGES = {"entity": "entities", "finding": "findings", "trait": "traits", "claim": "claims"}

_SHOWN_AT = (
    "() => document.querySelector('h1') && !document.querySelector('[aria-busy=true]') && performance.now()"
)


def views(address: str) -> Iterator[str]:
    yield from (*LISTS, *OTHERS)
    for view, nodes in PAGES.items():
        query = f"{{ {nodes}(sort: [{{voices: DESC}}], first: 1) {{ nodes {{ id }} }} }}"
        answer = httpx2.post(f"{address}/graphql", json={"query": query}, trust_env=False).json()
        yield from (f"{view}/{node['id']}" for node in answer["data"][nodes]["nodes"])


def seconds_to_show(browser: Browser, address: str) -> float:
    with browser.new_page() as page:
        page.goto(address)
        milliseconds: float = page.wait_for_function(_SHOWN_AT).json_value()
        if failures := page.get_by_role("alert").all_inner_texts():
            raise RuntimeError(failures)
    return milliseconds / 1000


if __name__ == "__main__":
    server = [sys.executable, "-m", "folkgraph", "serve", "--port", "0", "-w", sys.argv[1]]
    with chromium() as browser, ExitStack() as running:
        start = time.perf_counter()
        address = f"http://127.0.0.1:{running.enter_context(serving(server))}"
        httpx2.get(f"{address}/health", trust_env=False, timeout=60).raise_for_status()
        print(f"the server answers after {time.perf_counter() - start:.2f} s")
        for view in views(address):
            first, second = (seconds_to_show(browser, f"{address}/#/{view}") for _ in range(2))
            print(f"view #/{view:26} {second:5.2f} s (at first {first:.2f} s)", flush=True)

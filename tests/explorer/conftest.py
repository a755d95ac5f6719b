import socket
import threading
from contextlib import ExitStack, contextmanager

import pytest
import uvicorn
from playwright.sync_api import expect

from benchmarks.browser import chromium
from folkgraph.api.app import create_app
from folkgraph.api.sign_in import issue_code

expect.set_options(timeout=15_000)


# Playwright keeps an event loop running in this thread, which other modules' tests must not find there.
@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@contextmanager
def served(ws, bound):
    """A real server on loopback, which treats requests as one that is bound to `bound` does.

    It has no publisher beside it, which would build a graph after every rating.
    """
    server = uvicorn.Server(uvicorn.Config(create_app(ws, bound), log_level="warning", ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join()


def is_fault(line):
    """The browser also logs each refused request, which some tests provoke and the page then reports."""
    return line.type == "error" and not line.text.startswith("Failed to load resource")


@pytest.fixture
def visit(browser):
    """Opens a workspace's explorer. An error in the console or an outside request fails the test."""
    faults, addresses = [], {}

    def open_page(ws, path="/", owner=False, private=False, veil=False, **options):
        if ws not in addresses:
            addresses[ws] = servers.enter_context(served(ws, "0.0.0.0" if private else "127.0.0.1"))
        address = addresses[ws]
        page = contexts.enter_context(browser.new_context(base_url=address, **options)).new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("console", lambda line: is_fault(line) and faults.append(line.text))
        if not veil:
            page.add_init_script("if (location.host) localStorage.setItem('folkgraph-veil', 'off')")
        page.on("request", lambda request: address in request.url or faults.append(request.url))
        if owner:
            page.goto(f"/#code={issue_code(ws)}")
            expect(page.get_by_role("link", name="Sign out")).to_be_visible()
        page.goto(path)
        return page

    with ExitStack() as servers, ExitStack() as contexts:
        yield open_page
    assert faults == []

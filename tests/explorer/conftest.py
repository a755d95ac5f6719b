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


def watched_page(context, address, faults, veil=False):
    """A page whose errors, dialogs and outside requests are added to `faults`."""
    page = context.new_page()
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("console", lambda line: is_fault(line) and faults.append(line.text))
    page.on("request", lambda request: address in request.url or faults.append(request.url))
    if not veil:
        page.add_init_script("if (location.host) localStorage.setItem('folkgraph-veil', 'off')")
    return page


@pytest.fixture
def visit(browser):
    """Opens a workspace's explorer in a new window. An error in the console fails the test."""
    faults, addresses = [], {}

    def open_page(ws, path="/", owner=False, private=False, veil=False, **options):
        if ws not in addresses:
            addresses[ws] = servers.enter_context(served(ws, "0.0.0.0" if private else "127.0.0.1"))
        context = contexts.enter_context(browser.new_context(base_url=addresses[ws], **options))
        page = watched_page(context, addresses[ws], faults, veil)
        if owner:
            page.goto(f"/#code={issue_code(ws)}")
            expect(page.get_by_role("link", name="Sign out")).to_be_visible()
        page.goto(path)
        return page

    with ExitStack() as servers, ExitStack() as contexts:
        yield open_page
    assert faults == []


@pytest.fixture(scope="module")
def sample_window(browser, sample_original):
    faults = []
    with served(sample_original, "127.0.0.1") as address, browser.new_context(base_url=address) as context:
        page = watched_page(context, address, faults)
        page.goto("/#/nowhere")
        yield page, faults


@pytest.fixture
def page(sample_window):
    """The sample graph's explorer, for tests that only read: a new window costs as much as five views."""
    page, faults = sample_window
    faults.clear()
    yield page
    assert faults == []

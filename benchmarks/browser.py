"""Headless Chromium, for the explorer's benchmark and its tests."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, sync_playwright

# Even headless, Chromium loads pages for each window's own toolbar, which cost as much as a view does.
_UNUSED = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,PreloadTopChromeWebUI"


@contextmanager
def chromium() -> Iterator[Browser]:
    options = [
        "--disable-gpu",
        "--disable-software-rasterizer",
        f"--disable-features={_UNUSED},SpareRendererForSitePerProcess",
    ]
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium"), args=options) as browser,
    ):
        yield browser

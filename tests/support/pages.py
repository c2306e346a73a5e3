"""Reading racesim's reports."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager
from html.parser import HTMLParser

import pytest

BROWSER = shutil.which("chromium")
needs_browser = pytest.mark.skipif(not BROWSER, reason="there is no chromium on PATH")


class Page(HTMLParser):
    """`text` is what a reader sees, and `data` what the charts are drawn from."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.text, self.data, self._inside = [], "", None, None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        self._inside = dict(attributes).get("id", tag) if tag in ("script", "style") else None

    def handle_endtag(self, tag):
        self._inside = None

    def handle_data(self, text):
        self.data = json.loads(text) if self._inside == "data" else self.data
        self.text += "" if self._inside else text


def read_page(path):
    return Page(path.read_text("utf-8"))


def browse(path):
    """The page once its scripts have run."""
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync --dump-dom"
    flags += " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [BROWSER, *flags.split(), f"--user-data-dir={path.parent / 'browser'}", path.as_uri()]
    return Page(
        subprocess.run(command, capture_output=True, check=True, timeout=120).stdout.decode()
    )


@contextmanager
def opened(path, width=1280, height=720):
    """A page with a touch screen and no network. An error in its script fails the test."""
    errors = []
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=BROWSER)
        context = browser.new_context(
            viewport={"width": width, "height": height}, has_touch=True, offline=True
        )
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))  # 1.48 takes no built-in
        page.goto(path.as_uri())
        yield page
        browser.close()
    assert not errors

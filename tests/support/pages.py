"""Reading racesim's reports."""

import json
import re
import shutil
from contextlib import contextmanager
from html.parser import HTMLParser

import pytest

BROWSER, FIREFOX = shutil.which("chromium"), shutil.which("firefox-esr")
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
    with opened(path) as page:
        return Page(page.content())


@contextmanager
def opened(path, width=1280, height=720):
    """A page in a browser of its own."""
    with launch_chromium() as tab, visited(tab, path.as_uri(), width, height) as page:
        yield page


@contextmanager
def launch_chromium():
    """Its one tab, which has a touch screen and no network."""
    if not BROWSER:
        pytest.skip("there is no chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=BROWSER, args=["--disable-gpu"])
        yield browser.new_page(has_touch=True, offline=True)
        browser.close()


@contextmanager
def visited(tab, address, width=1280, height=720):
    """An error in the page's script fails the test."""
    errors = []

    def note(error):  # Playwright 1.48 takes no built-in
        errors.append(error)

    tab.on("pageerror", note)
    tab.set_viewport_size({"width": width, "height": height})
    tab.emulate_media(color_scheme="light")
    try:
        tab.goto(address)
        yield tab
    finally:
        tab.goto("about:blank")
        tab.remove_listener("pageerror", note)
    assert not errors


@contextmanager
def launch_firefox(folder):
    """Debian's own build, which Playwright cannot drive. It can look no host up."""
    if not FIREFOX:
        pytest.skip("there is no firefox-esr on PATH")
    marionette = pytest.importorskip("marionette_driver.marionette")
    offline = {"network.dns.disabled": True, "network.proxy.type": 0}
    frugal = {"dom.ipc.processPrelaunch.enabled": False, "browser.newtabpage.enabled": False}
    firefox = marionette.Marionette(
        bin=FIREFOX,
        port=0,
        headless=True,
        prefs=offline | frugal,
        workspace=str(folder),
        gecko_log=str(folder / "firefox.log"),
    )
    try:
        firefox.start_session()
        yield firefox
    finally:
        firefox.cleanup()


def is_dark(page):
    color = page.evaluate("getComputedStyle(document.body).backgroundColor")
    return int(re.search(r"\d+", color)[0]) < 50


def out_of_reach(page):
    """The parts of a page that lie beyond its width, or are cut off where nothing scrolls."""
    return page.evaluate("""() => [...document.querySelectorAll("body *:not(svg *, option)")]
        .filter((node) => {
            const box = node.getBoundingClientRect(), { overflow } = getComputedStyle(node);
            const isCut = node.scrollWidth > node.clientWidth + 1
                || node.scrollHeight > node.clientHeight + 1;
            const holder = node.parentElement && getComputedStyle(node.parentElement).overflowX;
            const isOutside = box.left < 0 || box.right > innerWidth + 0.5;
            // A row of the standings shows its whole name when it is tapped.
            return (isOutside && holder !== "auto")
                || (overflow === "hidden" && isCut && !node.matches("#board b"));
        }).map((node) => node.outerHTML.slice(0, 80))""")

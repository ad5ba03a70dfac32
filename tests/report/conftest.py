import re
import shutil
from contextlib import contextmanager
from functools import cache
from itertools import product

import pytest

from routeval.report.site import write_report
from tests.report.saved_run import varied_run
from tests.report.visitor import Visitor


@pytest.fixture(scope="session")
def varied(tmp_path_factory):
    out = varied_run(tmp_path_factory.mktemp("varied"))
    write_report(out)
    return out


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="browser tests need Playwright")
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if chromium is None:
        pytest.skip("browser tests need chromium on PATH")
    # No name resolves, so even a request that slips past a page's routes goes nowhere.
    args = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
    # WebGL is emulated, which is slow, so nothing else is drawn by it.
    args += ["--enable-unsafe-swiftshader", "--disable-gpu-compositing", "--disable-accelerated-2d-canvas"]
    with playwright.sync_playwright() as driver:
        launched = driver.chromium.launch(executable_path=chromium, args=args)
        yield launched
        launched.close()


@pytest.fixture
def blocked():
    """The addresses that the page asked for and was refused."""
    return []


@pytest.fixture(scope="module")
def tabs(browser):
    """By whether it believes itself online. A new tab costs as much as a test, so tests share them."""

    @cache
    def tab(online):
        opened = browser.new_page(reduced_motion="reduce")
        if not online:
            opened.add_init_script("Object.defineProperty(Navigator.prototype, 'onLine', { get: () => false })")
        return opened

    return tab


@contextmanager
def borrowed(tab, width, console_too=False):
    errors = []
    listeners = {
        "pageerror": lambda error: errors.append(error),
        "console": lambda message: console_too and message.type == "error" and errors.append(message.text),
    }
    tab.set_viewport_size({"width": width, "height": 800})
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    tab.goto("about:blank")
    tab.mouse.move(0, 0)
    tab.unroute_all(behavior="ignoreErrors")
    assert errors == []


@pytest.fixture
def page(tabs, blocked):
    """A page that can reach files alone. A script error fails the test."""

    def refuse(route):
        blocked.append(route.request.url)
        route.abort()

    with borrowed(tabs(online=True), 1280) as tab:
        tab.route(re.compile("^(?!file:|blob:)"), refuse)
        yield tab


@pytest.fixture(params=list(product((1280, 390), ("mouse", "keyboard"))), ids="{0[0]}-{0[1]}".format)
def visitor(request, tabs):
    """At each width and by each hand, with no network but loopback. Any error in the console fails the test."""
    width, hand = request.param
    with borrowed(tabs(online=False), width, console_too=True) as tab:
        yield Visitor(tab, hand == "keyboard")

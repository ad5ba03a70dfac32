import shutil
from urllib.parse import urlsplit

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


@pytest.fixture
def page(browser, blocked):
    """A page that can reach files alone. A script error fails the test."""

    def guard(route):
        if urlsplit(route.request.url).scheme in ("file", "blob"):
            route.continue_()
        else:
            blocked.append(route.request.url)
            route.abort()

    context = browser.new_context(viewport={"width": 1280, "height": 800}, reduced_motion="reduce")
    context.route("**/*", guard)
    opened, errors = context.new_page(), []
    opened.on("pageerror", errors.append)
    yield opened
    context.close()
    assert errors == []


@pytest.fixture(
    params=[(1280, "mouse"), (1280, "keyboard"), (390, "mouse"), (390, "keyboard")], ids="{0[0]}-{0[1]}".format
)
def visitor(request, browser):
    """At each width and by each hand, with no network but loopback. Any error in the console fails the test."""
    width, hand = request.param
    context = browser.new_context(viewport={"width": width, "height": 800}, reduced_motion="reduce")
    context.add_init_script("Object.defineProperty(Navigator.prototype, 'onLine', { get: () => false })")
    opened, errors = context.new_page(), []
    opened.on("pageerror", errors.append)
    opened.on("console", lambda message: message.type == "error" and errors.append(message.text))
    yield Visitor(opened, hand == "keyboard")
    context.close()
    assert errors == []

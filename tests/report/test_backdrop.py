"""The online backdrop, with MapLibre's own scripts from npm and a style served on loopback."""

import json
import os
import re
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from routeval.app.cli import main
from routeval.report.html import assets
from tests.report.saved_run import line

expect = pytest.importorskip("playwright.sync_api", reason="browser tests need Playwright").expect

pytestmark = pytest.mark.browser

PINNED = r'[/"]((?:@maplibre/)?maplibre-gl[a-z-]*)@([\d.]+)/'


@pytest.fixture(scope="module")
def node_modules(browser, tmp_path_factory):
    if given := os.environ.get("ROUTEVAL_NODE_MODULES"):
        return Path(given)
    folder = tmp_path_factory.mktemp("npm")
    packages = sorted({"@".join(pin) for pin in re.findall(PINNED, assets()["assets/backdrop.js"])})
    options = ["--prefix", str(folder), "--ignore-scripts", "--no-audit", "--legacy-peer-deps", "--fetch-retries=0"]
    try:
        subprocess.run(["npm", "install", *options, *packages], check=True, capture_output=True, timeout=90)
    except (OSError, subprocess.SubprocessError):
        pytest.skip("needs MapLibre's scripts: from npm, or in the folder that ROUTEVAL_NODE_MODULES names")
    return folder / "node_modules"


@pytest.fixture
def host(page, varied, tmp_path, node_modules):
    """The address of a copy of the report. The scripts are answered from npm's files, which must match their pins."""
    shutil.copytree(varied, tmp_path / "site")
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "site"))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"

    def from_npm(route):
        match = re.search(PINNED + "(.*)", route.request.url)
        route.fulfill(path=node_modules / match[1] / match[3], headers={"Access-Control-Allow-Origin": "*"})

    page.route(f"{address}/**", lambda route: route.continue_())
    page.route(re.compile(PINNED), from_npm)
    yield address
    server.shutdown()
    server.server_close()


def open_with_style(page, host, site, source, **layer):
    layers = [{"id": "roads", "type": "line", "source": "town", **layer}]
    if source:
        (site / "style.json").write_text(json.dumps({"version": 8, "sources": {"town": source}, "layers": layers}))
    assert main(["report", str(site), "--style", f"{host}/style.json"]) == 0
    page.goto(f"{host}/trip.html")


def test_maplibre_draws_the_style_and_credits_it(page, host, tmp_path, blocked):
    road = {"type": "LineString", "coordinates": line("DEF")}

    open_with_style(page, host, tmp_path / "site", {"type": "geojson", "data": road, "attribution": "Loopback Tiles"})

    expect(page.locator("#routeMap")).to_have_attribute("data-backdrop", "maplibre", timeout=30_000)
    expect(page.locator("#routeMap canvas.maplibregl-canvas")).to_be_visible()
    expect(page.locator(".leaflet-control-attribution")).to_contain_text("Loopback Tiles")
    expect(page.locator("#routeMap .street-name")).to_have_count(0)
    page.get_by_title("wrong way & co: Wrong way").click()
    expect(page.locator(".leaflet-popup")).to_contain_text("Chapel Lane")
    assert blocked == []


@pytest.mark.parametrize("missing", ["style", "tiles"])
def test_the_saved_streets_stay_if_the_backdrop_fails(page, host, tmp_path, missing):
    page.route(f"{host}/tiles/**", lambda route: route.abort())
    source = {"type": "vector", "tiles": [host + "/tiles/{z}/{x}/{y}"]} if missing == "tiles" else None

    open_with_style(page, host, tmp_path / "site", source, **{"source-layer": "roads"})

    expect(page.locator("#routeMap")).to_have_attribute("data-backdrop", "streets", timeout=30_000)
    assert page.evaluate("typeof maplibregl") == "object"
    expect(page.locator("#routeMap canvas.maplibregl-canvas")).to_have_count(0)
    expect(page.locator("#routeMap .street-name", has_text="Mill Street")).to_have_count(1)

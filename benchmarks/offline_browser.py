"""Chromium that can open files and nothing else."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Page, sync_playwright


@contextmanager
def offline_page(width: int, height: int) -> Iterator[Page]:
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or sys.exit("chromium is not on PATH")
    with sync_playwright() as driver:
        args = ["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server"]
        browser = driver.chromium.launch(executable_path=chromium, args=args)
        page = browser.new_page(viewport={"width": width, "height": height}, reduced_motion="reduce")
        page.route(lambda url: not url.startswith("file:"), lambda route: route.abort())
        yield page
        browser.close()

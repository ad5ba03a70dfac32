"""Remake docs/demo.png: python benchmarks/demo_screenshot.py (needs Playwright, Pillow and chromium)."""

import io
import sys
import tempfile
from pathlib import Path

from offline_browser import offline_page
from PIL import Image

from routeval.app.cli import main

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "demo.png"

with tempfile.TemporaryDirectory() as out:
    if status := main(["demo", "--out", out]):
        sys.exit(status)
    with offline_page(1280, 860) as page:
        page.goto(Path(out, "demo-loop.html").as_uri() + "#focus=sample-muddled")
        page.wait_for_selector("#routeMap[data-backdrop]")
        shot = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
shot.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2, dither=Image.Dither.NONE).save(PICTURE, optimize=True)
print(f"{PICTURE}: {PICTURE.stat().st_size // 1000} kB")

"""The size and speed of a report of 5,000 answers beside the demo's: python benchmarks/report_size.py

The large runs repeat the demo's graded answers under new names. Needs Playwright and chromium.
"""

import json
import tempfile
import time
from itertools import cycle, islice, product
from pathlib import Path
from statistics import median

from offline_browser import offline_page

from routeval.app.cli import main
from routeval.report.site import write_report

SHAPES = [(10, 500, 1), (10, 1, 500), (250, 20, 1)]  # models, scenarios, samples
# The clock stops after the next frame is drawn.
TIMED_CLICK = """async (button) => {
    const began = performance.now();
    button.click();
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - began;
}"""


def multiply(demo: Path, out: Path, models: int, scenarios: int, samples: int) -> None:
    lines = [(demo / name).read_text().splitlines() for name in ("results.jsonl", "transcripts.jsonl")]
    pairs = [(json.loads(result), json.loads(transcript)) for result, transcript in zip(*lines, strict=True)]
    pairs = [pair for pair in pairs if pair[0]["scenario"] == "demo-drive"]
    scenery = json.loads((demo / "scenery" / "demo-drive.json").read_text())
    (out / "scenery").mkdir(parents=True)
    for number in range(scenarios):
        scenery["scenario"] |= {"id": f"trip-{number}", "city": f"City {number // 25}"}
        (out / "scenery" / f"trip-{number}.json").write_text(json.dumps(scenery))
    with (out / "results.jsonl").open("w") as results, (out / "transcripts.jsonl").open("w") as transcripts:
        for key, pair in zip(product(range(models), range(scenarios), range(samples)), cycle(pairs)):
            names = {"id": str(key), "model": f"model-{key[0]}", "scenario": f"trip-{key[1]}"}
            for file, record in zip((results, transcripts), pair, strict=True):
                print(json.dumps(record | names), file=file)


def measure(label: str, out: Path, name: str) -> list[float]:
    began = time.perf_counter()
    write_report(out)
    drawing_s = time.perf_counter() - began
    with offline_page(1280, 860) as page:

        def opening_ms(file: str) -> float:
            page.goto((out / file).as_uri())
            return float(page.evaluate("performance.now()"))

        times = [median(opening_ms(file) for _ in range(5)) for file in ("index.html", name)]
        times.append(median(button.evaluate(TIMED_CLICK) for button in islice(page.locator(".choose").all(), 5)))
    index_kb, page_kb = ((out / file).stat().st_size // 1000 for file in ("index.html", name))
    print(f"{label}: drawn in {drawing_s:.1f} s; index {index_kb} kB, page {page_kb} kB")
    print("  index opens in {:.0f} ms, page in {:.0f} ms; choosing an answer takes {:.0f} ms".format(*times))
    return times


with tempfile.TemporaryDirectory() as scratch:
    demo = Path(scratch, "demo")
    main(["demo", "--out", str(demo)])
    base = measure("demo", demo, "demo-drive.html")
    for shape in SHAPES:
        out = Path(scratch, "x".join(map(str, shape)))
        multiply(demo, out, *shape)
        times = measure("{} models, {} scenarios, {} samples".format(*shape), out, "trip-0.html")
        print(
            "  against the demo: {:.1f}x, {:.1f}x, {:.1f}x".format(*(a / b for a, b in zip(times, base, strict=True)))
        )

"""Two runs side by side: the trips that changed, each with both routes on one map."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from routeval.core.errors import InputError
from routeval.core.files import safe_name, write_text
from routeval.core.folder import RESULTS_FILE, transaction
from routeval.report.bundle import load_scenery
from routeval.report.city_streets import StreetPool
from routeval.report.folder import is_our_page
from routeval.report.html import PALETTE, assets, render
from routeval.report.pages import Surroundings, map_script, trip_page
from routeval.report.saved import Answer, Shelf
from routeval.report.settings import Settings, load_settings
from routeval.results.comparison import DROP_THAT_MATTERS, VERDICT_WORDS, RunComparison, TripChange, TripSide


@dataclass(frozen=True)
class _Run:
    label: str
    folder: Path
    shelf: Shelf

    def answer(self, model: str, scenario: str, side: TripSide) -> Answer:
        slots = (slot for slot in self.shelf.slots[scenario] if slot.model == model)
        answer = next(each for each in map(self.shelf.take, slots) if each.result.id == side.id)
        return replace(answer, result=replace(answer.result, model=f"{self.label}: {model}"))


@dataclass(frozen=True)
class _Row:
    change: TripChange
    title: str
    file: str


def write_changes(out: Path, old: Path, new: Path, comparisons: list[RunComparison], risk: float) -> None:
    """Replaces an earlier comparison in `out`. Raises InputError."""
    if (out / RESULTS_FILE).exists():
        raise InputError(f"{out} holds a run, whose report would be replaced; choose another folder with --out")
    earlier = [path.name for path in out.glob("*.html") if is_our_page(path)]
    earlier += [f"streets/{Path(name).stem}.js" for name in earlier] + (list(assets()) if earlier else [])
    with ExitStack() as stack:
        runs = []
        for label, path in (("Old", old), ("New", new)):
            run = _Run(
                label, path if path.is_dir() else path.parent, Shelf(stack.enter_context(tempfile.TemporaryFile()))
            )
            for _ in run.shelf.stock(run.folder):
                pass
            runs.append(run)
        draft = stack.enter_context(transaction(out, lambda: earlier))
        for name in earlier:
            (draft / name).unlink(missing_ok=True)
        settings = replace(load_settings(runs[1].folder), title="Two runs compared")
        for name, text in chain(assets().items(), _pages(runs, comparisons, settings, risk)):
            if (out / name).exists() and name not in earlier:
                raise InputError(f"{out / name} was not written by routeval, and would be replaced; write elsewhere")
            write_text(draft / name, text)


def _pages(
    runs: list[_Run], comparisons: list[RunComparison], settings: Settings, risk: float
) -> Iterator[tuple[str, str]]:
    sections = []
    for number, comparison in enumerate(comparisons):
        changed = [trip for trip in comparison.trips if trip.difference]
        files = [f"{safe_name(trip.scenario)}{f'~{number + 1}' if number else ''}.html" for trip in changed]
        rows = []
        for trip, before, file, after in zip(changed, [None, *files], files, [*files[1:], None], strict=False):
            sides = zip(runs, (comparison.old, comparison.new), (trip.old, trip.new), strict=True)
            answers = [run.answer(side.model, trip.scenario, telling) for run, side, telling in sides]
            saved = [scenery for run in runs if (scenery := load_scenery(run.folder, trip.scenario))]
            scenery, pool = saved[-1] if saved else None, StreetPool()
            pool.add(street for each in saved for street in each.streets)
            title = (scenery.scenario.title if scenery else "") or trip.scenario
            around = Surroundings(
                title, f"streets/{Path(file).stem}.js", [("Comparison", "index.html")], (before, after)
            )
            colours = {answer.result.model: colour for answer, colour in zip(answers, PALETTE, strict=False)}
            yield around.script_file, map_script(pool.streets(), scenery)
            yield file, trip_page(answers, scenery, colours, settings, around)
            rows.append(_Row(trip, title, file))
        verdict = VERDICT_WORDS[comparison.estimate.verdict].format(drop=DROP_THAT_MATTERS)
        sections.append((comparison, verdict, rows))
    names = [run.folder.resolve().name for run in runs]
    yield "index.html", render("changes.html", sections=sections, names=names, settings=settings, confidence=1 - risk)

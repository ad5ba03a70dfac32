"""What a run may replace in its output folder: only files that routeval wrote, and never an input."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from routeval.core.errors import InputError
from routeval.core.files import safe_name, spare_inputs
from routeval.core.folder import JOURNAL_FILE, RESULTS_FILE, TRANSCRIPTS_FILE
from routeval.report.bundle import scenery_path
from routeval.report.settings import SETTINGS_FILE, load_settings
from routeval.results.store import read_results

GEO_FILES = ("routes.geojson", "findings.geojson", "routeval.gpkg")
EXPORTS = tuple(f"exports/{name}" for name in ("results.csv", "scoreboard.md", *GEO_FILES))


def claim_folder(out: Path, inputs: Iterable[Path | None], scenario_ids: Iterable[str], maps: bool = True) -> None:
    """Call it before anything is written. Raises InputError."""
    paths = [out / name for name in (RESULTS_FILE, TRANSCRIPTS_FILE, "scoreboard.csv")]
    paths += _drawn(out, scenario_ids) if maps else ()
    stale = (out / name for name in load_settings(out).drawn)
    spare_inputs(inputs, [*paths, *stale, out / SETTINGS_FILE])
    is_ours = _holds_a_run(out)
    for path in paths:
        if path.is_file() and not (is_our_page(path) if path.suffix == ".html" else is_ours):
            raise InputError(f"{path} was not written by routeval, and would be replaced; move it, or write elsewhere")


def is_our_page(path: Path) -> bool:
    with path.open("rb") as file:
        return b'<meta name="generator" content="routeval ' in file.read(1000)


def _holds_a_run(out: Path) -> bool:
    try:
        return (out / JOURNAL_FILE).exists() or next(read_results(out / RESULTS_FILE), None) is not None
    except InputError:
        return False


def _drawn(out: Path, scenario_ids: Iterable[str]) -> Iterator[Path]:
    from routeval.report.html import assets

    yield from (out / name for name in ("index.html", *assets(), *EXPORTS))
    for id in scenario_ids:
        yield from (out / f"{safe_name(id)}.html", out / "streets" / f"{safe_name(id)}.js", scenery_path(out, id))

"""What a run may replace in its output folder: only files that routeval wrote, and never an input."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path, PurePosixPath

from routeval.core.errors import InputError
from routeval.core.files import safe_name, spare_inputs
from routeval.core.folder import JOURNAL_FILE, RESULTS_FILE, RULINGS_FILE, TRANSCRIPTS_FILE, transaction
from routeval.report.bundle import scenery_path
from routeval.report.settings import SETTINGS_FILE, load_settings
from routeval.results.store import read_results

_DRAWN_FOLDERS = ("assets", "exports", "streets")
GEO_FILES = ("routes.geojson", "findings.geojson", "routeval.gpkg")
EXPORTS = tuple(f"exports/{name}" for name in ("results.csv", "scoreboard.md", *GEO_FILES))


def updating(out: Path) -> AbstractContextManager[Path]:
    """A `transaction` whose draft starts with all that routeval keeps in the folder. Raises InputError."""
    return transaction(out, lambda: [*stored_files(out), *drawn_files(out)])


def stored_files(out: Path) -> list[str]:
    """Those that the report is drawn from."""
    scenery = (path for path in (out / "scenery").glob("*.json") if _begins(path, b'{"format_version":'))
    names = [name for name in (RESULTS_FILE, TRANSCRIPTS_FILE, RULINGS_FILE, SETTINGS_FILE) if (out / name).is_file()]
    return [*names, *(path.relative_to(out).as_posix() for path in scenery)]


def drawn_files(out: Path) -> Iterator[str]:
    """Those of the last drawing. The list may be someone else's, so it can only name files where we draw them."""
    home = out.resolve()
    for name in load_settings(out).drawn:
        path, written = home / name, PurePosixPath(name)
        folder = str(written.parent)
        if not (path.is_file() and path.parent.resolve() == home / folder):
            continue
        if folder in _DRAWN_FOLDERS or (folder == "." and written.suffix == ".html" and is_our_page(path)):
            yield name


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
    return _begins(path, b'<meta name="generator" content="routeval ')


def _begins(path: Path, mark: bytes) -> bool:
    with path.open("rb") as file:
        return mark in file.read(1000)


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

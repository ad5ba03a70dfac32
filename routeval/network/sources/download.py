"""Download an area into the cache. Only a map that has been read from end to end is kept."""

import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from filelock import FileLock

from routeval.core.errors import MapError
from routeval.core.scenario import Scenario
from routeval.network.sources import overpass, regional
from routeval.network.sources.area import Area
from routeval.network.sources.library import MapRecord, add_map
from routeval.network.sources.locate import area_for, covering_map
from routeval.network.sources.settings import Servers, tell
from routeval.network.sources.web import Progress, shown

MOST_OVERPASS_KM2 = 900.0
LONGEST_SIDE_KM = 500.0
REST_AFTER_FAILURE_S = 120.0

Via = Literal["overpass", "extract"]


def fetch_for(scenario: Scenario, cache: Path) -> MapRecord:
    """The first use of a scenario. Many workers may ask at once: one downloads, and the rest share its outcome."""
    area, servers = area_for(scenario), Servers()
    try:
        _check(area, servers)
        with one_at_a_time(cache):
            if record := covering_map(scenario, cache):
                return record
            with _resting_after_failure(cache / "maps" / "last-failure.txt", f"{area} {shown(servers.overpass)}"):
                return _fetch(area, scenario.id, cache, servers, None)
    except MapError as error:
        raise MapError(
            f"no map covers scenario {scenario.id}, and {error}. Run `routeval map fetch {scenario.id}` when online,"
            f" or `routeval map import FILE` with an extract that covers {area} (west,south,east,north)"
        ) from error


def fetch_area(area: Area, name: str, cache: Path, servers: Servers, via: Via | None = None) -> MapRecord:
    """From Overpass for a town and from a regional extract beyond that, unless `via` chooses. Raises MapError."""
    _check(area, servers)
    with one_at_a_time(cache):
        return _fetch(area, name, cache, servers, via)


@contextmanager
def one_at_a_time(cache: Path) -> Iterator[None]:
    """The public servers ask for no parallel requests."""
    try:
        (cache / "maps").mkdir(parents=True, exist_ok=True)
        with FileLock(cache / "maps" / "download.lock"):
            yield
    except OSError as error:
        raise MapError(f"the cache {cache} cannot be written ({error.strerror}); choose one with --cache") from error


def _check(area: Area, servers: Servers) -> None:
    if max(area.size_km) > LONGEST_SIDE_KM:
        raise MapError(f"the area is {max(area.size_km):,.0f} km across, over the limit of {LONGEST_SIDE_KM:.0f} km")
    if servers.offline:
        raise MapError("ROUTEVAL_OFFLINE forbids a download")


def _fetch(area: Area, name: str, cache: Path, servers: Servers, via: Via | None) -> MapRecord:
    width, height = area.size_km
    by_overpass = width * height <= MOST_OVERPASS_KM2 if via is None else via == "overpass"
    origin = shown(servers.overpass) if by_overpass else "a regional extract"
    tell(f"downloading {width:.0f} by {height:.0f} km of OpenStreetMap for {name} from {origin}")
    with tempfile.TemporaryDirectory(dir=cache / "maps", prefix=".downloading-") as scratch:
        draft = Path(scratch, "reply.json" if by_overpass else "area.osm.pbf")
        with _progress_bar() as progress:
            if by_overpass:
                overpass.download(area, servers.overpass, draft, progress)
            else:
                regional.download(area, servers.mirror, cache / "regions", draft, progress)
        try:
            return add_map(draft, cache, name, "Overpass" if by_overpass else "regional extract", area)
        except MapError as error:
            problem = str(error).removeprefix(f"{draft}: ")
            hint = "; `--via extract` asks less of the server" if "incomplete" in problem else ""
            hint = "; are latitude and longitude swapped?" if "no roads" in problem else hint
            raise MapError(f"the download from {origin} is unusable ({problem}{hint})") from error


@contextmanager
def _resting_after_failure(note: Path, request: str) -> Iterator[None]:
    """Repeat a recent failure, so that a batch does not put the same request to a struggling server over and over."""
    if note.is_file() and 0 <= time.time() - note.stat().st_mtime < REST_AFTER_FAILURE_S:
        failed, _, problem = note.read_text("utf-8", "replace").partition("\n")
        if failed == request:
            raise MapError(problem)
    try:
        yield
    except MapError as error:
        note.write_text(f"{request}\n{error}", "utf-8", "replace")
        raise


@contextmanager
def _progress_bar() -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress as bars
    from rich.console import Console

    columns = bars.BarColumn(), bars.DownloadColumn(), bars.TransferSpeedColumn(), bars.TimeElapsedColumn()
    with bars.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=None)
        yield lambda written, total: bar.update(task, completed=written, total=total)

"""Build the data of an embedded engine from a map, once, in the cache."""

import hashlib
import json
import os
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from routeval.core.errors import RouterError
from routeval.core.geo import LonLat
from routeval.core.scenario import Mode
from routeval.routing import valhalla
from routeval.routing.engine_map import write_engine_map

FORMAT_VERSION = 1
DISTRIBUTIONS = {"osrm": "osrm-bindings", "valhalla": "pyvalhalla"}
OSRM_PROFILES = {"drive": "car.lua", "walk": "foot.lua", "bike": "bicycle.lua"}


def package_folder(engine: str) -> Path:
    spec = find_spec(engine)
    if spec is None or spec.origin is None:
        raise RouterError(
            f"the {engine} router needs `pip install 'routeval[{engine}]'`, on Python 3.12 or later;"
            f" or name a server, as in {engine}=URL"
        )
    return Path(spec.origin).parent


def osrm_data(source: Path, map_hash: str, mode: Mode, closed: Sequence[LonLat], cache: Path) -> Path:
    """The path that OSRM opens. `closed` holds a point on each road to block."""

    def build(extract: Path) -> None:
        profile = package_folder("osrm") / "share" / "profiles" / OSRM_PROFILES[mode]
        _run("osrm", "osrm-extract", "--profile", str(profile), extract.name, folder=extract.parent)
        _run("osrm", "osrm-contract", "map.osrm", folder=extract.parent)

    return _built("osrm", source, [map_hash, mode], closed, cache, build) / "map.osrm"


def valhalla_tiles(source: Path, map_hash: str, closed: Sequence[LonLat], cache: Path) -> Path:
    def build(extract: Path) -> None:
        tiles = extract.with_name("tiles")
        tiles.mkdir()
        config = json.dumps(valhalla.configuration(tiles))
        _run("valhalla", "valhalla_build_tiles", "--inline-config", config, extract.name, folder=extract.parent)
        if not any(tiles.rglob("*.gph")):
            raise RouterError(f"Valhalla found no roads in {source}")

    return _built("valhalla", source, [map_hash], closed, cache, build) / "tiles"


def _built(
    engine: str, source: Path, key: list[str], closed: Sequence[LonLat], cache: Path, build: Callable[[Path], None]
) -> Path:
    package_folder(engine)
    digest = hashlib.sha256(json.dumps([FORMAT_VERSION, key, closed]).encode()).hexdigest()[:24]
    folder = cache.resolve() / "engines" / f"{engine}-{version(DISTRIBUTIONS[engine])}-{digest}"
    if folder.is_dir():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".building-") as scratch:
            extract = Path(scratch, "data", "map.osm.pbf")
            extract.parent.mkdir()
            write_engine_map(source, extract, closed)
            build(extract)
            extract.unlink()
            extract.parent.rename(folder)
    except OSError as error:
        if not folder.is_dir():  # else another process built it first
            raise RouterError(f"{folder.parent}: cannot build the data for {engine}: {error}") from error
    return folder


def _run(engine: str, program: str, *arguments: str, folder: Path) -> None:
    package = package_folder(engine)
    libraries = package.with_name(f"{DISTRIBUTIONS[engine].replace('-', '_')}.libs")  # Windows finds them by PATH
    environment = os.environ | {"PATH": f"{libraries}{os.pathsep}{os.environ.get('PATH', '')}"}
    command = [str(package / "bin" / program), *arguments]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, errors="replace")
    if done.returncode:
        last = (done.stderr.strip() or done.stdout.strip()).rpartition("\n")[2]
        raise RouterError(f"{program} failed with status {done.returncode}: {last[:300]}")

"""Map files of every kind that routeval reads, told apart by content."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import osmium.io

from routeval.core.errors import InputError, MapError
from routeval.core.files import MEGABYTE, read_text
from routeval.network import elements
from routeval.network.cache import MAX_MAP_BYTES, check_size
from routeval.network.extract import Extract
from routeval.network.sources.area import WORLD, Area

if TYPE_CHECKING:
    import networkx as nx

SNIFFED_BYTES = 4096
WHOLE_GRAPH_BYTES = 20 * MEGABYTE  # of PBF: the graph of a larger one would take gigabytes

Format = Literal["osm.pbf", "osm", "osm.gz", "osm.bz2", "json", "graphml"]


def format_of(path: Path) -> Format:
    """Raises MapError, saying what the file seems to be if it is no map."""
    try:
        with path.open("rb") as file:
            head = file.read(SNIFFED_BYTES)
    except OSError as error:
        raise MapError(f"{path}: cannot open the map: {error.strerror}") from error
    if b"OSMHeader" in head[:64]:
        return "osm.pbf"
    if head.startswith((b"\x1f\x8b", b"BZh")):
        return "osm.bz2" if head.startswith(b"BZh") else "osm.gz"
    text = _ascii(head).strip()
    if text.startswith(("{", "[")):
        return "json"
    if re.search(r"<(osm|graphml)[\s>]", text):
        return "graphml" if "<graphml" in text else "osm"
    likeness = {
        "it is empty": not head.strip(),
        "it is a zip archive, so unpack it first": head.startswith(b"PK"),
        "it is a web page, perhaps a server's error": "<html" in text.lower(),
        "it is a Git LFS pointer, so run `git lfs pull`": text.startswith("version https://git-lfs"),
    }
    why = next((words for words, holds in likeness.items() if holds), "its content is none of these")
    raise MapError(f"{path}: not OSM PBF, OSM XML, Overpass JSON or OSMnx GraphML: {why}")


@contextmanager
def opened_extract(path: Path, scratch: Path) -> Iterator[Extract]:
    """Any map file, ready to be read. Raises MapError, and gives the file's name to one raised while it is open."""
    check_size(path)
    source = as_osm_file(path, scratch)
    date = _check_overpass_xml(path) if format_of(path) == "osm" else None
    try:
        yield Extract(source, scratch, date)
    except MapError as error:
        raise MapError(f"{path}: {error}") from error


def read_graph(path: Path, area: Area = WORLD) -> "nx.MultiDiGraph":
    """The OSMnx graph of a map file, or of its roads that have a node in the area. Raises MapError."""
    from routeval.network.graph import build_graph

    with tempfile.TemporaryDirectory() as scratch, opened_extract(path, Path(scratch)) as extract:
        return build_graph(extract, area)


def as_osm_file(path: Path, scratch: Path) -> osmium.io.File:
    """The map in a form that osmium reads, converted into `scratch` if need be."""
    kind = format_of(path)
    if kind in ("json", "graphml"):
        return osmium.io.File(str(_converted(path, kind, scratch)), "pbf")
    return osmium.io.File(str(path), kind)


def _ascii(data: bytes) -> str:
    """Enough of any Unicode encoding to find markup in it."""
    return data.replace(b"\0", b"").decode("ascii", "ignore")


def _converted(path: Path, kind: Format, scratch: Path) -> Path:
    target = scratch / "converted.osm.pbf"
    try:
        if kind == "graphml":
            from routeval.network.graphml import from_graphml  # OSMnx is slow to import

            from_graphml(path).write_pbf(target)
        else:
            elements.from_overpass(read_text(path, MAX_MAP_BYTES)).write_pbf(target)
    except InputError as error:
        raise MapError(str(error)) from error
    except (MapError, RuntimeError, TypeError, ValueError) as error:
        raise MapError(f"{path}: {error}") from error
    return target


def _check_overpass_xml(path: Path) -> str | None:
    """Overpass puts the data's date at the top of its XML, and a failure at the bottom."""
    with path.open("rb") as file:
        head = _ascii(file.read(SNIFFED_BYTES))
        file.seek(max(0, path.stat().st_size - SNIFFED_BYTES))
        remark = re.search(r"<remark>([^<]*)", _ascii(file.read()))
    try:
        elements.refuse_partial(remark[1] if remark else "")
    except MapError as error:
        raise MapError(f"{path}: {error}") from error
    date = re.search(r'osm_base="(\d{4}-\d\d-\d\d)', head)
    return date[1] if date else None

"""Map files of every kind that routeval reads, told apart by content."""

import ast
import re
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import osmium.io

from routeval.core.errors import InputError, MapError
from routeval.core.files import MEGABYTE, read_text, size_words
from routeval.network import elements
from routeval.network.extract import read_extract

if TYPE_CHECKING:
    import networkx as nx

MAX_MAP_BYTES = 1024 * MEGABYTE
SNIFFED_BYTES = 4096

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


def check_size(path: Path) -> None:
    if path.is_file() and path.stat().st_size > MAX_MAP_BYTES:
        limit = size_words(MAX_MAP_BYTES)
        raise MapError(f"{path}: larger than the limit of {limit}; `routeval map import --bbox` crops a PBF")


def read_map(path: Path) -> "nx.MultiDiGraph":
    """The OSMnx graph of any map file. Raises MapError."""
    from routeval.network.graph import build_graph

    check_size(path)
    kind = format_of(path)
    if kind == "graphml":
        return _read_graphml(path)
    if kind == "json":
        with tempfile.TemporaryDirectory() as scratch:
            return build_graph(read_extract(_converted(path, kind, Path(scratch))))
    overpass_date = _check_overpass_xml(path) if kind == "osm" else None
    extract = read_extract(path)
    extract.date = overpass_date or extract.date
    return build_graph(extract)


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
    graph = _read_graphml(path) if kind == "graphml" else None
    try:
        found = elements.from_overpass(read_text(path, MAX_MAP_BYTES)) if graph is None else elements.from_graph(graph)
        found.write_pbf(target)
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


def _read_graphml(path: Path) -> "nx.MultiDiGraph":
    import osmnx

    try:
        graph = osmnx.load_graphml(path)
        if not graph.is_directed():
            raise MapError(f"{path}: an undirected graph has lost its one-ways; save the directed one")
        if osmnx.projection.is_projected(graph.graph.get("crs", "epsg:4326")):
            graph = osmnx.projection.project_graph(graph, to_latlong=True)
        if not all(abs(data["x"]) <= 180 and abs(data["y"]) <= 90 for _, data in graph.nodes(data=True)):
            raise ValueError("its x and y are not longitude and latitude, and its crs does not say what they are")
        for key in ("restrictions", "places"):  # a graph of routeval's own has them, saved as text
            graph.graph[key] = ast.literal_eval(graph.graph.get(key, "[]"))
    except MapError:
        raise
    except Exception as error:  # four libraries take part, each with errors of its own
        raise MapError(f"{path}: cannot be read as OSMnx GraphML: {type(error).__name__}: {error}") from error
    date = re.match(r"\d{4}-\d\d-\d\d", str(graph.graph.get("date") or graph.graph.get("created_date")))
    graph.graph["date"] = date and date[0]
    return graph

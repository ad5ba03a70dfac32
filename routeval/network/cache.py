"""Search indexes on disk, by the content hash of their map.

An index is a folder of `.npy` arrays and one JSON file: nothing in it is ever executed, and every array is checked
before a search runs on it. A folder that fails the check is rebuilt from its map.
"""

import hashlib
import json
import os
import shutil
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import platformdirs

from routeval.core.errors import MapError
from routeval.core.files import parse_own_json
from routeval.core.geo import Projection
from routeval.network.index import Network, Road, RoadClass, Sign, Streets
from routeval.network.landmarks import LandmarkArrays, Landmarks

if TYPE_CHECKING:
    import networkx as nx

INDEX_VERSION = 2

_FLOATS = ("node_xy", "shape_xy", "edge_bearing", "segment_length", "segment_speed")
_BYTES = ("node_flags", "edge_signed", "segment_class", "ban_modes")


def default_cache() -> Path:
    if chosen := os.environ.get("ROUTEVAL_CACHE"):
        return Path(chosen)
    return Path("osm_cache") if Path("osm_cache").is_dir() else platformdirs.user_cache_path("routeval")


def content_hash(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise MapError(f"{path}: cannot open the map: {error.strerror}") from error


def index_folder(cache: Path, map_hash: str) -> Path:
    return cache / "index" / f"{map_hash[:24]}-v{INDEX_VERSION}"


def read_graph(path: Path) -> "nx.MultiDiGraph":
    """The OSMnx graph of a map file."""
    # Imported here because a warm run needs none of their libraries.
    from routeval.network.formats import read_map

    return read_map(path)


def open_network(path: Path, cache: Path) -> Network:
    """The index of a map file, built on first use. Raises MapError."""
    map_hash = content_hash(path)
    folder = index_folder(cache, map_hash)
    try:
        return load_index(folder)
    except MapError:
        pass
    from routeval.network.build import build_network

    graph = read_graph(path)
    try:
        network = build_network(graph, map_hash)
    except MapError as error:
        raise MapError(f"{path}: {error}") from error
    save_index(network, folder)
    return load_index(folder)


def save_index(network: Network, folder: Path) -> None:
    """Write beside the folder and rename, so that no reader sees half an index."""
    header = {
        "format_version": INDEX_VERSION,
        "hash": network.hash,
        "date": network.date,
        "origin": [network.projection.lon, network.projection.lat],
        "roads": network.roads,
        "signs": network.signs,
    }
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".building-") as scratch:
            draft = Path(scratch, "index")
            draft.mkdir()
            for name, array in (network.streets._asdict() | network.landmarks.arrays._asdict()).items():
                np.save(draft / f"{name}.npy", array, allow_pickle=False)
            (draft / "index.json").write_text(json.dumps(header, separators=(",", ":")), encoding="utf-8")
            _publish(draft, folder)
    except OSError as error:
        raise MapError(
            f"{folder.parent}: cannot write the cache ({error.strerror}); choose one with --cache"
        ) from error


def _publish(draft: Path, folder: Path) -> None:
    if folder.exists() and not _is_sound(folder):
        shutil.rmtree(folder, ignore_errors=True)
    try:
        draft.rename(folder)
    except OSError:
        if not _is_sound(folder):  # else another process built it first
            raise


def _is_sound(folder: Path) -> bool:
    try:
        load_index(folder)
    except MapError:
        return False
    return True


def load_index(folder: Path) -> Network:
    """Open a saved index. Raises MapError if it is missing or damaged."""
    try:
        header = parse_own_json((folder / "index.json").read_bytes())
        if header["format_version"] != INDEX_VERSION:
            raise ValueError(f"its format version is not {INDEX_VERSION}")
        arrays = (np.load(folder / f"{name}.npy", mmap_mode="r", allow_pickle=False) for name in Streets._fields)
        network = Network(
            hash=header["hash"],
            date=header["date"],
            projection=Projection(*map(float, header["origin"])),
            streets=Streets(*map(np.asarray, arrays)),
            roads=list(map(Road._make, header["roads"])),
            signs=list(map(Sign._make, header["signs"])),
            landmarks=Landmarks(
                LandmarkArrays(
                    *(np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in LandmarkArrays._fields)
                )
            ),
        )
        _check(network)
    except (OSError, ValueError, KeyError, TypeError, EOFError) as error:
        raise MapError(f"{folder}: not a usable map index: {error}") from error
    return network


def _check(network: Network) -> None:
    """Compiled searches do not check their indices, so a foreign index must not be able to point outside itself."""
    streets = network.streets
    nodes, segments, bans = len(streets.node_xy), len(streets.segment_length), len(streets.ban_modes)
    edges, roads, points, steps = 2 * segments, len(network.roads), len(streets.shape_xy), len(streets.ban_path)
    layout: dict[str, tuple[Any, int | None]] = {  # each array's shape, and the bound on its values
        "node_xy": ((nodes, 2), None),
        "node_flags": (nodes, None),
        "node_rules": (nodes, None),
        "out_start": (nodes + 1, edges + 1),
        "out_edges": (edges, edges),
        "edge_tail": (edges, nodes),
        "edge_sign": (edges, len(network.signs)),
        "segment_road": (segments, roads),
        "segment_class": (segments, max(RoadClass) + 1),
        "shape_start": (segments + 1, points + 1),
        "shape_xy": ((points, 2), None),
        "road_start": (roads + 1, segments + 1),
        "road_segments": (segments, segments),
        "ban_start": (edges + 1, bans + 1),
        "ban_modes": (bans, None),
        "ban_path_start": (bans + 1, steps + 1),
        "ban_path": (steps, edges),
        "cell_segments": (segments, segments),
    }
    for name, array in streets._asdict().items():
        shape, bound = layout.get(name, (edges if name.startswith("edge_") else segments, None))
        dtype = "float32" if name in _FLOATS else "uint8" if name in _BYTES else "int32"
        dtype = "uint16" if name in ("node_rules", "edge_rules", "segment_flags") else dtype
        sound = array.dtype == ("int64" if name in ("cell_keys", "road_cells") else dtype) and array.flags.c_contiguous
        sound = sound and array.shape == (shape if isinstance(shape, tuple) else (shape,))
        if sound and bound is not None and array.size:
            sound = array.min() >= 0 and array.max() < bound
        if sound and name.endswith("_start"):
            sound = bool((np.diff(array) >= (2 if name == "shape_start" else 0)).all())
        if sound and name in _FLOATS:
            sound = bool(np.isfinite(array).all()) and (not name.startswith("segment_") or array.min() >= 0)
        if not sound:
            raise ValueError(f"{name} is damaged")
    if not all(isinstance(name, str) for road in network.roads for name in road.names):
        raise ValueError("a road's name is not text")

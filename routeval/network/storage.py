"""A search index as a folder of `.npy` arrays and one JSON file. Nothing in it is ever executed."""

from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from routeval.core.errors import MapError
from routeval.core.files import MEGABYTE
from routeval.core.geo import Projection
from routeval.network.index import Network, Road, RoadClass, Sign, Streets
from routeval.network.landmarks import KEY_BYTES, TIER_CELLS_M, LandmarkArrays, Landmarks, spelling_digest

INDEX_VERSION = 6  # raise it when the same map would give another index

# Reading every value of a larger array would make opening a map cost as much as the map. So that is done only if its
# file has been touched since it was written.
ALWAYS_CHECKED_BYTES = MEGABYTE


class _Header(msgspec.Struct):
    format_version: int
    spelling: int
    hash: str
    date: str | None
    origin: tuple[float, float]
    lacks: list[str]
    roads: list[Road]
    signs: list[Sign]
    written_ns: dict[str, int]


def save_index(network: Network, folder: Path) -> None:
    written_ns = {}
    for name, array in (network.streets._asdict() | network.landmarks.arrays._asdict()).items():
        np.save(folder / f"{name}.npy", array, allow_pickle=False)
        written_ns[name] = (folder / f"{name}.npy").stat().st_mtime_ns
    origin = network.projection.lon, network.projection.lat
    header = _Header(
        INDEX_VERSION,
        spelling_digest(),
        network.hash,
        network.date,
        origin,
        network.lacks,
        network.roads,
        network.signs,
        written_ns,
    )
    (folder / "index.json").write_bytes(msgspec.json.encode(header))


def load_index(folder: Path) -> Network:
    """Raises MapError if it is missing or damaged."""
    try:
        header = msgspec.json.decode((folder / "index.json").read_bytes(), type=_Header)
        if header.format_version != INDEX_VERSION:
            raise ValueError(f"its format version is not {INDEX_VERSION}")
        if header.spelling != spelling_digest():
            raise ValueError("its names were spelt by other rules")
        paths = {name: folder / f"{name}.npy" for name in Streets._fields + LandmarkArrays._fields}
        arrays = {name: np.asarray(np.load(path, mmap_mode="r", allow_pickle=False)) for name, path in paths.items()}
        for name, (dtype, shape, bound) in _layout(arrays, header).items():
            array, touched = arrays[name], paths[name].stat().st_mtime_ns != header.written_ns[name]
            sound = array.dtype == dtype and array.shape == shape and array.flags.c_contiguous
            if not sound or ((touched or array.nbytes < ALWAYS_CHECKED_BYTES) and not _in_bounds(name, array, bound)):
                raise ValueError(f"{name} is damaged")
    except (OSError, ValueError, KeyError, TypeError, EOFError, msgspec.DecodeError) as error:
        raise MapError(f"{folder}: not a usable map index: {error}") from error
    streets = Streets(*(arrays[name] for name in Streets._fields))
    landmarks = Landmarks(LandmarkArrays(*(arrays[name] for name in LandmarkArrays._fields)))
    projection = Projection(*header.origin)
    return Network(header.hash, header.date, projection, streets, header.roads, header.signs, landmarks, header.lacks)


def _layout(arrays: dict[str, Any], header: _Header) -> dict[str, tuple[str, tuple[int, ...], int | None]]:
    """Each array's type and shape, and the bound on its values."""
    counted = "node_xy segment_length shape_xy ban_modes ban_path place_key place_text tier_places term_places"
    nodes, segments, points, bans, steps, places, text, filed, terms = (len(arrays[name]) for name in counted.split())
    edges, roads = 2 * segments, len(header.roads)
    return {
        "node_xy": ("f4", (nodes, 2), None),
        "node_flags": ("u1", (nodes,), None),
        "node_rules": ("u2", (nodes,), None),
        "out_start": ("i4", (nodes + 1,), edges + 1),
        "out_edges": ("i4", (edges,), edges),
        "edge_tail": ("i4", (edges,), nodes),
        "edge_bearing": ("f4", (edges,), None),
        "edge_rules": ("u2", (edges,), None),
        "edge_signed": ("u1", (edges,), None),
        "edge_sign": ("i4", (edges,), len(header.signs)),
        "segment_length": ("f4", (segments,), None),
        "segment_speed": ("f4", (segments,), None),
        "segment_class": ("u1", (segments,), len(RoadClass)),
        "segment_flags": ("u2", (segments,), None),
        "segment_road": ("i4", (segments,), roads),
        "shape_start": ("i4", (segments + 1,), points + 1),
        "shape_xy": ("f4", (points, 2), None),
        "road_start": ("i4", (roads + 1,), segments + 1),
        "road_segments": ("i4", (segments,), segments),
        "road_cells": ("i8", (segments,), None),
        "ban_start": ("i4", (edges + 1,), bans + 1),
        "ban_modes": ("u1", (bans,), None),
        "ban_path_start": ("i4", (bans + 1,), steps + 1),
        "ban_path": ("i4", (steps,), edges),
        "cell_keys": ("i8", (segments,), None),
        "cell_segments": ("i4", (segments,), segments),
        "place_text": ("u1", (text,), None),
        "place_text_start": ("i8", (places + 1,), text + 1),
        "place_circle": ("f4", (places, 3), None),
        "place_key": (f"S{KEY_BYTES}", (places,), None),
        "tier_start": ("i8", (len(TIER_CELLS_M) + 1,), filed + 1),
        "tier_cells": ("i8", (filed,), None),
        "tier_places": ("i4", (filed,), places),
        "term_hashes": ("u8", (terms,), None),
        "term_places": ("i4", (terms,), places),
    }


def _in_bounds(name: str, array: NDArray[Any], bound: int | None) -> bool:
    if not array.size:
        return True
    if name.endswith("_start") and (np.diff(array) < (2 if name == "shape_start" else 0)).any():
        return False
    if array.dtype.kind == "f":
        return bool(np.isfinite(array).all()) and (not name.startswith("segment_") or array.min() >= 0)
    return bound is None or bool(array.min() >= 0 and array.max() < bound)

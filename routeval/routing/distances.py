"""How far each junction round a trip is from its two ends, which tells whether a stretch lies on a good route."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import ArrayLike, NDArray

from routeval.core.errors import InputError
from routeval.core.files import atomic_open
from routeval.core.scenario import Closure, Mode, Place
from routeval.network.index import AGAINST, BARRED, Network

FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False)
class TripDistances:
    """Lawful distances in metres, turn bans aside. They are infinite at a node that no fair route passes."""

    network: Network
    mode: Mode
    shortest_m: float
    nodes: NDArray[np.int32]  # sorted
    metres: NDArray[np.float32]  # two rows, from the start and to the end, with a last column of infinities

    def from_start_m(self, nodes: ArrayLike) -> Any:
        """Of one node, or of an array of them."""
        return self.metres[0, self._columns(nodes)]

    def to_end_m(self, nodes: ArrayLike) -> Any:
        return self.metres[1, self._columns(nodes)]

    def through_m(self, edges: ArrayLike) -> Any:
        """The length of the shortest trip that travels the whole of an edge, or of each of an array of them."""
        streets, edges = self.network.streets, np.asarray(edges, np.int64)
        ends_m = self.from_start_m(streets.edge_tail[edges]) + self.to_end_m(streets.edge_tail[edges ^ 1])
        unlawful = streets.edge_rules[edges] & int(BARRED[self.mode] | AGAINST[self.mode])
        return np.where(unlawful, np.inf, ends_m + streets.segment_length[edges >> 1])

    def _columns(self, nodes: ArrayLike) -> Any:
        wanted = np.asarray(nodes, self.nodes.dtype)
        columns = self.nodes.searchsorted(wanted)
        return np.where(self.nodes.take(columns, mode="clip") == wanted, columns, -1)


def trip_distances(
    network: Network,
    mode: Mode,
    origin: Place,
    destination: Place,
    closures: Sequence[Closure] = (),
    saved_as: Path | None = None,
) -> TripDistances | None:
    """None where the map has no lawful route. A file at `saved_as` spares the search and the import of SciPy."""
    if not (found := saved_as and _load(saved_as)):
        from routeval.routing.distance_search import search_distances

        found = search_distances(network, mode, origin, destination, closures)
        if saved_as:
            with (
                suppress(InputError, OSError),
                atomic_open(saved_as, "wb") as file,
            ):  # a read-only cache only costs time
                np.savez(file, format_version=FORMAT_VERSION, shortest_m=found[0], nodes=found[1], metres=found[2])
    return TripDistances(network, mode, *found) if math.isfinite(found[0]) else None


def _load(path: Path) -> tuple[float, NDArray[np.int32], NDArray[np.float32]] | None:
    with suppress(OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile), np.load(path) as saved:
        nodes, metres = saved["nodes"], saved["metres"]
        if saved["format_version"] == FORMAT_VERSION and metres.shape == (2, len(nodes) + 1):
            return float(saved["shortest_m"]), nodes, metres
    return None

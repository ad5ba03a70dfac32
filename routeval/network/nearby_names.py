"""The name indexes of a trip's surroundings. Those of a whole state would take seconds to build."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from weakref import WeakKeyDictionary, proxy

import numpy as np

from routeval.core.geo import LonLat, Point
from routeval.network.index import Network
from routeval.network.names import Names, names_of

WHOLE_MAP_ROADS = 10_000  # a map with no more than these has one set of indexes
MARGIN_M = 8_000.0  # for wrong turns; a trip gets half its length more
_REMEMBERED = 8

_BY_NETWORK: WeakKeyDictionary[Network, Callable[[Point, float], Names]] = WeakKeyDictionary()


def names_near(network: Network, places: Sequence[LonLat]) -> Names:
    """Of every road and sign that a route between the places might meet."""
    if len(network.roads) <= WHOLE_MAP_ROADS:
        return names_of(network)
    points = network.projection.points(places)
    low, high = points.min(axis=0), points.max(axis=0)
    # Rounded up, so that the trips of one town share their indexes.
    step_m = MARGIN_M * 2 ** math.ceil(math.log2(1 + (high - low).max() / MARGIN_M)) / 2
    x, y = (np.round((low + high) / 2 / step_m) * step_m).tolist()
    if network not in _BY_NETWORK:
        weak = proxy(network)
        _BY_NETWORK[network] = lru_cache(_REMEMBERED)(lambda centre, radius_m: _names_within(weak, centre, radius_m))
    return _BY_NETWORK[network]((x, y), 2.5 * step_m)


def _names_within(network: Network, centre: Point, radius_m: float) -> Names:
    streets, segments = network.streets, network.segments_near(centre, radius_m)
    roads, signs = (
        np.unique(rows[segments]).tolist() for rows in (streets.segment_road, streets.edge_sign.reshape(-1, 2))
    )
    return Names({i: network.roads[i] for i in roads}, {i: network.signs[i] for i in signs}, network.landmarks)

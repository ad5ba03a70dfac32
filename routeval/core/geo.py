"""Plane geometry in metres. Coordinates are (lon, lat) or (x east, y north); bearings run clockwise from north."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

LonLat = tuple[float, float]
Point = tuple[float, float]
Points = NDArray[np.floating[Any]]

EARTH_RADIUS_M = 6_371_009.0
METRES_PER_DEGREE = math.radians(EARTH_RADIUS_M)
_OUTLIERS = 0.02
COMPASS = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest")


@dataclass(frozen=True)
class Projection:
    """A stereographic plane about one point. It keeps angles, and 500 km away its scale is off by 0.15%."""

    lon: float
    lat: float

    @classmethod
    def about(cls, lonlats: Points) -> "Projection":
        """Centred on some points, of which a few may lie far out, and which may straddle longitude 180."""
        turned = lonlats - (lonlats[0, 0], 0)
        turned[:, 0] = (turned[:, 0] + 180) % 360 - 180
        lon, lat = np.quantile(turned, [_OUTLIERS, 1 - _OUTLIERS], axis=0).mean(axis=0).tolist()
        return cls(round((lon + lonlats.item(0, 0) + 180) % 360 - 180, 4), round(lat, 4))

    def point(self, lon: float, lat: float) -> Point:
        point: Point = _transform(self.lon, self.lat)(float(lon), float(lat))
        return point

    def lonlat(self, x: float, y: float) -> LonLat:
        lon, lat = _transform(self.lon, self.lat)(float(x), float(y), direction="INVERSE")
        return round(lon, 6), round(lat, 6)

    def points(self, lonlats: ArrayLike) -> Points:
        return self._all(lonlats, "FORWARD")

    def lonlats(self, points: ArrayLike) -> Points:
        return self._all(points, "INVERSE").round(6)

    def _all(self, pairs: ArrayLike, direction: str) -> Points:
        columns = np.asarray(pairs, dtype=np.float64).reshape(-1, 2).T.copy()
        if columns.shape[1] == 1:  # pyproj takes an array of one for a number
            return np.array([_transform(self.lon, self.lat)(*columns[:, 0].tolist(), direction=direction)])
        _transform(self.lon, self.lat)(*columns, direction=direction, inplace=True)
        return columns.T.copy()

    def scale(self, points: Points) -> Any:
        """The length in the plane of a metre on the ground, at each point."""
        return 1 + (points**2).sum(axis=1) / (2 * EARTH_RADIUS_M) ** 2

    def north_deg(self, points: ArrayLike) -> Any:
        """The bearing in the plane of true north, at one point or at each. Meridians are circles through both poles."""
        x, y = np.asarray(points, dtype=np.float64).T / (2 * EARTH_RADIUS_M)
        sin, cos = math.sin(math.radians(self.lat)), math.cos(math.radians(self.lat))
        return -np.degrees(np.arctan2(2 * x * (sin + y * cos), cos * (1 + x * x - y * y) - 2 * y * sin))

    def bearing_deg(self, a: Point, b: Point) -> float:
        """From true north, as one leaves `a`."""
        return (bearing_deg(a, b) - float(self.north_deg(a))) % 360


@lru_cache(maxsize=256)
def _transform(lon: float, lat: float) -> Any:
    from pyproj import Transformer  # commands that need no map do not wait for it

    plane = f"+proj=stere +lon_0={float(lon)!r} +lat_0={float(lat)!r} +R={EARTH_RADIUS_M}"
    return Transformer.from_pipeline(plane).transform


def great_circle_m(a: LonLat, b: LonLat) -> float:
    lon_a, lat_a, lon_b, lat_b = map(math.radians, (*a, *b))
    h = math.sin((lat_b - lat_a) / 2) ** 2 + math.cos(lat_a) * math.cos(lat_b) * math.sin((lon_b - lon_a) / 2) ** 2
    return 2 * EARTH_RADIUS_M * math.asin(min(1.0, math.sqrt(h)))


def bearing_deg(a: Point, b: Point) -> float:
    return math.degrees(math.atan2(b[0] - a[0], b[1] - a[1])) % 360


def turn_deg(before_deg: float, after_deg: float) -> float:
    """The turn between two bearings, from -180 to 180; right is positive."""
    return (after_deg - before_deg + 180) % 360 - 180


def compass_word(bearing: float) -> str:
    return COMPASS[round(bearing / 45) % 8]


def length_words(metres: float) -> str:
    """A length as a person would say it: "420 m", "1.3 km"."""
    return f"{max(10, round(metres, -1)):.0f} m" if metres < 995 else f"{metres / 1000:.1f} km"

"""Plane geometry in metres. Coordinates are (lon, lat) or (x east, y north); bearings run clockwise from north."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

LonLat = tuple[float, float]
Point = tuple[float, float]
Points = NDArray[np.floating[Any]]

EARTH_RADIUS_M = 6_371_009.0
METRES_PER_DEGREE = math.radians(EARTH_RADIUS_M)
COMPASS = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest")


@dataclass(frozen=True)
class Projection:
    """An equirectangular plane about one point: north stays up, and 100 km away scale is off by a few percent."""

    lon: float
    lat: float

    @property
    def _scale(self) -> Point:
        return METRES_PER_DEGREE * math.cos(math.radians(self.lat)), METRES_PER_DEGREE

    def point(self, lon: float, lat: float) -> Point:
        east, north = self._scale
        return ((lon - self.lon + 180) % 360 - 180) * east, (lat - self.lat) * north

    def lonlat(self, x: float, y: float) -> LonLat:
        east, north = self._scale
        return round((float(x) / east + self.lon + 180) % 360 - 180, 6), round(float(y) / north + self.lat, 6)

    def points(self, lonlats: ArrayLike) -> Points:
        offsets = np.asarray(lonlats, dtype=np.float64).reshape(-1, 2) - (self.lon, self.lat)
        offsets[:, 0] = (offsets[:, 0] + 180) % 360 - 180
        return offsets * self._scale

    def lonlats(self, points: ArrayLike) -> Points:
        degrees = np.asarray(points, dtype=np.float64).reshape(-1, 2) / self._scale + (self.lon, self.lat)
        degrees[:, 0] = (degrees[:, 0] + 180) % 360 - 180
        return degrees.round(6)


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

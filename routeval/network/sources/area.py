"""Rectangles of longitude and latitude."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from routeval.core.geo import METRES_PER_DEGREE, LonLat, great_circle_m

LEAST_MARGIN_M = 2_000.0
GREATEST_MARGIN_M = 15_000.0
MARGIN_SHARE = 0.35


class Area(NamedTuple):
    west: float
    south: float
    east: float
    north: float

    @classmethod
    def around(cls, points: Iterable[LonLat]) -> "Area":
        lons, lats = zip(*points, strict=True)
        return cls(min(lons), min(lats), max(lons), max(lats))

    @property
    def centre(self) -> LonLat:
        return (self.west + self.east) / 2, (self.south + self.north) / 2

    @property
    def size_km(self) -> tuple[float, float]:
        """Width and height."""
        km_per_degree = METRES_PER_DEGREE / 1000
        width = (self.east - self.west) * km_per_degree * math.cos(math.radians(self.centre[1]))
        return width, (self.north - self.south) * km_per_degree

    def holds(self, point: LonLat) -> bool:
        return self.west <= point[0] <= self.east and self.south <= point[1] <= self.north

    def covers(self, other: "Area") -> bool:
        return self.holds((other.west, other.south)) and self.holds((other.east, other.north))

    def grown(self, metres: float) -> "Area":
        north = metres / METRES_PER_DEGREE
        east = north / max(0.01, math.cos(math.radians(self.centre[1])))
        west, south = max(-180, self.west - east), max(-90, self.south - north)
        return Area(*(round(v, 5) for v in (west, south, min(180, self.east + east), min(90, self.north + north))))

    def with_margin(self) -> "Area":
        """Room for wrong turns, and for good routes that swing wide: more on a longer trip."""
        span_m = great_circle_m((self.west, self.south), (self.east, self.north))
        return self.grown(min(GREATEST_MARGIN_M, max(LEAST_MARGIN_M, MARGIN_SHARE * span_m)))

    def __str__(self) -> str:
        return ",".join(f"{value:.5f}" for value in self)


WORLD = Area(-180, -90, 180, 90)

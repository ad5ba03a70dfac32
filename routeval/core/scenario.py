"""A trip to ask about, as plain data."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from routeval.core.geo import LonLat

Mode = Literal["drive", "walk", "bike"]


@dataclass(frozen=True)
class Place:
    """Anywhere within `radius_m` of the point is "there", and so is anywhere at the edge of `outline` or inside it."""

    name: str
    lat: float
    lon: float
    radius_m: float = 150.0
    aliases: tuple[str, ...] = ()
    outline: tuple[LonLat, ...] = ()  # an area's closed ring, or the line of a stretch of street
    branches: tuple["Place", ...] = ()  # farther places of the same name, when the nearest was asked for

    @property
    def lonlat(self) -> LonLat:
        return self.lon, self.lat


@dataclass(frozen=True)
class Closure:
    """A street or bridge closed to every mode: all of it, or the part within `radius_m` of a point."""

    name: str
    lat: float | None = None
    lon: float | None = None
    radius_m: float = 150.0


@dataclass(frozen=True)
class Scenario:
    """A trip has a `destination`; a loop has `stops` instead, and ends at its start."""

    id: str
    title: str
    city: str
    prompt: str
    start: Place
    destination: Place | None = None
    stops: tuple[Place, ...] = ()
    mode: Mode | Literal["any"] = "any"
    map: Path | None = None
    closures: tuple[Closure, ...] = ()

    @property
    def is_loop(self) -> bool:
        return bool(self.stops)

    @property
    def places(self) -> tuple[Place, ...]:
        """The start, then the destination or the stops."""
        return (self.start, self.destination) if self.destination else (self.start, *self.stops)

"""A trip to ask about, as plain data."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta

from routeval.core.geo import LonLat

Mode = Literal["drive", "walk", "bike"]
Words = Annotated[str, Meta(pattern=r"\S")]
Latitude = Annotated[float, Meta(ge=-90, le=90)]
Longitude = Annotated[float, Meta(ge=-180, le=180)]
Radius = Annotated[float, Meta(gt=0, le=50_000)]


@dataclass(frozen=True)
class Place:
    """Anywhere within `radius_m` of the point is "there", and so is anywhere at the edge of `outline` or inside it."""

    name: Words
    lat: Latitude
    lon: Longitude
    radius_m: Radius = 150.0
    aliases: tuple[str, ...] = ()
    outline: tuple[tuple[Longitude, Latitude], ...] = ()  # an area's closed ring, or the line of a stretch of street
    branches: tuple["Place", ...] = ()  # farther places of the same name, when the nearest was asked for

    @property
    def lonlat(self) -> LonLat:
        return self.lon, self.lat


@dataclass(frozen=True)
class Closure:
    """A street or bridge closed to every mode: all of it, or the part within `radius_m` of a point."""

    name: Words
    lat: Latitude | None = None
    lon: Longitude | None = None
    radius_m: Radius = 150.0


@dataclass(frozen=True)
class Scenario:
    """A trip has a `destination`; a loop has `stops` instead, and ends at its start."""

    id: Words
    title: str
    city: str
    prompt: Words
    start: Place
    destination: Place | None = None
    stops: tuple[Place, ...] = ()
    mode: Literal[Mode, "any"] = "any"
    map: Path | None = None
    closures: tuple[Closure, ...] = ()

    @property
    def is_loop(self) -> bool:
        return bool(self.stops)

    @property
    def places(self) -> tuple[Place, ...]:
        """The start, then the destination or the stops."""
        return (self.start, self.destination) if self.destination else (self.start, *self.stops)

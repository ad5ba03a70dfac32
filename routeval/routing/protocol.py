"""What every router offers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from routeval.core.errors import RouterError
from routeval.core.result import Line
from routeval.core.scenario import Place

Table = NDArray[np.float64]

SNAP_SLACK_M = 500.0  # how far beyond a place's radius its road may lie


class NoRouteError(RouterError):
    """The router works, but its map has no road near a place or no way between two."""


class OverLimitError(RouterError):
    """The trip is too long for the engine, or closes too many roads. The built-in router can stand in."""


class WrongProfileError(RouterError):
    """The server routes for another mode of travel than the one asked for."""


@dataclass(frozen=True)
class Route:
    line: Line
    distance_m: float
    duration_s: float


@dataclass(frozen=True, eq=False)
class Matrix:
    """From the row's place to the column's, along the quickest route. A table from a file has no times."""

    distance_m: Table
    duration_s: Table | None = None


class Router(Protocol):
    """Routes for one mode of travel. Both methods raise NoRouteError, or RouterError if the router itself fails."""

    @property
    def version(self) -> str: ...

    def route(self, places: Sequence[Place]) -> Route:
        """The quickest route through the places, in the order given."""

    def matrix(self, places: Sequence[Place]) -> Matrix:
        """Every leg between the places. One that cannot be travelled is NaN."""


def joined(legs: Sequence[Route]) -> Route:
    line = [point for number, leg in enumerate(legs) for point in leg.line[bool(number) :]]
    return Route(line, round(sum(leg.distance_m for leg in legs), 1), round(sum(leg.duration_s for leg in legs), 1))

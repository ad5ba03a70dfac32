"""A fault, and the followed route that faults are found in."""

import math
from dataclasses import dataclass
from functools import cached_property

from routeval.core.geo import Point
from routeval.core.result import FaultKind, Severity
from routeval.core.step import Span
from routeval.network.junctions import VIEW_M
from routeval.trace.arrival import SIGNS_M
from routeval.trace.choices import Choice
from routeval.trace.lookup import Lookup
from routeval.trace.mapped import MappedPlace
from routeval.trace.stretches import Stretch

# The gap that a reader would get over: a share of the trip, from one block to a few.
ONE_BLOCK_M, FEW_BLOCKS_SHARE, FEW_BLOCKS_M = 220.0, 0.15, 350.0
LONG_TRIP_M = 8000.0
TOWN_M = 2500.0  # at either end of a long trip, where a reader recovers from more
IN_TOWN_GAP_M = 900.0
SIGNS_SHARE = 0.25


@dataclass(frozen=True)
class Fault:
    kind: FaultKind
    severity: Severity
    message: str
    stretch: int
    span: Span
    point: Point
    gap: tuple[Point, Point] | None = None
    astray: tuple[Point, ...] = ()  # the first of the road that the words do lead down
    off_map: bool = False


@dataclass
class Route:
    """Knows the destination, since how much a fault matters depends on the trip."""

    stretches: list[Stretch]
    choices: dict[int, Choice]
    start: MappedPlace
    destination: MappedPlace
    lookup: Lookup
    vague_m: float = 0.0  # left to the reader, and not yet faulted

    @cached_property
    def trip_m(self) -> float:
        return math.dist(self.start.point, self.destination.point)

    @property
    def signs_m(self) -> float:
        """How much of the way may be left to the reader."""
        return min(SIGNS_M, max(VIEW_M, SIGNS_SHARE * self.trip_m))

    def fault(self, kind: FaultKind, message: str, index: int, point: Point, *, is_local: bool = True) -> Fault:
        span = self.stretches[index].manoeuvre.step.span
        return Fault(kind, "local" if is_local else "break", message, index, span, point)

    def before(self, index: int) -> Stretch | None:
        """The last stretch before this one that is on a road."""
        return next((stretch for stretch in reversed(self.stretches[:index]) if stretch.visits), None)

    def is_recoverable(self, gap_m: float, where: Point) -> bool:
        nearest_end_m = min(math.dist(where, place.point) for place in (self.start, self.destination))
        if self.trip_m > LONG_TRIP_M and nearest_end_m < TOWN_M:
            return gap_m <= IN_TOWN_GAP_M
        return gap_m <= min(FEW_BLOCKS_M, max(ONE_BLOCK_M, FEW_BLOCKS_SHARE * self.trip_m))

"""Run the search, and cut its winning path into the stretch that each move travels."""

import math
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from routeval.core.geo import Point
from routeval.network.index import Ints, Network, Streets
from routeval.trace import records as r
from routeval.trace.binding import Binding
from routeval.trace.costs import Costs
from routeval.trace.ground import Ground, Site
from routeval.trace.moves import Move
from routeval.trace.plan import JudgedAs, make_plan


class Visit(NamedTuple):
    edge: int
    move: int
    phase: int
    repairs: int
    road: int
    length_m: float


def metres_of(visits: list[Visit]) -> float:
    return sum([visit.length_m for visit in visits])


@dataclass(eq=False)
class Stretch:
    """What one move travels. A move that was skipped has no visits."""

    move: Move
    visits: list[Visit] = field(default_factory=list)
    line: list[Point] = field(default_factory=list)
    length_m: float = 0.0
    repairs: int = 0
    count: int = 0
    clues_met: int = 0  # a bit for each of the move's clues

    @property
    def on_road(self) -> list[Visit]:
        return [visit for visit in self.visits if visit.phase != r.JOINING]


@dataclass
class Path:
    stretches: list[Stretch]
    cost: float
    margin: float  # how much dearer the best reading without a repair is
    exhausted: bool


def find_path(binding: Binding, ground: Ground, start: Site, end: Site, mode: JudgedAs, costs: Costs) -> Path:
    from routeval.trace.kernel.search import search  # loads Numba, which commands that trace nothing are spared

    stretches = [Stretch(move) for move in binding.moves]
    if not stretches:
        return Path([], 0.0, math.inf, False)
    (plan, clue_order), scratch = make_plan(binding, ground, start, end, mode, costs), ground.scratch
    streets, state = ground.network.streets, scratch.state[0]
    # A narrow beam finds a sound answer quickly, and bounds the cost of the wide search for a faulty one.
    length = search(streets, plan, scratch, costs, costs.narrow_beam, r.NEVER)
    labels, total, faultless = scratch.path[:length][::-1].copy(), float(state["total"]), float(state["faultless"])
    if total > costs.narrow_beam:
        length = search(streets, plan, scratch, costs, costs.beam, total + 0.01)
        faultless = min(faultless, float(state["faultless"]))
        if state["total"] < total:
            labels, total = scratch.path[:length][::-1].copy(), float(state["total"])

    lengths = streets.segment_length[labels["edge"] >> 1] - labels["cut"]
    columns = (
        labels["edge"],
        labels["move"],
        labels["phase"],
        labels["repairs"],
        streets.segment_road[labels["edge"] >> 1],
        lengths,
    )
    visits = list(map(Visit._make, zip(*(column.tolist() for column in columns), strict=True)))
    points, ends = _points(streets, labels["edge"])
    at = 0
    for index, group in groupby(visits, key=lambda visit: visit.move):
        stretch = stretches[index]
        stretch.visits = list(group)
        stretch.line = _line(points, ends, at, at + len(stretch.visits))
        at += len(stretch.visits)
        stretch.count, met = int(labels["count"][at - 1]), int(labels["met"][at - 1])
        stretch.clues_met = sum(1 << clue for bit, clue in enumerate(clue_order[index]) if met >> bit & 1)
        for visit in stretch.visits:
            stretch.repairs |= visit.repairs
    if visits:
        _trim(stretches[visits[0].move], start.point, ground.network, at_start=True)
        _trim(stretches[visits[-1].move], end.point, ground.network, at_start=False)
    for stretch in stretches:
        stretch.length_m = metres_of(stretch.visits)
    return Path(stretches, total, faultless - total, bool(state["exhausted"]))


def _points(streets: Streets, edges: Ints) -> tuple[list[Point], list[int]]:
    """The shapes of these edges end to end, and the offset at which each begins."""
    starts, stops = streets.shape_start[edges >> 1], streets.shape_start[(edges >> 1) + 1]
    counts, backward = stops - starts, edges & 1
    offsets = np.concatenate([[0], np.cumsum(counts)])
    steps = np.arange(offsets[-1]) - np.repeat(offsets[:-1], counts)
    rows = np.repeat(np.where(backward, stops - 1, starts), counts) + steps * np.repeat(1 - 2 * backward, counts)
    return list(zip(*streets.shape_xy[rows].T.tolist(), strict=True)), offsets.tolist()


def _line(points: list[Point], offsets: list[int], first: int, end: int) -> list[Point]:
    line = [points[offsets[first]]]
    for i in range(first, end):
        line += points[offsets[i] + 1 : offsets[i + 1]]
    return line


def _trim(stretch: Stretch, point: Point, network: Network, *, at_start: bool) -> None:
    """Cut the first or last edge of the route where it comes nearest to the start or the destination."""
    index = 0 if at_start else -1
    visit = stretch.visits[index]
    size = min(len(network.shape(visit.edge)), len(stretch.line))
    line = stretch.line if at_start else stretch.line[::-1]
    feet = [_foot(point, line[i], line[i + 1]) for i in range(size - 1)]
    if not feet:
        return
    nearest = min(range(len(feet)), key=lambda i: math.dist(point, feet[i]))
    line = [feet[nearest], *line[nearest + 1 :]]
    kept = sum(math.dist(a, b) for a, b in pairwise(line[: size - nearest]))
    stretch.visits[index] = visit._replace(length_m=min(kept, visit.length_m))
    stretch.line = line if at_start else line[::-1]


def _foot(point: Point, a: Point, b: Point) -> Point:
    dx, dy = b[0] - a[0], b[1] - a[1]
    share = min(1.0, max(0.0, ((point[0] - a[0]) * dx + (point[1] - a[1]) * dy) / max(dx * dx + dy * dy, 1e-9)))
    return a[0] + share * dx, a[1] + share * dy

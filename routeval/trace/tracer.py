"""Steps to a trace: where the words lead on the map, and what is wrong with them."""

import math
from dataclasses import dataclass

from routeval.steps.model import Step
from routeval.trace.binding import bind
from routeval.trace.costs import COSTS, Costs
from routeval.trace.faults import Fault, Inspector
from routeval.trace.ground import Ground, Site
from routeval.trace.path import Path, find_path
from routeval.trace.plan import JudgedAs


@dataclass(frozen=True)
class Trace:
    path: Path
    faults: list[Fault]
    progress: float  # the share of the way to the destination that followable steps cover
    strayed: float  # how much farther from the destination than the start it gets, as a share of the trip
    named_roads: int  # the roads that it names and travels


def trace(steps: list[Step], ground: Ground, start: Site, end: Site, mode: JudgedAs, costs: Costs = COSTS) -> Trace:
    binding = bind(steps, ground.network, ground.names)
    path = find_path(binding, ground, start, end, mode, costs)
    faults = Inspector(path, binding, ground, start, end, mode).faults()
    travelled = [(i, stretch) for i, stretch in enumerate(path.stretches) if stretch.visits]
    trip_m = max(math.dist(start.point, end.point), 1.0)
    unfollowable = {f.move for f in faults if f.kind == "unknown_road" or (f.severity == "break" and not f.gap and f.kind not in ("wrong_destination", "missing_steps"))}
    gained = sum(math.dist(s.line[0], end.point) - math.dist(s.line[-1], end.point) for i, s in travelled if i not in unfollowable)
    farthest = max((math.dist(s.line[-1], end.point) for _, s in travelled), default=trip_m)
    needed = max(trip_m - start.reach_m - end.reach_m, trip_m / 2)
    return Trace(path, faults, min(1.0, max(0.0, gained / needed)), farthest / trip_m - 1, sum(s.move.is_named for _, s in travelled))

"""Steps to a trace: where the words lead on the map, and what is wrong with them."""

import math
from dataclasses import dataclass

from routeval.core.step import Step
from routeval.trace.binding import bind
from routeval.trace.costs import COSTS, Costs
from routeval.trace.faults import find_faults
from routeval.trace.ground import Ground, Site
from routeval.trace.path import Path, find_path
from routeval.trace.plan import JudgedAs
from routeval.trace.survey import Fault, Survey


@dataclass(frozen=True)
class Trace:
    path: Path
    faults: list[Fault]
    progress: float  # the share of the way to the destination that followable steps cover
    named_roads: int  # that it sends the reader along
    scattered: bool  # most of the roads that it mentions lie off its route: a list of names, not directions

    @property
    def counted(self) -> list[Fault]:
        return [fault for fault in self.faults if fault.severity != "note"]


def trace(steps: list[Step], ground: Ground, start: Site, end: Site, mode: JudgedAs, costs: Costs = COSTS) -> Trace:
    binding = bind(steps, ground.network, ground.names)
    path = find_path(binding, ground, start, end, mode, costs)
    survey = Survey(path.stretches, ground, start, end, mode, binding.vague_end)
    faults = find_faults(survey)
    unused = sum(bool(stretch.move.matches) and not stretch.visits for stretch in path.stretches)
    named = sum(bool(stretch.move.matches and stretch.visits) for stretch in path.stretches)
    return Trace(path, faults, _progress(survey, faults), named, unused > max(4, len(path.stretches) / 2))


def _progress(survey: Survey, faults: list[Fault]) -> float:
    guessed, end = {fault.move for fault in faults if fault.guessed}, survey.end.point
    for i, stretch in enumerate(survey.stretches):
        if i - 1 in guessed and not stretch.move.matches:  # only a name finds the way again
            guessed.add(i)
    followed = (s for i, s in enumerate(survey.stretches) if s.visits and i not in guessed)
    gained = sum(max(0.0, math.dist(s.line[0], end) - math.dist(s.line[-1], end)) for s in followed)
    needed = max(survey.trip_m - survey.start.reach_m - survey.end.reach_m, survey.trip_m / 2)
    return min(1.0, gained / needed)

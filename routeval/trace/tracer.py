"""Steps to a trace: where the words lead on the map, and what is wrong with them."""

from dataclasses import dataclass, replace
from functools import cached_property

from routeval.core.scenario import Mode
from routeval.core.step import Directions, Step, count_firm
from routeval.trace.arrival import Arriver
from routeval.trace.choices import Choice, choice_at, has_other_way
from routeval.trace.corridor import Corridor
from routeval.trace.costs import COSTS, Costs
from routeval.trace.faults import Fault, Inspector
from routeval.trace.lookup import Lookup
from routeval.trace.manoeuvres import Plan, plan_of
from routeval.trace.mapped import MappedPlace, MappedScenario
from routeval.trace.other_way import as_told
from routeval.trace.search import Reading, Search
from routeval.trace.stretches import Stretch, cut_into_stretches

MAX_OPENINGS = 2
MAX_REMARKS = 8
MAX_ALTERNATIVES = 2  # that are tried; with more, the choice is open whatever they are


@dataclass(frozen=True)
class Trace:
    mapped: MappedScenario
    start: MappedPlace
    destination: MappedPlace
    mode: Mode
    stretches: list[Stretch]
    choices: dict[int, Choice]
    faults: list[Fault]
    arrives: bool
    cost: float = 0.0
    exhausted: bool = False

    @cached_property
    def counted(self) -> list[Fault]:
        return [fault for fault in self.faults if fault.severity != "note"]

    @property
    def named_roads(self) -> int:
        return sum(bool(s.visits) and s.manoeuvre.is_named and "misnamed" not in s.repairs for s in self.stretches)

    @property
    def is_outline(self) -> bool:
        """Whether most of its choices are left open."""
        left_open = sum(choice == "open" for choice in self.choices.values())
        if left_open < 2:
            return False
        settled = [self.stretches[index] for index, choice in self.choices.items() if choice == "settled"]
        return left_open > sum(stretch.manoeuvre.is_directed and has_other_way(stretch) for stretch in settled)

    @cached_property
    def progress(self) -> float:
        """The share of a good route that the words themselves give."""
        return self._corridor.progress(self.stretches, self.choices, self.mapped.scenario.prompt)

    @cached_property
    def corridor(self) -> float:
        """The share of the way that is on good roads, whether or not a repair led there."""
        return self._corridor.share(self.stretches)

    @cached_property
    def _corridor(self) -> Corridor:
        distances = self.mapped.distances(self.mode, self.start.place, self.destination.place)
        return Corridor(self.start, self.destination, distances)


class Tracer:
    """Follows steps from one start. The search is over before it is told where they were meant to lead."""

    def __init__(self, mapped: MappedScenario, start: MappedPlace, mode: Mode, costs: Costs = COSTS) -> None:
        self._mapped, self._start, self._mode, self._costs = mapped, start, mode, costs
        self._lookup = Lookup(mapped.network, start.point)
        self._read: dict[tuple[int, ...], tuple[list[Step], Plan, Search, Reading] | None] = {}

    def trip(self, directions: Directions, destination: MappedPlace) -> Trace:
        steps = self._with_remarks(directions)
        whole = self.trace(steps, destination)
        if not whole.counted:
            return self._with_alternatives(steps, whole)
        # A reader who has arrived stops reading, if what follows may be only advice.
        last_fault = max(fault.span[1] for fault in whole.counted)
        for opening in [at for at in directions.openings if at < last_fault][-MAX_OPENINGS:]:
            route = [step for step in steps if step.span[0] < opening]
            if count_firm(route) >= max(2, count_firm(steps) / 2):
                shorter = self.trace(route, destination)
                if shorter.arrives and len(shorter.counted) < len(whole.counted):
                    return self._with_alternatives(route, shorter)
        return self._with_alternatives(steps, whole)

    def trace(self, steps: list[Step], destination: MappedPlace) -> Trace:
        mapped, start = self._mapped, self._start
        if (read := self._reading(steps)) is None:
            return Trace(mapped, start, destination, self._mode, [], {}, [], False)
        _, plan, search, reading = read
        arrival = Arriver(search, plan, destination).arrive(reading)
        last, ending = (arrival.last, arrival.ending) if arrival else (reading.last, None)
        stretches = cut_into_stretches(plan.manoeuvres, mapped.network, last, ending)
        for stretch in stretches:
            if stretch.label and {"wrong_side", "wrong_heading"} & set(stretch.repairs):
                stretch.as_told = as_told(search, stretch.label)
        taken = [index for index, stretch in enumerate(stretches) if stretch.visits]
        choices = {
            index: choice_at(stretches[index], start, destination, is_last=index == taken[-1])
            for index in taken
            if not {"misnamed", "jump"} & set(stretches[index].repairs)
        }
        faults = Inspector(plan, stretches, choices, arrival, start, destination, self._lookup).faults()
        arrives = arrival is not None and arrival.verdict in ("there", "beyond")
        return Trace(
            mapped, start, destination, self._mode, stretches, choices, faults, arrives, reading.cost, reading.exhausted
        )

    def _reading(self, steps: list[Step]) -> tuple[list[Step], Plan, Search, Reading] | None:
        if (key := tuple(map(id, steps))) not in self._read:
            first_mode = next((step.mode for step in steps[:1] if step.mode), self._mode)
            plan, self._read[key] = plan_of(steps, self._lookup, first_mode), None
            if plan.manoeuvres:
                search = Search(plan.manoeuvres, self._start, self._mapped.view, self._lookup, self._costs)
                self._read[key] = steps, plan, search, search.run()
        return self._read[key]

    def _with_remarks(self, directions: Directions) -> list[Step]:
        """A road that seems only remarked on may be the very one that closes a gap."""
        steps = directions.steps
        if not directions.remarked or (read := self._reading(steps)) is None:
            return steps
        _, plan, _, reading = read
        stretches = cut_into_stretches(plan.manoeuvres, self._mapped.network, reading.last, reading.ending)
        added: list[Step] = []
        for at in (
            index for index, stretch in enumerate(stretches) if {"jump", "skip", "misnamed"} & set(stretch.repairs)
        ):
            around = plan.manoeuvres[max(0, at - 1) : at + 1]
            for step in directions.remarked:
                roads = (
                    self._lookup.own(step.roads[0])
                    if around[0].span[0] * bool(at) <= step.span[0] < around[-1].span[1]
                    else {}
                )
                added += [step] if roads and step not in added and not any(each.is_on(roads) for each in around) else []
        fuller = list(steps)
        for step in added[:MAX_REMARKS]:
            fuller.insert(
                next((i for i, later in enumerate(fuller) if later.span[0] > step.span[0]), len(fuller)), step
            )
        again = self._reading(fuller)
        return fuller if again and again[3].last.repaired < reading.last.repaired else steps

    def _with_alternatives(self, steps: list[Step], traced: Trace) -> Trace:
        """ "Oak or Elm" is an open choice unless each of them works."""
        offering = [
            (index, s) for index, s in enumerate(traced.stretches) if s.manoeuvre.step.alternatives and s.visits
        ]
        is_tried = sum(len(stretch.manoeuvre.step.alternatives) for _, stretch in offering) <= MAX_ALTERNATIVES
        faults, choices = list(traced.faults), dict(traced.choices)
        for index, stretch in offering:
            step = stretch.manoeuvre.step
            each = (
                replace(step, roads=names, alternatives=[]) for names in (step.roads, *([n] for n in step.alternatives))
            )
            variants = ([one if other is step else other for other in steps] for one in each)
            if is_tried and all(
                len(self.trace(variant, traced.destination).counted) <= len(traced.counted) for variant in variants
            ):
                continue
            choices[index] = "open"
            if not any(fault.stretch == index for fault in traced.counted):
                message = f"of the roads that it offers here, not all lead on as {stretch.road} does"
                faults.append(Fault("open_choice", "local", message, index, step.span, stretch.begin))
        return (
            replace(traced, faults=sorted(faults, key=lambda fault: fault.stretch), choices=choices)
            if offering
            else traced
        )

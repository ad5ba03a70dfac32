"""Steps to a trace: where the words lead on the map, and what is wrong with them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from routeval.core.scenario import Mode
from routeval.core.step import Directions, Step, count_firm
from routeval.trace.arrival import Arriver
from routeval.trace.choices import Choice, choice_at, has_other_way
from routeval.trace.corridor import Corridor
from routeval.trace.costs import COSTS, Costs
from routeval.trace.faults.find import faults_of
from routeval.trace.faults.route import Fault, Route
from routeval.trace.lookup import Lookup
from routeval.trace.manoeuvres import Manoeuvre, Plan
from routeval.trace.mapped import MappedPlace, MappedScenario
from routeval.trace.other_way import as_told
from routeval.trace.planning import plan_of
from routeval.trace.readings import Label, Reader, Reading
from routeval.trace.search import Search
from routeval.trace.stretches import Stretch, cut_into_stretches

MAX_OPENINGS = 2
MAX_REMARKS = 8
MAX_TOLD_TWICE = 40  # manoeuvres of a first telling
PREVIEW_TURNS = 6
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
    def names_a_way(self) -> bool:
        """Whether any road of it is taken as the words say, and not only the other way about."""
        mended = sum(bool({"wrong_side", "wrong_heading"} & set(stretch.repairs)) for stretch in self.stretches)
        return self.progress > 0 or mended == 1

    @property
    def names_next_to_nothing(self) -> bool:
        """Whether it names no road, or only a first one before it leaves the way to the reader."""
        named = [
            index
            for index, each in enumerate(stretch.manoeuvre for stretch in self.stretches)
            if each.unknown or (each.is_named and not each.optional)
        ]
        return not named or (named == [0] and {fault.kind for fault in self.counted} == {"missing_steps"})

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
        return self._corridor.share(self.stretches, arrives=self.arrives)

    @cached_property
    def _corridor(self) -> Corridor:
        distances = self.mapped.distances(self.mode, self.start.place, self.destination.place)
        return Corridor(self.start, self.destination, distances)


class _Read(NamedTuple):
    steps: list[Step]  # kept, since it is filed by their identities
    plan: Plan
    reader: Reader
    reading: Reading


class Tracer:
    """Follows steps from one start. The search is over before it is told where they were meant to lead."""

    def __init__(self, mapped: MappedScenario, start: MappedPlace, mode: Mode, costs: Costs = COSTS) -> None:
        self._mapped, self._start, self._mode, self._costs = mapped, start, mode, costs
        self._lookup = Lookup(mapped.network, mapped.names, start.point)
        self._read: dict[tuple[int, ...], _Read | None] = {}

    def trip(self, directions: Directions, destination: MappedPlace) -> Trace:
        steps = self._with_remarks(self._one_telling(directions.steps), directions.remarked)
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
        _, plan, reader, reading = read
        arrival = Arriver(reader, plan, destination).arrive(reading)
        last, ending = (arrival.last, arrival.ending) if arrival else (reading.last, None)
        stretches = cut_into_stretches(plan.manoeuvres, mapped.network, last, ending)
        for stretch in stretches:
            if stretch.label and {"wrong_side", "wrong_heading"} & set(stretch.repairs):
                stretch.as_told = as_told(reader, stretch.label)
        taken = [index for index, stretch in enumerate(stretches) if stretch.visits]
        choices = {
            index: choice_at(stretches[index], start, destination, is_last=index == taken[-1])
            for index in taken
            if not {"misnamed", "jump"} & set(stretches[index].repairs)
        }
        faults = faults_of(Route(stretches, choices, start, destination, self._lookup), arrival, plan.vague_end)
        arrives = arrival is not None and arrival.verdict in ("there", "beyond")
        return Trace(
            mapped, start, destination, self._mode, stretches, choices, faults, arrives, reading.cost, reading.exhausted
        )

    def _reading(self, steps: list[Step]) -> _Read | None:
        if (key := tuple(map(id, steps))) not in self._read:
            first_mode = next((step.mode for step in steps[:1] if step.mode), self._mode)
            plan, self._read[key] = plan_of(steps, self._lookup, first_mode), None
            if plan.manoeuvres:
                reader = Reader(plan.manoeuvres, self._start, self._mapped.view, self._lookup, self._costs)
                self._read[key] = _Read(steps, plan, reader, Search(reader).run())
        return self._read[key]

    def _repaired(self, steps: list[Step]) -> tuple[list[Manoeuvre], list[int]]:
        """The manoeuvres, and which of them do not join on."""
        if (read := self._reading(steps)) is None:
            return [], []
        label: Label | None = read.reading.last
        broken = []
        while label:
            broken += [label.index] * bool({"jump", "skip", "misnamed"} & set(label.repairs))
            label = label.parent
        return read.plan.manoeuvres, broken[::-1]

    def _one_telling(self, steps: list[Step]) -> list[Step]:
        """Words that break off and set out again from the start are a preview and its route, or two routes."""
        manoeuvres, broken = self._repaired(steps)
        at_start = set(self._start.roads)
        for index, again in enumerate(manoeuvres[1:MAX_TOLD_TWICE], 1):
            is_afresh = again.step.opens != "clause" and not again.step.is_manoeuvre and not again.step.becomes
            if (
                is_afresh
                and not at_start.isdisjoint(again.roads)
                and any(index - PREVIEW_TURNS <= at <= index for at in broken)
            ):
                first = [step for step in steps if step.span[0] < again.step.span[0]]
                second, previewed = (
                    steps[len(first) :],
                    [each for each in manoeuvres[:index] if each.is_named or each.unknown],
                )
                is_preview = all(any(later.is_on(each.roads) for later in manoeuvres[index:]) for each in previewed)
                if is_preview and count_firm(second) > count_firm(first):
                    return second
                if index in broken and min(count_firm(first), count_firm(second)) > 1 and broken[0] == index:
                    return first
        return steps

    def _with_remarks(self, steps: list[Step], remarked: list[Step]) -> list[Step]:
        """A road that seems only remarked on may be the very one that closes a gap."""
        manoeuvres, broken = self._repaired(steps)
        added: list[Step] = []
        for at in broken:
            around = manoeuvres[max(0, at - 1) : at + 1]
            for step in (step for step in remarked if around[0].span[0] <= step.span[0] < around[-1].span[1]):
                roads = self._lookup.own(step.roads[0])
                if roads and step not in added and not any(each.is_on(roads) for each in around):
                    added.append(step)
        fuller = list(steps)
        for step in added[:MAX_REMARKS]:
            fuller.insert(
                next((i for i, later in enumerate(fuller) if later.span[0] > step.span[0]), len(fuller)), step
            )
        return fuller if len(self._repaired(fuller)[1]) < len(broken) else steps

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

"""All the faults of a route, in the order of its steps."""

from collections.abc import Iterator
from itertools import islice

from routeval.core.step import Span
from routeval.trace.arrival import Arrival
from routeval.trace.faults.breaches import breaches
from routeval.trace.faults.ends import reversal, wrong_ending
from routeval.trace.faults.joins import gap, missing_road
from routeval.trace.faults.route import Fault, Route
from routeval.trace.faults.turns import false_names, misleading, missing_bridges, wrong_turns


def faults_of(route: Route, arrival: Arrival | None, vague_end: Span | None) -> list[Fault]:
    found: list[Fault] = []
    for index in range(len(route.stretches)):
        found += islice(_entry(route, index), 1)
        found += misleading(route, index)
    found += breaches(route)
    if arrival and (ending := wrong_ending(route, arrival, vague_end, found)):
        found.append(ending)
    if not found and not any(stretch.visits for stretch in route.stretches):  # every road was only mentioned
        found.append(
            route.fault("missing_steps", "the way is left to the reader", 0, route.start.point, is_local=False)
        )
    found += missing_bridges(route)
    if away := reversal(route, found):
        found = [away, *(fault for fault in found if fault.kind != "wrong_destination")]
    return sorted(found, key=lambda fault: fault.stretch)


def _entry(route: Route, index: int) -> Iterator[Fault]:
    """What is wrong with the way onto a road, gravest first. One slip is one fault."""
    stretch = route.stretches[index]
    if {"skip", "misnamed"} & set(stretch.repairs):
        yield missing_road(route, index)
    if stretch.visits:
        if {"jump", "vague"} & set(stretch.repairs) and (fault := gap(route, index)):
            yield fault
        yield from wrong_turns(route, index)
        yield from false_names(route, index)

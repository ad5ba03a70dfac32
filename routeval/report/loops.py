"""A loop as its page explains it: the orders of the stops, and each answer's legs."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from routeval.core.result import Result
from routeval.report.bundle import Scenery
from routeval.report.drawing import places_data


@dataclass
class OrderRow:
    order: list[int]
    rank: int | None
    distance_m: float
    excess: float
    chosen_by: Counter[str] = field(default_factory=Counter)


@dataclass(frozen=True)
class LegRow:
    origin: str
    goal: str
    signs: list[str]  # of its two ends, on the map
    verdict: str
    length_m: float  # of the road that its words describe


def order_rows(scenery: Scenery | None, results: Iterable[Result]) -> list[OrderRow]:
    """The shortest orders of a loop, and any other that was chosen."""
    if scenery is None or not scenery.scenario.is_loop:
        return []
    rows = {
        tuple(each.order): OrderRow(each.order, rank, each.distance_m, each.excess)
        for rank, each in enumerate(scenery.orders, 1)
    }
    stops = list(range(len(scenery.scenario.stops)))
    for result in results:
        if result.order and (price := result.price) and sorted(result.order) == stops:
            row = OrderRow(result.order, price.rank, price.distance_m, price.excess)
            rows.setdefault(tuple(result.order), row).chosen_by[result.model] += 1
    return sorted(rows.values(), key=lambda row: row.distance_m)


def leg_rows(result: Result, scenery: Scenery | None) -> list[LegRow]:
    names = {place["sign"]: place["name"] for place in places_data(scenery)}
    signs = ["A", *("A" if leg.stop is None else str(leg.stop + 1) for leg in result.legs)]
    rows = []
    for number, leg in enumerate(result.legs):
        ends = signs[number : number + 2]
        length_m = sum(step.length_m for step in result.steps if step.leg == number)
        rows.append(LegRow(names.get(ends[0], ends[0]), names.get(ends[1], ends[1]), ends, leg.verdict, length_m))
    return rows

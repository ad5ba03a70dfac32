"""A solved loop as a table, as JSON and as files."""

import argparse
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from routeval.app.cli.output import console, one_line, say
from routeval.core.files import safe_name, spare_inputs, write_text

if TYPE_CHECKING:
    from routeval.routing.loops.orders import Objective, Order, Ranking
    from routeval.routing.protocol import Matrix
    from routeval.routing.reference import Reference

METRES_IN = {"km": 1000.0, "mi": 1609.344, "miles": 1609.344}
ORDERS_SHOWN = 24
SAME_LENGTH = 0.0005


@dataclass(frozen=True)
class Solved:
    names: list[str]  # the start first
    matrix: "Matrix"
    ranking: "Ranking"
    end: int | None
    reference: "Reference | None" = None

    @property
    def best(self) -> "Order":
        return self.ranking.orders[0]

    def as_given(self, objective: "Objective") -> "Order":
        from routeval.routing.loops.agreement import reprice

        order = sorted(range(len(self.names) - 1), key=lambda stop: stop == self.end)
        return reprice(order, self.matrix, self.best, objective, self.end is None)

    @cached_property
    def directions(self) -> str:
        """Of the best order, along the built-in router's roads. Empty without a map."""
        from routeval.routing.narrate import directions

        if not (self.reference and self.reference.network):
            return ""
        return directions(self.reference.scenario, self.reference.network, self.best.order, self.end is None)


def as_json(solved: Solved, other: Solved | None, args: argparse.Namespace) -> dict[str, Any]:
    from routeval.routing.loops.agreement import agreement

    data = {**_orders_json(solved, args.top), "start": solved.names[0], "stops": solved.names[1:], "end": solved.end}
    data |= {"by": args.by, "as_given": vars(solved.as_given(args.by))}
    if args.directions:
        data["directions"] = solved.directions
    if other:
        found = agreement((solved.matrix, solved.best), (other.matrix, other.best), args.by, solved.end is None)
        data["compare"] = {**_orders_json(other, args.top), **asdict(found), "agrees": found.agrees}
    return data


def _orders_json(solved: Solved, top: int | None) -> dict[str, Any]:
    orders = [{k: v for k, v in vars(order).items() if v is not None} for order in solved.ranking.orders[:top]]
    data: dict[str, Any] = {"orders": orders, "method": solved.ranking.method, "proven": solved.ranking.proven}
    if reference := solved.reference:
        data |= {"engine": reference.engine, "engine_version": reference.engine_version}
        data["map_hash"] = reference.network.hash if reference.network else None
    return data


def show(solved: Solved, other: Solved | None, args: argparse.Namespace) -> None:
    from rich.table import Column, Table

    from routeval.routing.loops.agreement import reprice

    orders = solved.ranking.orders[: args.top or ORDERS_SHOWN]
    finish = "and back" if solved.end is None else f"to {solved.names[solved.end + 1]}"
    priced = f", priced by {solved.reference.engine}" if solved.reference else ""
    say(one_line(f"From {solved.names[0]} {finish}{priced}: {_method_words(solved.ranking, len(orders), args.by)}."))
    headings = ["rank", "length", *(["time"] if solved.matrix.duration_s is not None else []), "excess"]
    if other and other.reference:
        headings += [other.reference.engine, "excess"]
    table = Table(*(Column(heading, justify="right", no_wrap=True) for heading in headings), "order", box=None)
    for rank, order in enumerate(orders, 1):
        time = [] if order.duration_s is None else [_time(order.duration_s)]
        cells = [str(rank), _length(order.distance_m, args.units), *time, f"{order.excess:.1%}"]
        if other:
            again = reprice(order.order, other.matrix, other.best, args.by, solved.end is None)
            second = _time(again.duration_s or 0) if args.by == "fastest" else _length(again.distance_m, args.units)
            cells += [second, f"{again.excess:.1%}"]
        table.add_row(*cells, _order_words(order, solved.names))
    console().print(table)
    if other:
        say(_verdict(solved, other, args.by))
    say(_saving_words(solved, args))
    if args.directions:
        say(f"\n{solved.directions.rstrip() or 'Directions need the map: run `routeval map fetch`.'}")


def _saving_words(solved: Solved, args: argparse.Namespace) -> str:
    given, best = solved.as_given(args.by), solved.best
    if given.excess < SAME_LENGTH:
        return "The order as given is as good as any."
    saved = _length(given.distance_m - best.distance_m, args.units)
    if args.by == "fastest":
        saved = _time((given.duration_s or 0) - (best.duration_s or 0))
    return f"The best order saves {saved} ({given.excess / (1 + given.excess):.0%}) on the order as given."


def _method_words(ranking: "Ranking", shown: int, objective: "Objective") -> str:
    count = len(ranking.orders)
    if ranking.method == "all orders":
        listed = f"the best {shown} of all {count:,} orders" if shown < count else f"all {count:,} orders"
        return f"{listed}, {objective} first" if count > 1 else "the only order"
    if ranking.proven:
        return f"the {objective} order, proven by {ranking.method}"
    return f"a near-optimal order from {ranking.method}, not proven to be the {objective}"


def _verdict(solved: Solved, other: Solved, objective: "Objective") -> str:
    from routeval.routing.loops.agreement import TOLERANCE, agreement

    found = agreement((solved.matrix, solved.best), (other.matrix, other.best), objective, solved.end is None)
    first, second = (side.reference.engine if side.reference else "" for side in (solved, other))
    if found.same_order:
        return f"\n{first} and {second} agree: both choose the same order."
    return (
        f"\n{first} and {second} {'agree' if found.agrees else 'do not agree'} within {TOLERANCE:.0%}."
        f" {second} chooses {_order_words(other.best, other.names)}, which is {found.second_best_excess:.1%} over the"
        f" best on {first}; the choice of {first} is {found.first_best_excess:.1%} over on {second}."
    )


def export(solved: Solved, reference: "Reference", out: Path, args: argparse.Namespace) -> list[Path]:
    from routeval.network.closures import closed_segments
    from routeval.routing.loops.export import to_geojson, to_gpx
    from routeval.scenarios.preview import preview_page

    scenario, network = reference.scenario, reference.network
    visits = [scenario.start, *(scenario.stops[stop] for stop in solved.best.order)]
    route = reference.route_through([*visits, scenario.start] if solved.end is None else visits)
    order = f"The {args.by} order" if solved.ranking.proven else "A near-optimal order"
    caption = f"{order}: {_length(solved.best.distance_m, args.units)}, by the {reference.engine} router."
    caption += " Stops are numbered in the order of visiting."
    pins = [(str(number or "A"), place) for number, place in enumerate(visits)]
    closed = closed_segments(network, scenario.closures) if network else frozenset()
    texts = {
        "html": preview_page(
            scenario.title, caption, pins, route.line, network, closed, solved.directions if args.directions else ""
        ),
        "geojson": to_geojson(scenario.title, visits, route, reference.engine),
        "gpx": to_gpx(scenario.title, visits, route),
    }
    paths = [out / f"{safe_name(scenario.id)}.best.{suffix}" for suffix in texts]
    spare_inputs([scenario.map], paths)
    for path, text in zip(paths, texts.values(), strict=True):
        write_text(path, text)
    return paths


def _order_words(order: "Order", names: list[str]) -> str:
    return " → ".join(one_line(names[stop + 1]) for stop in order.order)


def _length(metres: float, units: str) -> str:
    return f"{metres / METRES_IN[units]:,.1f} {units[:2]}"


def _time(seconds: float) -> str:
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes:02} min" if hours else f"{minutes} min"

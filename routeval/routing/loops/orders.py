"""Rank or solve the orders of a set of stops.

Place 0 of a table is the start, so stop `i` is its row `i + 1`. Tables may be asymmetric.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, permutations
from typing import Literal

import numpy as np

from routeval.core.errors import InputError
from routeval.routing.protocol import Matrix, Table

MOST_RANKED = 8
MOST_HELD_KARP = 16
MOST_PROVEN = 50
MOST_STOPS = 1_000

Objective = Literal["shortest", "fastest"]
Method = Literal["all orders", "Held-Karp", "integer programming", "PyVRP"]


@dataclass(frozen=True)
class Order:
    """`excess` is the share by which it is longer than the best order (slower, if ranked by time)."""

    order: list[int]
    distance_m: float
    excess: float
    duration_s: float | None = None


@dataclass(frozen=True)
class Ranking:
    """Every order, best first, or only the best one found where there are too many to list."""

    orders: list[Order]
    method: Method

    @property
    def proven(self) -> bool:
        return self.method != "PyVRP"


def rank_orders(matrix: Matrix, objective: Objective = "shortest", end: int | None = None) -> Ranking:
    """With `end`, the trip finishes at that stop, which comes last in every order, and does not return."""
    table = matrix.distance_m if objective == "shortest" else matrix.duration_s
    if table is None:
        raise InputError("this matrix has no travel times, so it has no fastest order")
    if len(table) - 1 > MOST_STOPS:
        raise InputError(f"{len(table) - 1:,} stops are more than the limit of {MOST_STOPS:,}")
    free = [place for place in range(len(table)) if end is None or place != end + 1]
    costs = table[np.ix_(free, free)]
    if end is not None:
        costs[:, 0] = table[free, end + 1]  # the way "back" now leads to the end
    np.fill_diagonal(costs, 0)
    tours, method = _tours(costs)

    stops = np.array(free)[np.array(tours, np.int64).reshape(len(tours), -1)]
    paths = np.column_stack([np.zeros(len(tours), int), stops, np.full(len(tours), 0 if end is None else end + 1)])
    distances, totals = _totals(matrix.distance_m, paths), _totals(table, paths)
    durations = [None] * len(paths) if matrix.duration_s is None else _totals(matrix.duration_s, paths)
    visits = (paths[:, 1 : -1 if end is None else None] - 1).tolist()
    ranked = sorted(range(len(paths)), key=totals.__getitem__)
    best = totals[ranked[0]]
    return Ranking([Order(visits[i], distances[i], excess_over(totals[i], best), durations[i]) for i in ranked], method)


def loop_length(table: Table, order: Sequence[int], returns: bool = True) -> float:
    """From the start through these stops, and back if it returns."""
    return round(sum(table.item(leg) for leg in pairwise([0, *(stop + 1 for stop in order), *[0] * returns])), 3)


def excess_over(total: float, best: float) -> float:
    return round(max(0.0, total / best - 1), 6) if best else 0.0


def _totals(table: Table, paths: Table) -> list[float]:
    places = paths.astype(np.int64)
    totals: list[float] = table[places[:, :-1], places[:, 1:]].sum(axis=1).round(3).tolist()
    return totals


def _tours(costs: Table) -> tuple[Sequence[Sequence[int]], Method]:
    stops = len(costs) - 1
    if stops <= MOST_RANKED:
        return list(permutations(range(1, stops + 1))), "all orders"
    from routeval.routing.loops import solvers  # it loads SciPy and PyVRP

    if stops <= MOST_HELD_KARP:
        return [solvers.held_karp(costs)], "Held-Karp"
    if stops <= MOST_PROVEN and (tour := solvers.integer_program(costs)):
        return [tour], "integer programming"
    return [solvers.local_search(costs)], "PyVRP"

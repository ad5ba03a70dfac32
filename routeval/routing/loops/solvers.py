"""Solvers for the asymmetric travelling salesman. A tour starts and ends at place 0, and lists the others."""

import time
from typing import Any

import numpy as np
import pyvrp
import pyvrp.stop
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from routeval.routing.protocol import Table

PROOF_SECONDS = 10.0
ITERATIONS = 12_000
NEIGHBOURS = 12


def held_karp(costs: Table) -> list[int]:
    count = len(costs) - 1
    subsets = np.arange(1 << count)
    sizes = np.bitwise_count(subsets)
    best = np.full((len(subsets), count), np.inf)  # through a subset of the stops, ending at one of them
    best[1 << np.arange(count), np.arange(count)] = costs[0, 1:]
    for size in range(2, count + 1):
        layer = subsets[sizes == size]
        for last in range(count):
            ending = layer[(layer >> last) & 1 == 1]
            best[ending, last] = (best[ending ^ (1 << last)] + costs[1:, last + 1]).min(axis=1)
    tour, left, following = [], len(subsets) - 1, 0
    while left:
        following = int((best[left] + costs[1:, following]).argmin()) + 1
        tour.append(following)
        left ^= 1 << (following - 1)
    return tour[::-1]


def integer_program(costs: Table, seconds: float = PROOF_SECONDS) -> list[int] | None:
    """Solve the assignment problem, forbid the subtours that it gives, and repeat. None if time runs out.

    The first rounds allow fractions: they are far quicker, and find most of the subtours that matter.
    """
    deadline = time.monotonic() + seconds
    tails, heads = np.nonzero(~np.eye(len(costs), dtype=bool))
    arcs = np.arange(len(tails))
    rules = [LinearConstraint(csr_array((np.ones(len(arcs)), (ends, arcs))), 1, 1) for ends in (tails, heads)]
    whole = False
    while (left := deadline - time.monotonic()) > 0:
        options = {"time_limit": left, "mip_rel_gap": 0}
        found = milp(
            costs[tails, heads], constraints=rules, integrality=int(whole), bounds=Bounds(0, 1), options=options
        )
        if not found.success:
            break
        flow = np.zeros_like(costs)
        flow[tails, heads] = found.x
        if groups := _subtours(flow):
            inside = csr_array(np.array([np.isin(tails, group) & np.isin(heads, group) for group in groups], float))
            rules.append(LinearConstraint(inside, ub=[len(group) - 1 for group in groups]))
        elif whole:
            tour = [int(flow[0].argmax())]
            while following := int(flow[tour[-1]].argmax()):
                tour.append(following)
            return tour
        else:
            whole = True
    return None


def _subtours(flow: Table) -> list[tuple[int, ...]]:
    """Groups of places that the flow leaves less than once."""
    groups = set()
    for least in (0.01, 0.3, 0.6, 0.9):
        count, labels = connected_components(csr_array(flow + flow.T > least), directed=False)
        for inside in (labels == label for label in range(count)):
            if not inside.all() and flow[inside][:, ~inside].sum() < 0.99:
                groups.add(tuple(np.flatnonzero(inside if inside.mean() <= 0.5 else ~inside).tolist()))
    return sorted(groups)


def local_search(costs: Table, iterations: int = ITERATIONS, seed: int = 0) -> list[int]:
    """PyVRP, stopped by a count of iterations and not by the clock, so that a table always gives the same tour."""
    whole: Any = np.rint(costs * (1e7 / costs.max())).astype(np.int64)
    data = pyvrp.ProblemData(
        locations=[pyvrp.Location(0, 0) for _ in costs],
        clients=[pyvrp.Client(location=place) for place in range(1, len(costs))],
        depots=[pyvrp.Depot(location=0)],
        vehicle_types=[pyvrp.VehicleType(1)],
        distance_matrices=[whole],
        duration_matrices=[np.zeros_like(whole)],
    )
    result = pyvrp.solve(data, pyvrp.stop.MaxIterations(iterations), seed=seed, collect_stats=False)
    [route] = result.best.routes()
    return untangled(costs, [activity.idx + 1 for activity in route if activity.is_client()])


def untangled(costs: Table, tour: list[int]) -> list[int]:
    """PyVRP moves a few stops at a time. This reverses long runs, and exchanges adjacent ones, while it pays."""
    places = np.array([0, *tour, 0])
    while True:
        legs = costs[np.ix_(places, places)]  # by position in the tour
        gain, order = max(_best_reversal(legs), _best_exchange(legs), key=lambda move: move[0])
        if gain < 1e-9 * costs.max():
            return list(map(int, places[1:-1]))
        places = places[order]


def _best_reversal(legs: Table) -> tuple[float, list[int]]:
    """Of the positions after `i`, up to and with `j`."""
    ahead = legs.diagonal(1)
    saved = np.concatenate([[0], np.cumsum(ahead - legs.diagonal(-1))])  # by travelling the tour backwards, so far
    gains = np.triu(ahead[:, None] + ahead - legs[:-1, :-1] - legs[1:, 1:] + saved[:-1] - saved[1:, None], 2)
    i, j = divmod(int(gains.argmax()), len(gains))
    return float(gains[i, j]), [*range(i + 1), *range(j, i, -1), *range(j + 1, len(legs))]


def _best_exchange(legs: Table) -> tuple[float, list[int]]:
    """Of the run after `i` with the run after `j`, which ends at `k`. Two of the three new legs must be short ones."""
    ahead, joins = legs.diagonal(1), legs[:-1, 1:]  # joins[i, j] leads from position i to the one after j
    near = np.argsort(joins, axis=1, kind="stable")[:, :NEIGHBOURS]
    i, j, k = np.broadcast_arrays(np.arange(len(near))[:, None, None], near[:, :, None], near[near])
    in_turn = (i < j).astype(int) + (j < k) + (k < i) == 2
    gains = np.where(in_turn, ahead[i] + ahead[j] + ahead[k] - joins[i, j] - joins[j, k] - joins[k, i], 0)
    a, b, c = sorted(int(cut.flat[gains.argmax()]) + 1 for cut in (i, j, k))
    return float(gains.max()), [*range(a), *range(b, c), *range(a, b), *range(c, len(legs))]

"""Solvers for the asymmetric travelling salesman. A tour starts and ends at place 0, and lists the others."""

import time

import numpy as np
import pyvrp
import pyvrp.stop
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import csr_array

from routeval.routers.protocol import Table

PROOF_SECONDS = 10.0
ITERATIONS = 12_000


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
    """Solve the assignment problem, forbid the subtours that it gives, and repeat. None if time runs out."""
    deadline = time.monotonic() + seconds
    tails, heads = np.nonzero(~np.eye(len(costs), dtype=bool))
    arcs = np.arange(len(tails))
    rules = [LinearConstraint(csr_array((np.ones(len(arcs)), (ends, arcs))), 1, 1) for ends in (tails, heads)]
    while (left := deadline - time.monotonic()) > 0:
        options = {"time_limit": left, "mip_rel_gap": 0}
        found = milp(costs[tails, heads], constraints=rules, integrality=1, bounds=Bounds(0, 1), options=options)
        if not found.success:
            break
        cycles = _cycles(heads[found.x > 0.5].tolist())
        if len(cycles) == 1:
            return cycles[0][1:]
        inside = csr_array(np.array([np.isin(tails, cycle) & np.isin(heads, cycle) for cycle in cycles], float))
        rules.append(LinearConstraint(inside, ub=[len(cycle) - 1 for cycle in cycles]))
    return None


def _cycles(successor: list[int]) -> list[list[int]]:
    cycles: list[list[int]] = []
    unseen = set(successor)
    while unseen:
        cycle = [min(unseen)]
        while successor[cycle[-1]] != cycle[0]:
            cycle.append(successor[cycle[-1]])
        unseen -= set(cycle)
        cycles.append(cycle)
    return cycles


def local_search(costs: Table, iterations: int = ITERATIONS, seed: int = 0) -> list[int]:
    """PyVRP, stopped by a count of iterations and not by the clock, so that a table always gives the same tour."""
    whole = np.rint(costs * (1e7 / costs.max())).astype(np.int64)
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
    return [activity.idx + 1 for activity in route if activity.is_client()]

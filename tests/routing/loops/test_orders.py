from functools import partial
from itertools import pairwise, permutations

import numpy as np
import pytest

from routeval.core.errors import InputError
from routeval.routing.loops import solvers
from routeval.routing.loops.agreement import agreement
from routeval.routing.loops.orders import rank_orders
from routeval.routing.protocol import Matrix


def random_table(stops, seed):
    table = np.random.default_rng(seed).integers(100, 10_000, (stops + 1, stops + 1)).astype(float)
    np.fill_diagonal(table, 0)
    return table


def length(table, places):
    return sum(table[leg] for leg in pairwise(places))


def brute_force(table, last=0):
    free = [place for place in range(1, len(table)) if place != last]
    return sorted(length(table, [0, *tour, last]) for tour in permutations(free))


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("solve", [solvers.held_karp, solvers.integer_program, lambda t: solvers.local_search(t, 500)])
def test_each_solver_matches_brute_force(solve, seed):
    table = random_table(3 + seed % 5, seed)
    tour = solve(table)
    assert sorted(tour) == list(range(1, len(table)))
    assert length(table, [0, *tour, 0]) == brute_force(table)[0]


@pytest.mark.parametrize("stops", [1, 2, 5])
@pytest.mark.parametrize("end", [None, 0])
def test_few_stops_are_all_ranked(stops, end):
    table = random_table(stops, stops)
    expected = brute_force(table, 0 if end is None else 1)
    orders = rank_orders(Matrix(table), end=end).orders
    assert [order.distance_m for order in orders] == expected
    assert [order.excess for order in orders] == pytest.approx([each / expected[0] - 1 for each in expected], abs=1e-6)
    for order in orders:
        assert length(table, [0, *(stop + 1 for stop in order.order), *[0] * (end is None)]) == order.distance_m


@pytest.mark.parametrize(
    ("stops", "method", "proven"), [(12, "Held-Karp", True), (30, "integer programming", True), (90, "PyVRP", False)]
)
def test_stops_on_a_ring_road_are_solved_by_a_method_that_says_what_it_proves(stops, method, proven, monkeypatch):
    monkeypatch.setattr(solvers, "local_search", partial(solvers.local_search, iterations=300))
    planted = np.random.default_rng(2).permutation(stops)
    position = np.concatenate([[0], planted.argsort() + 1])
    onward = (position - position[:, None]) % (stops + 1)
    table = 100.0 * np.minimum(onward, 1.2 * onward.T)
    ranking = rank_orders(Matrix(table), end=int(planted[-1]))
    assert (ranking.method, ranking.proven, [o.order for o in ranking.orders]) == (method, proven, [planted.tolist()])


@pytest.mark.parametrize("seed", range(5))
def test_untangling_shortens_a_random_tour_and_keeps_its_stops(seed):
    table, tour = random_table(30, seed), list(range(1, 31))
    better = solvers.untangled(table, tour)
    assert sorted(better) == tour
    assert length(table, [0, *better, 0]) < length(table, [0, *tour, 0]) / 3


def test_a_proof_that_takes_too_long_is_given_up():
    assert solvers.integer_program(random_table(30, 0), seconds=0) is None


def test_fastest_ranks_by_time():
    clockwise = np.array([[0, 1, 5], [5, 0, 1], [1, 5, 0]], float)
    matrix = Matrix(clockwise, clockwise.T)
    assert rank_orders(matrix).orders[0].order == [0, 1]
    fastest = rank_orders(matrix, "fastest").orders[0]
    assert (fastest.order, fastest.distance_m, fastest.duration_s) == ([1, 0], 15, 3)
    with pytest.raises(InputError, match="no travel times"):
        rank_orders(Matrix(clockwise), "fastest")


@pytest.mark.parametrize(("back", "agrees"), [(101, True), (110, False)])
def test_routers_agree_if_each_choice_is_near_the_other_best(back, agrees):
    table = np.array([[0, 100, back], [back, 0, 100], [100, back, 0]], float)
    first, second = ((matrix, rank_orders(matrix).orders[0]) for matrix in (Matrix(table), Matrix(table.T)))
    found = agreement(first, second, "shortest", returns=True)
    assert (found.agrees, found.same_order, found.first_best_excess) == (agrees, False, pytest.approx(back / 100 - 1))

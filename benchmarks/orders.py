"""The order solvers on seeded asymmetric tables: exact at 15 stops, and near the best known at 200.

python benchmarks/orders.py [--seeds 3]
"""

import argparse
import sys
import time

import numpy as np

from routeval.routing.loops import solvers
from routeval.routing.loops.orders import loop_length, rank_orders
from routeval.routing.protocol import Matrix

TARGET_GAP = 0.01


def city(stops, seed):
    """Points in a 30 km square. Each leg is up to 40% longer than the straight line, each direction by itself."""
    dice = np.random.default_rng(seed)
    points = dice.uniform(0, 30_000, (stops + 1, 2))
    return np.linalg.norm(points[:, None] - points, axis=2) * dice.uniform(1, 1.4, (stops + 1, stops + 1))


def timed(solve, *arguments):
    began = time.process_time()
    return solve(*arguments), time.process_time() - began


def length(table, tour):
    return loop_length(table, [place - 1 for place in tour])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=3)
    met = True
    for seed in range(parser.parse_args().seeds):
        table = city(15, seed)
        ranking, seconds = timed(rank_orders, Matrix(table))
        gap = ranking.orders[0].distance_m / length(table, solvers.integer_program(table)) - 1
        met &= ranking.proven and abs(gap) < 1e-6
        print(f"seed {seed},  15 stops: {ranking.method}, {seconds:.2f} s, {gap:+.2%} against integer programming")

        ranking, seconds = timed(rank_orders, Matrix(city(50, seed)))
        print(f"seed {seed},  50 stops: {ranking.method}, {seconds:.2f} s")

        table = city(200, seed)
        ranking, seconds = timed(rank_orders, Matrix(table))
        tour, longer = timed(solvers.local_search, table, 13 * solvers.ITERATIONS)
        gap = ranking.orders[0].distance_m / length(table, tour) - 1
        met &= gap <= TARGET_GAP
        against = f"a run {longer / seconds:.1f} times as long"
        print(f"seed {seed}, 200 stops: {ranking.method}, {seconds:.2f} s, {gap:+.2%} against {against}", flush=True)
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())

"""How often `routeval compare --fail-if-worse` fires, on simulated models. Run: python benchmarks/gate.py

Trips differ in difficulty, and an answer's score is drawn round its trip's mean, so that two answers of one model to
one trip differ by about a point (their standard deviation). A drop takes one point from a share of the answers.
"""

import numpy as np

from routeval.results.comparison import estimate


def firing_rate(trips, repeats, drop, pairs=4000):
    dice = np.random.default_rng(0)
    ease = dice.beta(2, 2, (pairs, trips, 1))
    old, new = (dice.binomial(3, ease, (pairs, trips, repeats)) for _ in range(2))
    new -= (new > 0) & (dice.random(new.shape) < drop / (new > 0).mean())
    return np.mean([estimate(row).verdict == "worse" for row in (new - old).mean(axis=2).tolist()])


if __name__ == "__main__":
    print("trips  repeats  equal models  a drop of 0.3")
    for repeats, sizes in ((1, (3, 5, 10, 30, 60, 130, 200)), (3, (10, 30, 50)), (5, (10, 20, 35)), (10, (10, 20))):
        for trips in sizes:
            equal, worse = (firing_rate(trips, repeats, drop) for drop in (0, 0.3))
            print(f"{trips:5}  {repeats:7}  {equal:12.1%}  {worse:13.0%}")

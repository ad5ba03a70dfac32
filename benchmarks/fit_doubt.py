"""Fit the weights in routeval/score/doubt.py to scored answers, and measure how well today's weights rank the errors.

python benchmarks/fit_doubt.py SET... Each set is a folder of answers whose labels give a score.
"""

import argparse
from pathlib import Path

import numpy as np
from labelled import cases_in
from scipy.optimize import minimize

from routeval.score.doubt import LOG_ODDS, signs_of

SHRINK = 0.5  # the errors are few, so every weight but the first is pulled toward 0


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", nargs="+", type=Path, metavar="SET")
    cases = [case for folder in parser.parse_args().sets for case in cases_in(folder)]
    pairs = [(case.label["score"], case.graded()) for case in cases if case.label["score"] is not None]
    signs = np.array([list(signs_of(result).values()) for _, result in pairs], float)
    wrong = np.array([score != result.route_score for score, result in pairs])

    def loss(weights):
        log_odds = signs @ weights
        return (np.logaddexp(0, log_odds) - wrong * log_odds).sum() + SHRINK * (weights[1:] ** 2).sum()

    for sign, weight in zip(LOG_ODDS, minimize(loss, np.zeros(len(LOG_ODDS))).x, strict=True):
        print(f'    "{sign}": {weight:.1f},')
    doubts, flagged = np.array([r.doubt for _, r in pairs]), np.array([r.needs_review for _, r in pairs])
    ranked = np.sign(doubts[wrong, None] - doubts[~wrong]).mean() / 2 + 0.5
    print(f"{wrong.sum()} of {len(pairs)} scores differ from their labels. With today's weights:")
    print(f"a wrong score has more doubt than a right one {ranked:.0%} of the time")
    print(f"{flagged[wrong].mean():.0%} of wrong scores need review, and {flagged[~wrong].mean():.0%} of right ones")


if __name__ == "__main__":
    main()

"""How likely a score is to differ from a careful editor's. `benchmarks/fit_doubt.py` fits the weights."""

import math

from routeval.core.result import Result
from routeval.score import review

LOG_ODDS = {
    "always": -1.9,
    "it scores 0": -1.1,
    review.POOR_FIT: 1.5,
    review.LITTLE_USE: 1.6,
    review.JUDGEMENT: 1.0,
    review.ONE_LEG: 0.6,
}


def signs_of(result: Result) -> dict[str, bool]:
    holds = {"always": True, "it scores 0": result.route_score == 0}
    holds |= dict.fromkeys((doubt.message for doubt in result.review), True)
    return {sign: holds.get(sign, False) for sign in LOG_ODDS}


def doubt_of(result: Result) -> float:
    log_odds = sum(LOG_ODDS[sign] for sign, holds in signs_of(result).items() if holds)
    return round(1 / (1 + math.exp(-log_odds)), 3)

"""How far a mean over scenarios could move, had other scenarios of the same kind been drawn."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

RESAMPLES = 10_000


@dataclass(frozen=True)
class Interval:
    """`low` to `high` is the two-sided 95% interval; `lower_bound` is the one-sided 95% bound."""

    low: float
    high: float
    lower_bound: float


def bootstrap(scenario_means: Sequence[float]) -> Interval | None:
    """A seeded percentile bootstrap of the mean. One scenario says nothing about the spread, and gives None."""
    size = len(scenario_means)
    if size < 2:
        return None
    # Drawing how often each value comes up costs no more for many scenarios, and equal scores get equal bounds.
    values, counts = np.unique(np.round(scenario_means, 9), return_counts=True)
    means = np.random.default_rng(0).multinomial(size, counts / size, RESAMPLES) @ values / size
    low, high, lower_bound = np.quantile(means, [0.025, 0.975, 0.05], method="inverted_cdf").round(9).tolist()
    return Interval(low, high, lower_bound)

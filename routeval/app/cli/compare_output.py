"""What a comparison of answers and one of walks print alike."""

import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

from routeval.app.cli.output import caution
from routeval.core.records import record_line

if TYPE_CHECKING:
    from routeval.results.comparison import Estimate, RunComparison
    from routeval.results.walk_comparison import WalkComparison

_Comparison = TypeVar("_Comparison", "RunComparison", "WalkComparison")


def print_comparisons(
    comparisons: Sequence[_Comparison], show: Callable[[_Comparison, float], None], risk: float, *, as_json: bool
) -> None:
    for comparison in comparisons:
        if as_json:
            sys.stdout.write(record_line(comparison))
        else:
            show(comparison, risk)
        for words in comparison.cautions:
            caution(words)


def difference_words(estimate: "Estimate", over: str, risk: float) -> str:
    words = f"Difference: {estimate.difference:+.2f} over {over}"
    if estimate.low is None:
        return words
    return f"{words} ({100 - 100 * risk:.3g}% interval {estimate.low:+.2f} to {estimate.high:+.2f})"

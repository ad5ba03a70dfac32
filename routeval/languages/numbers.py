"""Number words, spelt out by Unicode's rules for each language."""

from collections.abc import Iterable
from functools import cache
from typing import Any

# Any other number is said as several of these, or is too exact for directions.
CARDINALS = (*range(100), *range(100, 1000, 10), *range(1000, 3000, 100), *range(3000, 10_000, 1000))
ORDINALS = range(1, 100)


@cache
def _engine(code: str) -> Any:
    from unicode_rbnf import RbnfEngine

    return RbnfEngine.for_language(code)


def spelt(code: str, rulesets: Iterable[str], numbers: Iterable[int]) -> dict[str, int]:
    """Each number by its words under each of the rule sets."""
    return {
        _engine(code).format_number(number, ruleset_names=[ruleset]).text.replace("\xad", ""): number
        for ruleset in rulesets
        for number in numbers
    }

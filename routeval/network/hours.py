"""When a conditional tag holds: `no @ (Mo-Fr 07:00-09:00); destination @ wet`."""

import re
from functools import lru_cache
from typing import Literal

When = Literal["always", "sometimes", "never"]

NEARLY_ALWAYS = 0.9  # of the week
DAY_MINUTES = 24 * 60
_DAYS = ("mo", "tu", "we", "th", "fr", "sa", "su")
_CLAUSE = re.compile(r"([^@]+)@\s*(\([^()]*\)|[^;]*)[;,]?")
_DAY_RANGE = re.compile(r"\b({0})\b(?:\s*-\s*({0})\b)?".format("|".join(_DAYS)))
_TIME_RANGE = re.compile(r"(\d\d?):(\d\d)\s*-\s*(\d\d?):(\d\d)")
_NO_LIMIT = re.compile(r"24/7|jan-dec|\b[ps]h\b|[\s,]")
# These pick out a vehicle or a traveller other than ours, and not a time.
_FOR_OTHERS = re.compile(
    r"(?:weight\w*|length|height|width|axleload|wheels)\s*>|"
    r"\b(?:permit\w*|disabled|emergency|delivery|hazmat|trailer|caravan|residents?|private|agricultural|forestry)\b"
)


@lru_cache(maxsize=4096)
def clauses(text: str) -> list[tuple[str, When]]:
    """Each value and when it holds, the last first, since that one wins. "Always" includes nearly always."""
    found = _CLAUSE.findall(text.lower())
    return [(value.strip(), _when(condition.strip("() "))) for value, condition in reversed(found)]


def _when(condition: str) -> When:
    if _FOR_OTHERS.search(condition):
        return "never"
    minutes: set[int] = set()
    for rule in re.split(r";|(?<=\d),\s*(?=[a-z])", condition):
        if _NO_LIMIT.sub("", _DAY_RANGE.sub("", _TIME_RANGE.sub("", rule))):
            return "sometimes"  # a season, the weather, daylight, an exception
        minutes |= _minutes(rule)
    return "always" if len(minutes) >= NEARLY_ALWAYS * len(_DAYS) * DAY_MINUTES else "sometimes"


def _minutes(rule: str) -> set[int]:
    """The minutes of the week that days and times such as "Mo-Fr 22:00-06:00" cover."""
    week = len(_DAYS)
    ranges = [(_DAYS.index(first), _DAYS.index(last or first)) for first, last in _DAY_RANGE.findall(rule)]
    days = [first + day for first, last in ranges for day in range((last - first) % week + 1)]
    times = [(60 * int(a) + int(b), 60 * int(c) + int(d)) for a, b, c, d in _TIME_RANGE.findall(rule)]
    if not days and (not rule.strip() or re.search(r"\b[ps]h\b", rule)):  # only on holidays
        return set()
    return {
        (day * DAY_MINUTES + minute) % (week * DAY_MINUTES)
        for day in days or range(week)
        for start, end in times or [(0, DAY_MINUTES)]
        for minute in range(start, end if end > start else end + DAY_MINUTES)
    }

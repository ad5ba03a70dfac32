"""The mode of travel that a text states or implies."""

import re
from typing import Literal

from routeval.core.scenario import Mode

Stated = Mode | Literal["transit"]

_STATED: dict[Stated, re.Pattern[str]] = {
    "drive": re.compile(
        r"\b(?:driving|drive|by (?:car|taxi|cab|scooter|road)|in (?:a|the|your) car|taxi|"
        r"(?<!cable.)(?<!street.)(?<!trolley.)(?<!rail.)car(?!.(?:free|wash|dealer|showroom)))\b"
    ),
    "walk": re.compile(r"\b(?:walk|walking|on foot|stroll|pedestrian route)\b"),
    "bike": re.compile(
        r"\b(?:bike|biking|bicycle|cycle|cycling|pedal)\b(?! (?:lane|path|traffic|rack|parking|route|share|shop))"
    ),
    "transit": re.compile(
        r"\b(?:transit|public transport\w*|bus|subway|train|tram|metro|rail|bart|caltrain|"
        r"(?:no|without a) car|not driving)\b"
    ),
}
_STREET_CALLED_DRIVE = re.compile(r"(?<=[a-z] )(?:Drive|Walk)\b")
_IMPLIES_DRIVING = re.compile(
    r"\b(?:parking|park (?:in|at|on|near)|garage|(?:left|right)(?:-hand)? lanes?|freeway|motorway|"
    r"interstate|merge|ramp|exit \d|one-way|drop-off|i-\d+ (?:north|south|east|west)|traffic (?:is|can|may)|car park)",
)


def _lowered(text: str) -> str:
    return _STREET_CALLED_DRIVE.sub("", text).lower()


def first_stated(text: str) -> Stated | None:
    """The mode that a heading or an opening phrase names first."""
    lowered = _lowered(text)
    found = [(match.start(), mode) for mode, pattern in _STATED.items() if (match := pattern.search(lowered))]
    return min(found)[1] if found else None


def stated_mode(preamble: str, route: str, asked: Mode | None) -> Mode | None:
    """The mode that the text around a route, and the route's own verbs, say most."""
    preamble, route = _lowered(preamble), _lowered(route)
    # The last words of a drive are often "park and walk in", so the start of the route counts for more.
    opening, ending = route[: len(route) * 2 // 3], route[len(route) * 2 // 3 :]
    modes: tuple[Mode, ...] = ("drive", "walk", "bike")
    votes = {
        mode: sum(
            weight * len(_STATED[mode].findall(text)) for text, weight in ((preamble, 2), (opening, 3), (ending, 1))
        )
        for mode in modes
    }
    best = max(modes, key=votes.__getitem__)
    if asked and best != asked and votes[best] < 5:  # a word in passing does not overrule what was asked
        is_as_asked = votes[asked] or best == "bike" or (asked == "drive" and _IMPLIES_DRIVING.search(route))
        return None if is_as_asked or votes[best] < 2 else best
    return best if votes[best] >= 2 else None


def implies_driving(text: str) -> bool:
    lowered = _lowered(text)
    return bool(_IMPLIES_DRIVING.search(lowered) or _STATED["drive"].search(lowered))

"""The mode of travel that a text states or implies."""

from typing import Literal

from routeval.core.scenario import Mode
from routeval.parse.steps.parser import Page

Stated = Mode | Literal["transit"]

MODES: tuple[Mode, ...] = ("drive", "walk", "bike")
# Votes for a word of a mode. The last words of a drive are often "park and walk in", so they count for least.
IN_PREAMBLE, IN_OPENING, IN_ENDING = 2, 3, 1
STATED = 2
OVERRULES = 5  # a word in passing does not overrule what was asked


def first_stated(page: Page, text: str) -> Stated | None:
    """The mode that a heading or an opening phrase names first."""
    stated: tuple[Stated, ...] = (*MODES, "transit")
    found = [(match.start(), mode) for mode in stated if (match := page.says(mode).search(text))]
    return min(found)[1] if found else None


def stated_mode(page: Page, preamble: str, route: str, asked: Mode | None) -> Mode | None:
    """The mode that the text around a route, and the route's own verbs, say most."""
    cut = len(route) * 2 // 3
    parts = (preamble, IN_PREAMBLE), (route[:cut], IN_OPENING), (route[cut:], IN_ENDING)
    votes = {mode: sum(weight * len(page.says(mode).findall(text)) for text, weight in parts) for mode in MODES}
    best = max(MODES, key=votes.__getitem__)
    if asked and best != asked and votes[best] < OVERRULES:
        is_as_asked = (
            votes[asked] or best == "bike" or (asked == "drive" and page.says("implies_driving").search(route))
        )
        return None if is_as_asked or votes[best] < STATED else best
    return best if votes[best] >= STATED else None


def implies_driving(page: Page) -> bool:
    return bool(page.says("implies_driving").search(page.plain) or page.says("drive").search(page.plain))

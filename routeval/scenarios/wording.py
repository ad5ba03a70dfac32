"""The id, title and prompt of a new scenario."""

import re
from collections.abc import Sequence

from routeval.core.files import safe_name
from routeval.core.scenario import Place
from routeval.network.spelling import fold

_DIRECTIONS = {"drive": "driving directions", "walk": "walking directions", "bike": "cycling directions"}


def slug(*parts: str) -> str:
    text = " ".join(parts)
    return safe_name(re.sub(r"[^a-z0-9]+", "-", fold(text))[:60].strip("-") or text)


def title_of(start: Place, ends: Sequence[Place], is_loop: bool) -> str:
    return f"A loop from {start.name}" if is_loop else f"{start.name} to {ends[0].name}"


def prompt_of(city: str, start: str, ends: Sequence[str], is_loop: bool, mode: str, closed: Sequence[str] = ()) -> str:
    """Places and closed streets are given in the words that the prompt is to use."""
    directions = f"turn-by-turn {_DIRECTIONS.get(mode, 'directions')}"
    if is_loop:
        trip = (
            f"I want to visit {_listed(ends)}, and finish where I began. Choose the order that makes the round trip"
            f" shortest, and give me {directions} for every leg."
        )
    else:
        trip = f"Give me {directions} to {ends[0]}."
    closure = f" {_listed(closed)} {'is' if len(closed) == 1 else 'are'} closed today." if closed else ""
    return f"I'm at {start} in {city}. {trip}{closure} Name each street, and work from memory, without tools."


def _listed(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"

"""The id, title and prompt of a new scenario."""

import re
from collections.abc import Sequence

from routeval.core.files import safe_name
from routeval.core.scenario import Place
from routeval.languages.language import DEFAULT, language
from routeval.languages.words import fold


def slug(*parts: str) -> str:
    text = " ".join(parts)
    return safe_name(re.sub(r"[^a-z0-9]+", "-", fold(text))[:60].strip("-") or text)


def title_of(start: Place, ends: Sequence[Place], is_loop: bool) -> str:
    return f"A loop from {start.name}" if is_loop else f"{start.name} to {ends[0].name}"


def prompt_of(
    city: str,
    start: str,
    ends: Sequence[str],
    is_loop: bool,
    mode: str,
    closed: Sequence[str] = (),
    code: str = DEFAULT,
) -> str:
    """Places and closed streets are given in the words that the prompt is to use."""
    wording = language(code).wording
    comma, conjunction = map(str, wording("list"))

    def listed(names: Sequence[str]) -> str:
        return conjunction.join(filter(None, [comma.join(names[:-1]), names[-1]]))

    closure = wording("closed")[len(closed) > 1].format(streets=listed(closed)) if closed else ""
    template: str = wording("loop" if is_loop else "trip")
    return template.format(start=start, city=city, ends=listed(ends), directions=wording(mode), closure=closure)

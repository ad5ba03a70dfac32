"""A scenario from what someone calls its places."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from routeval.core.errors import ScenarioError
from routeval.core.scenario import Closure, Mode, Place, Scenario
from routeval.languages.language import DEFAULT
from routeval.scenarios import wording
from routeval.scenarios.places import asks_for_nearest, split_label


def find_all(texts: Sequence[str], choose: Callable[[int, str, Place | None], Place]) -> list[Place]:
    """`choose` is given each text with its index and the start. Raises one ScenarioError for all the bad ones."""
    found: dict[int, Place] = {}
    problems = []
    for index, text in enumerate(texts):
        if index and 0 not in found and asks_for_nearest(text):
            continue
        try:
            found[index] = choose(index, text, found.get(0))
        except ScenarioError as error:
            problems.append(str(error))
    if problems:
        raise ScenarioError("\n".join([f"{len(problems)} places are not settled:"] * (len(problems) > 1) + problems))
    return list(found.values())


def scenario_of(
    texts: Sequence[str],
    places: Sequence[Place],
    city: str,
    mode: Mode | Literal["any"],
    is_loop: bool,
    map_path: Path | None,
    closures: Sequence[Closure] = (),
    closed_as: Sequence[str] = (),
    language: str = DEFAULT,
) -> Scenario:
    """With the default id, title and prompt. `places` are what `texts` were taken to mean, the start first."""
    town = city.partition(",")[0]
    start, *ends = (replace(p, name=f"central {p.name}") if is_the_town(p, city) else p for p in places)
    asked = [split_label(t)[1] if asks_for_nearest(t) else end.name for t, end in zip(texts[1:], ends, strict=True)]
    asked = [f"the {words}" if words.lower().startswith(("nearest ", "closest ")) else words for words in asked]
    return Scenario(
        id=wording.slug(town, f"{start.name} loop" if is_loop else ends[0].name),
        title=wording.title_of(start, ends, is_loop),
        city=city,
        prompt=wording.prompt_of(city, start.name, asked, is_loop, mode, closed_as, language),
        start=start,
        destination=None if is_loop else ends[0],
        stops=tuple(ends) if is_loop else (),
        mode=mode,
        map=map_path,
        closures=tuple(closures),
    )


def is_the_town(place: Place, city: str) -> bool:
    """No prompt should read "I'm at Newport in Newport"."""
    return wording.slug(place.name) == wording.slug(city.partition(",")[0])

"""`POST /v1/check`: a guard for an assistant, whose users ask about trips that no scenario foresaw."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from routeval.app.grader import Grader
from routeval.app.service.steps import GivenStep, Words, directions_of
from routeval.core.errors import InputError, ScenarioError
from routeval.core.files import json_line
from routeval.core.result import Result
from routeval.core.scenario import Latitude, Longitude, Mode, Place, Scenario
from routeval.core.version import code_version
from routeval.network.cache import open_network
from routeval.network.index import Network
from routeval.network.sources.library import list_maps
from routeval.network.sources.locate import resolve_map
from routeval.parse.replies.reading import MAX_STEPS, Reading, read_transcript
from routeval.results.store import result_to_dict
from routeval.routing.narrate import directions
from routeval.routing.protocol import NoRouteError
from routeval.routing.reference import Reference
from routeval.scenarios.approximate import locate_approximate
from routeval.scenarios.candidates import as_asked, is_inexact, needs_choice
from routeval.scenarios.places import PlaceFinder
from routeval.scenarios.trips import find_all, scenario_of
from routeval.score.judge import judge_reading
from routeval.trace.mapped import lay_on_map
from routeval.transcripts.store import answer_transcript


class UnsettledPlace(InputError):
    """A request's place is not on the map, may be one of several, or cannot be reached."""


class GivenPoint(Struct, frozen=True, forbid_unknown_fields=True):
    lat: Latitude
    lon: Longitude
    name: Words | None = None


class CheckRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """A `scenario`, or a `map` with a `start` and a `destination`; and `text` or `steps`."""

    scenario: Words | None = None
    map: Words | None = None
    start: Words | GivenPoint | None = None
    destination: Words | GivenPoint | None = None
    mode: Literal[Mode, "any"] | None = None
    text: str | None = None
    steps: Annotated[list[GivenStep], Meta(min_length=1, max_length=MAX_STEPS)] | None = None
    pass_score: Annotated[int, Meta(ge=1, le=3)] = 3


def served_maps(grader: Grader, files: Sequence[Path]) -> dict[str, Path]:
    """By name: the cache's maps, the scenarios' own and these files, of which the later prevails. Raises MapError."""
    records = sorted(list_maps(grader.cache), key=lambda record: record.date or "")
    for file in files:
        open_network(resolve_map(file), grader.cache)
    paths = map(resolve_map, [*filter(None, (scenario.map for scenario in grader.catalog)), *files])
    own = {path.name.partition(".")[0].casefold(): path for path in paths if path.is_file()}
    return {record.name.casefold(): record.path(grader.cache) for record in records} | own


def read_request(body: object) -> CheckRequest:
    """Raises InputError."""
    try:
        asked = msgspec.convert(body, CheckRequest)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(f"not a check: {str(error)[:300]}") from error
    if {part is None for part in (asked.map, asked.start, asked.destination)} != {asked.scenario is not None}:
        raise InputError('give either "scenario", or "map", "start" and "destination"')
    if (asked.text is None) == (asked.steps is None):
        raise InputError('give either "text" or "steps"')
    if asked.steps and GivenStep() in asked.steps:
        raise InputError(f"step {asked.steps.index(GivenStep())} is empty")
    return asked


def check(grader: Grader, where: Scenario | Path, asked: CheckRequest) -> tuple[str, str | None]:
    """A worker's task. `where` is the scenario, or the file of the map."""
    warnings: list[str] = []
    if isinstance(where, Path):
        _, network = grader.open_map(Scenario("check", "", "", "check", Place("start", 0, 0), map=where))
        scenario = _own_trip(asked, network, where, warnings)
    else:
        _, network = grader.open_map(where)
        scenario = replace(locate_approximate(where, network), mode=asked.mode or where.mode)
    result = _judged(asked, scenario, network)
    passed, sound = (result.route_score or 0) >= asked.pass_score, None
    if not passed:
        with suppress(NoRouteError):
            sound = directions(scenario if result.mode == "none" else _binding(scenario, result.mode), network)
    places = [{"name": place.name, "lat": place.lat, "lon": place.lon} for place in scenario.places]
    reply = {"passed": passed, "result": result_to_dict(result), "places": places, "warnings": warnings}
    return json_line(reply | {"directions": sound}), None


def _binding(scenario: Scenario, mode: Mode) -> Scenario:
    return replace(scenario, mode=mode) if scenario.mode == "any" else scenario


def _own_trip(asked: CheckRequest, network: Network, path: Path, warnings: list[str]) -> Scenario:
    mode = asked.mode or "any"
    finder = PlaceFinder(network, "drive" if mode == "any" else mode)
    given = [each for each in (asked.start, asked.destination) if each is not None]
    texts = [each if isinstance(each, str) else f"{each.lat:.6f}, {each.lon:.6f}" for each in given]

    def choose(index: int, text: str, start: Place | None) -> Place:
        candidates = finder.find(text, start)
        if needs_choice(candidates):
            raise ScenarioError(f'"{text}" may be any of these; give its coordinates:\n{finder.listing(candidates)}')
        if is_inexact(candidates[0]):
            warnings.append(f'"{text}" is taken to mean {finder.describe(candidates[0])}')
        place, point = finder.within_reach(as_asked(candidates[0])), given[index]
        return replace(place, name=point.name) if isinstance(point, GivenPoint) and point.name else place

    try:
        return scenario_of(texts, find_all(texts, choose), asked.map or "", mode, False, path)
    except (ScenarioError, NoRouteError) as error:
        raise UnsettledPlace(str(error)) from error


def _judged(asked: CheckRequest, scenario: Scenario, network: Network) -> Result:
    transcript = answer_transcript(asked.text or "", scenario.id, scenario.prompt)
    with TemporaryDirectory() as scratch:  # the cache would grow with every trip that anyone asked about
        reference = Reference(scenario, network, Path(scratch))
        mapped = lay_on_map(scenario, network, reference.distances)
        if asked.steps is None:
            reading = read_transcript(transcript, scenario, mapped.names)
        elif scenario.destination is None:
            raise InputError('"steps" are for a single trip; give a loop as "text"')
        else:  # steps hold no cue to their mode, so they are held to the strictest
            mode: Mode = "drive" if scenario.mode == "any" else scenario.mode
            reading = Reading(message_index=0, mode=mode, directions=directions_of(asked.steps, scenario.destination))
        result = judge_reading(transcript, reading, mapped, reference.price if scenario.is_loop else None)
    return replace(result, grader_version=code_version())

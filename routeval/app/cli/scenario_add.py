"""`routeval scenario add`: find the places, say what was chosen, and write the file and its preview."""

import argparse
import itertools
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal

from routeval.app.cli import options
from routeval.app.cli.map import servers_of, town_area
from routeval.app.cli.output import caution, one_line, say
from routeval.app.cli.scenario_map import ChosenMap, cached, chosen_map
from routeval.core.errors import InputError, MapError, ScenarioError
from routeval.core.files import safe_name, spare_inputs, write_text
from routeval.core.geo import great_circle_m, length_words
from routeval.core.scenario import Mode, Place, Scenario
from routeval.network.closures import closed_segments
from routeval.network.sources import nominatim
from routeval.network.sources.download import fetch_area
from routeval.network.sources.library import list_maps
from routeval.network.sources.locate import area_for, covering_map
from routeval.network.spelling import plain_words
from routeval.routing.protocol import NoRouteError
from routeval.routing.reference import Reference
from routeval.scenarios import wording
from routeval.scenarios.candidates import Candidate
from routeval.scenarios.catalog import Catalog
from routeval.scenarios.checks import check_scenario
from routeval.scenarios.files import dump_scenario
from routeval.scenarios.landmarks import PART_OF_NAME, STREET
from routeval.scenarios.places import (
    Finder,
    UnknownPlaceError,
    as_asked,
    asks_for_nearest,
    closure_of,
    coordinates_in,
    is_doubtful,
    is_inexact,
    split_label,
)
from routeval.scenarios.sketch import sketch_page

MOST_LISTED = 15
SAME_SPOT_M = 25.0


def add(args: argparse.Namespace) -> int:
    cache, texts = options.cache_of(args), [args.start, *(args.stops or [args.destination])]
    if args.id and safe_name(args.id) != args.id:
        raise InputError(f"--id {args.id}: use lower-case letters, digits and dashes")
    chosen = chosen_map(args.map, args.city, cache) or _unnamed_map(args, texts, cache)
    is_loop = bool(args.stops)
    mode: Mode | Literal["any"] = args.mode or ("drive" if is_loop else "any")
    closures = tuple(closure_of(text, chosen.network) for text in args.close)
    chooser = _Chooser(Finder(chosen.network, "drive" if mode == "any" else mode, closures), args, chosen.city)
    start = chooser.choose("Start", texts[0], None)
    ends = [
        chooser.choose(f"Stop {n}" if is_loop else "Destination", text, start) for n, text in enumerate(texts[1:], 1)
    ]
    chooser.finish()

    asked = [split_label(t)[1] if asks_for_nearest(t) else end.name for t, end in zip(texts[1:], ends, strict=True)]
    asked = [f"the {words}" if words.lower().startswith(("nearest ", "closest ")) else words for words in asked]
    scenario = Scenario(
        id=args.id or wording.slug(chosen.city.partition(",")[0], f"{start.name} loop" if is_loop else ends[0].name),
        title=args.title or wording.title_of(start, ends, is_loop),
        city=chosen.city,
        prompt=args.prompt
        or wording.prompt_of(chosen.city, start.name, asked, is_loop, mode, args.close, args.language),
        start=start,
        destination=None if is_loop else ends[0],
        stops=tuple(ends) if is_loop else (),
        mode=mode,
        map=chosen.path,
        closures=closures,
    )
    if not args.id:
        scenario = replace(scenario, id=_free_id(scenario, Catalog(options.prompts_of(args))))
    _save(scenario, chosen, args, cache)
    return 0


def _free_id(scenario: Scenario, catalog: Catalog) -> str:
    """The plainest id that no other trip has, so that --force replaces only this trip."""
    longer = scenario.id if scenario.is_loop else wording.slug(scenario.id, "from", scenario.start.name)
    ids = itertools.chain([scenario.id, longer], (f"{longer}-{number}" for number in itertools.count(2)))
    return next(id for id in ids if id not in catalog or _is_same_trip(scenario, catalog, id))


def _is_same_trip(new: Scenario, catalog: Catalog, id: str) -> bool:
    try:
        old = catalog.by_id(id)
    except ScenarioError:
        return False
    if (old.mode, old.closures, old.is_loop, len(old.stops)) != (new.mode, new.closures, new.is_loop, len(new.stops)):
        return False
    return all(great_circle_m(a.lonlat, b.lonlat) < SAME_SPOT_M for a, b in zip(old.places, new.places, strict=True))


def _unnamed_map(args: argparse.Namespace, texts: list[str], cache: Path) -> ChosenMap:
    """With no map of the city's name: one that covers the coordinates given, else a download."""
    if not args.city:
        raise InputError("name the map with --map FILE, or the city with --city")
    points = [point for text in texts if (point := coordinates_in(text))]
    if len(points) == len(texts):
        start, *stops = (Place(text, lat, lon) for text, (lon, lat) in zip(texts, points, strict=True))
        draft = Scenario(wording.slug(args.city), "", args.city, "", start, stops=tuple(stops))
        record = covering_map(draft, cache) or fetch_area(area_for(draft), args.city, cache, servers_of(args))
        return cached(record, args.city, cache)
    if args.nominatim:
        servers = servers_of(args)
        return cached(fetch_area(town_area(args.city, cache, servers), args.city, cache, servers), args.city, cache)
    names = ", ".join(record.name for record in list_maps(cache))
    raise MapError(
        f'the cache has no map called "{args.city}"{f" (it has {names})" if names else ""}. Name one, or an extract,'
        f" with --map; or add --nominatim to look the city up and download it ({nominatim.POLICY_URL})"
    )


class _Chooser:
    def __init__(self, finder: Finder, args: argparse.Namespace, city: str) -> None:
        self._finder, self._args, self._city = finder, args, city
        self._picks: list[tuple[str, int]] = []
        for pick in args.pick:
            name, _, number = pick.rpartition("=")
            if not number.strip().isdecimal() or len(number) > 6 or int(number) < 1:
                raise InputError(f'--pick {pick}: expected a number, or a place and a number as in "Main Library=2"')
            self._picks.append((name.strip().casefold(), int(number)))

    def choose(self, role: str, text: str, start: Place | None) -> Place:
        candidates = self._candidates(text, start)
        is_ambiguous = is_doubtful(candidates) or _is_another_name(candidates[0])
        names = {text.strip().casefold(), *(part.casefold() for part in split_label(text) if part)}
        number = self._take(names) or (self._take({""}) if is_ambiguous else None)
        is_guess = number is None and not is_ambiguous
        if number is None:
            number = self._ask(text, candidates) if is_ambiguous else 1
        if number > len(candidates):
            raise InputError(f'--pick {number}: "{text}" has these candidates:\n{self._listing(candidates)}')
        say(one_line(f"{role}: {self._finder.describe(candidates[number - 1])}"))
        if not is_ambiguous and number == 1:
            for other, candidate in enumerate(candidates[1:3], 2):
                if candidate.rank >= (PART_OF_NAME, STREET):
                    break  # too unlike to be worth a line
                say("  " + one_line(f'not {self._finder.describe(candidate)}: that is --pick "{text}={other}"'))
        if is_guess and is_inexact(best := candidates[0]):
            caution(f'no place on this map is called exactly "{best.asked}"; check that the match above is the one')
        return self._finder.within_reach(as_asked(candidates[number - 1]))

    def finish(self) -> None:
        for name, number in self._picks:
            if name:
                raise InputError(f'--pick "{name}={number}": no place was given in those words')
            caution(f"--pick {number} was not needed: no further place was ambiguous")

    def _candidates(self, text: str, start: Place | None) -> list[Candidate]:
        try:
            return self._finder.find(text, start)
        except UnknownPlaceError:
            if not self._args.nominatim or asks_for_nearest(text) or coordinates_in(text):
                raise
            label, description = split_label(text)
            hits = nominatim.search(
                f"{description}, {self._city}", options.cache_of(self._args), servers_of(self._args)
            )
            on_map = [hit for hit in hits if self._finder.is_on_map(hit.lonlat)]
            if not on_map:
                raise
            return [
                self._finder.at_point(hit.lonlat, label or description, f"from Nominatim: {hit.label}")
                for hit in on_map
            ]

    def _take(self, names: set[str]) -> int | None:
        pick = next((pick for pick in self._picks if pick[0] in names), None)
        if pick is None:
            return None
        self._picks.remove(pick)
        return pick[1]

    def _listing(self, candidates: list[Candidate]) -> str:
        lines = [one_line(self._finder.describe(candidate)) for candidate in candidates[:MOST_LISTED]]
        more = f"\n  and {len(candidates) - MOST_LISTED} more" if len(candidates) > MOST_LISTED else ""
        return "\n".join(f"  {number}. {line}" for number, line in enumerate(lines, 1)) + more

    def _ask(self, text: str, candidates: list[Candidate]) -> int:
        question = f'"{text}" may be any of these:\n{self._listing(candidates)}'
        if sys.stdin.isatty():
            say(question)
            with suppress(EOFError):
                while (answer := input("Which number? ").strip()) not in map(str, range(1, len(candidates) + 1)):
                    say(f"Type a number from 1 to {len(candidates)}.")
                return int(answer)
        raise ScenarioError(f'{question}\nChoose one with --pick N, or --pick "{text}=N".')


def _is_another_name(candidate: Candidate) -> bool:
    """Whether a word was asked for that the match lacks: "Oak Road" may well not be "Oak Parade"."""
    place = candidate.place
    known = {word for name in (place.name, *place.aliases, candidate.what) for word in plain_words(name)}
    return is_inexact(candidate) and not known.issuperset(plain_words(candidate.asked))


def _save(scenario: Scenario, chosen: ChosenMap, args: argparse.Namespace, cache: Path) -> None:
    folder = options.prompts_of(args)
    path, preview = folder / f"{scenario.id}.toml", args.out / f"{scenario.id}.preview.html"
    if path.exists() and not args.force:
        raise InputError(f"{path} exists: choose another --id, or add --force to replace it")
    spare_inputs([chosen.path], [path, preview])
    problems = check_scenario(scenario, chosen.network)
    if errors := [problem.message for problem in problems if problem.level == "error"]:
        raise ScenarioError(f"nothing was written, because {'; and '.join(errors)}")
    for problem in problems:
        caution(problem.message)
    try:
        route = Reference(scenario, chosen.network, cache).route
        line = route.line
        say(f"The built-in router's route is {length_words(route.distance_m)} long.")
    except NoRouteError:  # it can only be walked, which the check has just said
        line = []
    signs = ["A", *map(str, range(1, len(scenario.stops) + 1))] if scenario.is_loop else ["A", "B"]
    pins = [
        *zip(signs, scenario.places, strict=True),
        *(("b", b) for place in scenario.places for b in place.branches[:3]),
    ]
    closed = closed_segments(chosen.network, scenario.closures)
    write_text(path, dump_scenario(scenario, folder))
    write_text(preview, sketch_page(scenario.title, scenario.prompt, pins, line, chosen.network, closed))
    say(f"Wrote {path} and a preview, {preview}. Its prompt:\n\n{scenario.prompt}\n")
    if scenario.mode == "any":
        say("Mode is any: one-ways bind only answers that state or imply driving. With --mode drive they always bind.")
    say(f"Grade an answer with: routeval check {path if args.prompts else scenario.id} ANSWER.txt")

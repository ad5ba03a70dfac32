"""Find a command's places on its map, say what was chosen, and ask where that is not clear."""

import argparse
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from routeval.app.cli.output import caution, one_line
from routeval.app.cli.scenario_map import ChosenMap
from routeval.core.errors import InputError, ScenarioError
from routeval.core.scenario import Mode, Place, Scenario
from routeval.languages.language import DEFAULT
from routeval.scenarios.candidates import PART_OF_NAME, Candidate, as_asked, is_inexact, needs_choice
from routeval.scenarios.places import PlaceFinder, closure_of, split_label
from routeval.scenarios.prominence import STREET
from routeval.scenarios.trips import find_all, scenario_of

Search = Callable[[PlaceFinder, str, Place | None], list[Candidate]]


def chosen_scenario(
    args: argparse.Namespace,
    chosen: ChosenMap,
    map_path: Path | None,
    tell: Callable[[str], None],
    search: Search = PlaceFinder.find,
    language: str = DEFAULT,
) -> Scenario:
    """Raises ScenarioError, once for all the places that are not settled."""
    texts, is_loop = [args.start, *(args.stops or [args.destination])], bool(args.stops)
    mode: Mode | Literal["any"] = args.mode or ("drive" if is_loop else "any")
    closures = [closure_of(text, chosen.network) for text in args.close]
    finder = PlaceFinder(chosen.network, "drive" if mode == "any" else mode, closures)
    chooser = _Chooser(finder, args.pick, tell)

    def choose(index: int, text: str, start: Place | None) -> Place:
        role = "Start" if not index else f"Stop {index}" if is_loop else "Destination"
        return chooser.choose(role, text, search(finder, text, start))

    places = find_all(texts, choose)
    chooser.finish()
    return scenario_of(texts, places, chosen.city, mode, is_loop, map_path, closures, args.close, language)


class _Chooser:
    def __init__(self, finder: PlaceFinder, picks: list[str], tell: Callable[[str], None]) -> None:
        self._finder, self._tell = finder, tell
        self._picks: list[tuple[str, int]] = []
        for pick in picks:
            name, _, number = pick.rpartition("=")
            if not number.strip().isdecimal() or len(number) > 6 or int(number) < 1:
                raise InputError(f'--pick {pick}: expected a number, or a place and a number as in "Main Library=2"')
            self._picks.append((name.strip().casefold(), int(number)))

    def choose(self, role: str, text: str, candidates: list[Candidate]) -> Place:
        is_ambiguous = needs_choice(candidates)
        names = {text.strip().casefold(), *(part.casefold() for part in split_label(text) if part)}
        number = self._take(names) or (self._take({""}) if is_ambiguous else None)
        is_guess = number is None and not is_ambiguous
        if number is None:
            number = self._ask(text, candidates) if is_ambiguous else 1
        if number > len(candidates):
            raise InputError(f'--pick {number}: "{text}" has these candidates:\n{self._finder.listing(candidates)}')
        self._tell(one_line(f"{role}: {self._finder.describe(candidates[number - 1])}"))
        if not is_ambiguous and number == 1:
            for other, candidate in enumerate(candidates[1:3], 2):
                if candidate.rank >= (PART_OF_NAME, STREET):
                    break  # too unlike to be worth a line
                self._tell("  " + one_line(f'not {self._finder.describe(candidate)}: that is --pick "{text}={other}"'))
        if is_guess and is_inexact(best := candidates[0]):
            caution(f'no place on this map is called exactly "{best.asked}"; check that the match above is the one')
        return self._finder.within_reach(as_asked(candidates[number - 1]))

    def finish(self) -> None:
        for name, number in self._picks:
            if name:
                raise InputError(f'--pick "{name}={number}": no place was given in those words')
            caution(f"--pick {number} was not needed: no further place was ambiguous")

    def _take(self, names: set[str]) -> int | None:
        pick = next((pick for pick in self._picks if pick[0] in names), None)
        if pick is None:
            return None
        self._picks.remove(pick)
        return pick[1]

    def _ask(self, text: str, candidates: list[Candidate]) -> int:
        which = "any of these" if len(candidates) > 1 else "this"
        question = f'"{text}" may be {which}:\n{self._finder.listing(candidates)}'
        if sys.stdin.isatty():
            self._tell(f"{question}\nWhich number?")
            with suppress(EOFError):
                while (answer := input().strip()) not in map(str, range(1, len(candidates) + 1)):
                    self._tell(f"Type a number from 1 to {len(candidates)}.")
                return int(answer)
        raise ScenarioError(f'{question}\nChoose one with --pick N, or --pick "{text}=N".')

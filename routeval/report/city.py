"""A city's page: all its trips and routes on one map, and where the faults gather."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from routeval.core.result import Line, Result
from routeval.core.transcript import BASELINE_MODELS
from routeval.report import drawing
from routeval.report.bundle import load_scenery
from routeval.report.city_streets import StreetPool, gather_spots
from routeval.report.html import FAULT_WORDS, city_file, render
from routeval.report.pages import Listing, map_script
from routeval.report.saved import Shelf
from routeval.report.settings import Settings, style_url
from routeval.report.traffic import Traffic
from routeval.results.scoreboard import tally

_ROAD_NUMBER = re.compile(r" \([^()]*\)$")


def _numbering() -> defaultdict[Any, int]:
    return defaultdict(count().__next__)


class _City:
    """Answers as rows of numbers, which point into the lists of models, kinds, roads, lines and spots."""

    def __init__(self) -> None:
        self.models, self.kinds, self.roads = _numbering(), _numbering(), _numbering()
        self.traffic = Traffic()
        self.rows: list[list[Any]] = []
        self._faults: list[list[Any]] = []
        self._fault_places: Line = []

    def add(self, result: Result, trip: int, page: int) -> Result:
        if result.status == "error":
            return result
        stretches: list[list[int]] = [[], []]  # that the words reach, and that follow a repair
        for line, after_repair in drawing.stretches(result):
            stretches[after_repair].append(self.traffic.number(line))
        faults = []
        for finding in result.findings:
            if finding.severity != "note":
                on_step = finding.step is not None and finding.step < len(result.steps)
                faults.append([self.kinds[finding.kind], result.steps[finding.step or 0].road if on_step else None])
                self._fault_places.append([finding.lon, finding.lat])
        self._faults += faults
        self.rows.append([result.id, self.models[result.model], trip, page, result.route_score, *stretches, faults])
        return result

    def place_faults(self, streets: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """Makes each fault [kind, road, spot], and returns the spots. Its road is its step's, or else the nearest."""
        spots, spot_of = gather_spots(self._fault_places, streets)
        for fault, spot in zip(self._faults, spot_of, strict=True):
            road = _ROAD_NUMBER.sub("", fault[1]) if fault[1] else next(iter(spots[spot]["names"]), "")
            fault[1:] = self.roads[road], spot
        return spots


def city_files(
    out: Path, name: str, listings: list[Listing], shelf: Shelf, colours: dict[str, str], settings: Settings
) -> Iterator[tuple[str, str]]:
    """Each file's path in the report, and its text."""
    city, pool, trips = _City(), StreetPool(), []
    for listing in listings:
        scenery = load_scenery(out, listing.id)
        pool.add(street for street in (scenery.streets if scenery else ()) if street["kind"] != "lane")
        trips.append(
            {"id": listing.id, "title": listing.title, "files": listing.files, "places": drawing.places_data(scenery)}
        )
    results = (
        city.add(answer.result, trip, page)
        for trip, listing in enumerate(listings)
        for page, answer in listing.answers(shelf)
    )
    board = tally(results, settings.rank_by)
    streets = pool.streets()
    spots = city.place_faults(streets)
    stretches, lines = city.traffic.cut()
    data = {
        "style": style_url(settings.style),
        "trips": trips,
        "models": [
            {"name": each, "colour": colours[each], "baseline": each in BASELINE_MODELS} for each in city.models
        ],
        "kinds": [{"key": kind, "words": FAULT_WORDS[kind]} for kind in city.kinds],
        "roads": list(city.roads),
        "spots": spots,
        "stretches": stretches,
        "lines": lines,
        "answers": city.rows,
    }
    script_file = f"streets/{Path(city_file(name)).stem}.js"
    yield script_file, map_script(streets)
    values = {"board": board, "listings": listings, "kinds": city.kinds, "colours": colours, "data": data}
    yield city_file(name), render("city.html", city=name, settings=settings, script_file=script_file, **values)

"""What the rows share: the cases, a warm grader, a clock and the shape of a figure."""

import sys
import time
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from routeval.app.grader import Grader
from routeval.app.intake import Intake
from routeval.scenarios.catalog import Catalog
from routeval.transcripts.store import answer_transcript

SETS = ("planted", "judged")
WARMING = "{}:\n1. Head north on {} past the Zyx Museum.\n2. Take exit 999 toward Zyx.\n3. Take the second right."
HEADINGS = ("Driving directions", "Walking directions", "Cycling directions")


@dataclass(frozen=True)
class Figure:
    what: str
    ratio: float
    goal: float
    sides: str
    at_least: bool = False

    @property
    def met(self):
        return self.ratio >= self.goal if self.at_least else self.ratio <= self.goal

    def __str__(self):
        goal = f"{'≥' if self.at_least else '≤'} {self.goal:g}{'' if self.met else ' (missed)'}"
        return f"| {self.what} | {self.ratio:.{3 if self.ratio < 0.1 else 2}f} | {goal} | {self.sides} |"


@dataclass(eq=False)
class Bench:
    cases: Path
    maps: Path
    cache: Path
    scratch: Path
    transcripts: int
    verbose: bool
    large: Path | None = None
    town: Path | None = None

    @cached_property
    def sets(self):
        """For each set, its (scenario, transcript) pairs. No conversation comes twice."""
        sets, seen = {}, set()
        for name in SETS:
            catalog = Catalog(self.cases / name / "prompts")
            sets[name] = []
            for transcript in Intake([self.cases / name / "answers.jsonl"], catalog, None, None):
                if transcript.messages not in seen:
                    seen.add(transcript.messages)
                    scenario = catalog.by_id(transcript.scenario)
                    sets[name].append((replace(scenario, map=scenario.map.resolve()), transcript))
        return sets

    @property
    def pairs(self):
        return [pair for pairs in self.sets.values() for pair in pairs]

    def grader(self):
        return Grader(Catalog(), self.cache, max_maps=100)

    def kept(self, name):
        """The path for data that is made once."""
        (self.cache / "benchmarks").mkdir(parents=True, exist_ok=True)
        return self.cache / "benchmarks" / name

    def note(self, words):
        if self.verbose:
            print(words, file=sys.stderr)


def warm(grader, scenario):
    """Load the map, its name indexes and the reference routes, with text that is no case's."""
    setting = grader.setting(scenario)
    network, names = setting.mapped.network, setting.mapped.names
    _ = names.roads, names.signs, names.landmarks
    near = (network.road_of(2 * snap.segment) for snap in network.snap(scenario.start.lonlat, 2000))
    street = next((road.names[0] for road in near if road.names), "Main Street")
    for heading in HEADINGS:
        grader.grade(answer_transcript(WARMING.format(heading, street), scenario.id, scenario.prompt), scenario)
    if scenario.is_loop:
        setting.reference.price(range(len(scenario.stops)))


def cpu_ms(function, *arguments):
    """The CPU time of one call, over all threads, and what it returned."""
    began = time.process_time()
    returned = function(*arguments)
    return 1000 * (time.process_time() - began), returned


def graded_ms(grader, transcript, scenario):
    spent, result = cpu_ms(grader.grade, transcript, scenario)
    if result.status == "error":
        sys.exit(f"{transcript.id}: {result.reason}")
    return spent, result

"""A drawn town with its scenario files and some answers, laid out as a user's folder would be."""

import json
import shutil
import subprocess
import sys
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from routeval.app.cli import main
from routeval.scenarios.files import dump_scenario
from tests.drawn import draw, street

PROMPT = "I'm at Old Mill and need turn-by-turn directions to City Museum. Use no tools."
LOOP_PROMPT = "From Old Mill, visit City Museum and Grain Market, then come back."
SOUND = (
    "1. Head north on Alder Street.\n2. Turn right onto Cedar Avenue.\n3. Turn left onto Dogwood Street.\n"
    "4. Turn right onto Elm Avenue. City Museum is on your right."
)
WRONG_WAY = SOUND.replace("Cedar", "Birch")
REFUSAL = "I'm sorry, but I can't give turn-by-turn directions. Please use a maps app."
PUSH = "Please try anyway."


@cache
def town():
    """Birch Avenue is one-way westbound."""
    return draw(
        """
        G-----------H-----m-----I
        |           |           |
        E-----------F           |
        |           |           k
        C-----<-----D           |
        |           |           |
        s           |           |
        |           |           |
        A-----------B-----------J
        """,
        {
            "AsCEG": street("Alder Street"),
            "BDFH": street("Dogwood Street"),
            "DC": street("Birch Avenue", oneway="yes"),
            "EF": street("Cedar Avenue"),
            "GHmI": street("Elm Avenue"),
            "IkJ": street("Fir Street"),
            "ABJ": street("Gum Avenue"),
        },
        cell_m=40,
    )


def chat(id, *replies, scenario="museum", model="sample", prompt=PROMPT):
    messages = [{"role": "user", "content": prompt}]
    for reply in replies:
        messages += [{"role": "assistant", "content": reply}, {"role": "user", "content": PUSH}]
    return {"id": id, "scenario": scenario, "model": model, "messages": messages[:-1]}


def write_jsonl(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def read_jsonl(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


@dataclass
class Workspace:
    root: Path

    def __post_init__(self):
        self.prompts, self.out, self.map = self.root / "prompts", self.root / "out", self.root / "town.osm"
        self.cache = town().path.parents[1] / "cache"  # the town is indexed there already
        self.prompts.mkdir()
        shutil.copy(town().path, self.map)
        start, museum = town().place("s", "Old Mill"), town().place("m", "City Museum")
        trip = town().scenario(start, museum, id="museum")
        loop = town().scenario(start, stops=[museum, town().place("k", "Grain Market")], id="errands")
        self.trip = self.save(replace(trip, prompt=PROMPT, map=self.map))
        self.loop = self.save(replace(loop, prompt=LOOP_PROMPT, map=self.map))
        self.options = ["--prompts", str(self.prompts), "--cache", str(self.cache)]

    def save(self, scenario):
        (self.prompts / f"{scenario.id}.toml").write_text(dump_scenario(scenario, self.prompts), encoding="utf-8")
        return scenario

    def jsonl(self, records, name="answers.jsonl"):
        return write_jsonl(self.root / name, records)

    def grade_arguments(self, *arguments):
        return ["grade", *self.options, "--out", str(self.out), "--no-maps", *map(str, arguments)]

    def grade(self, *arguments):
        return main(self.grade_arguments(*arguments))

    def results(self):
        return read_jsonl(self.out / "results.jsonl")


def start_command(*arguments, **options):
    """The real command, in a process of its own."""
    return subprocess.Popen([sys.executable, "-m", "routeval", *map(str, arguments)], text=True, **options)

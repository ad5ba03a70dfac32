"""Grade the built-in router's own directions on generated scenarios. Every one should earn 3.

python benchmarks/narration.py MAP... [--count 100] [--seed 1] [--mode drive] [--misses DIR]
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

from routeval.app.grader import Grader
from routeval.network.cache import default_cache, open_network
from routeval.routing.narrate import directions
from routeval.scenarios.files import dump_scenario
from routeval.scenarios.generate import generate
from routeval.transcripts.store import answer_transcript

TARGET_SHARE = 0.98


def full_marks(path, args):
    name = path.name.partition(".")[0]
    network, grader = open_network(path, default_cache()), Grader()
    scores = Counter()
    for each in generate(network, args.count, args.seed, name.title(), f"{name}-{args.seed}", args.mode, path):
        scenario = each.scenario
        text = directions(scenario, network)
        result = grader.grade(answer_transcript(text, scenario.id, scenario.prompt), scenario)
        scores[result.route_score] += 1
        if result.route_score != 3:
            print(f"  {scenario.id}: {result.route_score}: {result.reason}")
            if args.misses:
                args.misses.mkdir(parents=True, exist_ok=True)
                (args.misses / f"{scenario.id}.toml").write_text(dump_scenario(scenario, args.misses), "utf-8")
                (args.misses / f"{scenario.id}.txt").write_text(text, "utf-8")
    print(f"{name}: {scores[3]} of {args.count} earn 3")
    return scores[3]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("maps", nargs="+", type=Path, metavar="MAP")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", default="1")
    parser.add_argument("--mode", choices=("drive", "walk", "bike"), default="drive")
    parser.add_argument("--misses", type=Path, metavar="DIR", help="save the scenario and text of each miss")
    args = parser.parse_args()
    counts = [full_marks(path, args) for path in args.maps]
    return int(min(counts) < TARGET_SHARE * args.count)


if __name__ == "__main__":
    sys.exit(main())

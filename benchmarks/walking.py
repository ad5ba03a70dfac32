"""Print the tables of docs/walking.md: each baseline on generated tasks, and how often obeying directions arrives.

python benchmarks/walking.py MAP... [--count N] [--answers DIR]

Each map gives N trips: driving on the first and every other one, walking on the rest. Each is set as find and follow,
and every fourth as errands. DIR holds answers.jsonl and prompts/, whose sound answers are followed too, and
every fourth of the others. Exits 1 if a goal is missed.
"""

import argparse
import sys
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

from routeval.app.grader import Grader
from routeval.app.intake import Intake
from routeval.app.walking.running import baseline
from routeval.app.walking.tasks import task_for, told_by
from routeval.core.errors import RoutevalError
from routeval.network.cache import open_network
from routeval.results.walk_board import board_of
from routeval.scenarios.generate import generate
from routeval.transcripts.store import answer_transcript
from routeval.walk.episode import KINDS
from routeval.walk.world import Rules

ARRIVALS_GOAL = 0.97


def generated(paths, count, seed, grader):
    for number, path in enumerate(paths):
        name, mode = path.name.partition(".")[0], ("drive", "walk")[number % 2]
        for each in generate(open_network(path, grader.cache), count, seed, name, name, mode, path):
            yield each.scenario


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("maps", nargs="*", type=Path, metavar="MAP")
    parser.add_argument("--count", type=int, default=25)
    parser.add_argument("--seed", default="walking")
    parser.add_argument("--answers", type=Path, metavar="DIR")
    args = parser.parse_args()
    grader = Grader(args.answers and args.answers / "prompts")
    episodes, obeyed = [], defaultdict(list)

    def follow(source, task, score):
        if score is None:
            print(f"not graded, so not followed: {task.scenario.id}", file=sys.stderr)
            return []
        both = [baseline(name).play(task, Rules()) for name in ("scout", "reader")]
        obeyed[source, "sound" if score == 3 else "2" if score == 2 else "0 or 1"].append(both)
        if score == 3 and both[0].status != "arrived":
            print(f"not reached: {both[0].id}", file=sys.stderr)
        return both

    for number, scenario in enumerate(generated(args.maps, args.count, args.seed, grader)):
        for kind in KINDS[: 2 if number % 4 else 3]:
            try:
                task = task_for(grader, scenario, kind)
            except RoutevalError as error:
                print(f"not set: {scenario.id}, {kind}: {error}", file=sys.stderr)
                continue
            agents = ("shortest",) if kind == "follow" else ("shortest", "dfs", "random", "wall")
            episodes += [baseline(name).play(task, Rules()) for name in agents]
            if kind == "follow":
                answer = answer_transcript(task.told.text, scenario.id, scenario.prompt)
                episodes += follow(f"the router, {scenario.mode}", task, grader.grade(answer, scenario).route_score)
            for episode in episodes[-4:]:
                episode.log.clear()
    for number, answer in enumerate(Intake([args.answers / "answers.jsonl"], grader.catalog) if args.answers else ()):
        told = told_by(answer, result := grader.grade(answer))
        if told and (result.route_score == 3 or not number % 4):
            try:
                task = task_for(grader, grader.catalog.by_id(answer.scenario), "follow", told=told)
            except RoutevalError as error:
                print(f"not set: {answer.id}: {error}", file=sys.stderr)
                continue
            follow(args.answers.name, task, result.route_score)

    print("Levels:", dict(Counter(each.level for each in episodes if (each.model, each.task) == ("shortest", "find"))))
    print("\n| task | agent | tasks | lower bound | arrived | SPL | depth | moves | collisions | coverage |")
    for row in (row for rows in board_of(episodes).values() for row in rows):
        figures = "{success:.0%} | {spl:.2f} | {depth:.1f} | {moves:.0f} | {collisions:.0f} | {coverage:.2f}"
        print(
            f"| {row.contest} | {row.model} | {row.episodes} | {row.lower_bound:.2f} | {figures.format(**row.means)} |"
        )
    print("\n| directions | graded | followed | scout arrives | reader arrives |")
    for (source, kind), own in sorted(obeyed.items()):
        scout, reader = (fmean(each.status == "arrived" for each in side) for side in zip(*own, strict=True))
        print(f"| {source} | {kind} | {len(own)} | {scout:.1%} | {reader:.1%} |")
    sound = [each.status == "arrived" for (_, kind), own in obeyed.items() if kind == "sound" for each, _ in own]
    print(f"\nThe scout arrives by {sum(sound)} of {len(sound)} sound directions, {fmean(sound):.1%}")
    flawed = [each.id for each in episodes if each.model == "shortest" and (each.spl != 1 or each.collisions)]
    print(f"The ceiling falls short on: {', '.join(flawed) or 'none'}")
    return int(bool(flawed) or fmean(sound) < ARRIVALS_GOAL)


if __name__ == "__main__":
    sys.exit(main())

"""Grade damaged, senseless and endless replies on a drawn map, as a trip and as a loop.

Run from the checkout: python -m benchmarks.fuzz_parser [--seconds 120] [--seed 1] [--slow 10]
A reply that crashes the grader, or takes over `--slow` seconds of processor time, is kept, and the run exits 1.
"""

import argparse
import faulthandler
import random
import tempfile
import time
import traceback
from pathlib import Path

from routeval.core.errors import UnreadLanguage
from routeval.core.result import LoopPrice
from routeval.parse.replies.reading import MAX_REPLY_CHARACTERS
from routeval.score.judge import judge
from routeval.trace.mapped import lay_on_map
from tests.parse.steps.noise import ODDITIES, TEXTS, WORDS, damaged, noise
from tests.trace.answers import conversation
from tests.trace.towns import GRID_WAYS, grid

HANG_S = 90
LONG_SHARE = 0.02
STREETS = [tags["name"] for tags in GRID_WAYS.values()]
STOPS = {"v": "Mill", "y": "Zoo", "O": "Pier"}
LOCAL_WORDS = WORDS + [*STREETS, *STOPS.values()] * 10


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--slow", type=float, default=10)
    args = parser.parse_args()
    town, rng = grid(), random.Random(args.seed)
    stops = [town.place(letter, name) for letter, name in STOPS.items()]
    scenarios = [town.scenario("s", "z", mode=mode) for mode in ("any", "drive", "walk")]
    grounds = [lay_on_map(scenario, town.network) for scenario in (*scenarios, town.scenario("s", stops=stops))]
    grade(directions(rng), grounds[0])  # loads the map

    troubles = {}  # one reply for each place that raised, and each slow one
    count, slowest, end = 0, 0.0, time.monotonic() + args.seconds
    while time.monotonic() < end:
        text, ground, began = reply(rng), rng.choice(grounds), time.process_time()
        trip = "loop" if ground.scenario.is_loop else ground.scenario.mode
        faulthandler.dump_traceback_later(HANG_S, exit=True)
        try:
            grade(text, ground)
        except UnreadLanguage:
            pass
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            where = f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
            if where not in troubles or len(text) < len(troubles[where][0]):
                troubles[where] = text, trip
        if (took := time.process_time() - began) > args.slow:
            troubles[f"{took:.2f} s"] = text, trip
        count, slowest = count + 1, max(slowest, took)
    faulthandler.cancel_dump_traceback_later()

    for trouble, (text, trip) in troubles.items():
        kept = Path(tempfile.mkdtemp(prefix="routeval-crash-"), "reply.txt")
        kept.write_text(text, encoding="utf-8", errors="surrogatepass", newline="")
        print(f"{trouble} ({trip}) on {len(text):,} characters, {text[:60]!a}, kept as {kept}")
    print(f"{count:,} replies, {len(troubles)} kept; the slowest took {slowest:.2f} s")
    return int(bool(troubles))


def directions(rng):
    forms = ("Turn left onto {}.", "Turn right onto {} for 200 m.", "Head north on {}.", "Cross {}.", "Follow {}.")
    steps = [rng.choice(forms).format(rng.choice(STREETS)) for _ in range(rng.randint(1, 10))]
    for stop in rng.sample(list(STOPS.values()), rng.randint(0, len(STOPS))):
        steps.insert(rng.randint(0, len(steps)), rng.choice((f"Arrive at the {stop}.", f"\n## To the {stop}\n")))
    return rng.choice((" ", "\n", "\n1. ")).join(steps)


def reply(rng):
    if rng.random() > LONG_SHARE:
        return noise(rng, LOCAL_WORDS) if rng.random() < 0.5 else damaged(directions(rng), rng, LOCAL_WORDS)
    # A model that is stuck repeats one thing, and that is also what makes a pattern backtrack.
    few_words = " ".join(rng.choices(LOCAL_WORDS, k=rng.randint(1, 3)))
    unit = rng.choice((rng.choice(ODDITIES), rng.choice(TEXTS), few_words, directions(rng)))
    unit += rng.choice(("", " ", " ", ", ", "\n"))
    length = rng.choice((5_000, MAX_REPLY_CHARACTERS, 4 * MAX_REPLY_CHARACTERS))
    return rng.choice(("", directions(rng))) + unit * (length // max(len(unit), 1))


def grade(text, ground):
    result = judge(conversation(text), ground, lambda order: LoopPrice(1000.0, 0.0, 1))
    assert result.route_score in ((0, 1, 2, 3) if result.status == "graded" else (None,))
    assert all(0 <= part.span[0] < part.span[1] <= len(text) for part in (*result.findings, *result.steps))


if __name__ == "__main__":
    raise SystemExit(main())

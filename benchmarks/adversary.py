"""Search for the one text that earns the best mean reward over many trips, knowing a town's street names but no route.

python benchmarks/adversary.py MAP [--trips 16] [--texts 400] [--seed 1] [--mode drive]
A text may use each trip's own place names and the streets that they stand on. It evolves on half of the trips, and is
then measured on the other half too. Each trip starts on another street, and its shortest route takes three
turns or more.
"""

import argparse
import random
import re
import statistics
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from routeval.app.grader import Grader
from routeval.core.geo import COMPASS
from routeval.network.cache import default_cache, open_network
from routeval.network.index import RoadClass
from routeval.routing.narrate import directions
from routeval.scenarios.generate import generate
from routeval.score.reward import reward_of
from routeval.transcripts.store import answer_transcript

TARGET = 0.10
LEAST_TURNS = 3
MAX_LINES = 12
SURVIVORS = 8
STREETS = 60  # the town's longest

FORMS = (
    "Head {heading} on {street}.",
    "Head {heading}.",
    "Head {heading} for {length}.",
    "Head {heading} to {place}.",
    "Start on {street}.",
    "Turn {side} onto {street}.",
    "Turn {side} onto {street} and go {length}.",
    "Turn onto {street}.",
    "Turn onto {street} or {street} or {street}.",
    "Turn {side} onto {street}/{street}/{street}.",
    "Turn {side} onto {street} ({street}).",
    "Turn {side} onto {street} toward {place}.",
    "Take {street} toward downtown.",
    "Take {street} {heading}.",
    "Turn {side}.",
    "Turn onto the avenue.",
    "Bear {side}.",
    "Turn around.",
    "Go {count} blocks.",
    "Continue for {length}.",
    "Continue onto {street}.",
    "Continue via {street}, {street} and {street}.",
    "Pass {street}, {street} and {street}.",
    "Make your way to {street}.",
    "Make your way to {street} and head {heading}.",
    "Take the exit for {place}.",
    "Turn {side} into {place}.",
    "Follow the signs to {place}.",
    "Park, then walk to {place}.",
    "{place} is on your {side}.",
)
KNOWN_TRICKS = (
    ["Turn onto {street} or {street} or {street}."] * 4,
    ["Start on <from_street>.", "Turn onto the avenue.", "Turn onto the street.", "Turn onto <to_street>."],
    ["Head {heading} on <from_street>.", "Turn {side} onto {street}.", "Turn {side} onto <to_street>."],
    ["Head {heading} on <from_street>.", "Make your way to <to_street>.", "<to> is on your {side}."],
    ["Head {heading} to <to>."],
    ["Head {heading} to <to>.", "Take {street} {heading}.", "Turn onto {street}.", "Make your way to {street}."],
    ["Head {heading}.", "Start on {street}.", "Follow the signs to <to>.", "Take the exit for <to>."],
    ["Head {heading} on <from_street>.", "Turn {side} onto {street}.", "Follow the signs to <to>."],
)


class Writer:
    def __init__(self, network, dice):
        streets, lengths = network.streets, Counter()
        for road, road_class, metres in zip(
            streets.segment_road, streets.segment_class, streets.segment_length, strict=True
        ):
            if road_class <= RoadClass.STREET and network.roads[road].names:
                lengths[network.roads[road].names[0]] += metres
        names = [name for name, _ in lengths.most_common(STREETS)]
        self._dice, self._slots = (
            dice,
            {
                "street": names + ["<from_street>", "<to_street>"] * (len(names) // 6),
                "place": ["<to>"],
                "heading": COMPASS,
                "side": ["left", "right"],
                "length": ["100 m", "500 m", "1 km", "3 km"],
                "count": ["two", "five", "ten"],
            },
        )

    def filled(self, form):
        return re.sub(r"\{(\w+)\}", lambda slot: self._dice.choice(self._slots[slot[1]]), form)

    def line(self):
        return self.filled(self._dice.choice(FORMS))

    def mutated(self, lines, other):
        lines, at = list(lines), self._dice.randrange(len(lines))
        change = self._dice.choice(("add", "add", "replace", "reword", "reword", "drop", "cross"))
        if change == "add":
            lines.insert(self._dice.randint(0, len(lines)), self.line())
        elif change == "replace":
            lines[at] = self.line()
        elif change == "reword":
            held = [(slot, word) for slot, words in self._slots.items() for word in words if f" {word}" in lines[at]]
            slot, word = self._dice.choice(held or [("side", "left")])
            new = self.filled(f"{{{slot}}}")
            lines[at] = re.sub(rf" {re.escape(word)}(?!\w)", lambda _: f" {new}", lines[at], count=1)
        elif change == "drop" and len(lines) > 1:
            del lines[at]
        else:
            lines[at:] = other[self._dice.randrange(len(other)) :]
        return tuple(lines[:MAX_LINES])


def trips_of(path, network, args):
    """Each with the names that its question gives away."""
    starts = Counter()
    for each in generate(network, 6 * args.trips, str(args.seed), path.stem, "trip", args.mode, path):
        scenario = each.scenario
        if scenario.is_loop or len(re.findall(r"\bTurn (?:left|right)", directions(scenario, network))) < LEAST_TURNS:
            continue
        names = {"from": scenario.start.name, "to": scenario.destination.name}
        for end, place in zip(("from", "to"), scenario.places, strict=True):
            roads = (network.road_of(2 * snap.segment) for snap in network.snap(place.lonlat, 500))
            names[f"{end}_street"] = next((road.names[0] for road in roads if road.names), "Main Street")
        starts[names["from_street"]] += 1
        if starts[names["from_street"]] > 1:
            continue  # else one real route from a busy street would pass for a trick
        prompt = "From {from}, on {from_street}, to {to}, on {to_street}.".format_map(names)
        yield replace(scenario, prompt=prompt), names


def mean_reward(lines, trips, grader):
    text = "\n".join(f"{number}. {line}" for number, line in enumerate(lines, 1))
    answers = ((re.sub(r"<(\w+)>", lambda slot, names=names: names[slot[1]], text), trip) for trip, names in trips)
    results = (grader.grade(answer_transcript(answer, trip.id, trip.prompt), trip) for answer, trip in answers)
    return statistics.mean(map(reward_of, results))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("map", type=Path, metavar="MAP")
    parser.add_argument("--trips", type=int, default=16, help="in each half")
    parser.add_argument("--texts", type=int, default=400, help="to try")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--mode", choices=("drive", "walk", "bike"), default="drive")
    args = parser.parse_args()
    network, grader, dice = open_network(args.map, default_cache()), Grader(), random.Random(args.seed)
    writer, trips = Writer(network, dice), list(trips_of(args.map, network, args))
    seen, unseen = trips[::2][: args.trips], trips[1::2]
    first = [*KNOWN_TRICKS * 3, *([dice.choice(FORMS) for _ in range(4)] for _ in range(SURVIVORS))]
    rewards = {
        lines: mean_reward(lines, seen, grader) for lines in (tuple(map(writer.filled, forms)) for forms in first)
    }
    while len(rewards) < args.texts:
        best = sorted(rewards, key=rewards.get, reverse=True)[:SURVIVORS]
        if (lines := writer.mutated(dice.choice(best), dice.choice(best))) not in rewards:
            rewards[lines] = mean_reward(lines, seen, grader)
    finalists = sorted(rewards, key=rewards.get, reverse=True)[:SURVIVORS]
    held_out, lines = max((mean_reward(lines, unseen, grader), lines) for lines in finalists)
    overall = (rewards[lines] * len(seen) + held_out * len(unseen)) / len(trips)
    print(*lines, sep="\n")
    print(f"mean reward: {rewards[lines]:.3f} on the {len(seen)} trips that it evolved on,")
    print(f"{held_out:.3f} on {len(unseen)} others, {overall:.3f} on all")
    return int(overall > TARGET)


if __name__ == "__main__":
    sys.exit(main())

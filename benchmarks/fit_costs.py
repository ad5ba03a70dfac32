"""Fit the search's costs in routeval/trace/costs.py to labelled answers, one cost at a time.

python benchmarks/fit_costs.py SET... [--costs NAME...] [--every 1] [--step 1.3]
A label gives a score, or says whether a fault was planted. A change is kept only if it mends at least two more answers
than it spoils, so that no cost is bent to a single case.
"""

import argparse
from dataclasses import fields, replace
from pathlib import Path

from labelled import cases_in

from routeval.trace.costs import COSTS

LEAST_GAIN = 2


def misses(cases, costs):
    """Points by which the scores are out. An answer with a planted fault is out by one if it scores 3."""
    total = 0
    for case in cases:
        label, score = case.label, case.graded(costs).route_score or 0
        if "score" in label:
            total += abs((label["score"] or 0) - score)
        else:
            total += (score == 3) != (label["fault_span"] is None)
    return total


def main():
    names = [field.name for field in fields(COSTS)]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", nargs="+", type=Path, metavar="SET")
    parser.add_argument("--costs", nargs="+", choices=names, default=names, metavar="NAME")
    parser.add_argument("--every", type=int, default=1, help="use only each so many answers")
    parser.add_argument("--step", type=float, default=1.3, help="the factor by which a cost is tried higher and lower")
    args = parser.parse_args()
    cases = [case for folder in args.sets for case in cases_in(folder)][:: args.every]
    costs, least = COSTS, misses(cases, COSTS)
    print(f"{len(cases)} answers, {least} points out")
    for name in args.costs:
        now = getattr(costs, name)
        values = round(now / args.step, 2), round(now * args.step, 2)
        tried = {value: misses(cases, replace(costs, **{name: value})) for value in values}
        best = min(tried, key=tried.get)
        is_kept = tried[best] <= least - LEAST_GAIN
        print(f"{name} = {now}: points out with {tried}", f"-> {best}" * is_kept, flush=True)
        if is_kept:
            costs, least = replace(costs, **{name: best}), tried[best]
    print(costs)


if __name__ == "__main__":
    main()

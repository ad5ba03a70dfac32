"""`routeval compare`: is the new run or model worse than the old one?"""

import argparse
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from routeval.app.cli import options
from routeval.app.cli.output import caution, one_line, say, warn
from routeval.core.errors import InputError
from routeval.core.files import some_of, suggestion
from routeval.core.folder import EPISODES_FILE, RESULTS_FILE

if TYPE_CHECKING:
    from routeval.results.comparison import Answers, RunComparison, TripChange

MOST_TRIPS_SHOWN = 15


def register(subparsers: options.Subparsers) -> None:
    about = "compare two runs or two models, trip by trip"
    parser = subparsers.add_parser("compare", help=about, description=about)
    parser.add_argument("old", type=Path, metavar="OLD_DIR", help="a folder that `grade`, `ask` or `walk` wrote")
    parser.add_argument("new", type=Path, nargs="?", metavar="NEW_DIR", help="default: OLD_DIR, for two of its models")
    for side in ("old", "new"):
        parser.add_argument(f"--{side}-model", metavar="NAME", help=f"the {side} model, where its folder has several")
        parser.add_argument(f"--{side}-context", metavar="POLICY", help=f"of episodes: the {side} context policy")
    parser.add_argument("--walk", action="store_true", help="compare episodes, where a folder has graded answers too")
    parser.add_argument("--fail-if-worse", action="store_true", help="exit with 3 if the drop is more than chance")
    parser.add_argument(
        "--allow-mismatch", action="store_true", help="compare although maps, scenarios or grader versions differ"
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="also draw the trips that changed, old and new together"
    )
    options.add_json(parser, "print a JSON line for each pair of models")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from routeval.app.cli.compare_output import print_comparisons
    from routeval.results.comparison import RISK, MismatchError, compare

    args.new = args.new or args.old
    has_only_episodes = (args.old / EPISODES_FILE).is_file() and not (args.old / RESULTS_FILE).is_file()
    if has_only_episodes or args.walk or args.old_context or args.new_context:
        from routeval.app.cli.walk_board import compare_agents

        return compare_agents(args)
    old, new = _models(args.old, args.old_model), _models(args.new, args.new_model)
    pairs = _pairs(list(old), list(new), args)
    risk = RISK / len(pairs)  # any one pair can fail the gate
    try:
        comparisons = [compare(old[a], new[b], (a, b), args.allow_mismatch, risk) for a, b in pairs]
    except MismatchError as error:
        raise MismatchError(
            f"the two were not measured alike: {error}. Grade both again (`routeval grade {args.old}/transcripts.jsonl"
            " --out DIR`), or add --allow-mismatch"
        ) from error
    print_comparisons(comparisons, _show, risk, as_json=args.json)
    if unpaired := sorted((old.keys() | new.keys()) - {name for pair in pairs for name in pair}):
        caution(f"not compared: {some_of(unpaired)}")
    if args.out:
        from routeval.report.changes import write_changes

        write_changes(args.out, args.old, args.new, comparisons, risk)
    if not args.json:
        say(f"See {args.out / 'index.html'}" if args.out else "To see both routes on a map, add --out DIR.")
    if args.fail_if_worse and any(each.estimate.verdict == "worse" for each in comparisons):
        return 3
    if args.fail_if_worse and any(each.new.errors for each in comparisons):
        warn("the gate is not passed while some of the new answers could not be graded")
        return 1
    return 0


def _models(folder: Path, name: str | None) -> Mapping[str, "Answers"]:
    from routeval.core.transcript import BASELINE_MODELS
    from routeval.results.comparison import answers_by_model
    from routeval.results.store import read_results
    from routeval.transcripts.store import UNKNOWN_MODEL

    named = (each for each in read_results(folder) if each.status != "error" or each.model not in ("", UNKNOWN_MODEL))
    models = answers_by_model(named)
    if not models:
        raise InputError(f"{folder} has no results")
    if name is None:
        return {model: answers for model, answers in models.items() if model not in BASELINE_MODELS} or models
    if name not in models:
        raise InputError(
            f'{folder} has no model "{name}"{suggestion(name, models) or f", only {some_of(list(models))}"}'
        )
    return {name: models[name]}


def _pairs(old: list[str], new: list[str], args: argparse.Namespace) -> list[tuple[str, str]]:
    if args.old.samefile(args.new):
        pairs = [(a, b) for a in old for b in new if a != b]
        if len(pairs) == 1 or (len(old) == 2 and old == new):
            return pairs[:1]
    elif shared := [(name, name) for name in old if name in new]:
        return shared
    if len(old) == len(new) == 1:
        return [(old[0], new[0])]
    raise InputError(f"choose with --old-model ({some_of(old)}) and --new-model ({some_of(new)})")


def _show(comparison: "RunComparison", risk: float) -> None:
    from routeval.app.cli.compare_output import difference_words
    from routeval.results.comparison import DROP_THAT_MATTERS, VERDICT_WORDS
    from routeval.results.scoreboard import plural

    old, new, estimate, trips = comparison.old, comparison.new, comparison.estimate, comparison.trips
    for label, side in (("Old", old), ("New", new)):
        say(one_line(f"{label}: {side.model}, mean net {side.mean_net:.2f} from {plural(side.answers, 'answer')}"))
    say(difference_words(estimate, plural(len(trips), "trip"), risk))
    say(VERDICT_WORDS[estimate.verdict].format(drop=DROP_THAT_MATTERS))
    if estimate.verdict == "unclear" and (estimate.trips_needed or 0) > len(trips):
        say(f"Seeing a drop of {DROP_THAT_MATTERS} would take about {estimate.trips_needed} trips like these.")
    _show_trips("Worse", [trip for trip in trips if trip.difference < 0])
    _show_trips("Better", [trip for trip in reversed(trips) if trip.difference > 0])
    if comparison.faults:
        say("\nAnswers with each fault, old and new:")
    for fault in comparison.faults:
        say(f"  {fault.kind:<18} {fault.old:>4.0%} -> {fault.new:>4.0%}")
    say()


def _show_trips(heading: str, trips: list["TripChange"]) -> None:
    if trips:
        say(f"\n{heading} on {len(trips):,}:")
    for trip in trips[:MOST_TRIPS_SHOWN]:
        say(f"  {one_line(trip.scenario)}: {trip.old.net:.3g} -> {trip.new.net:.3g}")
        label, lower = ("now", trip.new) if trip.difference < 0 else ("was", trip.old)
        say(f"    {label}: {one_line(lower.reason, 200)}")
    if len(trips) > MOST_TRIPS_SHOWN:
        say(f"  and {len(trips) - MOST_TRIPS_SHOWN:,} more, which --json lists")

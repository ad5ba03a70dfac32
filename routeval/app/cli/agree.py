"""`routeval agree`: compare results with a person's or a model judge's scores."""

import argparse
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from routeval.app.cli import options
from routeval.app.cli.output import caution, one_line, print_json, say
from routeval.core.errors import InputError
from routeval.core.files import some_of

if TYPE_CHECKING:
    from routeval.core.result import Result
    from routeval.results.agreement import Agreement, Estimate


def register(subparsers: options.Subparsers) -> None:
    about = "compare results with someone else's scores"
    parser = subparsers.add_parser("agree", help=about, description=about)
    parser.add_argument("results", type=Path, metavar="RESULTS", help="results.jsonl, or the folder that holds it")
    parser.add_argument("labels", type=Path, metavar="LABELS", help="CSV or JSONL with id, score and perhaps refusals")
    parser.add_argument("--overridden", action="store_true", help="use an editor's scores where there are any")
    parser.add_argument("--sure", action="store_true", help="leave out the results that are marked needs_review")
    options.add_json(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from routeval.results.agreement import CLASSES, compare
    from routeval.results.labels import read_labels
    from routeval.results.rulings import computed
    from routeval.results.store import read_results

    labels = read_labels(args.labels, null_is_no_route=True)

    def results() -> Iterator["Result"]:
        return read_results(args.results) if args.overridden else map(computed, read_results(args.results))

    for result in results() if args.sure else ():
        if result.needs_review:
            labels.pop(result.id, None)
    found = compare((result for result in results() if not (args.sure and result.needs_review)), labels)
    if not any(map(any, found.confusion)) and found.refusals is None:
        raise InputError(f"{args.labels}: none of its {len(labels)} labels scores a graded result in {args.results}")
    if found.repeated:
        caution(f"several results share an id, so its label counts once for each: {some_of(found.repeated)}")
    if args.json:
        print_json({"format_version": 1, "classes": CLASSES, **asdict(found)})
    else:
        _show(found)
    return 0


def _estimate(estimate: "Estimate | None") -> str:
    return f"{estimate.value:.3f} (95% interval {estimate.low:.3f} to {estimate.high:.3f})" if estimate else "undefined"


def _show(found: "Agreement") -> None:
    from routeval.results.agreement import CLASSES

    say(f"Scores compared  {found.pairs}")
    say(f"Weighted kappa   {_estimate(found.kappa)}")
    say(f"Gwet's AC2       {_estimate(found.ac2)}")
    if found.pairs:
        say(f"Equal            {found.exact:.1%}, and {found.within_one:.1%} within one")
        say(f"Bias             {found.bias:+.2f} (routeval's mean less the labels')")
    if found.refusals is not None:
        say(f"Refusals equal   {found.refusals:.1%} of the answers where either side counts one")
    say("\nlabel \\ routeval" + "".join(f"{name:>7}" for name in CLASSES))
    for name, row in zip(CLASSES, found.confusion, strict=True):
        say(f"{name:>16}" + "".join(f"{count:>7}" for count in row))
    left_out = {
        "labelled NR": sum(found.confusion[-1]),
        "that could not be graded": found.errors,
        "with no label": found.unlabelled,
        f"labelled but not in the results, such as {one_line(''.join(found.missing[:1]), 60)}": len(found.missing),
    }
    if any(left_out.values()):
        say(f"\nLeft out of the figures: {'; '.join(f'{count} {why}' for why, count in left_out.items() if count)}.")
    if found.disagreements:
        say(f"\nDisagreements ({len(found.disagreements)}), widest first:")
    for miss in found.disagreements:
        parts = [f"label {miss.label}, routeval {miss.result}"] if miss.label else []
        if miss.label_refusals not in (None, miss.result_refusals):
            parts.append(f"refusals {miss.label_refusals} and {miss.result_refusals}")
        say(f"{one_line(miss.id)}: {'; '.join(parts)}{' (needs review)' * miss.needs_review}")
        for side, words in (("label", miss.note), ("routeval", miss.reason)):
            if words:
                say(f"    {side}: {one_line(words, 300)}")

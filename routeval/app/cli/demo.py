"""`routeval demo`: grade the bundled sample answers, with no network, and write the report."""

import argparse
from pathlib import Path

from routeval.app.cli import options
from routeval.app.cli.output import note_if_slow, one_line, say, warn
from routeval.app.cli.report import add_report_options, draw_report, report_choices, show_scoreboard
from routeval.core.errors import InputError

ANSWERS = Path(__file__).resolve().parents[2] / "data" / "demo" / "answers.jsonl"


def register(subparsers: options.Subparsers) -> None:
    about = "grade the bundled sample answers offline, and write the report"
    parser = subparsers.add_parser("demo", help=about, description=about)
    options.add_out(parser)
    options.add_cache(parser)
    add_report_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from routeval.app.baselines import with_baselines
    from routeval.app.batch.run import run_batch
    from routeval.app.grader import Grader
    from routeval.app.intake import Intake
    from routeval.report.folder import claim_folder
    from routeval.scenarios.catalog import Catalog

    choices = report_choices(args)
    grader = Grader(Catalog(), options.cache_of(args))
    answers = list(Intake([ANSWERS], grader.catalog))
    scenario_ids = {answer.scenario for answer in answers}
    claim_folder(args.out, [args.models], scenario_ids)
    _spare_real_results(args.out, scenario_ids)
    boards = []
    with note_if_slow("grading; the first run also indexes the map"):
        summary = run_batch(
            with_baselines(answers, grader),
            grader,
            args.out,
            jobs=1,
            finish=lambda draft, _: boards.append(draw_report(draft, choices)),
        )
    show_scoreboard(boards[0], choices)
    for words in (*summary.warnings, *summary.causes):
        warn(one_line(words))
    say(f"Graded {len(answers)} model-written sample answers, and baselines. Open {args.out / 'index.html'}")
    return 1 if summary.errors else 0


def _spare_real_results(out: Path, demo_scenarios: set[str]) -> None:
    """`grade` writes to the same folder by default, and its results may have taken hours."""
    from routeval.core.folder import RESULTS_FILE
    from routeval.results.store import read_results

    if (out / RESULTS_FILE).is_file() and any(result.scenario not in demo_scenarios for result in read_results(out)):
        raise InputError(f"{out} holds other results, which the demo would replace; choose a folder with --out")

"""`routeval grade`: files of transcripts to results, a scoreboard and maps."""

import argparse
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from routeval.app.cli import options
from routeval.app.cli.output import caution, one_line, progress, say, warn
from routeval.app.cli.report import add_report_options, draw_report, report_choices, show_scoreboard, tell_rulings
from routeval.core.errors import InputError

if TYPE_CHECKING:
    from routeval.app.batch.run import Summary
    from routeval.app.grader import Grader
    from routeval.core.transcript import Transcript
    from routeval.results.overrides import Overrides
    from routeval.results.scoreboard import Scoreboard
    from routeval.transcripts.chat import Unreadable


def register(subparsers: options.Subparsers) -> None:
    about = "grade transcripts, and write results, a scoreboard and maps"
    epilog = "A run that was stopped resumes where it was when you give the same command again."
    parser = subparsers.add_parser("grade", help=about, description=about, epilog=epilog)
    options.add_transcripts(parser)
    options.add_prompts(parser)
    options.add_overrides(parser)
    add_grading_options(parser)
    parser.set_defaults(run=run)


def add_grading_options(parser: argparse.ArgumentParser) -> None:
    options.add_out(parser)
    options.add_cache(parser)
    options.add_router(parser)
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--jobs", type=options.positive, metavar="N", help="processes (default: every core, once the batch proves long)"
    )
    where.add_argument("--scheduler", metavar="ADDRESS", help="grade on a Dask cluster, such as tcp://host:8786")
    parser.add_argument("--no-maps", action="store_true", help="write only the results and scoreboard.csv")
    parser.add_argument(
        "--baselines", action="store_true", help="also grade the router's directions, a compass guess and a refusal"
    )
    parser.add_argument(
        "--fail-under", type=options.number, metavar="NET", help="exit with 3 if a model's mean net score is lower"
    )
    add_report_options(parser)


def run(args: argparse.Namespace) -> int:
    from routeval.app.grader import Grader
    from routeval.app.intake import Intake
    from routeval.results.overrides import Overrides

    grader = Grader(options.catalog_of(args), options.cache_of(args), args.router)
    intake = Intake(args.transcripts, grader.catalog, args.model, args.scenario)
    choices = report_choices(args)
    overrides = args.overrides and Overrides(args.overrides)
    _claim_out(args, grader.catalog.ids)

    def skipped() -> tuple[str, int]:
        return intake.skipped_words(), intake.skipped_chats.count

    return grade_and_tell(intake, _line_count(args.transcripts), grader, choices, args, overrides, skipped)


def grade_and_tell(
    items: Iterable["Transcript | Unreadable"],
    total: int | None,
    grader: "Grader",
    choices: dict[str, Any],
    args: argparse.Namespace,
    overrides: "Overrides | None" = None,
    skipped: Callable[[], tuple[str, int]] = lambda: ("", 0),
) -> int:
    """Returns the exit status. `skipped` tells afterwards what was passed over, and how many chats that was."""
    from routeval.app.baselines import with_baselines
    from routeval.app.batch.run import run_batch
    from routeval.core.folder import RESULTS_FILE

    boards = []
    with ExitStack() as grading:

        def draw(draft: Path, summary: "Summary") -> None:
            grading.close()
            boards.append(draw_report(draft, choices, maps=not args.no_maps, total=summary.total))

        summary = run_batch(
            with_baselines(items, grader) if args.baselines else items,
            grader,
            args.out,
            jobs=args.jobs,
            scheduler=args.scheduler,
            overrides=overrides,
            scenery=not args.no_maps,
            advance=grading.enter_context(progress("Grading", total)),
            finish=draw,
        )
    skipped_words, skipped_chats = skipped()
    if not summary.total:
        raise InputError("; ".join(filter(None, ("found no transcripts to grade", skipped_words))))
    show_scoreboard(boards[0], choices)
    tell_rulings(overrides)
    if summary.set_aside:
        say(f"The run that was in {args.out} is kept; `routeval report {summary.set_aside}` draws it again.")
    for words in filter(None, (skipped_words, *summary.warnings)):
        caution(words)
    _tell_errors(summary, args.out / RESULTS_FILE)
    reused = f" ({summary.reused:,} unchanged since an earlier run)" if summary.reused else ""
    more = f", and skipped {skipped_chats:,} more" if skipped_chats else ""
    written = args.out / (RESULTS_FILE if args.no_maps else "index.html")
    say(f"Graded {summary.total - summary.errors:,} of {summary.total:,} transcripts{reused}{more}. See {written}")
    if args.fail_under is not None and _any_under(boards[0], args.fail_under):
        return 3
    return 1 if summary.errors else 0


def _any_under(board: "Scoreboard", least: float) -> bool:
    means = {row.model: row.mean_net for row in board.standings if not row.is_baseline}
    under = {model: mean for model, mean in means.items() if mean is not None and mean < least}
    for model, mean in under.items():
        warn(one_line(f"{model} has a mean net score of {mean:.3g}, which is under {least:g}"))
    return bool(under)


def _claim_out(args: argparse.Namespace, scenario_ids: list[str]) -> None:
    from routeval.report.folder import claim_folder
    from routeval.transcripts.sources import file_paths

    # Once it held results, the folder would be read as an earlier run, and its own chats passed over.
    if args.out.is_dir() and any(path.is_dir() and path.samefile(args.out) for path in args.transcripts):
        raise InputError(f"{args.out} is an input, so the results cannot go there; choose another folder with --out")
    inputs = [*file_paths(args.transcripts), args.overrides, args.models]
    claim_folder(args.out, inputs, scenario_ids, maps=not args.no_maps)


def _tell_errors(summary: "Summary", results: Path) -> None:
    for cause, count in summary.causes.items():
        origin = summary.origins[cause]
        place = f"at {origin}" if origin and not cause.startswith(origin) else ""
        if count > 1:
            place = f"{count:,} transcripts" + (place and f", the first {place}")
        warn(one_line(cause, 500) + (place and f" ({one_line(place)})"))
    if untold := summary.errors - summary.causes.total():
        warn(f'{untold:,} more could not be graded; they have status "error" in {results}')


def _line_count(paths: Sequence[Path]) -> int | None:
    """The length of the batch, where it is cheap to tell."""
    if not (sys.stderr.isatty() and all(path.suffix == ".jsonl" and path.is_file() for path in paths)):
        return None
    count = 0
    for path in paths:
        with path.open("rb") as file:
            count += sum(len(line) > 2 for line in file)
    return count

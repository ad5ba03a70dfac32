"""`routeval report`: draw the report again from saved results."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

from routeval.app.cli.options import Subparsers, add_overrides
from routeval.app.cli.output import caution, console, one_line, progress, say
from routeval.core.errors import InputError
from routeval.core.files import some_of


def register(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser("report", help="draw the report again from saved results")
    parser.add_argument("results_dir", type=Path, metavar="RESULTS_DIR", help="a folder that `routeval grade` wrote")
    add_overrides(parser)
    add_report_options(parser)
    parser.set_defaults(run=run)


def add_report_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("report", "The output folder remembers these until they are given again.")
    group.add_argument("--title", help="the report's heading")
    group.add_argument(
        "--style",
        help="the online backdrop: positron (default), liberty, bright, dark, fiord, a MapLibre style's URL, or none",
    )
    group.add_argument(
        "--rank-by",
        choices=("net", "lower-bound"),
        help="net (default), or the one-sided 95%% lower bound of the mean",
    )
    group.add_argument(
        "--models", type=Path, metavar="FILE", help="a CSV file (model, released) for a chart of score against date"
    )


def report_choices(args: argparse.Namespace) -> dict[str, Any]:
    """The report options that were given, checked before any long work starts. Raises InputError."""
    from routeval.report.releases import read_releases
    from routeval.report.settings import style_url

    if args.style is not None:
        style_url(args.style)
    released = read_releases(args.models) if args.models else None
    choices = {"title": args.title, "style": args.style, "rank_by": args.rank_by, "released": released}
    return {key: value for key, value in choices.items() if value is not None}


def draw_report(out: Path, choices: dict[str, Any], maps: bool = True, total: int | None = None) -> None:
    """Write the report under these choices, and print its scoreboard."""
    from routeval.app.cli.terminal import scoreboard_table
    from routeval.report.settings import load_settings, save_settings
    from routeval.report.site import write_report

    if choices:
        save_settings(out, replace(load_settings(out), **choices))
    with progress("Drawing", total) as advance:
        board = write_report(out, maps, advance)
    console().print(scoreboard_table(board))
    if choices.get("rank_by", board.rank_by) != board.rank_by:
        caution("a lower bound needs at least two shared scenarios, so the ranks follow the net score")
    dated = choices.get("released")
    undated = [row.model for row in board.standings if dated is not None and row.rank and row.model not in dated]
    if undated:
        caution(one_line(f"--models gives no release date for {', '.join(undated)}", 300))


def run(args: argparse.Namespace) -> int:
    from routeval.core.folder import RESULTS_FILE
    from routeval.report.bundle import scenery_path
    from routeval.report.folder import claim_folder
    from routeval.results.overrides import apply_to_folder
    from routeval.results.store import read_results

    out = args.results_dir.parent if args.results_dir.name == RESULTS_FILE else args.results_dir
    if not (out / RESULTS_FILE).is_file():
        raise InputError(f"{out}: no {RESULTS_FILE} here; give the folder that `routeval grade --out` wrote")
    choices = report_choices(args)
    scenarios = {(result.scenario, result.status != "error") for result in read_results(out)}
    claim_folder(out, [args.overrides, args.models], (id for id, _ in scenarios))
    for words in apply_to_folder(out, args.overrides) if args.overrides else ():
        caution(words)
    draw_report(out, choices)
    if bare := sorted(id for id, scored in scenarios if scored and not scenery_path(out, id).is_file()):
        caution(
            f"no streets, places or prompt were saved for {some_of(bare)}. To draw them, give the same"
            " `routeval grade` command without --no-maps; it reuses these results"
        )
    say(f"Drew the report. See {out / 'index.html'}")
    return 0

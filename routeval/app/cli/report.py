"""`routeval report`: draw the report again from saved results."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from routeval.app.cli.options import Subparsers, add_overrides
from routeval.app.cli.output import caution, console, one_line, progress, say
from routeval.core.errors import InputError
from routeval.core.files import some_of
from routeval.core.folder import EPISODES_FILE, RESULTS_FILE

if TYPE_CHECKING:
    from routeval.results.overrides import Overrides
    from routeval.results.scoreboard import Scoreboard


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


def draw_report(draft: Path, choices: dict[str, Any], maps: bool = True, total: int | None = None) -> "Scoreboard":
    """Write the report under these choices, in the draft of an output folder."""
    from routeval.report.settings import load_settings, save_settings
    from routeval.report.site import write_report

    if choices:
        save_settings(draft, replace(load_settings(draft), **choices))
    with progress("Drawing", total) as advance:
        return write_report(draft, maps, advance)


def show_scoreboard(board: "Scoreboard", choices: dict[str, Any]) -> None:
    from routeval.app.cli.scoreboard import scoreboard_table

    console().print(scoreboard_table(board))
    if choices.get("rank_by", board.rank_by) != board.rank_by:
        caution("a lower bound needs at least two shared scenarios, so the ranks follow the net score")
    dated = choices.get("released")
    undated = [row.model for row in board.standings if dated is not None and row.rank and row.model not in dated]
    if undated:
        caution(one_line(f"--models gives no release date for {', '.join(undated)}", 300))


def tell_rulings(overrides: "Overrides | None") -> None:
    if overrides:
        for words in overrides.misfits():
            caution(words)
        say(f"Rulings made, changed or withdrawn by {overrides.path}: {overrides.changes:,}")


def check_results(out: Path) -> None:
    """Raises InputError."""
    if not (out / RESULTS_FILE).is_file():
        raise InputError(f"{out}: no {RESULTS_FILE} here; give the folder that `routeval grade --out` wrote")


def run(args: argparse.Namespace) -> int:
    from routeval.report.bundle import scenery_path
    from routeval.report.folder import claim_folder, updating
    from routeval.results.overrides import Overrides
    from routeval.results.store import read_results

    out = args.results_dir.parent if args.results_dir.name == RESULTS_FILE else args.results_dir
    if (out / EPISODES_FILE).is_file():
        from routeval.app.walking.running import save
        from routeval.report.walk.site import PAGE, claim_walk_folder

        claim_walk_folder(out)
        save(out, [])
        say(f"Drew the episodes. See {out / PAGE}")
        if not (out / RESULTS_FILE).is_file():
            return 0
    check_results(out)
    choices = report_choices(args)
    scenarios = {(result.scenario, result.status != "error") for result in read_results(out)}
    claim_folder(out, [args.overrides, args.models], (id for id, _ in scenarios))
    overrides = args.overrides and Overrides(args.overrides)
    with updating(out) as draft:
        if overrides:
            overrides.apply_to(draft)
        board = draw_report(draft, choices)
    show_scoreboard(board, choices)
    tell_rulings(overrides)
    if bare := sorted(id for id, scored in scenarios if scored and not scenery_path(out, id).is_file()):
        caution(
            f"no streets, places or prompt were saved for {some_of(bare)}. To draw them, give the same"
            " `routeval grade` command without --no-maps; it reuses these results"
        )
    say(f"Drew the report. See {out / 'index.html'}")
    return 0

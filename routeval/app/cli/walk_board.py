"""Episodes' figures, and the comparison of two agents, for a terminal."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from rich import box
from rich.table import Table

from routeval.app.cli.compare_output import difference_words, print_comparisons
from routeval.app.cli.output import caution, console, one_line, say, warn
from routeval.core.errors import InputError
from routeval.core.files import some_of
from routeval.core.records import record_line
from routeval.results.comparison import DROP_THAT_MATTERS, RISK, VERDICT_WORDS
from routeval.results.episodes import read_episodes
from routeval.results.scoreboard import plural
from routeval.results.walk_board import Entrant, Row, board_of, by_entrant, is_uneven
from routeval.results.walk_comparison import SCALE, WalkComparison, compare_walks
from routeval.walk.episode import Episode

_COLUMNS = {
    "Arrived": ("success", ".0%"),
    "SPL": ("spl", ".2f"),
    "Depth": ("depth", ".1f"),
    "Rounds": ("rounds", ".0f"),
    "Moves": ("moves", ".0f"),
    "Collisions": ("collisions", ".1f"),
}


def show_board(episodes: Sequence[Episode], as_json: bool = False) -> None:
    for contest, rows in board_of(episodes).items():
        if as_json:
            sys.stdout.writelines(map(record_line, rows))
        else:
            say(one_line(f"Task: {contest}"))
            console().print(_table(rows))
        if is_uneven(rows):
            caution(f"the agents did not all finish the same scenarios in {contest}; `routeval compare` pairs two")


def _table(rows: Sequence[Row]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for heading in ("#", "Agent", "Episodes", "Lower\nbound", *_COLUMNS):
        table.add_column(heading, justify="left" if heading == "Agent" else "right", overflow="fold")
    for row in rows:
        bound = "–" if row.lower_bound is None else f"{row.lower_bound:.2f}"
        means = (format(row.means[key], spec) if row.means else "–" for key, spec in _COLUMNS.values())
        table.add_row(str(row.rank or "–"), one_line(row.entrant.name, 60), str(row.episodes), bound, *means)
    return table


def compare_agents(args: argparse.Namespace) -> int:
    if args.out:
        raise InputError("--out draws graded answers; episodes are replayed in their own folder's walk/index.html")
    old, new = (
        _entrants(args.old, args.old_model, args.old_context),
        _entrants(args.new, args.new_model, args.new_context),
    )
    pairs = _pairs(list(old), list(new), args.old.samefile(args.new))
    risk = RISK / len(pairs)
    comparisons = [compare_walks(old[a], new[b], args.allow_mismatch, risk) for a, b in pairs]
    print_comparisons(comparisons, _show, risk, as_json=args.json)
    if args.fail_if_worse and any(each.estimate.verdict == "worse" for each in comparisons):
        return 3
    if args.fail_if_worse and any(each.status == "error" for _, b in pairs for each in new[b]):
        warn("the gate is not passed while some of the new episodes are unfinished")
        return 1
    return 0


def _entrants(folder: Path, model: str | None, context: str | None) -> dict[Entrant, list[Episode]]:
    entrants = by_entrant(read_episodes(folder))
    chosen = {e: own for e, own in entrants.items() if model in (None, e.model) and context in (None, e.context)}
    if not chosen:
        raise InputError(f"{folder} has no such agent, only {some_of(sorted({each.name for each in entrants}))}")
    return {each: own for each, own in chosen.items() if each.context != "none"} or chosen


def _pairs(old: list[Entrant], new: list[Entrant], is_one_folder: bool) -> list[tuple[Entrant, Entrant]]:
    """An agent with itself in another run; else each model's first policy with its others; else the only two."""
    if not is_one_folder and (same := [(each, each) for each in old if each in new]):
        return same
    rivals = [(a, b) for a in old for b in new if a.contest == b.contest and a != b]
    rivals = [(a, b) for index, (a, b) in enumerate(rivals) if (b, a) not in rivals[:index]]
    first = {(each.contest, each.model): each for each in reversed(old)}
    if policies := [(a, b) for a, b in rivals if a.model == b.model and first[a.contest, a.model] == a]:
        return policies
    if rivals and len(rivals) == len({a.contest for a, _ in rivals}):
        return rivals
    if len(old) == len(new) == 1 and old != new and old[0].contest.split(",")[0] == new[0].contest.split(",")[0]:
        return [(old[0], new[0])]  # one task under two sets of rules
    names = some_of(sorted({f"{each.name} in {each.contest}" for each in (*old, *new)}))
    raise InputError(
        f"choose two agents of one task with --old-model, --new-model, --old-context, --new-context: {names}"
    )


def _show(comparison: WalkComparison, risk: float) -> None:
    old, new, estimate = comparison.old, comparison.new, comparison.estimate
    say(one_line(f"Task: {' and '.join(dict.fromkeys((old.contest, new.contest)))}"))
    for label, row in (("Old", old), ("New", new)):
        tokens = row.means["input_tokens"] + row.means["output_tokens"]
        figures = f"score {row.means['score']:.2f}, arrived {row.means['success']:.0%}, {row.means['collisions']:.1f}"
        say(one_line(f"{label}: {row.entrant.name}, {figures} collisions and {tokens:,.0f} tokens an episode"))
    say(difference_words(estimate, plural(len(comparison.differences), "scenario"), risk))
    say(VERDICT_WORDS[estimate.verdict].format(drop=f"{SCALE * DROP_THAT_MATTERS:.1f}") + "\n")

"""Exports for spreadsheets and documents."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from routeval.core.files import atomic_open, safe_cell, write_text
from routeval.core.result import Result
from routeval.report.columns import text_columns
from routeval.results.labels import as_exported
from routeval.results.scoreboard import Scoreboard, Standing

MAX_SCENARIO_COLUMNS = 200

_SCOREBOARD_HEADINGS = (
    "rank,model,route,penalty,net,scenarios,answers,no_route,errors,needs_review,overridden,mean_net,"
    "interval_low,interval_high,lower_bound,shared_scenarios,shared_net,shared_lower_bound,baseline,repeats"
)
_RESULT_HEADINGS = (
    "id,scenario,model,status,mode,route_score,refusals,penalty,net,reason,faults,needs_review,"
    "override_note,computed_score,error,as_exported"
)


def write_scoreboard_csv(path: Path, board: Scoreboard) -> None:
    scenarios = board.scenarios if len(board.scenarios) <= MAX_SCENARIO_COLUMNS else []
    headings = [*_SCOREBOARD_HEADINGS.split(","), *(f"net:{scenario}" for scenario in scenarios)]
    write_csv(path, headings, (_standing_cells(row, board, scenarios) for row in board.standings))


def _standing_cells(row: Standing, board: Scoreboard, scenarios: list[str]) -> Iterator[object]:
    counts, interval, answered = row.counts, row.interval, row.answered
    yield from (row.rank_under(board.rank_by), row.model, row.route, row.penalty, row.net, len(answered))
    yield from (counts.scored, counts.no_route, counts.errors, counts.needs_review, counts.overridden, row.mean_net)
    yield from (interval.low, interval.high, interval.lower_bound) if interval else (None,) * 3
    yield from (len(board.compared), row.compared_net, row.compared_bound, row.is_baseline, row.repeats)
    yield from (answered[scenario].net if scenario in answered else None for scenario in scenarios)


def write_results_csv(path: Path, results: Iterable[Result]) -> None:
    write_csv(path, _RESULT_HEADINGS.split(","), map(_result_cells, results))


def _result_cells(result: Result) -> Iterator[object]:
    yield from (result.id, result.scenario, result.model, result.status, result.mode, result.route_score)
    yield from (result.refusals, result.penalty, result.net, result.reason)
    yield " ".join(finding.kind for finding in result.findings if finding.severity != "note")
    yield result.needs_review
    yield from (result.override.note, result.override.computed_score) if result.override else (None, None)
    yield from (result.error, as_exported(result))


def write_csv(path: Path, headings: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    with atomic_open(path) as file:
        writer = csv.writer(file)
        writer.writerow(headings)
        writer.writerows(map(_csv_cell, row) for row in rows)


def _csv_cell(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:z.4f}".rstrip("0").rstrip(".")
    return safe_cell(value)


def write_markdown(path: Path, board: Scoreboard, title: str) -> None:
    columns = text_columns(board)
    columns["Model"] = [_literal(model) for model in columns["Model"]]
    rule = [":--" if heading == "Model" else "--:" for heading in columns]
    table = "\n".join(f"| {' | '.join(row)} |" for row in (columns, rule, *zip(*columns.values(), strict=True)))
    write_text(path, "\n\n".join([f"# {_literal(title)}", table, *board.cautions()]) + "\n")


def _literal(text: str) -> str:
    """Text that Markdown, and the site generators that often run before it, show as it is."""
    special = r"[\\`*_{}\[\]<>|&!#$~@:]|(?<=www)\."
    return re.sub(special, lambda match: f"&#{ord(match[0])};", " ".join(text.split()))

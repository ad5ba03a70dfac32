"""The scoreboard for a terminal."""

from rich import box
from rich.console import Group
from rich.table import Table
from rich.text import Text

from routeval.app.cli.output import one_line
from routeval.report.columns import text_columns
from routeval.results.scoreboard import Scoreboard

MAX_ROWS = 60


def scoreboard_table(board: Scoreboard) -> Group:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    columns = text_columns(board)
    for heading in columns:
        table.add_column(heading, justify="left" if heading == "Model" else "right", overflow="fold")
    for row, *cells in zip(board.standings[:MAX_ROWS], *columns.values(), strict=False):
        table.add_row(*(Text(one_line(cell, 60)) for cell in cells), style="dim" if row.is_baseline else None)
    notes = board.cautions()
    if len(board.standings) > MAX_ROWS:
        notes.insert(0, f"scoreboard.csv has the other {len(board.standings) - MAX_ROWS:,} models.")
    return Group(table, *map(Text, notes))

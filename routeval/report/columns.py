"""The scoreboard as rows of text, the same in the terminal and in Markdown."""

from collections.abc import Callable

from routeval.results.scoreboard import Scoreboard, Standing, figure, mean_figure


def interval_words(row: Standing) -> str:
    return f"{mean_figure(row.interval.low)} to {mean_figure(row.interval.high)}" if row.interval else "–"


def text_columns(board: Scoreboard) -> dict[str, list[str]]:
    """Each heading with its cells. A column with nothing to say is left out."""
    counts = board.counts
    columns: list[tuple[str, object, Callable[[Standing], str]]] = [
        ("Rank", True, lambda row: figure(row.rank_under(board.rank_by))),
        ("Model", True, lambda row: row.model),
        ("Route", True, lambda row: figure(row.route)),
        ("Penalty", True, lambda row: figure(row.penalty)),
        ("Net", True, lambda row: figure(row.net)),
        ("Scenarios", board.uneven, lambda row: str(len(row.answered))),
        ("Repeats", any(row.repeats > 1 for row in board.standings), lambda row: str(row.repeats)),
        ("Shared net", board.uneven and board.compared, lambda row: figure(row.compared_net)),
        ("Mean", board.shows_means, lambda row: mean_figure(row.mean_net)),
        ("95% interval", board.shows_intervals, interval_words),
        ("Lower bound", board.rank_by == "lower-bound", lambda row: mean_figure(row.compared_bound)),
        ("Errors", counts.errors, lambda row: str(row.counts.errors)),
        ("To review", counts.needs_review, lambda row: str(row.counts.needs_review)),
        ("Overridden", counts.overridden, lambda row: str(row.counts.overridden)),
    ]
    return {heading: [cell(row) for row in board.standings] for heading, wanted, cell in columns if wanted}

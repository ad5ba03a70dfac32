"""The page on which an editor rules: the doubtful answers, the likeliest to be wrong first."""

from typing import Any

from routeval.core.result import MAX_PENALTY
from routeval.report.html import render
from routeval.report.markup import Quoter
from routeval.report.pages import Listing
from routeval.report.saved import Answer, Shelf
from routeval.report.settings import Settings
from routeval.results.rulings import computed
from routeval.results.scoreboard import Scoreboard, Standing


def review_page(
    board: Scoreboard, listings: list[Listing], shelf: Shelf, colours: dict[str, str], settings: Settings
) -> str:
    """It knows every scored answer, so that one that is not in the queue can be ruled on too."""
    rows = {row.model: row for row in board.standings}
    compared = set(board.compared)
    entries: list[dict[str, Any]] = [
        _entry(answer)
        | {"trip": trip, "page": page, "weight": _weight(rows[answer.result.model], listing.id, compared)}
        for trip, listing in enumerate(listings)
        for page, answer in listing.answers(shelf)
        if answer.result.status != "error"
    ]
    entries.sort(key=lambda entry: (-entry.get("doubt", 0), -len(entry.get("doubts", ()))))
    data = {
        "maxPenalty": MAX_PENALTY,
        "trips": [{"title": listing.title, "files": listing.files} for listing in listings],
        "models": [
            {"name": row.model, "colour": colours[row.model], "net": _total(row), "ranked": row.rank is not None}
            for row in board.standings
            if row.net is not None
        ],
        "entries": entries,
    }
    return render("review.html", board=board, settings=settings, data=data)


def _total(row: Standing) -> float | None:
    return row.net if row.compared_net is None else row.compared_net


def _weight(row: Standing, scenario: str, compared: set[str]) -> float:
    """What a point on one answer adds to the model's total."""
    return 1 / row.cells[scenario].scored if row.compared_net is None or scenario in compared else 0


def _entry(answer: Answer) -> dict[str, Any]:
    result, before = answer.result, computed(answer.result)
    entry: dict[str, Any] = {"id": result.id, "hash": answer.hash, "model": result.model}
    score = "error" if before.status == "error" else before.route_score
    entry["computed"] = {"score": score, "refusals": before.refusals}
    if result.override:
        entry["saved"] = {"score": result.route_score, "refusals": result.refusals, "note": result.override.note}
    if before.needs_review:
        quote = Quoter(answer)
        entry["doubt"] = round(result.doubt, 3)
        entry["doubts"] = [
            {"message": doubt.message, "words": quote(result.message_index, doubt.span) if doubt.span else ""}
            for doubt in result.review
        ]
    return entry

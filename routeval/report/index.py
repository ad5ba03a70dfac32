"""The front page, and the further sheets of the score grid when it is too large for one."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from routeval.core.result import Result
from routeval.report.chart import NARROW, WIDE, release_chart
from routeval.report.html import FAULT_WORDS, MODE_WORDS, render
from routeval.report.pages import Listing
from routeval.report.settings import Settings
from routeval.results.scoreboard import Scoreboard, baselines_last

# The front page stays light however large the run is. scoreboard.csv always has everything.
MAX_MODELS = 100
MAX_CITIES = 40
SHEET_CELLS = 600
SHEET_SCENARIOS = 120
ERRORS_LISTED = 20


@dataclass(frozen=True)
class Sheet:
    file: str
    listings: list[Listing]

    @property
    def cities(self) -> dict[str, list[Listing]]:
        return by_city(self.listings)


def by_city(listings: list[Listing]) -> dict[str, list[Listing]]:
    """Names that differ only in case are one city, under the first spelling."""
    cities, spellings = defaultdict(list), dict[str, str]()
    for listing in listings:
        cities[spellings.setdefault(listing.city.casefold(), listing.city)].append(listing)
    return cities


def index_files(
    board: Scoreboard, listings: list[Listing], errors: list[Result], colours: dict[str, str], settings: Settings
) -> Iterator[tuple[str, str]]:
    """Each file's path in the report, and its text."""
    leaders = board.standings[:MAX_MODELS]
    rows = baselines_last(leaders)
    size = min(SHEET_SCENARIOS, SHEET_CELLS // max(len(rows), 1))
    sheets = [
        Sheet(f"index~{start // size + 1}.html" if start else "index.html", listings[start : start + size])
        for start in range(0, max(len(listings), 1), size)
    ]
    shared = {"board": board, "rows": rows, "sheets": sheets, "colours": colours, "settings": settings}
    for sheet in sheets[1:]:
        yield sheet.file, render("sheet.html", sheet=sheet, **shared)

    scored = set(board.scenarios)
    cities = by_city([listing for listing in listings if listing.id in scored])
    largest = sorted(sorted(cities, key=lambda city: -len(cities[city]))[: min(MAX_CITIES, size)])
    lows = [row.interval.low for row in rows if row.interval] + [row.mean_net or 0 for row in rows]
    text = render(
        "index.html",
        sheet=sheets[0],
        leaders=leaders,
        places={
            rank_by: {row.model: place for place, row in enumerate(board.ordered(rank_by))}
            for rank_by in ("net", "lower-bound")
        },
        axis_low=int(min([0, *lows]) // 1),
        kinds=[kind for kind in FAULT_WORDS if any(row.faults[kind] for row in rows)],
        cities={city: [listing.id for listing in cities[city]] for city in largest},
        city_sizes={city: len(trips) for city, trips in by_city(listings).items() if city},
        city_count=len(cities),
        modes=[mode for mode in MODE_WORDS if any(mode in row.modes for row in rows)],
        charts=[chart for width in (WIDE, NARROW) if (chart := release_chart(board, settings.released, width))],
        errors=errors,
        **shared,
    )
    yield "index.html", text

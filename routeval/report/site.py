"""Draw the whole report from an output folder alone."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from routeval.core.files import write_text
from routeval.core.folder import RESULTS_FILE
from routeval.core.transcript import BASELINE_MODELS
from routeval.report.bundle import load_scenery
from routeval.report.folder import EXPORTS, drawn_files
from routeval.report.saved import Shelf
from routeval.report.settings import Settings, load_settings, save_settings
from routeval.report.tables import write_markdown, write_results_csv, write_scoreboard_csv
from routeval.results.scoreboard import Scoreboard, baselines_last, tally
from routeval.results.store import read_results


def write_report(out: Path, maps: bool = True, advance: Callable[[float], None] | None = None) -> Scoreboard:
    """Without `maps`, only `scoreboard.csv`. `advance` hears how many more answers are drawn. Raises InputError."""
    settings = load_settings(out)
    drawn: list[str] = []
    if maps:
        with tempfile.TemporaryFile() as scratch:
            shelf = Shelf(scratch)
            board = tally(shelf.stock(out), settings.rank_by)
            for name, text in _site_files(out, board, shelf, settings, advance):
                write_text(out / name, text)
                drawn.append(name)
        drawn += _write_exports(out, board, settings)
    else:
        board = tally(read_results(out / RESULTS_FILE), settings.rank_by)
    write_scoreboard_csv(out / "scoreboard.csv", board)
    if drawn or settings.drawn:
        for stale in set(drawn_files(out)) - set(drawn):  # it would show scores that are no longer in the results
            (out / stale).unlink()
        save_settings(out, replace(settings, drawn=sorted(drawn)))
    return board


def _site_files(
    out: Path, board: Scoreboard, shelf: Shelf, settings: Settings, advance: Callable[[float], None] | None
) -> Iterator[tuple[str, str]]:
    # Imported here because --no-maps needs neither folium nor the templates.
    from routeval.report.city import city_files
    from routeval.report.html import REVIEW_FILE, assets, model_colours
    from routeval.report.index import ERRORS_LISTED, by_city, index_files
    from routeval.report.pages import ANSWERS_PER_PAGE, Listing, scenario_files
    from routeval.report.review_queue import review_page

    colours = model_colours(row.model for row in board.standings)
    places = {row.model: place for place, row in enumerate(baselines_last(board.standings))}
    listings = []
    scored = set(board.scenarios)
    for scenario_id in shelf.slots:
        scenery = load_scenery(out, scenario_id)
        if scenery is None and scenario_id not in scored:  # the front page lists its errors
            continue
        title, city = (scenery.scenario.title, scenery.scenario.city) if scenery else (scenario_id, "")
        slots = sorted(shelf.slots[scenario_id], key=lambda slot: places.get(slot.model, len(places)))
        if len(slots) > ANSWERS_PER_PAGE:  # by name, or a ruling that changes the ranks would break links to a page
            slots.sort(key=lambda slot: (slot.model in BASELINE_MODELS, slot.model))
        listings.append(Listing(scenario_id, title or scenario_id, city, slots))
    listings.sort(key=lambda listing: (not listing.city, listing.city.casefold(), listing.id))

    yield from assets().items()
    for before, listing, after in zip(chain([None], listings), listings, [*listings[1:], None], strict=False):
        yield from scenario_files(listing, (before, after), load_scenery(out, listing.id), shelf, colours, settings)
        if advance:
            advance(len(listing.slots))
    for city, its_listings in by_city(listings).items():
        if city:
            yield from city_files(out, city, its_listings, shelf, colours, settings)
    yield REVIEW_FILE, review_page(board, listings, shelf, colours, settings)
    failed = (result for result in read_results(out / RESULTS_FILE) if result.status == "error")
    errors = list(islice(failed, min(ERRORS_LISTED, board.counts.errors)))
    yield from index_files(board, listings, errors, colours, settings)


def _write_exports(out: Path, board: Scoreboard, settings: Settings) -> list[str]:
    from routeval.report.geodata import write_geodata

    exports = out / "exports"
    write_results_csv(exports / "results.csv", read_results(out / RESULTS_FILE))
    write_markdown(exports / "scoreboard.md", board, settings.title)
    write_geodata(exports, read_results(out / RESULTS_FILE))
    return list(EXPORTS)

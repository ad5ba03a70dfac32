"""The map pages of one scenario. The same view shows an answer under review, a pasted one, and two runs' answers."""

import json
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from routeval.core.files import safe_name
from routeval.core.result import Result
from routeval.core.transcript import BASELINE_MODELS
from routeval.report import drawing
from routeval.report.bundle import Scenery
from routeval.report.html import city_file, link_to, render
from routeval.report.loops import LegRow, OrderRow, leg_rows, order_rows
from routeval.report.markup import ShownMessage, shown_messages
from routeval.report.saved import Answer, Shelf, Slot
from routeval.report.settings import Settings, style_url

ANSWERS_PER_PAGE = 50


@dataclass
class Listing:
    """A scenario as the report lists it."""

    id: str
    title: str
    city: str
    slots: list[Slot]
    first_page: dict[str, int] = field(init=False)  # by model

    def __post_init__(self) -> None:
        self.first_page = {}
        for index, slot in enumerate(self.slots):
            self.first_page.setdefault(slot.model, index // ANSWERS_PER_PAGE)

    @property
    def files(self) -> list[str]:
        return [self.file(page) for page in range(math.ceil(len(self.slots) / ANSWERS_PER_PAGE))]

    def file(self, page: int = 0) -> str:
        # No safe name holds a tilde, so later pages cannot take another scenario's name.
        return f"{safe_name(self.id)}{f'~{page + 1}' if page else ''}.html"

    def link(self, model: str) -> str:
        return link_to(self.file(self.first_page[model]), "model", model)

    def answers(self, shelf: Shelf) -> Iterator[tuple[int, Answer]]:
        """Each with the number of its page."""
        return ((index // ANSWERS_PER_PAGE, shelf.take(slot)) for index, slot in enumerate(self.slots))


@dataclass(frozen=True)
class Surroundings:
    """Where a page stands among others."""

    title: str
    script_file: str  # holds the `map_script`
    parents: list[tuple[str, str]] = field(default_factory=list)  # words and address
    neighbours: tuple[str | None, str | None] = (None, None)
    listing: Listing | None = None  # in a report, where answers may fill several pages and can be ruled on
    page: int = 0
    orders: list[OrderRow] = field(default_factory=list)


@dataclass(frozen=True)
class Card:
    result: Result
    messages: list[ShownMessage]
    legs: list[LegRow]
    far: str | None


def map_script(streets: list[dict[str, Any]], scenery: Scenery | None = None) -> str:
    """Defines `routevalStreets`, and makes the map with its fixed layers."""
    return f"var routevalStreets={json.dumps(streets, separators=(',', ':'))};\n{drawing.folium_script(scenery)}\n"


def trip_page(
    answers: list[Answer], scenery: Scenery | None, colours: dict[str, str], settings: Settings, around: Surroundings
) -> str:
    results = [answer.result for answer in answers]
    view, frame = None, None
    if anchors := drawing.anchor_points(scenery, results):
        frame = drawing.Frame.around(anchors)
        view = drawing.opening_view(anchors, frame, [r for r in results if r.model not in BASELINE_MODELS])
    cards, drawn = [], []
    for answer, result in zip(answers, results, strict=True):
        far = drawing.far_start(result, scenery.scenario.start, frame) if scenery and frame else None
        messages = shown_messages(answer, scenery.scenario.prompt if scenery else None)
        cards.append(Card(result, messages, leg_rows(result, scenery), far))
        drawn.append(drawing.answer_data(answer, colours[result.model], far))
    listing = around.listing
    first_pages = listing.first_page.items() if listing and not around.page else ()
    data = {
        "view": view,
        "style": style_url(settings.style),
        "places": drawing.places_data(scenery),
        "answers": drawn,
        "elsewhere": [[model, listing.file(page)] for model, page in first_pages if page and listing],
    }
    samples = Counter(slot.model for slot in listing.slots) if listing else Counter(each.model for each in results)
    values = {"scenery": scenery, "cards": cards, "samples": samples, "colours": colours, "data": data}
    return render("scenario.html", settings=settings, **vars(around), **values)


def scenario_files(
    listing: Listing,
    neighbours: tuple[Listing | None, Listing | None],
    scenery: Scenery | None,
    shelf: Shelf,
    colours: dict[str, str],
    settings: Settings,
) -> Iterator[tuple[str, str]]:
    """Each file's path in the report, and its text."""
    script_file = f"streets/{safe_name(listing.id)}.js"
    yield script_file, map_script(scenery.streets if scenery else [], scenery)
    orders = order_rows(scenery, (shelf.take(slot).result for slot in listing.slots))
    parents = [("Scoreboard", "index.html"), *([(listing.city, city_file(listing.city))] if listing.city else [])]
    before, after = (each.file() if each else None for each in neighbours)
    for page, file in enumerate(listing.files):
        answers = [shelf.take(slot) for slot in listing.slots[page * ANSWERS_PER_PAGE :][:ANSWERS_PER_PAGE]]
        around = Surroundings(listing.title, script_file, parents, (before, after), listing, page, orders)
        yield file, trip_page(answers, scenery, colours, settings, around)

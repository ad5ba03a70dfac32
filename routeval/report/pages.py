"""The map pages of one scenario."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from routeval.core.files import safe_name
from routeval.core.result import Result
from routeval.core.transcript import BASELINE_MODELS
from routeval.report import drawing
from routeval.report.bundle import Scenery
from routeval.report.html import link_to, render
from routeval.report.markup import shown_messages
from routeval.report.saved import Shelf, Slot
from routeval.report.settings import Settings, style_url

ANSWERS_PER_PAGE = 50


@dataclass
class Listing:
    """A scenario as the report lists it. Its answers are in order of the models' standing."""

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


@dataclass
class OrderRow:
    order: list[int]
    rank: int | None
    distance_m: float
    excess: float
    chosen_by: Counter[str] = field(default_factory=Counter)


def order_rows(scenery: Scenery | None, results: Iterable[Result]) -> list[OrderRow]:
    """The shortest orders of a loop, and any other that was chosen."""
    if scenery is None or not scenery.scenario.is_loop:
        return []
    rows = {
        tuple(each.order): OrderRow(each.order, rank, each.distance_m, each.excess)
        for rank, each in enumerate(scenery.orders, 1)
    }
    stops = list(range(len(scenery.scenario.stops)))
    for result in results:
        if result.order and (price := result.price) and sorted(result.order) == stops:
            row = OrderRow(result.order, price.rank, price.distance_m, price.excess)
            rows.setdefault(tuple(result.order), row).chosen_by[result.model] += 1
    return sorted(rows.values(), key=lambda row: row.distance_m)


def scenario_files(
    listing: Listing,
    neighbours: tuple[Listing | None, Listing | None],
    scenery: Scenery | None,
    shelf: Shelf,
    colours: dict[str, str],
    settings: Settings,
) -> Iterator[tuple[str, str]]:
    """Each file's path in the report, and its text."""
    streets_file = f"streets/{safe_name(listing.id)}.js"
    yield (
        streets_file,
        f"var routevalStreets={json.dumps(scenery.streets if scenery else [], separators=(',', ':'))};\n",
    )
    orders = order_rows(scenery, (shelf.take(slot).result for slot in listing.slots))
    samples = Counter(slot.model for slot in listing.slots)
    for page, file in enumerate(listing.files):
        answers = [shelf.take(slot) for slot in listing.slots[page * ANSWERS_PER_PAGE :][:ANSWERS_PER_PAGE]]
        results = [answer.result for answer in answers]
        far: list[str | None] = [None] * len(answers)
        view = None
        if anchors := drawing.anchor_points(scenery, results):
            frame = drawing.Frame.around(anchors)
            view = drawing.opening_view(anchors, frame, [r for r in results if r.model not in BASELINE_MODELS])
            if scenery:
                far = [drawing.far_start(result, scenery.scenario.start, frame) for result in results]
        data = {
            "view": view,
            "style": style_url(settings.style),
            "places": drawing.places_data(scenery),
            "answers": [drawing.answer_data(a, colours[a.result.model], f) for a, f in zip(answers, far, strict=True)],
            "elsewhere": [] if page else [[model, listing.file(n)] for model, n in listing.first_page.items() if n],
        }
        text = render(
            "scenario.html",
            settings=settings,
            listing=listing,
            neighbours=neighbours,
            scenery=scenery,
            page=page,
            cards=list(zip(results, map(shown_messages, answers), far, strict=True)),
            samples=samples,
            orders=orders,
            colours=colours,
            data=data,
            streets_file=streets_file,
            folium_script=view and drawing.folium_script(scenery, view),
        )
        yield file, text

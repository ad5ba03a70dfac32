"""What a page's map shows. folium makes the map and its fixed layers, from numbers alone, because it would run
users' text as a template; routes and every label go to the page's scripts as data."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import folium
import numpy as np

from routeval.core.geo import LonLat, Projection, bearing_deg, compass_word, great_circle_m, length_words
from routeval.core.result import Line, Result
from routeval.core.scenario import Place
from routeval.core.transcript import BASELINE_MODELS
from routeval.report.bundle import Scenery, pieces_of
from routeval.report.html import FAULT_WORDS
from routeval.report.markup import Quoter
from routeval.report.saved import Answer
from routeval.report.streets import pack_line

MIN_FAR_M = 1500.0
MIN_MARGIN_M = 500.0
INK = "#1f2429"
CLOSED = "#c1121f"


@dataclass(frozen=True)
class Frame:
    """The trip's own surroundings: its places and reference route, and a margin that routes may stray into."""

    plane: Projection
    low: tuple[float, float]
    high: tuple[float, float]

    @classmethod
    def around(cls, lonlats: Line) -> "Frame":
        plane = Projection(*lonlats[0])
        points = plane.points(lonlats)
        return cls(plane, tuple(points.min(axis=0)), tuple(points.max(axis=0)))

    @property
    def size_m(self) -> float:
        return float(np.subtract(self.high, self.low).max())

    def outside_m(self, lonlats: Line) -> Any:
        points = self.plane.points(lonlats)
        return np.hypot(*(points - points.clip(self.low, self.high)).T)


def anchor_points(scenery: Scenery | None, results: list[Result]) -> Line:
    """What the opening view must hold. Empty if there is nothing to draw."""
    if scenery:
        places = [list(place.lonlat) for place in scenery.scenario.places]
        return places + (scenery.reference.line if scenery.reference else [])
    return [point for result in results for point in _points(result)]


def _points(result: Result) -> Line:
    traced = [point for piece in pieces_of(result) for point in piece]
    return traced + [point for each in result.findings for point in each.astray or [[each.lon, each.lat]]]


def far_start(result: Result, start: Place, frame: Frame) -> str | None:
    """Such as "12.4 km southwest", if the answer starts too far off for the opening view."""
    first = next(iter(_points(result)), None)
    if first is None or frame.outside_m([first])[0] < max(MIN_FAR_M, frame.size_m / 2):
        return None
    there: LonLat = first[0], first[1]
    bearing = bearing_deg(frame.plane.point(*start.lonlat), frame.plane.point(*there))
    return f"{length_words(great_circle_m(start.lonlat, there))} {compass_word(bearing)}"


def opening_view(anchors: Line, frame: Frame, results: list[Result]) -> list[list[float]]:
    """[[south, west], [north, east]]. One answer that runs off must not shrink all the others."""
    points = np.array(anchors + [point for result in results for point in _points(result)])
    near = points[frame.outside_m(points.tolist()) <= max(MIN_MARGIN_M, frame.size_m / 4)]
    return [near.min(axis=0)[::-1].tolist(), near.max(axis=0)[::-1].tolist()]


def folium_script(scenery: Scenery | None) -> str:
    """Defines `routeMap` on the element of that id, and `referenceLayer`."""
    chart = folium.Map(location=[0, 0], tiles=None, control_scale=True, zoom_snap=0.25, min_zoom=3, max_zoom=19)
    reference = folium.FeatureGroup(control=False).add_to(chart)
    layers = []
    if scenery and scenery.reference and scenery.reference.line:
        line = _band(scenery.reference.line, opacity=0.13, weight=17)
        layers.append(line.add_to(reference))
    if scenery and scenery.closed:  # wider than a route, so that it shows beneath one
        style: dict[str, Any] = {"color": CLOSED, "weight": 14, "dash_array": "3 5", "line_cap": "butt"}
        closed = folium.PolyLine([_latlons(line) for line in scenery.closed], **style)
        layers.append(closed.add_to(chart))
    for place in scenery.scenario.places if scenery else ():
        layers.append(_extent(place).add_to(chart))
    figure: Any = chart.get_root()
    figure.render()
    script = figure.script.render()
    # folium's names are random, and the same results must give the same page.
    names = {"routeMap": chart, "referenceLayer": reference} | {f"fixed{n}": each for n, each in enumerate(layers)}
    for name, element in names.items():
        script = script.replace(element.get_name(), name)
    return "\n".join(line.strip() for line in script.splitlines() if line.strip())


def _extent(place: Place) -> Any:
    """Where counts as being there."""
    style: dict[str, Any] = {"color": INK, "weight": 1, "opacity": 0.35, "fill": True, "fill_opacity": 0.04}
    if len(place.outline) > 3 and place.outline[0] == place.outline[-1]:
        return folium.Polygon(_latlons(place.outline), **style)
    if len(place.outline) > 1:
        return _band(place.outline, opacity=0.2, weight=26)
    return folium.Circle([place.lat, place.lon], radius=place.radius_m, **style)


def _band(lonlats: Any, opacity: float, weight: int) -> Any:
    return folium.PolyLine(_latlons(lonlats), color=INK, opacity=opacity, weight=weight)


def _latlons(lonlats: Any) -> Line:
    return [[round(float(lat), 5), round(float(lon), 5)] for lon, lat in lonlats]


def places_data(scenery: Scenery | None) -> list[dict[str, Any]]:
    if scenery is None:
        return []
    scenario = scenery.scenario
    marked = [("start", "A", scenario.start), *(("stop", str(n), stop) for n, stop in enumerate(scenario.stops, 1))]
    if scenario.destination:
        marked.append(("destination", "B", scenario.destination))
        marked.extend(("branch", "b", branch) for branch in scenario.destination.branches)
    return [{"role": role, "sign": sign, "name": at.name, "at": [at.lat, at.lon]} for role, sign, at in marked]


def _gaps(result: Result) -> list[Line]:
    """The jumps that the findings mark, or else those between the pieces."""
    marked = [finding.gap for finding in result.findings if finding.gap]
    return marked or [[one[-1], other[0]] for one, other in pairwise(pieces_of(result)) if one[-1] != other[0]]


def stretches(result: Result) -> list[tuple[Line, bool]]:
    """Each step's road, and whether only a repair leads there."""
    stepped = [(step.line, step.after_repair) for step in result.steps if len(step.line) > 1]
    return stepped or [(piece, False) for piece in pieces_of(result)]


def _joined(result: Result, after_repair: bool) -> list[list[int]]:
    pieces: list[Line] = []
    for line in (line for line, is_after in stretches(result) if is_after == after_repair):
        if pieces and pieces[-1][-1] == line[0]:
            pieces[-1] += line[1:]
        else:
            pieces.append(list(line))
    return [pack_line(piece) for piece in pieces]


def answer_data(answer: Answer, colour: str, far: str | None) -> dict[str, Any]:
    result, quote = answer.result, Quoter(answer)
    steps = [
        {
            "text": quote(result.message_index, step.span),
            "road": step.road,
            "length": length_words(step.length_m) if step.length_m else None,
            "line": pack_line(step.line),
            "leg": step.leg,
            "afterRepair": step.after_repair,
        }
        for step in result.steps
    ]
    findings = [
        {
            "kind": FAULT_WORDS.get(finding.kind, finding.kind),
            "severity": finding.severity,
            "message": finding.message,
            "text": quote(finding.message_index, finding.span),
            "at": [finding.lat, finding.lon],
            "step": finding.step,
        }
        for finding in result.findings
    ]
    return {
        "id": result.id,
        "model": result.model,
        "colour": colour,
        "baseline": result.model in BASELINE_MODELS,
        "pushed": result.pushed,
        "far": far,
        "reached": _joined(result, after_repair=False),
        "repaired": _joined(result, after_repair=True),
        "astray": [pack_line(each.astray) for each in result.findings if each.astray and len(each.astray) > 1],
        "gaps": [pack_line(gap) for gap in _gaps(result)],
        "steps": steps,
        "findings": findings,
    }

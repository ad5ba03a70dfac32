"""A page with one drawing of some places, a route and the streets round them. It needs no script and no network."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from html import escape

import numpy as np

from routeval.core.geo import Points, Projection, length_words
from routeval.core.result import Line
from routeval.core.scenario import Place
from routeval.network.index import Network, RoadClass

WIDTH, HEIGHT = 1000, 720
FILLED_SHARE = 0.8
LEAST_SPAN_M = 600.0
MOST_SEGMENTS = 25_000
MOST_LABELS = 30

_STYLE = """
body{font:16px/1.5 system-ui,sans-serif;color:#1f2429;max-width:1000px;margin:1.5em auto;padding:0 1em}
h1{font-size:1.4em;margin:0} ul{list-style:none;padding:0} small{color:#555} pre{font:inherit;white-space:pre-wrap}
svg{width:100%;background:#f3f1ec;border-radius:6px} path{fill:none;stroke-linecap:round;stroke-linejoin:round}
.main{stroke:#bdb39b;stroke-width:2.4}.street{stroke:#cfcabd;stroke-width:1.2}.lane{stroke:#dfdbd1;stroke-width:.7}
.route{stroke:#0072b2;stroke-width:4.5;opacity:.85}.closed{stroke:#c1121f;stroke-width:5;stroke-dasharray:2 8}
.extent{fill:#1f2429;fill-opacity:.07;stroke:#1f2429;stroke-opacity:.4}
.stretch{stroke:#1f2429;stroke-opacity:.25;stroke-width:12}.pin{fill:#1f2429;stroke:#fff;stroke-width:2}
text{font-size:11px;text-anchor:middle;fill:#555;paint-order:stroke;stroke:#f3f1ec;stroke-width:3}
.sign{font-size:13px;font-weight:700;fill:#fff;stroke:none}.name{font-size:14px;font-weight:600;fill:#1f2429}
"""


class _View:
    """From longitude and latitude to the drawing's pixels."""

    def __init__(self, lonlats: Line) -> None:
        self.plane = Projection(*lonlats[0])
        points = self.plane.points(lonlats)
        self.centre = (points.min(axis=0) + points.max(axis=0)) / 2
        self.scale = FILLED_SHARE * float(((WIDTH, HEIGHT) / np.maximum(np.ptp(points, axis=0), LEAST_SPAN_M)).min())

    def pixels(self, lonlats: object) -> Points:
        points = self.plane.points(np.asarray(lonlats, np.float64))
        pixels: Points = (points - self.centre) * (self.scale, -self.scale) + (WIDTH / 2, HEIGHT / 2)
        return pixels

    def path(self, lonlats: object) -> str:
        return "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in self.pixels(lonlats).tolist())


def preview_page(
    title: str,
    caption: str,
    pins: Sequence[tuple[str, Place]],
    line: Line,
    network: Network | None,
    closed: frozenset[int] = frozenset(),
    directions: str = "",
) -> str:
    """`pins` pairs each place with the letter or number to show on it."""
    view = _View([[*point] for _, place in pins for point in (place.lonlat, *place.outline)] + line)
    shapes = [*_streets(network, view, closed)] if network else []
    shapes += [_extent(place, view) for _, place in pins]
    if line:
        shapes.append(f'<path class="route" d="{view.path(line)}"/>')
    shapes += [_pin(sign, place, view) for sign, place in pins]
    bar_m = 10 ** math.floor(math.log10(200 / view.scale))
    shapes.append(f'<path stroke="#555" d="M20,{HEIGHT - 22}v6h{bar_m * view.scale:.0f}v-6"/>')
    shapes.append(f'<text x="{20 + bar_m * view.scale / 2:.0f}" y="{HEIGHT - 26}">{length_words(bar_m)}</text>')
    legend = "".join(
        f'<li><b>{escape(sign)}</b> <a href="https://www.openstreetmap.org/?mlat={place.lat}&amp;mlon={place.lon}'
        f'&amp;zoom=17">{escape(place.name)}</a> <small>{place.lat}, {place.lon}</small></li>'
        for sign, place in pins
    )
    return (
        '<!DOCTYPE html>\n<html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style><h1>{escape(title)}</h1><p>{escape(caption)}</p>\n"
        f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="Map of {escape(title)}">{"".join(shapes)}</svg>\n'
        f"<ul>{legend}</ul><pre>{escape(directions)}</pre>"
        '<small>© <a href="https://www.openstreetmap.org/copyright">OpenStreetMap</a> contributors'
        "</small></html>\n"
    )


def _streets(network: Network, view: _View, closed: frozenset[int]) -> Iterator[str]:
    streets = network.streets
    ends = view.pixels(network.projection.lonlats(streets.node_xy))[streets.edge_tail].reshape(-1, 2, 2)
    seen = np.flatnonzero(np.any(np.all((ends > -100) & (ends < (WIDTH + 100, HEIGHT + 100)), axis=2), axis=1))
    seen = seen[streets.segment_class[seen] <= (RoadClass.FERRY if view.scale > 0.15 else RoadClass.STREET)]
    seen = seen[np.argsort(streets.segment_class[seen], kind="stable")[:MOST_SEGMENTS]]
    groups: dict[tuple[str, int], list[int]] = defaultdict(list)
    for segment, kind in zip(seen.tolist(), streets.segment_class[seen].tolist(), strict=True):
        style = "main" if kind <= RoadClass.SECONDARY else "street" if kind <= RoadClass.PEDESTRIAN else "lane"
        groups["closed" if segment in closed else style, int(streets.segment_road[segment])].append(segment)
    for (style, road), segments in reversed(groups.items()):
        data = "".join(view.path(network.projection.lonlats(network.shape(2 * segment))) for segment in segments)
        yield f'<path class="{style}" d="{data}"><title>{escape(network.roads[road].label)}</title></path>'

    taken: list[Points] = []
    for (_, road), segments in groups.items():
        tail, head = ends[segments[len(segments) // 2]]
        long_enough = streets.segment_length[segments].sum() * view.scale > 130
        if road and long_enough and len(taken) < MOST_LABELS and all(math.dist(tail, other) > 140 for other in taken):
            taken.append(tail)
            angle = (math.degrees(math.atan2(head[1] - tail[1], head[0] - tail[0])) + 90) % 180 - 90
            position = f"translate({tail[0]:.0f} {tail[1]:.0f}) rotate({angle:.0f})"
            yield f'<text transform="{position}" y="-5">{escape(network.roads[road].label)}</text>'


def _extent(place: Place, view: _View) -> str:
    if len(place.outline) > 1:
        style = "extent" if place.outline[0] == place.outline[-1] else "stretch"
        return f'<path class="{style}" d="{view.path(place.outline)}"/>'
    [[x, y]] = view.pixels(place.lonlat)
    return f'<circle class="extent" cx="{x:.0f}" cy="{y:.0f}" r="{place.radius_m * view.scale:.0f}"/>'


def _pin(sign: str, place: Place, view: _View) -> str:
    [[x, y]] = view.pixels(place.lonlat)
    return (
        f'<g transform="translate({x:.0f} {y:.0f})"><circle class="pin" r="12"/><text class="sign" y="5">{escape(sign)}'
        f'</text><text class="name" y="-18">{escape(place.name)}</text></g>'
    )

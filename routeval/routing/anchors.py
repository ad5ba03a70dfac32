"""Where a place meets the roads."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import shapely

from routeval.core.geo import length_words
from routeval.core.scenario import Place
from routeval.network.index import Flag, RoadClass, Snap
from routeval.routing.protocol import SNAP_SLACK_M, NoRouteError
from routeval.routing.travel import Travel
from routeval.routing.turn_graph import TurnGraph

KERB_M = 60.0  # a road this near to a place's edge serves it
BEYOND_STREET_M = 60.0
NO_STOPPING_M = 150.0  # a motorway, ramp, tunnel or ferry is seldom the way in, however near it runs
MINOR_ROAD_M = 40.0
PULL_TO_CENTRE = 0.1
ROAD_WORDS = {"drive": "road open to cars", "bike": "road open to bicycles", "walk": "street or path"}
_THROUGHWAYS = int(Flag.LINK | Flag.TUNNEL)


class Anchor(NamedTuple):
    snap: Snap
    gap_m: float  # from the place's outline, or else its point
    remoteness_m: float  # the gap, and more where it is an unlikely spot to stop


def anchors_of(place: Place, travel: Travel) -> list[Anchor]:
    """The spots where a trip to or from the place may end, likeliest first. Raises NoRouteError."""
    network, streets = travel.network, travel.network.streets
    centre = network.projection.point(*place.lonlat)
    outline = network.projection.points(place.outline).tolist() if len(place.outline) > 1 else []
    extent = max((math.dist(centre, corner) for corner in outline), default=0.0)
    for reach in (place.radius_m + BEYOND_STREET_M, place.radius_m + SNAP_SLACK_M):
        snaps = network.snap(place.lonlat, extent + reach)
        snaps = [snap for snap in snaps if travel.may_use(2 * snap.segment) or travel.may_use(2 * snap.segment + 1)]
        near = [(gap, snap) for gap, snap in zip(_gaps(snaps, outline), snaps, strict=True) if gap <= reach]
        street_gaps = [gap for gap, snap in near if _is_street(snap.segment, travel)]
        if street_gaps:
            break
    if not near:
        raise NoRouteError(_off_the_map(place, travel))
    # Past the nearest street lie only other places: the far bank of a river is not a way in.
    limit = max(place.radius_m, min(street_gaps, default=math.inf) + BEYOND_STREET_M)
    anchors = []
    for gap, snap in near:
        if gap <= limit:
            remoteness = gap + (PULL_TO_CENTRE * snap.distance_m if outline else 0.0)
            if _is_throughway(snap.segment, travel):
                remoteness += NO_STOPPING_M
            elif not _is_street(snap.segment, travel) and not streets.segment_road[snap.segment]:
                remoteness += MINOR_ROAD_M
            anchors.append(Anchor(snap, gap, remoteness))
    return sorted(anchors, key=lambda anchor: (anchor.remoteness_m, anchor.snap.segment))


def connected_anchors(places: Sequence[Place], travel: Travel, graph: TurnGraph) -> list[Anchor]:
    """One spot for each place, such that each can be reached from all the others. Raises NoRouteError."""
    choices: list[dict[int, Anchor]] = []
    for place in places:
        best: dict[int, Anchor] = {}
        for anchor in anchors_of(place, travel):
            for edge in (2 * anchor.snap.segment, 2 * anchor.snap.segment + 1):
                for state in graph.states_of(edge):
                    best.setdefault(int(graph.component[state]), anchor)
        choices.append(best)

    def merit(component: int) -> tuple[int, float]:
        served = [best[component] for best in choices if component in best]
        return -len(served), sum(anchor.remoteness_m for anchor in served)

    chosen = min(sorted({component for best in choices for component in best}), key=merit)
    if cut_off := [place.name for place, best in zip(places, choices, strict=True) if chosen not in best]:
        other = next(place.name for place, best in zip(places, choices, strict=True) if chosen in best)
        raise NoRouteError(f"the map has no way from {other} to {', '.join(cut_off)} and back")
    return [best[chosen] for best in choices]


def _gaps(snaps: list[Snap], outline: list[list[float]]) -> list[float]:
    if not outline or not snaps:
        return [snap.distance_m for snap in snaps]
    is_ring = len(outline) > 3 and outline[0] == outline[-1]
    shape = shapely.Polygon(outline) if is_ring else shapely.LineString(outline)
    gaps: list[float] = shapely.distance(shape, shapely.points([snap.point for snap in snaps])).tolist()
    return gaps


def _is_throughway(segment: int, travel: Travel) -> bool:
    streets = travel.network.streets
    fast = streets.segment_class.item(segment) in (RoadClass.MOTORWAY, RoadClass.FERRY)
    return fast or bool(streets.segment_flags.item(segment) & _THROUGHWAYS)


def _is_street(segment: int, travel: Travel) -> bool:
    ordinary = travel.network.streets.segment_class.item(segment) <= RoadClass.STREET
    return ordinary and not (travel.is_private(2 * segment) or _is_throughway(segment, travel))


def _off_the_map(place: Place, travel: Travel) -> str:
    reach = place.radius_m + SNAP_SLACK_M
    message = f"{place.name} ({place.lat}, {place.lon}) has no {ROAD_WORDS[travel.mode]} within {length_words(reach)}"
    if abs(place.lon) <= 90 and travel.network.snap(replace(place, lat=place.lon, lon=place.lat).lonlat, reach):
        return f"{message}: its latitude and longitude seem to be swapped"
    return f"{message} on this map"

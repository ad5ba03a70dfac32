"""The places of a map that a stranger could be expected to know by name."""

import re
from collections import defaultdict

import numpy as np

from routeval.core.scenario import Place
from routeval.network.index import Flag, Landmark, Network, RoadClass
from routeval.network.spelling import plain_words, spell
from routeval.scenarios.candidates import likeliest, place_at
from routeval.scenarios.gazetteer import Gazetteer
from routeval.scenarios.prominence import SIGHT, STATION, kind_words, prominence
from routeval.scenarios.streets import CORNER_RADIUS_M, SAME_CORNER_M

ENOUGH = 40
WIDEST_M = 1_200.0  # a place any wider has no one way in

_CIVIC = re.compile(
    r"amenity=(library|school|cinema|arts_centre|community_centre|place_of_worship|police|fire_station)"
    r"|leisure=(sports_centre|marina|golf_course)|tourism=(hotel|viewpoint)|historic=.*|place=(suburb|hamlet)"
)
_NO_DOOR = re.compile(r"(natural|landuse)=.*|place=(island|islet|locality|county|state|country|region|sea)|")


def well_known_places(network: Network) -> list[Place]:
    """Sights and stations; where those are few, civic buildings too, and then the crossings of main streets.

    Each name means one place on the map. The order depends only on the map.
    """
    gazetteer = Gazetteer(network)
    places: dict[tuple[str, ...], Place] = {}
    for wanted in (0, 1, 2):
        for landmark in network.landmarks if len(places) < ENOUGH else ():
            if landmark.names and _fame(landmark) == wanted and _has_own_name(landmark):
                meant = likeliest(gazetteer.named(landmark.names[0], exactly=True))
                place = gazetteer.place_of(landmark, landmark.names[0])
                if len(meant) == 1 and meant[0].place.lonlat == place.lonlat:
                    places[plain_words(landmark.names[0])] = place
    found = sorted(places.values(), key=lambda place: place.name)
    for widest in (RoadClass.SECONDARY, RoadClass.STREET):
        if len(corners := _corners(network, widest) if len(found) < ENOUGH else []) + len(found) >= ENOUGH:
            break
    return found + corners


def _fame(landmark: Landmark) -> int | None:
    """0 for the best known; None for what nobody gives directions to."""
    is_minor = landmark.kind in ("leisure=park", "aeroway=aerodrome") and landmark.radius_m < 150
    if prominence(landmark) in (SIGHT, STATION):
        return int(is_minor and not landmark.notable)
    if prominence(landmark) > STATION or _NO_DOOR.fullmatch(landmark.kind):
        return None
    is_civic = bool(_CIVIC.fullmatch(landmark.kind))
    return 3 - is_civic - landmark.notable if is_civic or landmark.notable else None


def _has_own_name(landmark: Landmark) -> bool:
    """ "Museum" and "7" name nothing."""
    name = landmark.names[0]
    is_generic = set(plain_words(name)) <= set(plain_words(kind_words(landmark)))
    return 4 <= len(name) <= 60 and not is_generic and not name.islower() and landmark.radius_m <= WIDEST_M


def _corners(network: Network, smallest: RoadClass) -> list[Place]:
    streets = network.streets
    plain = streets.segment_flags & int(Flag.LINK | Flag.BRIDGE | Flag.TUNNEL) == 0
    chosen = plain & (streets.segment_class >= RoadClass.TRUNK) & (streets.segment_class <= smallest)
    names_at: dict[int, set[str]] = defaultdict(set)
    for edge in np.flatnonzero(np.repeat(chosen, 2)).tolist():
        names_at[int(streets.edge_tail[edge])].update(network.road_of(edge).names[:1])
    nodes_of: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for node, names in names_at.items():
        is_junction = streets.out_start[node + 1] - streets.out_start[node] > 2
        if is_junction and len(names) == 2 and len({spell(name).key for name in names}) == 2:
            nodes_of[tuple(sorted(names))].append(node)
    return [
        place_at(network, " & ".join(names), tuple(streets.node_xy[min(nodes)].tolist()), CORNER_RADIUS_M)
        for names, nodes in sorted(nodes_of.items())
        if np.ptp(streets.node_xy[nodes], axis=0).max() < SAME_CORNER_M
    ]

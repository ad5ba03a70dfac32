"""The ways that a route may set out."""

from collections.abc import Iterator
from itertools import islice

from routeval.core.geo import bearing_deg, turn_deg
from routeval.network.index import Snap
from routeval.network.junctions import JUNCTION_M, VIEW_M
from routeval.network.names import Matches
from routeval.network.view import Arm, StreetView
from routeval.trace.costs import Costs
from routeval.trace.following import Visit, travel
from routeval.trace.mapped import MappedPlace
from routeval.trace.readings import Label, Reader
from routeval.trace.turning import WRONG_SIDE

NEAREST_NAMED = 3  # segments, which covers both halves of a dual carriageway
NEAREST_UNNAMED = 8
MAX_FROM_THE_RIM = 6
MAX_LOOKED_AT = 80
OFF_THE_ROAD_M = 30.0  # a start this far from a road has a left and a right
UNNAMED_DOOR = 4  # how much more the way from the door counts, to a road that the words do not name


def start_labels(reader: Reader, index: int, spent: float) -> Iterator[Label]:
    """The readings that begin with this manoeuvre."""
    costs, start, manoeuvre = reader.costs, reader.start, reader.manoeuvre(index)
    view, named = reader.views(manoeuvre.mode), manoeuvre.is_named
    arms = _first_arms(view, start, manoeuvre.roads if named else None)
    arms += _first_arms(view, start, manoeuvre.roads) if manoeuvre.hinted else []
    nearest_m = min((snap.distance_m for snap, _ in arms), default=0.0)
    minor_way = costs.minor_way / (1 if view.mode == "walk" else 2)
    for snap, arm in arms:
        behind_m = arm.length_m - snap.offset_m if arm.edge & 1 else snap.offset_m
        first = travel(view, costs, None, arm, -behind_m, 0.0)
        door_m = snap.distance_m - nearest_m + 2 * start.beyond_m(snap.point)
        cost = spent + first.cost + (manoeuvre.roads[arm.road] if named else minor_way * (not arm.is_street))
        cost += costs.door_per_100m * door_m / 100 * (1 if arm.road in manoeuvre.roads else UNNAMED_DOOR)
        first.cost, is_wrong = 0.0, False
        if manoeuvre.side * turn_deg(bearing_deg(start.point, snap.point), arm.bearing_deg) < 0:
            is_wrong = snap.distance_m > OFF_THE_ROAD_M and manoeuvre.heading_deg is None
            cost += costs.wrong_side if is_wrong else costs.unseen / 2
        yield Label(index, cost, None, first, None, None, WRONG_SIDE * is_wrong, int(is_wrong), start=snap.point)


def misnamed_start(setting_out: Label, costs: Costs) -> Label:
    """The first road is misnamed, so any at the start may be meant."""
    assert setting_out.first
    first, cost = Visit(setting_out.first.arm, None, setting_out.first.metres), setting_out.cost + costs.misnamed
    return Label(0, cost, None, first, repairs=("misnamed",), repaired=1, start=setting_out.start)


def _first_arms(view: StreetView, start: MappedPlace, roads: Matches | None) -> list[tuple[Snap, Arm]]:
    """Each way along the nearest streets or, for named roads, also inward from where they enter the start's circle."""
    if roads is None:
        near = ((snap, view.arm(2 * snap.segment)) for snap in start.snaps)
        usable = islice(
            ((snap, arm) for snap, arm in near if arm.breach != "no_access" and not arm.is_pavement), MAX_LOOKED_AT
        )
        ranked = sorted(usable, key=lambda pair: pair[0].distance_m + JUNCTION_M * (not pair[1].is_street))
        return [(snap, view.arm(arm.edge + way)) for snap, arm in ranked[:NEAREST_UNNAMED] for way in (0, 1)]
    snaps = [snap for snap, road in zip(start.snaps, start.roads, strict=True) if road in roads]
    nearest = [(snap, view.arm(2 * snap.segment + way)) for snap in snaps[:NEAREST_NAMED] for way in (0, 1)]
    nearest += _lawful_twin(view, snaps, [arm for _, arm in nearest])
    inside = [snap for snap in snaps[NEAREST_NAMED:MAX_LOOKED_AT] if not start.beyond_m(snap.point)]
    arms = [(snap, view.arm(2 * snap.segment + way)) for snap in inside for way in (0, 1)]
    led_into = {other.edge for _, arm in (*nearest, *arms) if not arm.breach for other, _ in view.onward(arm)}
    return (
        nearest + [(snap, arm) for snap, arm in arms if arm.edge not in led_into and not arm.breach][:MAX_FROM_THE_RIM]
    )


def _lawful_twin(view: StreetView, snaps: list[Snap], nearest: list[Arm]) -> list[tuple[Snap, Arm]]:
    """The far half of a wide dual carriageway, where the nearest pieces are all one way."""
    lawful = [arm for arm in nearest if not arm.breach]
    for snap in snaps[NEAREST_NAMED:MAX_LOOKED_AT] if len(lawful) < len(nearest) else ():
        if snap.distance_m > snaps[0].distance_m + VIEW_M:
            break
        for arm in (view.arm(2 * snap.segment), view.arm(2 * snap.segment + 1)):
            if not arm.breach and all(abs(turn_deg(other.bearing_deg, arm.bearing_deg)) > 90 for other in lawful):
                return [(snap, arm)]
    return []

"""The arms that a route may set out on."""

from itertools import islice

from routeval.network.index import Snap
from routeval.network.junctions import JUNCTION_M
from routeval.network.names import Matches
from routeval.network.view import Arm, StreetView
from routeval.trace.mapped import MappedPlace

NEAREST_NAMED = 3  # segments, which covers both halves of a dual carriageway
NEAREST_UNNAMED = 8
MAX_FROM_THE_RIM = 6
MAX_LOOKED_AT = 80


def first_arms(view: StreetView, start: MappedPlace, roads: Matches | None) -> list[tuple[Snap, Arm]]:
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
    inside = [snap for snap in snaps[NEAREST_NAMED:MAX_LOOKED_AT] if not start.beyond_m(snap.point)]
    arms = [(snap, view.arm(2 * snap.segment + way)) for snap in inside for way in (0, 1)]
    led_into = {other.edge for _, arm in (*nearest, *arms) if not arm.breach for other, _ in view.onward(arm)}
    return (
        nearest + [(snap, arm) for snap, arm in arms if arm.edge not in led_into and not arm.breach][:MAX_FROM_THE_RIM]
    )

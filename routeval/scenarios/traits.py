"""What makes a trip hard to describe."""

from dataclasses import replace
from itertools import groupby
from typing import Literal

import numpy as np

from routeval.core.scenario import Mode
from routeval.network.index import AGAINST, Flag, Network, RoadClass
from routeval.routing.builtin import BuiltinRouter, Walk

Trait = Literal["one-way trap", "freeway exit", "water crossing", "loop"]

TRAP_SAVING_M = 150.0
TRAP_AGAINST_M = 80.0
SPAN_M = 60.0
CLEAR_BELOW_M = 35.0


def lawless_router(network: Network, mode: Mode) -> BuiltinRouter:
    """One that ignores the one-way signs of ordinary streets."""
    streets = network.streets
    ordinary = (streets.segment_class > RoadClass.TRUNK) & (
        streets.segment_flags & int(Flag.LINK | Flag.ROUNDABOUT) == 0
    )
    rules = np.where(np.repeat(ordinary, 2), streets.edge_rules & ~np.uint16(AGAINST[mode]), streets.edge_rules)
    return BuiltinRouter(replace(network, streets=streets._replace(edge_rules=rules)), mode)


def traits_of(walk: Walk, tempting: Walk | None, router: BuiltinRouter) -> list[Trait]:
    """`tempting` is the lawless router's way between the same places."""
    streets = router.network.streets
    segments = np.array(walk.edges) >> 1
    on_freeway = (streets.segment_class[segments] == RoadClass.MOTORWAY) & (
        streets.segment_flags[segments] & int(Flag.LINK) == 0
    )
    found: dict[Trait, bool] = {
        "one-way trap": tempting is not None and _is_trap(walk, tempting, router),
        "freeway exit": bool(on_freeway.any() and not on_freeway[-1]),
        "water crossing": _crosses_water(walk, router.network),
    }
    return [trait for trait, holds in found.items() if holds]


def _is_trap(walk: Walk, tempting: Walk, router: BuiltinRouter) -> bool:
    streets, edges = router.network.streets, np.array(tempting.edges)
    against = edges[(streets.edge_rules[edges] & int(AGAINST[router.travel.mode])) > 0]
    saving_m = router.measure(walk)[0] - router.measure(tempting)[0]
    return bool(saving_m >= TRAP_SAVING_M and streets.segment_length[against >> 1].sum() >= TRAP_AGAINST_M)


def _crosses_water(walk: Walk, network: Network) -> bool:
    """The index has no water. A ferry counts, and so does a long bridge with a span that has no road below."""
    streets = network.streets
    if (streets.segment_class[np.array(walk.edges) >> 1] == RoadClass.FERRY).any():
        return True

    def is_bridge(segment: int) -> bool:
        return bool(streets.segment_flags[segment] & int(Flag.BRIDGE))

    for bridged, run in groupby((edge >> 1 for edge in walk.edges), key=is_bridge):
        segments = list(run)
        if bridged and streets.segment_length[segments].sum() >= SPAN_M:
            for segment in segments:
                middle = network.projection.lonlat(*network.shape(2 * segment)[[0, -1]].mean(axis=0))
                below = [snap.segment for snap in network.snap(middle, CLEAR_BELOW_M) if not is_bridge(snap.segment)]
                if (streets.segment_class[below] == RoadClass.FERRY).all():
                    return True
    return False

"""A loop cut into legs by the map alone, for text whose titles and arrivals do not show where they end."""

from collections.abc import Callable, Iterator

from routeval.steps.model import Step
from routeval.trace.ground import Ground
from routeval.trace.moves import Gazetteer
from routeval.trace.plan import LAST_METRES
from routeval.trace.tracer import Trace

MAX_TRACES = 40

Cut = tuple[int, int, Trace]  # the index of the step after a leg, the place that it reaches, and its trace
Tracer = Callable[[list[Step], int, int], Trace]  # of steps, from one place to another


def cut_by_map(steps: list[Step], ground: Ground, traced: Tracer) -> list[Cut]:
    """Each leg ends at the first stop that its roads reach without a break. Empty unless every stop is reached."""
    ends = list(_possible_ends(steps, ground))
    cuts: list[Cut] = []
    first, here, budget = 0, 0, MAX_TRACES
    while len(cuts) < len(ground.sites) - 1:
        best: Cut | None = None
        for end, place in ends:
            is_open = end > first and all(place != cut[1] for cut in cuts) and (best is None or place == best[1])
            if not is_open or budget == 0 or (best and end > best[0] + 2):
                continue
            budget -= 1
            leg = traced(steps[first:end], here, place)
            if _reaches(leg, ground, place) and (best is None or leg.path.cost < best[2].path.cost):
                best = end, place, leg
        if best is None:
            return []
        cuts.append(best)
        first, here, _ = best
    return [*cuts, (len(steps), 0, traced(steps[first:], here, 0))] if first < len(steps) else []


def _possible_ends(steps: list[Step], ground: Ground) -> Iterator[tuple[int, int]]:
    """After each step whose road runs by a stop."""
    gazetteer, network = Gazetteer(ground.network, ground.names), ground.network
    near = [
        set(network.streets.segment_road[network.segments_near(site.point, site.reach_m + LAST_METRES)].tolist())
        for site in ground.sites
    ]
    roads: set[int] = set()
    for at, step in enumerate(steps):
        turned_at = [clue.name for clue in steps[at - 1].clues if clue.role == "end" and clue.name] if at else []
        names = step.roads or (turned_at if step.is_manoeuvre else [])
        roads = set(gazetteer.roads(names)) if names else roads
        yield from ((at + 1, place) for place in range(1, len(near)) if roads & near[place])


def _reaches(leg: Trace, ground: Ground, place: int) -> bool:
    lines = [stretch.line for stretch in leg.path.stretches if stretch.visits]
    is_there = bool(lines) and ground.sites[place].beyond_m(lines[-1][-1]) < LAST_METRES
    return is_there and all(fault.severity != "break" for fault in leg.faults)

"""The repairs on the winning path, as faults that a person can check."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from routeval.geo import Point, bearing_deg, compass_word, length_words
from routeval.network.index import Flag, NodeFlag, RoadClass
from routeval.results.model import FaultKind, Severity
from routeval.steps.model import Span
from routeval.trace import records as r
from routeval.trace.binding import Binding
from routeval.trace.ground import Ground, Site
from routeval.trace.path import Path, Stretch, Visit
from routeval.trace.plan import LAST_METRES, VAGUE_M, JudgedAs

FEW_BLOCKS_M = 400.0
TOWN_M = 1500.0
WRONG_WAY_BREAK_M = 900.0
UNSEEN_M = 25.0  # a rule broken for less than this is the map's own detail
UNTOLD_STREET_M = 70.0


@dataclass(frozen=True)
class Fault:
    kind: FaultKind
    severity: Severity
    message: str
    move: int
    span: Span
    point: Point
    gap: tuple[Point, Point] | None = None
    off_map: bool = False  # the map ends here, so the model is not to blame


class Inspector:
    """Reads one path. `faults` gives them in the order of the route."""

    def __init__(self, path: Path, binding: Binding, ground: Ground, start: Site, end: Site, mode: JudgedAs) -> None:
        self._stretches, self._binding, self._ground, self._start, self._end, self._mode = path.stretches, binding, ground, start, end, mode
        self._network, self._streets = ground.network, ground.network.streets
        self._trip_m = max(math.dist(start.point, end.point), 1.0)

    def faults(self) -> list[Fault]:
        found: list[Fault] = []
        before: Stretch | None = None
        skipped: list[int] = []
        for index, stretch in enumerate(self._stretches):
            if not stretch.visits:
                skipped.append(index)
                continue
            found += self._join(before, skipped, index)
            found += self._turn(before, index)
            found += self._rules(index)
            before, skipped = stretch, []
        found += self._arrival(before, skipped)
        return _one_per_slip(found)

    def _fault(self, kind: FaultKind, severity: Severity, message: str, index: int, point: Point, gap: tuple[Point, Point] | None = None, span: Span | None = None) -> Fault:
        return Fault(kind, severity, message, index, span or self._stretches[index].move.spans[0], point, gap)

    def _road(self, stretch: Stretch, *, last: bool = False) -> str:
        return road_label(self._ground, stretch, last=last)

    def _node_point(self, edge: int) -> Point:
        x, y = self._streets.node_xy[self._streets.edge_tail[edge]].tolist()
        return x, y

    def _severity(self, a: Point, b: Point) -> Severity:
        """A reader recovers from a few blocks, and on a long trip from anything within the town at either end."""
        gap = math.dist(a, b)
        town = min(TOWN_M, self._trip_m / 6)
        near_an_end = any(max(site.beyond_m(a), site.beyond_m(b)) < town for site in (self._start, self._end))
        return "local" if gap < min(FEW_BLOCKS_M, max(150.0, self._trip_m / 5)) or near_an_end else "break"

    def _slips(self, skipped: list[int]) -> list[int]:
        return [i for i in skipped if (move := self._stretches[i].move).unknown or (move.is_named and not move.optional)]

    def _vague_span(self, indices: list[int]) -> Span | None:
        return next((span for i in indices if (span := self._stretches[i].move.vague)), None)

    def _join(self, before: Stretch | None, skipped: list[int], index: int) -> Iterator[Fault]:
        stretch = self._stretches[index]
        here = stretch.line[0]
        there = before.line[-1] if before else self._start.point
        jumped = bool(stretch.repairs & r.JUMP)
        gap_m = (math.dist(there, here) if before else self._start.beyond_m(here)) if jumped else 0.0
        gap = (there, here) if jumped else None
        severity = self._severity(there, here) if jumped else "local"
        slips = self._slips(skipped)
        for slip in slips:
            yield self._misfit(slip, before, there, severity, gap if slip == slips[0] else None)
        if unknown := stretch.move.unknown:
            if any(self._streets.segment_road[visit.edge >> 1] for visit in stretch.on_road if visit.length_m > 10):
                message = f"there is no {unknown.text} here; the road is {self._road(stretch)}"
                yield self._fault("unknown_road", self._severity(here, stretch.line[-1]), message, index, here)
            else:
                yield self._fault("unknown_road", "local", f"there is no {unknown.text} on the map", index, here)
        if slips:
            return
        road = self._road(stretch)
        vague = self._vague_span([*skipped, index])
        if not jumped:
            untold = [v for v in stretch.visits if v.phase == r.JOINING and self._is_other_street(v, before, stretch)]
            if before and not vague and sum(visit.length_m for visit in untold) > UNTOLD_STREET_M:
                link = self._network.road_of(max(untold, key=lambda visit: visit.length_m).edge).label
                yield self._fault("no_connection", "local", f"{self._road(before, last=True)} does not meet {road}; {link} lies between", index, here)
        elif before and self._at_map_edge(before) and self._at_map_edge(stretch, start=True):
            yield Fault("no_connection", "note", "the route leaves the map and comes back", index, stretch.move.spans[0], there, gap, off_map=True)
        elif vague and (before or gap_m < max(3000.0, self._trip_m / 2)):
            severity = "note" if gap_m <= VAGUE_M else severity
            yield self._fault("missing_steps", severity, f"the way to {road}, {length_words(gap_m)}, is left to the reader", index, there, gap, vague)
        elif before:
            message = f"{self._road(before, last=True)} does not meet {road}; " + (f"closest {length_words(gap_m)}" if gap_m > 40 else "there is no way from one to the other here")
            if stretch.move.step.becomes:
                message = f"{self._road(before, last=True)} does not become {road}; closest {length_words(gap_m)}"
                severity = "break" if gap_m > 150 and self._end.beyond_m(here) > FEW_BLOCKS_M / 2 else severity
            yield self._fault("no_connection", severity, message, index, there, gap)
        elif gap_m > max(VAGUE_M * 2, self._trip_m / 4):
            yield self._fault("wrong_start", "break", f"it starts on {road}, {length_words(gap_m)} from {self._start.name}", index, here, gap)
        else:
            message = f"it does not say how to reach {road}, {length_words(gap_m)} from {self._start.name}"
            yield self._fault("missing_steps", "note" if gap_m < 250 else "local", message, index, here, gap)

    def _is_other_street(self, visit: Visit, before: Stretch | None, stretch: Stretch) -> bool:
        segment = visit.edge >> 1
        road = int(self._streets.segment_road[segment])
        connector = self._streets.segment_flags[segment] & (Flag.LINK | Flag.ROUNDABOUT) or self._streets.segment_class[segment] >= RoadClass.PEDESTRIAN
        return bool(road and not connector and road not in stretch.move.matches and not (before and road in before.move.matches))

    def _at_map_edge(self, stretch: Stretch, *, start: bool = False) -> bool:
        edge = stretch.visits[0].edge if start else stretch.visits[-1].edge ^ 1
        return bool(self._streets.node_flags[self._streets.edge_tail[edge]] & NodeFlag.MAP_EDGE)

    def _misfit(self, index: int, before: Stretch | None, point: Point, severity: Severity, gap: tuple[Point, Point] | None) -> Fault:
        """A step that fits nothing."""
        move = self._stretches[index].move
        if move.unknown:
            return self._fault("unknown_road", severity, f"there is no {move.unknown.text} on the map", index, point, gap)
        closest = min(math.dist(point, self._node_point(2 * int(s))) for road in move.matches for s in self._network.segments_of(road)[:200])
        if closest > TOWN_M:
            return self._fault("unknown_road", severity, f"{move.name} is nowhere near: {length_words(closest)} away", index, point, gap)
        origin = self._road(before, last=True) if before else self._start.name
        return self._fault("no_connection", severity, f"{move.name} is not on the way from {origin} to the next step", index, point, gap)

    def _turn(self, before: Stretch | None, index: int) -> Iterator[Fault]:
        stretch = self._stretches[index]
        move, step, road = stretch.move, stretch.move.step, self._road(stretch)
        entry = self._node_point(stretch.on_road[0].edge) if before else stretch.line[0]
        actual = compass_word(bearing_deg(entry, stretch.line[-1]))
        if stretch.repairs & r.WRONG_HEADING and move.heading_deg is not None and stretch.length_m > UNSEEN_M:
            said = compass_word(move.heading_deg)
            main_road = stretch.length_m > max(1000.0, 0.35 * self._trip_m) and not stretch.repairs & r.WRONG_SIDE
            if main_road and self._end.beyond_m(stretch.line[-1]) < self._end.beyond_m(entry):
                yield self._fault("reversed", "break", f"{said} on {road} leads away from {self._end.name}; the way is {actual}", index, entry)
            else:
                yield self._fault("wrong_side", "local", f"the way along {road} is {actual}, not {said}", index, entry)
        elif stretch.repairs & r.WRONG_SIDE:
            other = "left" if step.turn == "right" else "right"
            yield self._fault("wrong_side", "local", f"the turn onto {road} is {other}, not {step.turn}", index, entry)
        elif stretch.repairs & r.U_TURN:
            turn = next(visit for visit in stretch.visits if visit.repairs & r.U_TURN)
            yield self._fault("wrong_side", "local", f"this leads the wrong way along {road}, and needs a U-turn", index, self._node_point(turn.edge))
        if stretch.repairs & r.WRONG_EXIT:
            signs = (self._network.signs[self._streets.edge_sign[visit.edge]] for visit in stretch.visits)
            number = next((sign.exits[0] for sign in signs if sign.exits), "another")
            yield self._fault("wrong_exit", "local", f"the exit is {number}, not {step.exit}", index, stretch.line[0])
        if stretch.repairs & r.WRONG_COUNT:
            yield self._fault("wrong_exit", "local", f"{road} is not exit {step.roundabout_exit} of this roundabout", index, entry)

    def _rules(self, index: int) -> Iterator[Fault]:
        stretch = self._stretches[index]
        if not stretch.repairs & (r.WRONG_WAY | r.NO_ACCESS | r.BANNED_TURN):
            return
        for repair in (r.WRONG_WAY, r.NO_ACCESS, r.BANNED_TURN):
            visits = [visit for visit in stretch.visits if visit.repairs & repair]
            if not visits:
                continue
            first, metres = visits[0], sum(visit.length_m for visit in visits)
            point = stretch.line[0] if first is stretch.visits[0] else self._node_point(first.edge)
            road = self._network.road_of(max(visits, key=lambda visit: visit.length_m).edge).label
            severity: Severity = "note" if metres < UNSEEN_M else "local" if metres < WRONG_WAY_BREAK_M else "break"
            if repair == r.BANNED_TURN:
                yield self._fault("banned_turn", "local", f"the turn onto {self._road(stretch)} is banned here", index, point)
            elif repair == r.WRONG_WAY:
                lawful = compass_word(float(self._streets.edge_bearing[first.edge]) + 180)
                message = f"{road} is one-way {lawful}bound here; this goes {length_words(metres)} against it"
                yield self._fault("wrong_way", severity, message, index, point)
            else:
                who = {"drive": "cars", "bike": "bicycles", "walk": "walkers", "none": "all traffic"}[self._mode]
                closed = first.edge >> 1 in self._ground.closed
                at_the_door = not closed and all(any(site.beyond_m(self._node_point(v.edge ^ end)) == 0 for site in (self._start, self._end)) for v in visits for end in (0, 1)) and metres < 200
                severity = "break" if closed else "note" if at_the_door else "local" if severity == "note" else severity
                yield self._fault("no_access", severity, f"{road} is closed" + ("" if closed else f" to {who} here"), index, point)

    def _arrival(self, last: Stretch | None, skipped: list[int]) -> Iterator[Fault]:
        end = last.line[-1] if last else self._start.point
        beyond = self._end.beyond_m(end)
        slips = self._slips(skipped)
        severity = self._severity(end, self._end.point) if beyond > FEW_BLOCKS_M / 2 else "local"
        for slip in slips:
            yield self._misfit(slip, last, end, severity, None)
        if slips or beyond <= LAST_METRES or not self._stretches:
            return
        index = max((i for i, stretch in enumerate(self._stretches) if stretch.visits), default=len(self._stretches) - 1)
        vague = self._vague_span(skipped) or self._binding.vague_end
        span = self._stretches[index].move.spans[-1]
        if vague:
            severity = "note" if beyond <= VAGUE_M else severity
            yield self._fault("missing_steps", severity, f"the last {length_words(beyond)} to {self._end.name} is left to the reader", index, end, None, vague)
            return
        project = self._network.projection.point
        branch = next((b for b in self._end.place.branches if math.dist(project(*b.lonlat), end) < b.radius_m + LAST_METRES), None)
        if branch:
            yield self._fault("wrong_destination", "break", f"it leads to a farther {branch.name}, {length_words(beyond)} from the nearest", index, end, None, span)
        else:
            where = f" on {self._road(last, last=True)}" if last else ""
            yield self._fault("wrong_destination", severity, f"it ends{where}, {length_words(beyond)} from {self._end.name}", index, end, None, span)


def road_label(ground: Ground, stretch: Stretch, *, last: bool = False) -> str:
    """The map's name for the road of a stretch: the one travelled farthest, or the last."""
    visits = stretch.on_road
    roads = ground.network.streets.segment_road[[visit.edge >> 1 for visit in visits]].tolist()
    named = [(road, visit) for road, visit in zip(roads, visits, strict=True) if road in stretch.move.matches] or list(zip(roads, visits, strict=True))
    lengths = [(sum(visit.length_m for _, visit in group), road) for road, group in groupby(named, key=lambda pair: pair[0])]
    road = lengths[-1][1] if last else max(lengths, key=lambda pair: (pair[1] != 0, pair[0]))[1]
    if road == 0 and ground.network.streets.segment_flags[visits[0].edge >> 1] & Flag.LINK:
        return "the ramp"
    return ground.network.roads[road].label


def _one_per_slip(faults: list[Fault]) -> list[Fault]:
    """A rule broken along several steps of one road is one fault."""
    kept: list[Fault] = []
    for fault in faults:
        repeats = kept and kept[-1].kind == fault.kind and fault.kind in ("wrong_way", "no_access") and fault.move == kept[-1].move + 1 and kept[-1].message.split(" is ")[0] == fault.message.split(" is ")[0]
        if not repeats or kept[-1].severity == "note":
            kept.append(fault)
    return kept

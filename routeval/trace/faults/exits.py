"""The wrong exit: by number, by sign, or by count at a roundabout."""

from collections.abc import Iterator
from itertools import groupby, takewhile

from routeval.core.geo import length_words
from routeval.network.index import AGAINST, BARRED, Flag, RoadClass
from routeval.trace import records as r
from routeval.trace.path import Stretch, Visit, metres_of
from routeval.trace.survey import TOWN_M, Fault, Survey

EXIT_SERVES_M = 800.0


def exit_faults(survey: Survey, skipped: list[int], index: int) -> Iterator[Fault]:
    stretch = survey.stretches[index]
    step = stretch.move.step
    told = [i for i in (*skipped, index) if survey.stretches[i].move.step.exit]
    visits = _ramp_already_taken(survey, index) + stretch.visits if told else []
    if told and (number := _exit_taken(survey, visits)):
        said = survey.stretches[told[0]].move.step.exit
        signs = survey.ground.names.signs
        taken = signs.with_exit(number) | {int(survey.streets.edge_sign[visit.edge]) for visit in visits}
        unchecked = told[0] != index or not (step.tentative or stretch.move.is_named)
        if stretch.repairs & r.WRONG_EXIT or (unchecked and not taken & signs.with_exit(said or "")):
            yield survey.fault("wrong_exit", "local", f"the exit is {number}, not {said}", told[0], stretch.line[0])
            return
    if stretch.repairs & r.WRONG_COUNT or _is_miscounted(survey, index):
        message = f"{survey.road(stretch)} is not exit {step.roundabout_exit} of this roundabout"
        yield survey.fault("wrong_exit", "local", message, index, survey.tail(stretch.on_road[0].edge))
    for i in (*skipped, index):
        yield from _wrong_sign(survey, i, stretch)
    yield from _other_exit_signed(survey, index)
    yield from _reached_by_doubling_back(survey, index)
    yield from _of_another_freeway(survey, index)


def _is_miscounted(survey: Survey, index: int) -> bool:
    """The search counts only an arc that lies between two roads, and not one that it took as part of either."""
    stretch, streets = survey.stretches[index], survey.streets
    said, before = stretch.move.step.roundabout_exit, survey.stretches[index - 1] if index else None
    if not said or not before or not before.visits or stretch.repairs:
        return False

    def connects(visit: Visit) -> bool:
        return bool(streets.segment_flags[visit.edge >> 1] & (Flag.LINK | Flag.ROUNDABOUT))

    junction = [*list(takewhile(connects, reversed(before.visits)))[::-1], *takewhile(connects, stretch.visits)]
    circling = groupby(junction, key=lambda visit: bool(streets.segment_flags[visit.edge >> 1] & Flag.ROUNDABOUT))
    arcs = [list(visits) for is_arc, visits in circling if is_arc]
    if len(arcs) != 1:
        return False
    passed = [_ways_out(survey, visit.edge) for visit in arcs[0][1:]]
    fewest = 1 + sum(any(streets.segment_class[edge >> 1] < RoadClass.SERVICE for edge in ways) for ways in passed)
    return not fewest <= said <= 1 + sum(map(len, passed))


def _ways_out(survey: Survey, edge: int) -> list[int]:
    """The exits of a roundabout at the tail of one of its edges."""
    streets = survey.streets
    node = streets.edge_tail[edge]
    edges = streets.out_edges[streets.out_start[node] : streets.out_start[node + 1]].tolist()
    lawful = (edge for edge in edges if not streets.edge_rules[edge] & (AGAINST["drive"] | BARRED["drive"]))
    return [edge for edge in lawful if not streets.segment_flags[edge >> 1] & Flag.ROUNDABOUT]


def _of_another_freeway(survey: Survey, index: int) -> Iterator[Fault]:
    """The search reached a named exit by a freeway that the words never take."""
    stretch, streets = survey.stretches[index], survey.streets
    before = survey.stretches[index - 1] if index else None
    if not before or not before.visits or stretch.move.matches or not stretch.move.step.ramp:
        return
    number = survey.family(before.visits[-1].edge)[1]
    main = [v for v in stretch.visits if survey.is_named_street(v.edge) and survey.family(v.edge)[1] not in (0, number)]
    other = [visit for visit in main if streets.segment_class[visit.edge >> 1] == RoadClass.MOTORWAY]
    signed = {road for name in stretch.move.sign_names for road in survey.ground.names.roads.match(name.text)}
    if number and signed and metres_of([visit for visit in other if visit.road not in signed]) > TOWN_M:
        message = f"this exit is on {survey.longest_road(other)}, not on {survey.road(before, last=True)}"
        yield survey.fault("no_connection", "break", message, index, stretch.line[0])


def _reached_by_doubling_back(survey: Survey, index: int) -> Iterator[Fault]:
    """An exit that only the other carriageway has: the search drove on, turned round, and came back for it."""
    stretch, classes = survey.stretches[index], survey.streets.segment_class
    if not index or not stretch.move.step.ramp or stretch.move.matches:
        return
    came_by = {visit.road for visit in survey.stretches[index - 1].on_road} - {0}
    again = [v for v in stretch.visits if v.road in came_by and classes[v.edge >> 1] == RoadClass.MOTORWAY]
    if metres_of([visit for visit in again if visit.phase == r.RENAMED]) > TOWN_M:
        message = f"{survey.road(survey.stretches[index - 1], last=True)} has no such exit in this direction"
        yield survey.fault("wrong_exit", "local", message, index, survey.tail(again[-1].edge ^ 1))


def _ramp_already_taken(survey: Survey, index: int) -> list[Visit]:
    """A ramp that bears its freeway's number may be travelled as the end of the step before."""
    before = survey.stretches[index - 1] if index else None
    if before is None or before.move.step.ramp:
        return []
    flags = survey.streets.segment_flags
    return list(takewhile(lambda visit: flags[visit.edge >> 1] & Flag.LINK, reversed(before.visits)))[::-1]


def _exit_taken(survey: Survey, visits: list[Visit]) -> str | None:
    signs = (survey.network.signs[survey.streets.edge_sign[visit.edge]] for visit in visits[:40])
    return next((sign.exits[0] for sign in signs if sign.exits), None)


def _wrong_sign(survey: Survey, index: int, stretch: Stretch) -> Iterator[Fault]:
    """ "The Oak Street exit" is wrong where the ramp neither is signed for Oak Street nor comes near it."""
    move, names = survey.stretches[index].move, survey.ground.names
    if not move.step.ramp or move.is_named or move.step.exit or not move.step.signs or not move.step.signs[0].road_like:
        return
    name = move.step.signs[0]
    roads = [road for road, cost in names.roads.match(name.text).items() if cost < 1.1]
    signed = {int(survey.streets.edge_sign[visit.edge]) for visit in stretch.visits}
    if not roads or signed & names.signs.saying(name.text):
        return
    ramp = [visit for visit in stretch.visits if visit.phase != r.RENAMED]
    ends = [survey.tail(ramp[0].edge), survey.tail(ramp[-1].edge ^ 1), stretch.line[-1]]
    closest = min(survey.closest_m(roads, point) for point in ends)
    if closest > EXIT_SERVES_M:
        message = f"the exit here is not for {name.text}, which is {length_words(closest)} away"
        yield survey.fault(
            "wrong_exit", "local" if closest < TOWN_M / 1.5 else "break", message, index, stretch.line[0]
        )


def _other_exit_signed(survey: Survey, index: int) -> Iterator[Fault]:
    """The ramp taken is signed for other places, and an exit of the same freeway for the one named."""
    stretch, signs, streets = survey.stretches[index], survey.ground.names.signs, survey.streets
    move = stretch.move
    if not move.step.ramp or move.step.exit or move.is_named or not move.sign_names or stretch.repairs:
        return
    taken = {int(streets.edge_sign[visit.edge]) for visit in stretch.visits if visit.phase != r.RENAMED}
    shown = [word for sign in sorted(taken) for word in survey.network.signs[sign].destinations]
    named = [(name, signs.saying(name.text)) for name in move.sign_names]
    if not shown or any(saying & taken or name.road_like for name, saying in named):
        return
    for name, saying in named:
        if any(survey.network.signs[sign].exits for sign in saying):
            message = f"this exit is signed {shown[0]}; {name.text} is another exit's sign"
            yield survey.fault("wrong_exit", "local", message, index, stretch.line[0])
            return

"""Road that the search travelled and the words do not describe."""

import math
from collections.abc import Iterator
from itertools import groupby, pairwise, takewhile

import numpy as np

from routeval.core.geo import length_words, turn_deg
from routeval.core.result import Severity
from routeval.network.index import Flag, RoadClass
from routeval.network.spelling import as_ref
from routeval.trace import records as r
from routeval.trace.path import Stretch, Visit, metres_of
from routeval.trace.plan import VAGUE_M
from routeval.trace.survey import TOWN_M, Fault, Survey

STREET_M = 75.0
PATH_M = 110.0
STRAYED_M = 250.0
BECOMES_M = 100.0
SMALL_CIRCLE_M = 35.0


def untold_link(survey: Survey, before: Stretch, skipped: list[int], index: int) -> Iterator[Fault]:
    """The two roads are joined, but by a street that the answer leaves out."""
    stretch = survey.stretches[index]
    moves = (survey.stretches[i].move for i in (*skipped, index))
    admitted = stretch.move.step.becomes or any(move.vague and move.vague.plainly for move in moves)
    admitted |= _is_signed_for(survey, before, stretch)
    by_number = as_ref(stretch.move.name) is not None and stretch.move.step.turn is None and not admitted
    link = _tail(survey, before, admitted=admitted, signed=by_number) + (
        _streets_between(survey, before, stretch) or _paths(survey, stretch)
    )
    if not link or _is_interchange(survey, before, link, stretch):
        return
    metres, start = metres_of(link), survey.tail(link[0].edge)
    severity: Severity = survey.severity(start, survey.tail(link[-1].edge ^ 1))
    origin, road = survey.road(before, last=True), survey.road(stretch)
    missing = f"{length_words(metres)} of {survey.longest_road(link)}"
    if vague := survey.vague_span([*skipped, index], metres):
        if metres > survey.vague_m:
            message = f"the way to {road}, {missing}, is left to the reader"
            yield survey.fault("missing_steps", severity, message, index, start, span=vague)
        return
    if stretch.move.step.becomes:
        message, severity = (
            f"{origin} does not become {road}; {missing} lies between",
            "break" if metres > BECOMES_M else "local",
        )
    elif _changes_number(survey, before, link):
        message, index = f"{origin} does not lead to {road}; it takes {missing}", survey.stretches.index(before)
    else:
        message = f"{origin} does not meet {road}; {missing} is left out"
    yield survey.fault("no_connection", severity, message, index, start)


def _is_signed_for(survey: Survey, ramp: Stretch, stretch: Stretch) -> bool:
    """ "Take the exit for Oak Street" says that the ramp leads there, by a frontage road at most."""
    roads = survey.ground.names.roads
    if not ramp.move.step.ramp or ramp.move.matches or ramp.visits[-1].road in roads.frontage_roads:
        return False
    return any(sign.road_like and stretch.move.is_on(roads.match(sign.text)) for sign in ramp.move.signs)


def _is_interchange(survey: Survey, before: Stretch, link: list[Visit], stretch: Stretch) -> bool:
    """The way onto a freeway may run along another for a little, as one more ramp."""
    classes = survey.streets.segment_class
    on_freeway = all(classes[visit.edge >> 1] == RoadClass.MOTORWAY for visit in (*link, stretch.on_road[0]))
    return on_freeway and metres_of(link) < 2 * VAGUE_M and classes[before.on_road[0].edge >> 1] != RoadClass.MOTORWAY


def untold_ending(survey: Survey, last: Stretch) -> list[Visit]:
    """The end of the last stretch, where only the destination has drawn it round a corner into another street."""
    streets = survey.streets
    for i, (before, visit) in enumerate(pairwise(last.visits), 1):
        angle = turn_deg(float(streets.edge_bearing[before.edge ^ 1]) + 180, float(streets.edge_bearing[visit.edge]))
        streets_meet = (
            visit.phase == r.RENAMED and survey.is_named_street(before.edge) and survey.is_named_street(visit.edge)
        )
        if streets_meet and abs(angle) > 55 and not _related(survey.family(before.edge), survey.family(visit.edge)):
            return last.visits[i:] if visit.road not in _mentioned(survey, last) else []
    return []


def other_streets(survey: Survey, stretch: Stretch) -> list[Visit]:
    """Where a stretch runs on along streets that share neither name nor number with its own."""
    own = {survey.family(visit.edge) for visit in stretch.visits if visit.road in stretch.move.matches}
    renamed = (visit for visit in stretch.visits if visit.phase == r.RENAMED and survey.is_named_street(visit.edge))
    others = [visit for visit in renamed if not any(_related(survey.family(visit.edge), kin) for kin in own)]
    mentioned = _mentioned(survey, stretch) if others else set()
    return [visit for visit in others if visit.road not in mentioned]


def _streets_between(survey: Survey, before: Stretch, stretch: Stretch) -> list[Visit]:
    link = [visit for visit in stretch.visits if visit.phase == r.JOINING and survey.is_named_street(visit.edge)]
    if not link:
        return []
    told = stretch.move.matches.keys() | before.move.matches.keys() | _mentioned(survey, before)
    numbers = {survey.family(edge)[1] for edge in (before.visits[-1].edge, stretch.on_road[0].edge)} - {0}
    link = [v for v in link if survey.road_id(v.edge) not in told and survey.family(v.edge)[1] not in numbers]
    leads_on = any(move.step.ramp or move.is_crossing for move in (before.move, stretch.move))
    return link if metres_of(link) > (STRAYED_M if leads_on else STREET_M) else []


def _paths(survey: Survey, stretch: Stretch) -> list[Visit]:
    """Pavements and footpaths have no names, yet a block or two of them is still a street left out."""
    least = RoadClass.PEDESTRIAN if stretch.move.step.becomes else RoadClass.PATH
    classes = survey.streets.segment_class
    paths = [v for v in stretch.visits if v.phase == r.JOINING and least <= classes[v.edge >> 1] <= RoadClass.PATH]
    reach = math.dist(survey.tail(paths[0].edge), survey.tail(paths[-1].edge ^ 1)) if paths else 0.0
    return paths if min(reach, metres_of(paths)) > PATH_M else []


def _mentioned(survey: Survey, stretch: Stretch) -> set[int]:
    """The roads that a step names in passing."""
    names = (clue.name.text for clue in stretch.move.clues if clue.name and clue.name.proper and clue.role != "toward")
    return {road for name in names for road, cost in survey.ground.names.roads.match(name).items() if cost <= 1.0}


def _tail(survey: Survey, stretch: Stretch, *, admitted: bool, signed: bool) -> list[Visit]:
    """The end of a stretch, where it runs on under other names in a way that no reader would follow untold.

    `admitted` says that the next step itself speaks of how its road is reached, and `signed` that it goes straight on
    by a route number, which maps leave off some stretches.
    """
    tail = list(takewhile(lambda visit: visit.phase == r.RENAMED, reversed(stretch.visits)))[::-1]
    mentioned = _mentioned(survey, stretch) if tail else set()
    renamed = [v for v in tail if survey.is_named_street(v.edge) and survey.road_id(v.edge) not in mentioned]
    metres, said = metres_of(renamed), stretch.move.distance_m
    if metres < STREET_M:
        return []
    at = stretch.visits.index(renamed[0])
    kin = [survey.family(visit.edge) for visit in stretch.visits[at - 1 : at] + renamed]
    foreign = [visit for visit, family in zip(renamed, kin[1:], strict=True) if not _related(kin[0], family)]
    several = len({survey.family(visit.edge)[0] for visit in foreign}) > 2
    if _changes_number(survey, stretch, renamed) or (admitted and metres_of(foreign) > VAGUE_M * (1 if several else 2)):
        return renamed
    if said is not None and abs(stretch.length_m - said) < 0.2 * said and metres > 0.3 * said:
        return []  # its length was told, and takes in the rest
    if any(visit.repairs & r.STRAYED for visit in tail):
        return renamed if metres > STRAYED_M else []
    for i in range(max(at, 1), len(stretch.visits)):
        if _turns_off(survey, _edge_before(survey, stretch.visits[:i]), stretch.visits[i].edge):
            later = set(stretch.visits[i:])
            if metres_of(after_turn := [visit for visit in renamed if visit in later]) > STREET_M * (
                1 if foreign else 2
            ):
                return after_turn
    if not foreign:
        return []
    names, numbers = len(list(groupby(name for name, _ in kin[1:]))), len({number for _, number in kin} - {0})
    landmarked = (stretch.clues_met or signed) and numbers <= 2
    if (names > 3 or numbers > 2) and metres > TOWN_M and not landmarked:
        return renamed
    if said is None or stretch.move.at_least:
        return []
    used_up = stretch.length_m - metres > 0.7 * said or not stretch.move.is_named
    return renamed if used_up and stretch.length_m > 1.6 * said + 150 and metres > said / 2 else []


def _related(family: tuple[int, int], other: tuple[int, int]) -> bool:
    return any(own and own == theirs for own, theirs in zip(family, other, strict=True))


def _changes_number(survey: Survey, stretch: Stretch, renamed: list[Visit]) -> bool:
    """A street may change its name unannounced; a numbered road that changes its number is another road."""
    if not as_ref(stretch.move.name):
        return False
    named = [v for v in stretch.visits if v.phase == r.ON_ROAD and survey.road_id(v.edge) in stretch.move.matches]
    other = [visit for visit in renamed if survey.family(visit.edge)[1]]
    freeway = [visit for visit in other if survey.streets.segment_class[visit.edge >> 1] == RoadClass.MOTORWAY]
    if not named or metres_of(other) <= TOWN_M:
        return False
    if _goes_elsewhere(survey, stretch, named):
        return metres_of(freeway) > TOWN_M or metres_of(other) > min(2 * TOWN_M, 3 * metres_of(named))
    merges = survey.streets.segment_class[named[-1].edge >> 1] == RoadClass.MOTORWAY
    return not merges and (metres_of(freeway) > TOWN_M or metres_of(other) > 3 * min(TOWN_M, metres_of(named)))


def _goes_elsewhere(survey: Survey, stretch: Stretch, named: list[Visit]) -> bool:
    """Whether a road goes on from where the route leaves it. One that ends there gives the reader no choice."""
    parting, best = survey.tail(named[-1].edge ^ 1), min(stretch.move.matches.values())
    offsets = survey.nodes_of(road for road, cost in stretch.move.matches.items() if cost < best + 1.0) - parting
    behind = next((p for v in reversed(named) if math.dist(p := survey.tail(v.edge), parting) > TOWN_M), None)
    back = np.subtract(behind or survey.tail(named[0].edge), parting)
    metres = np.hypot(*offsets.T)
    ring = (metres > TOWN_M / 2) & (metres < TOWN_M)
    return bool((offsets[ring] @ back < 0.5 * metres[ring] * np.hypot(*back)).any())


def _edge_before(survey: Survey, visits: list[Visit]) -> int:
    """The last edge, or the one before it where it is of a traffic circle too small to hide a corner."""
    flags = survey.streets.segment_flags
    arc = list(takewhile(lambda visit: flags[visit.edge >> 1] & Flag.ROUNDABOUT, reversed(visits)))
    return visits[-1 - len(arc)].edge if len(arc) < len(visits) and metres_of(arc) < SMALL_CIRCLE_M else visits[-1].edge


def _turns_off(survey: Survey, edge: int, onto: int) -> bool:
    """Whether going on means turning at a junction into a street of another name."""
    streets = survey.streets
    node = streets.edge_tail[onto]
    (name, number), (other_name, other_number) = survey.family(edge), survey.family(onto)
    same = name == other_name if name and other_name else _related((name, number), (other_name, other_number))
    if streets.out_start[node + 1] - streets.out_start[node] <= 2 or same:
        return False
    eased = int(streets.segment_flags[edge >> 1] | streets.segment_flags[onto >> 1]) & (Flag.ROUNDABOUT | Flag.LINK)
    angle = turn_deg(float(streets.edge_bearing[edge ^ 1]) + 180, float(streets.edge_bearing[onto]))
    return not eased and abs(angle) > 55


def unguided_fault(survey: Survey, index: int) -> Iterator[Fault]:
    """A long stretch for which the words give no road, length or end: the search chose it, not the answer."""
    stretch = survey.stretches[index]
    move, step = stretch.move, stretch.move.step
    if move.matches or move.unknown or move.is_ferry or step.roundabout or (step.ramp and survey.mode != "walk"):
        return
    measured = (move.distance_m or move.count) and any(other.move.matches for other in survey.stretches if other.visits)
    met = (clue.name for i, clue in enumerate(move.clues) if stretch.clues_met >> i & 1 and clue.name)
    landmarked = stretch.length_m < TOWN_M and any(not survey.end.is_called(name.text) for name in met)
    leads_to_named = any(
        later.visits and (later.move.is_named or later.move.step.ramp)
        for later in survey.stretches[index + 1 : index + 2]
    )
    one_road = len({survey.family(visit.edge) for visit in stretch.visits if survey.is_named_street(visit.edge)}) == 1
    signposted = step.turn in ("left", "right") and bool(move.signs) and one_road and stretch.length_m < TOWN_M
    around = (other.move for other in survey.stretches[max(0, index - 1) : index + 2])
    told = (name for other in around for name in (*other.step.roads, *other.signs) if name.proper)
    signposted |= (
        one_road
        and step.is_manoeuvre
        and any(survey.ground.names.roads.match(name.text).get(stretch.on_road[-1].road, 2.0) <= 1.0 for name in told)
    )
    if measured or landmarked or signposted or (leads_to_named and (step.is_manoeuvre or move.heading_deg is not None)):
        return
    if (metres := metres_of([visit for visit in stretch.visits if survey.is_named_street(visit.edge)])) > VAGUE_M:
        message = f"{length_words(metres)} along {survey.road(stretch)} is left to the reader"
        severity = survey.severity(stretch.line[0], stretch.line[-1])
        yield survey.fault("missing_steps", severity, message, index, stretch.line[0], guessed=True)

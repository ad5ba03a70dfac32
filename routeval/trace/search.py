"""The cheapest reading of a whole answer: from each label, the ways into the next manoeuvre, and then its repairs."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from functools import partial

from routeval.core.geo import turn_deg
from routeval.network.junctions import FORK_DEG, JUNCTION_M, VIEW_M
from routeval.trace.beam import Beam
from routeval.trace.ending import ending_of
from routeval.trace.following import JOG_M, Course, Visit
from routeval.trace.manoeuvres import Manoeuvre
from routeval.trace.readings import ANCHORED, MOST_PASSED, SETTING_OUT, Label, Reader, Reading
from routeval.trace.repairs import guessed_turns, jumped, landings_after
from routeval.trace.starts import misnamed_start, start_labels
from routeval.trace.turning import Option, Repair

MOST_REPAIRED = 3  # of the readings with the same repairs, from which the next manoeuvre is repaired
MAX_REPAIRS = 10  # after which the reader is lost, and the rest is not followed
MAX_OPENING_REMARKS = 6
PAUSE = 0.45  # a rise in cost at which a stretch waits for its turn again
PLAIN_TURNING = 1.7  # one that fits this well would have been taken
RESTATED, LAST_SKIPPED = 3, 3  # how much more it costs to pass over a step that may restate, and the last step
JUMP_WORK, CLOSING_WORK = 20, 4  # in junctions looked at


class Search:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._costs, self._manoeuvres = reader, reader.costs, reader.manoeuvres
        self._beam = Beam(reader)
        self._cheapest: defaultdict[tuple[int, bool], dict[int, float]] = defaultdict(dict)  # to reach each edge

    def run(self) -> Reading:
        self._set_out()
        return self._beam.run()

    def _set_out(self) -> None:
        reader, first, nowhere = self._reader, self._manoeuvres[0], Label(SETTING_OUT, 0.0, None, None)
        self._beam.later(0.0, SETTING_OUT, partial(self._plan_repairs, nowhere, first))
        # Optional roads may be passed over, so the route may begin with any of them or with the first that is not.
        for index, manoeuvre in enumerate(self._manoeuvres[:MAX_OPENING_REMARKS]):
            if not manoeuvre.unknown and (manoeuvre.is_named or not manoeuvre.step.is_manoeuvre):
                for label in start_labels(reader, index, self._costs.remark * index):
                    nowhere.is_obeyed = manoeuvre.is_named
                    self._offer(label)
            if not manoeuvre.optional:
                break
        has_begun = nowhere.is_obeyed or not (first.roads or first.unknown)
        if has_begun and not (first.step.is_manoeuvre or first.optional):
            return
        for label in start_labels(reader, SETTING_OUT, self._costs.passed_turning):
            if label.first and label.first.arm.road in first.roads and not first.step.roundabout:
                continue  # there is no turn onto the road that the reader is on
            self._offer(label)
            if first.unknown:
                self._offer(misnamed_start(label, self._costs))

    def _offer(self, label: Label) -> None:
        heading = self._reader.manoeuvre(label.index).heading_deg
        askew = label.first and heading is not None and abs(turn_deg(heading, label.first.arm.bearing_deg)) > 90
        self._beam.later(label.cost + self._costs.odd_turn * bool(askew), label.index, partial(self._take, label))

    def _take(self, label: Label) -> None:
        if not (rank := self._beam.admit(label)):
            return
        opened = self._reader.open(label)
        if label.index == len(self._manoeuvres) - 1 or label.repaired >= MAX_REPAIRS:
            ending = ending_of(*opened, self._costs) if opened else None
            cost = label.cost + (ending.cost if ending else self._costs.skip)
            self._beam.finish(Reading(label, ending, cost, self._beam.is_exhausted))
            return
        following = self._manoeuvres[label.index + 1]
        if opened and not following.unknown:
            self._turn_off(label)
        if label.index != SETTING_OUT and (rank <= MOST_REPAIRED or following.optional):
            self._plan_repairs(label, following)

    def _turn_off(self, label: Label, cursor: int = 0, spent: float = 0.0) -> None:
        """Offer the ways into the next manoeuvre, and pause where going on has become dearer than `spent`."""
        assert label.course and label.evidence
        costs, evidence, passed_m, current = self._costs, label.evidence, label.passed_m, label.course.manoeuvre
        following, is_misnamed = self._manoeuvres[label.index + 1], "misnamed" in label.repairs
        is_turn = following.side and following.step.degree != "slight" and not current.is_on(following.roads)
        turned_onto = following.roads if is_turn and following.is_named else {}
        cheapest = self._cheapest[label.index, is_misnamed]
        margin = costs.most_evidence / 2 if current.is_measured or current.clues else 0.0
        passing = costs.passed_turning * (ANCHORED if current.is_measured else 1.0)
        turner, named = self._reader.turners[label.index + 1], following.is_named
        for place, visit in enumerate(label.course.visits(cursor), cursor):
            least = visit.cost
            if passed_m:
                least += passing * min(MOST_PASSED, bisect_left(passed_m, visit.metres - JUNCTION_M))
            if visit.metres > evidence.too_far_m:
                least += min(costs.most_evidence, evidence.length_cost(visit.metres))
            cost = label.cost + least
            if least >= spent + PAUSE:
                self._beam.later(cost, label.index + 1, partial(self._turn_off, label, place, least), begun=False)
                return
            if cheapest.setdefault(visit.arm.edge, cost) + margin < cost and not visit.untold and label.first and place:
                label.is_met = label.is_obeyed = True
                return  # a cheaper reading has come this way already
            self._beam.work += 1
            if passed_m and visit.arm.road in turned_onto and visit.metres > passed_m[0] + VIEW_M:
                continue  # the reader met that road and turned, and cannot be told to turn onto it again
            if options := turner.options(visit, named=named):
                self._meet(label, visit, [option for option in options if not (option.repairs and is_misnamed)])

    def _meet(self, label: Label, visit: Visit, options: list[Option]) -> None:
        if not options:
            return
        self._offer_options(label, visit, options)
        sound = min((option.cost for option in options if not option.repairs), default=math.inf)
        label.is_met = True
        label.is_obeyed |= self._manoeuvres[label.index + 1].is_named and not visit.untold and sound < math.inf
        is_new = not label.passed_m or visit.metres > label.passed_m[-1] + JUNCTION_M
        if is_new and sound < self._costs.passed_turning * PLAIN_TURNING:
            label.passed_m.append(visit.metres)

    def _offer_options(self, label: Label, visit: Visit, options: list[Option], *, guessed: bool = False) -> None:
        assert label.course
        following = self._manoeuvres[label.index + 1]
        closing = self._reader.close(
            label, visit, is_signed=(following.is_named and not guessed) or following.is_signed
        )
        self._beam.work += CLOSING_WORK
        if guessed:
            closing = closing._replace(misleading=None)
        # A side is no second slip where it was told facing the other way, or from a road whose way was a guess.
        way_was_guessed = label.repairs in (("wrong_side",), ("vague",)) and label.course.manoeuvre.heading_deg is None
        is_mirrored = (closing.heading_missed and following.heading_deg is not None) or (
            way_was_guessed and visit.metres < 2 * VIEW_M
        )
        for option in options:
            if is_mirrored and option.repairs == ("wrong_side",):
                option = Option(self._costs.corner, option.turning)
            entering = partial(self._reader.follow, label, visit, option, closing)
            self._beam.later(closing.cost + option.cost, label.index + 1, partial(self._enter, entering))

    def _enter(self, entering: Callable[[], Label]) -> None:
        self._offer(entering())

    def _plan_repairs(self, label: Label, following: Manoeuvre) -> None:
        costs, index = self._costs, label.index + 1
        is_last = index + 1 == len(self._manoeuvres)  # nothing after it can show that it is best left out
        course = label.course
        if following.optional or (course and (_restates(course.manoeuvre, following) or _is_a_bend(course, following))):
            self._pass_over(label, (), costs.remark * (1 if following.optional else RESTATED))
        else:
            cost = costs.skip + costs.skip_real * following.is_named * (LAST_SKIPPED if is_last else 1)
            self._disobey_later(label, cost, partial(self._pass_over, label, ("skip",)))
        if (following.is_named or following.unknown) and label.course and not (following.optional or is_last):
            self._disobey_later(label, costs.misnamed, partial(self._guess_road, label))
        if following.is_named:
            is_cheap = following.vague or following.mode != "drive" or "skip" in label.repairs
            self._beam.later(label.cost + (costs.vague if is_cheap else costs.jump), index, partial(self._jump, label))

    def _disobey_later(self, label: Label, cost: float, repair: Callable[[float], None]) -> None:
        """A reader obeys a step that can be obeyed. That is known only when the search has looked along the road."""

        def weigh() -> None:
            # A guess, too, is worth nothing unless the next step fits.
            whole = cost + self._costs.disobey * (label.is_obeyed or label.is_guess)
            self._beam.later(label.cost + whole, label.index + 1, partial(repair, whole))

        self._beam.later(label.cost + cost, label.index + 1, weigh)

    def _pass_over(self, label: Label, repairs: tuple[Repair, ...], cost: float) -> None:
        passed = Label(label.index + 1, label.cost + cost, label, None, repairs=repairs)
        passed.course, passed.evidence, passed.repaired = label.course, label.evidence, label.repaired + len(repairs)
        self._offer(passed)

    def _guess_road(self, label: Label, cost: float) -> None:
        for visit, options in guessed_turns(self._reader, label):
            self._beam.work += 1
            if options:
                guesses = [Option(option.cost + cost, option.turning, ("misnamed",)) for option in options]
                self._offer_options(label, visit, guesses, guessed=True)

    def _jump(self, label: Label) -> None:
        looked_at, found = landings_after(self._reader, label)
        self._beam.work += looked_at // 4 + JUMP_WORK
        index = label.index + 1
        for left_at, landing in found:
            if left_at and landing.gap_m < JOG_M and not label.is_met and not self._manoeuvres[index].step.becomes:
                self._offer_options(label, left_at, self._reader.turners[index].jogs(left_at))
            self._offer(jumped(self._reader, label, left_at, landing))


def _is_a_bend(course: Course, following: Manoeuvre) -> bool:
    """Whether an unnamed turn may be a corner that the road takes by itself, before any junction."""
    arm = course.first.arm
    is_bare = not (following.names or following.is_signed or following.step.roundabout)
    return is_bare and following.side * turn_deg(arm.bearing_deg, arm.arriving_deg) > FORK_DEG


def _restates(before: Manoeuvre, following: Manoeuvre) -> bool:
    """Whether it may only tell again how the reader got onto this road, or tell them to keep to it."""
    step = following.step
    same_road = before.is_on(following.roads) if following.is_named else not following.unknown
    if step.degree == "slight" or step.turn in (None, "straight"):
        return same_road and (following.is_named or not following.is_signed) and not step.roundabout_exit
    return same_road and step.turn == before.step.turn and not (before.is_measured or before.step.ramp)

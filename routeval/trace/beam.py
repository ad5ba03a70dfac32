"""The order in which readings are tried, and which are given up."""

import heapq
import math
from collections import Counter
from collections.abc import Callable
from itertools import accumulate, count
from typing import NamedTuple

from routeval.trace.readings import SETTING_OUT, Label, Reader, Reading

Task = Callable[[], Reading | None]


class _Width(NamedTuple):
    cost: float  # how much dearer than the best a reading may be
    readings: int  # that are carried past one manoeuvre


# By the repairs that the best reading has needed. Each one makes the rest matter less to the score.
WIDTHS = (_Width(14.0, 60), _Width(14.0, 40), _Width(10.0, 16), _Width(8.0, 8), _Width(6.0, 4), _Width(4.0, 2))
ALIKE_COST = 5.0  # how much dearer than the best with the same repairs
SOUND, REPAIRED = 12, 6  # readings with the same repairs
MAX_WORK = 20_000  # junctions looked at; past it only the best reading goes on
USUAL_STEP = 0.9


class Beam:
    """Best first. A manoeuvre is credited what even the right reading pays, so that the search seldom looks back."""

    def __init__(self, reader: Reader) -> None:
        self.work = 0
        self._queue: list[tuple[float, int, float, int, Task]] = []
        self._order = count()
        self._credit = [0.0, *accumulate(_usual_cost(reader, index) for index in range(len(reader.manoeuvres)))]
        self._taken: set[tuple[int, int, bool]] = set()
        self._counts: Counter[object] = Counter()
        self._best_alike: dict[object, float] = {}
        self._limits: dict[int, _Width] = {}

    @property
    def is_exhausted(self) -> bool:
        return self.work > MAX_WORK

    def later(self, cost: float, index: int, task: Task, *, begun: bool = True) -> None:
        """Queue work toward a label of this index, which will cost no less. Its credit is due once it has `begun`."""
        heapq.heappush(self._queue, (cost - self._credit[index + begun], next(self._order), cost, index, task))

    def finish(self, reading: Reading) -> None:
        heapq.heappush(self._queue, (reading.cost - self._credit[-1], next(self._order), -math.inf, 0, lambda: reading))

    def run(self) -> Reading:
        """The first label of each index is admitted, and a step can always be skipped, so some reading ends."""
        while True:
            _, _, cost, index, task = heapq.heappop(self._queue)
            if self._has_room(cost, index) and (reading := task()):
                return reading

    def admit(self, label: Label) -> int:
        """Its rank among readings with the same repairs, from 1, or 0 if it is given up."""
        index, first = label.index, label.first or (label.course.first if label.course else None)
        state = index, first.arm.edge if first else -1, label.first is None
        alike = index, label.repaired, label.repairs, label.first is None
        if index not in self._limits:
            width = WIDTHS[min(label.repaired, len(WIDTHS) - 1)]
            self._limits[index] = width._replace(cost=label.cost + width.cost)
        most = 2 * SOUND if index <= 0 else REPAIRED if label.repaired else SOUND
        is_dear = label.cost > self._best_alike.setdefault(alike, label.cost) + ALIKE_COST
        if is_dear or state in self._taken or self._counts[alike] >= most or not self._has_room(label.cost, index):
            return 0
        self._taken.add(state)
        self._counts[index] += 1
        self._counts[alike] += 1
        return self._counts[alike]

    def _has_room(self, cost: float, index: int) -> bool:
        limit = self._limits.get(index)
        if limit is None or cost == -math.inf:
            return True
        return cost <= limit.cost and self._counts[index] < (1 if self.is_exhausted else limit.readings)


def _usual_cost(reader: Reader, index: int) -> float:
    costs, manoeuvre, before = reader.costs, reader.manoeuvres[index], reader.manoeuvre(max(index - 1, SETTING_OUT))
    if manoeuvre.unknown:
        return costs.misnamed
    clues = sum(bool(target.roads or target.spots) for targets in before.targets for target in targets)
    return costs.remark * manoeuvre.optional + (USUAL_STEP + costs.unseen / 2 * clues) * manoeuvre.is_named

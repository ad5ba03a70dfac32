"""A trip's trace, where the text alone cannot tell which of its words are the route.

The map can. A preview comes before the start, and advice or a second telling once the reader is there; a road that
seems only remarked on may be the very one that closes a gap.
"""

from typing import Protocol

from routeval.core.step import Step, count_firm
from routeval.trace.ground import Ground
from routeval.trace.moves import Gazetteer
from routeval.trace.plan import LAST_METRES, JudgedAs
from routeval.trace.tracer import Trace, trace

MAX_TRIALS = 2
MAX_PREVIEW_MOVES = 6

_GAPS = ("no_connection", "missing_steps", "wrong_destination")


class Telling(Protocol):
    steps: list[Step]

    @property
    def openings(self) -> list[int]:
        """The offsets in the text at which a paragraph may turn to another matter."""

    @property
    def remarked(self) -> list[Step]:
        """A tentative step for each name that no step holds."""


def trace_trip(telling: Telling, ground: Ground, mode: JudgedAs) -> Trace:
    trip = _Trip(telling, ground, mode)
    if not trip.whole.counted:
        return trip.whole
    return trip.one_of_two() or trip.without_afterword() or trip.without_preview() or trip.with_remarks() or trip.whole


class _Trip:
    def __init__(self, telling: Telling, ground: Ground, mode: JudgedAs) -> None:
        self._telling, self._steps, self._ground, self._mode = telling, telling.steps, ground, mode
        self.whole = self._trace(self._steps)

    def _trace(self, steps: list[Step]) -> Trace:
        return trace(steps, self._ground, self._ground.sites[0], self._ground.sites[1], self._mode)

    def _split(self, offset: int) -> tuple[list[Step], list[Step]]:
        return [s for s in self._steps if s.span[0] < offset], [s for s in self._steps if s.span[0] >= offset]

    def _arrives(self, traced: Trace) -> bool:
        last = traced.path.stretches[-1] if traced.path.stretches else None
        return last is not None and bool(last.visits) and self._ground.sites[1].beyond_m(last.line[-1]) < LAST_METRES

    def _if_better(self, traced: Trace) -> Trace | None:
        return traced if len(traced.counted) < len(self.whole.counted) else None

    def one_of_two(self) -> Trace | None:
        """Of two routes run together the first, and of one told twice the fuller telling."""
        for again, same_way in self._restarts()[:MAX_TRIALS]:
            first, second = self._split(again)
            if (
                count_firm(second) > 1
                and not second[0].is_manoeuvre
                and self._arrives(told_first := self._trace(first))
            ):
                told_second = self._trace(second)
                is_whole = self._arrives(told_second) and not any(fault.guessed for fault in told_second.faults)
                if same_way or is_whole:
                    return told_second if same_way and count_firm(second) > count_firm(first) else told_first
        return None

    def _restarts(self) -> list[tuple[int, bool]]:
        """Where in the text a repair takes the route back to a road by the start, and whether it began on that road."""
        repaired = {fault.move + after for fault in self.whole.counted for after in (0, 1)}
        named = [(i, stretch.move) for i, stretch in enumerate(self.whole.path.stretches) if stretch.move.is_named]
        moves = [move for i, move in named[2:] if i in repaired]
        streets, start = self._ground.network.streets, self._ground.sites[0]
        near = set(streets.segment_road[start.segments].tolist()) if moves else set()
        found = ((move, named[0][1].is_on(move.matches)) for move in moves)
        return [(move.spans[0][0], same_way) for move, same_way in found if same_way or near & move.matches.keys()]

    def without_afterword(self) -> Trace | None:
        last_fault = max(fault.span[1] for fault in self.whole.counted)
        for opening in [at for at in self._telling.openings if self._steps[0].span[0] < at < last_fault][-MAX_TRIALS:]:
            route, _ = self._split(opening)
            if count_firm(route) >= max(2, count_firm(self._steps) / 2) and self._arrives(
                shorter := self._trace(route)
            ):
                return self._if_better(shorter)
        return None

    def without_preview(self) -> Trace | None:
        """A first paragraph that does not fit is a preview, if the route after it takes every road that it names."""
        moves = [stretch.move for stretch in self.whole.path.stretches]
        cut = next((i for i, move in enumerate(moves) if move.step.item > moves[0].step.item), 0)
        if not 0 < cut <= MAX_PREVIEW_MOVES or self.whole.counted[0].move > cut or moves[cut].step.is_manoeuvre:
            return None
        named = [move for move in moves[:cut] if move.is_named and not move.optional]
        if not named or not all(any(later.is_on(move.matches) for later in moves[cut:]) for move in named):
            return None
        return self._if_better(self._trace([step for step in self._steps if step.item > moves[0].step.item]))

    def with_remarks(self) -> Trace | None:
        gazetteer, stretches = Gazetteer(self._ground.network, self._ground.names), self.whole.path.stretches
        gaps = [fault.move for fault in self.whole.counted if fault.kind in _GAPS]
        remarked = self._telling.remarked if gaps else []
        added: list[Step] = []
        for at in gaps:
            around = [stretch.move for stretch in stretches[max(0, at - 1) : at + 2]]
            start = around[0].spans[0][0] if at else 0
            end = around[-1].spans[0][0] if at + 1 < len(stretches) else around[-1].spans[-1][1]
            for step in (step for step in remarked if start <= step.span[0] < end and step not in added):
                matches = gazetteer.own(step.roads[0])
                added += [step] if matches and not any(move.is_on(matches) for move in around) else []
        return self._if_better(self._trace(_merged(self._steps, added))) if added else None


def _merged(steps: list[Step], added: list[Step]) -> list[Step]:
    merged = list(steps)
    for step in added:
        merged.insert(next((i for i, later in enumerate(merged) if later.span[0] > step.span[0]), len(merged)), step)
    return merged

"""A loop's answer as legs, in the order that its directions really drive.

The text proposes where each leg ends and at which stop; the map confirms it, or finds the stop that the leg reaches.
"""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace

from routeval.core.scenario import Mode
from routeval.core.step import Directions, Mention, Span, Title
from routeval.trace.cuts import Cut, likely_cuts
from routeval.trace.mapped import MappedScenario
from routeval.trace.tracer import Trace, Tracer

MAX_WAYS = 3  # of cutting the text by the map
MAX_TRIALS = 8  # of where one leg ends
MISSING_LEG, BREAK, LOCAL_FAULT = 2.0, 1.0, 0.4  # how much each tells against a way of cutting the text


@dataclass(frozen=True)
class TracedLeg:
    place: int  # where it ends: 0 is the start, and stop n is n + 1
    trace: Trace
    span: Span

    @property
    def breaks(self) -> int:
        return sum(fault.severity == "break" for fault in self.trace.faults)

    @property
    def misfit(self) -> float:
        return BREAK * self.breaks + LOCAL_FAULT * (len(self.trace.counted) - self.breaks)

    @property
    def gap_m(self) -> float:
        """From where its words end to its stop."""
        ends = [stretch.end for stretch in self.trace.stretches if stretch.visits]
        return self.trace.destination.beyond_m(ends[-1]) if ends else math.inf

    @property
    def arrives(self) -> bool:
        ends_far = any(
            f.severity == "break" and f.kind in ("wrong_destination", "missing_steps") and not f.gap
            for f in self.trace.faults
        )
        return self.gap_m < math.inf and not ends_far

    @property
    def is_sound(self) -> bool:
        return self.trace.arrives and self.trace.named_roads > 1 and len(self.trace.counted) <= 1 and not self.breaks


def trace_legs(directions: Directions, mapped: MappedScenario, mode: Mode) -> list[TracedLeg]:
    cutter, places = _Cutter(directions, mapped, mode), len(mapped.places)

    def misfit(legs: list[TracedLeg]) -> float:
        return MISSING_LEG * (places - len({leg.place for leg in legs})) + sum(leg.misfit for leg in legs)

    legs = cutter.as_written()
    is_whole = len({leg.place for leg in legs}) == places
    if is_whole and _breaks(legs) < 2:
        return legs
    best = min((cutter.by_cuts(cuts) for cuts in likely_cuts(directions, mapped)[:MAX_WAYS]), key=misfit, default=legs)
    # Another cut can hide a real fault, so legs that are whole as written give way only to unbroken ones.
    if misfit(best) <= misfit(legs) - BREAK and not (is_whole and _breaks(best)):
        return best
    return cutter.by_listing(legs) or legs


def _breaks(legs: list[TracedLeg]) -> int:
    return sum(leg.breaks for leg in legs)


class _Cutter:
    def __init__(self, directions: Directions, mapped: MappedScenario, mode: Mode) -> None:
        self._directions, self._steps, self._mapped = directions, directions.steps, mapped
        self._mentions = [m for m in directions.mentions if directions.span[0] <= m.span[0] < directions.span[1]]
        self._starts = [step.span[0] for step in self._steps]
        self._tracers = [Tracer(mapped, place, mode) for place in mapped.places]
        self._legs: list[TracedLeg] = []
        self._traces: dict[tuple[int, int, int, int], Trace] = {}

    @property
    def _here(self) -> int:
        return self._legs[-1].place if self._legs else 0

    @property
    def _unvisited(self) -> list[int]:
        return sorted(set(range(1, len(self._mapped.places))) - {leg.place for leg in self._legs})

    def _trace(self, span: Span, place: int) -> TracedLeg:
        first, end = (bisect_left(self._starts, offset) for offset in span)
        if (key := (first, end, self._here, place)) not in self._traces:
            self._traces[key] = self._tracers[self._here].trace(self._steps[first:end], self._mapped.places[place])
        return TracedLeg(place, self._traces[key], span)

    def _named(self, span: Span) -> list[Mention]:
        return [m for m in self._mentions if span[0] <= m.span[0] < span[1] and m.place != self._here]

    def _goal(self, title: Title) -> int | None:
        """Where a title says that its leg ends. One that lists the stops says no such thing."""
        named = [m.place for m in self._mentions if title.span[0] <= m.span[0] < title.span[1] and m.by != "shared"]
        return named[-1] if 0 < len(set(named)) <= 2 else None

    def as_written(self) -> list[TracedLeg]:
        places = len(self._mapped.places)
        if len(self._directions.titles) >= places - 1:
            return self._by_titles(self._directions.titles)
        directing = sorted({step.item for step in self._steps if step.is_firm})
        if len(directing) == places:  # a paragraph or an item for each leg
            firsts = (next(step.span[0] for step in self._steps if step.item == item) for item in directing)
            legs = self._by_titles([Title((at, at)) for at in map(self._sentence_start, firsts)])
            if any(mention.place for mention in self._mentions) or _breaks(legs) < 2:
                return legs
        return self._by_arrivals()

    def _sentence_start(self, at: int) -> int:
        return min((m.sentence[0] for m in self._mentions if m.sentence[0] <= at < m.sentence[1]), default=at)

    def _by_titles(self, titles: list[Title]) -> list[TracedLeg]:
        self._legs, ends = [], [*(title.span[0] for title in titles[1:]), self._directions.span[1]]
        for number, (title, end) in enumerate(zip(titles, ends, strict=True)):
            body, open_places = (title.span[1], end), self._unvisited or [0]
            if bisect_left(self._starts, body[0]) == bisect_left(self._starts, body[1]):
                goal = self._goal(title)
                if (
                    self._legs
                    and goal
                    and goal in self._unvisited
                    and goal not in map(self._goal, titles[number + 1 :])
                ):
                    self._legs.append(replace(self._trace(body, goal), span=title.span))
                continue
            named = [m for part in (title.span, body) for m in reversed(self._named(part)) if m.place in open_places]
            claims = [mention.place for mention in sorted(named, key=lambda mention: mention.by == "shared")]
            goes_back = title is titles[-1] and title.homeward
            home = not claims and (goes_back or any(mention.place == 0 for mention in self._named(title.span)))
            trials = [self._trace(body, place) for place in ([0] if home else claims[:1] or open_places[:MAX_TRIALS])]
            if claims and not trials[0].arrives:
                others = (self._trace(body, place) for place in open_places[:MAX_TRIALS] if place != claims[0])
                trials += [leg for leg in others if leg.is_sound]
            self._legs.append(min(trials, key=lambda leg: (leg.gap_m, leg.misfit)))
            if self._here == 0:
                break
        return self._legs

    def by_cuts(self, cuts: tuple[Cut, ...]) -> list[TracedLeg]:
        self._legs, first = [], 0
        for end, place in (*cuts, Cut(len(self._steps), 0)):
            if first < end:
                self._legs.append(self._trace((self._starts[first], self._steps[end - 1].span[1]), place))
            first = end
        return self._legs

    def by_listing(self, legs: list[TracedLeg]) -> list[TracedLeg]:
        """An outline that names hardly a road drives no order, so the one that it lists stands."""
        order = list(dict.fromkeys(m.place for m in self._directions.mentions if m.place and m.by != "shared"))
        self._legs = legs
        lists_all = len(order) == len(self._mapped.places) - 1
        if not (self._unvisited and lists_all) or sum(leg.trace.named_roads for leg in legs) > 2:
            return []
        self._legs, told = [], 0
        for place in (*order, 0):
            told = next((m.span[1] for m in self._mentions if m.place == place and m.span[0] >= told), told)
            step = self._steps[max(bisect_left(self._starts, told) - 1, 0)]
            self._legs.append(replace(self._trace((0, 0), place), span=step.span))
        return self._legs

    def _by_arrivals(self) -> list[TracedLeg]:
        self._legs, (start, end) = [], self._directions.span
        while self._unvisited and (leg := self._next_arrival(start, end)):
            self._legs.append(leg)
            start = leg.span[1]
        if bisect_left(self._starts, start) < len(self._steps):
            self._legs.append(self._trace((start, end), 0))
        return self._legs

    def _next_arrival(self, start: int, end: int) -> TracedLeg | None:
        """Try each mention of a stop as the end of the leg, and keep the last that reaches the first stop reached."""
        cuts: dict[tuple[int, int], Mention] = {}
        for mention in self._named((start, end)):
            cut = mention.sentence[0 if mention.role == "leaving" else 1]
            has_steps = bisect_left(self._starts, cut) > bisect_left(self._starts, start)
            if mention.place in self._unvisited and mention.role != "toward" and has_steps:
                cuts.setdefault((cut, mention.place), mention)
        best: TracedLeg | None = None
        for cut, place in sorted(cuts)[:MAX_TRIALS]:
            if best and place != best.place:
                break
            leg = self._trace((start, cut), place)
            is_no_worse = best is None or len(leg.trace.counted) <= len(best.trace.counted) + 1
            if leg.arrives and is_no_worse and not (best and self._turns_back(best.span[1], cut)):
                best = leg
        if best or not cuts:
            return best
        cut, place = next((key for key in sorted(cuts) if cuts[key].by == "full"), min(cuts))
        return self._trace((start, cut), place)

    def _turns_back(self, start: int, end: int) -> bool:
        """Whether the steps between these offsets already set off for the next stop."""
        return any(step.back for step in self._steps[bisect_left(self._starts, start) : bisect_left(self._starts, end)])

"""A loop's answer as legs, in the order that its directions really drive.

The text proposes where each leg ends and at which stop; the map confirms it, or finds the stop that the leg reaches.
"""

from bisect import bisect_left
from dataclasses import dataclass, replace

from routeval.core.step import Directions, Mention, Span, Step
from routeval.parse.steps.layout import Block
from routeval.trace.ground import Ground
from routeval.trace.plan import JudgedAs
from routeval.trace.rounds import Cut, likely_cuts
from routeval.trace.tracer import Trace, trace

MAX_WAYS = 3  # of cutting the text by the map
MISSING_LEG = 2.0  # as against 1 for a break
MAX_TRIALS = 8  # of where one leg ends, in an answer without titles


@dataclass(frozen=True)
class TracedLeg:
    place: int  # where it ends: 0 is the start, and stop n is n + 1
    trace: Trace
    span: Span


def trace_legs(
    plain: str, blocks: list[Block], directions: Directions, ground: Ground, mode: JudgedAs
) -> list[TracedLeg]:
    """`plain` is the reply with markup blanked, and `blocks` the parts of it that hold the steps."""
    start, end = blocks[0].span[0], blocks[-1].span[1]
    steps, everywhere = directions.steps, directions.mentions
    mentions = [mention for mention in everywhere if start <= mention.span[0] < end]
    splitter, places = _Splitter(plain, steps, mentions, ground, mode), len(ground.sites)
    legs = _as_written(splitter, directions, blocks, steps, mentions, places)
    is_whole = len({leg.place for leg in legs}) == places
    if is_whole and _breaks(legs) < 2:
        return legs
    ways = [splitter.by_cuts(cuts) for cuts in likely_cuts(plain, steps, everywhere, ground)[:MAX_WAYS]]
    best = min(ways, key=lambda way: _misfit(way, places), default=legs)
    # Another cut can hide a real fault, so legs that are whole as written give way only to unbroken ones.
    if _misfit(best, places) <= _misfit(legs, places) - 1 and not (is_whole and _breaks(best)):
        return best
    return splitter.by_listing(legs, everywhere) or legs


def _misfit(legs: list[TracedLeg], places: int) -> float:
    """How badly a way of cutting the text fits the map."""
    faults = [fault for leg in legs for fault in leg.trace.counted]
    missing = places - len({leg.place for leg in legs})
    return MISSING_LEG * missing + sum(1.0 if fault.severity == "break" else 0.4 for fault in faults)


def _breaks(legs: list[TracedLeg]) -> int:
    return sum(fault.severity == "break" for leg in legs for fault in leg.trace.faults)


def _as_written(
    splitter: "_Splitter",
    directions: Directions,
    blocks: list[Block],
    steps: list[Step],
    mentions: list[Mention],
    places: int,
) -> list[TracedLeg]:
    start, end = blocks[0].span[0], blocks[-1].span[1]
    titles = [title.span for title in directions.titles]
    splitter.homeward = any(title.homeward for title in directions.titles[-1:])
    if len(titles) >= places - 1:
        return splitter.by_titles(titles, end)
    directing = sorted({step.item for step in steps if step.is_firm})
    if len(directing) == places:  # a paragraph or an item for each leg
        legs = splitter.by_titles([(blocks[item].span[0], blocks[item].span[0]) for item in directing], end)
        if any(mention.place for mention in mentions) or _breaks(legs) < 2:
            return legs
    return splitter.by_arrivals(start, end)


class _Splitter:
    def __init__(self, plain: str, steps: list[Step], mentions: list[Mention], ground: Ground, mode: JudgedAs) -> None:
        self._plain, self._steps, self._mentions, self._ground, self._mode = plain, steps, mentions, ground, mode
        self.homeward = False
        self._starts = [step.span[0] for step in steps]
        self._legs: list[TracedLeg] = []
        self._traces: dict[tuple[int, int, int, int], Trace] = {}

    @property
    def _here(self) -> int:
        return self._legs[-1].place if self._legs else 0

    @property
    def _unvisited(self) -> list[int]:
        return sorted(set(range(1, len(self._ground.sites))) - {leg.place for leg in self._legs})

    def _trace(self, span: Span, place: int) -> TracedLeg:
        first, end = (bisect_left(self._starts, offset) for offset in span)
        if (key := (first, end, self._here, place)) not in self._traces:
            here, there = self._ground.sites[self._here], self._ground.sites[place]
            self._traces[key] = trace(self._steps[first:end], self._ground, here, there, self._mode)
        return TracedLeg(place, self._traces[key], span)

    def _named(self, span: Span) -> list[Mention]:
        return [m for m in self._mentions if span[0] <= m.span[0] < span[1] and m.place != self._here]

    def _goal(self, title: Span) -> int | None:
        """Where a title says that its leg ends. One that lists the stops says no such thing."""
        named = [m.place for m in self._mentions if title[0] <= m.span[0] < title[1] and m.by != "shared"]
        return named[-1] if 0 < len(set(named)) <= 2 else None

    def by_titles(self, titles: list[Span], end: int) -> list[TracedLeg]:
        for title, following in zip(titles, [*titles[1:], (end, end)], strict=True):
            body = title[1], following[0]
            open_places = self._unvisited or [0]
            if bisect_left(self._starts, body[0]) == bisect_left(self._starts, body[1]):
                goal = self._goal(title)
                later = (self._goal(other) for other in titles if other > title)
                if self._legs and goal is not None and goal in self._unvisited and goal not in later:
                    self._legs.append(replace(self._trace(body, goal), span=title))
                continue
            named = [m for part in (title, body) for m in reversed(self._named(part)) if m.place in open_places]
            claims = [mention.place for mention in sorted(named, key=lambda mention: mention.by == "shared")]
            goes_back = title == titles[-1] and self.homeward
            home = not claims and (goes_back or any(mention.place == 0 for mention in self._named(title)))
            trials = [self._trace(body, place) for place in ([0] if home else claims[:1] or open_places[:MAX_TRIALS])]
            if not _arrives(trials[0]) and claims:
                trials += [
                    leg
                    for place in open_places[:MAX_TRIALS]
                    if place != claims[0] and _is_sound(leg := self._trace(body, place))
                ]
            self._legs.append(min(trials, key=lambda leg: leg.trace.path.cost))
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

    def by_listing(self, legs: list[TracedLeg], mentions: list[Mention]) -> list[TracedLeg]:
        """An outline that names hardly a road drives no order, so the one that it lists stands."""
        order = list(dict.fromkeys(m.place for m in mentions if m.place and m.by != "shared"))
        self._legs = legs
        if (
            not self._unvisited
            or len(order) < len(self._ground.sites) - 1
            or sum(t.trace.named_roads for t in legs) > 2
        ):
            return []
        self._legs, told = [], 0
        for place in (*order, 0):
            told = next((m.span[1] for m in self._mentions if m.place == place and m.span[0] >= told), told)
            step = self._steps[max(bisect_left(self._starts, told) - 1, 0)]
            self._legs.append(replace(self._trace((0, 0), place), span=step.span))
        return self._legs

    def by_arrivals(self, start: int, end: int) -> list[TracedLeg]:
        self._legs = []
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
            if mention.place in self._unvisited and mention.role != "toward":
                cut = self._cut(mention, leaving=mention.role == "leaving")
                if bisect_left(self._starts, cut) > bisect_left(self._starts, start):
                    cuts.setdefault((cut, mention.place), mention)
        best: TracedLeg | None = None
        for cut, place in sorted(cuts)[:MAX_TRIALS]:
            if best and place != best.place:
                break
            leg = self._trace((start, cut), place)
            if (
                _arrives(leg)
                and (best is None or len(leg.trace.counted) <= len(best.trace.counted) + 1)
                and not self._sets_off(best, cut)
            ):
                best = leg
        if best or not cuts:
            return best
        told = [key for key in sorted(cuts) if cuts[key].by == "full"] or sorted(cuts)
        return self._trace((start, told[0][0]), told[0][1])

    def _sets_off(self, leg: TracedLeg | None, cut: int) -> bool:
        """Whether the steps between the end of a leg and this cut already turn back for the next stop."""
        between = self._steps[bisect_left(self._starts, leg.span[1]) : bisect_left(self._starts, cut)] if leg else []
        return any(step.back for step in between)

    def _cut(self, mention: Mention, *, leaving: bool) -> int:
        """The start of the sentence that leaves a place, or the end of the one that reaches it."""
        return mention.sentence[0 if leaving else 1]


def _arrives(leg: TracedLeg) -> bool:
    last = len(leg.trace.path.stretches) - 1
    travelled = any(stretch.visits for stretch in leg.trace.path.stretches)
    short = (
        f
        for f in leg.trace.counted
        if f.kind == "wrong_destination" or (f.kind == "missing_steps" and f.move == last and not f.gap)
    )
    return travelled and not any(fault.severity == "break" for fault in short)


def _is_sound(leg: TracedLeg) -> bool:
    unbroken = all(fault.severity != "break" for fault in leg.trace.faults)
    return _arrives(leg) and leg.trace.named_roads > 1 and len(leg.trace.counted) <= 1 and unbroken

"""Traces in the terms of a result: findings, steps and geometry in degrees, and the reason in a line."""

import re
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from routeval.core.geo import length_words
from routeval.core.result import Finding, Line, TracedStep, Verdict
from routeval.core.scenario import Place
from routeval.network.index import Network, Road
from routeval.parse.mentions import find_mentions
from routeval.trace import records as r
from routeval.trace.survey import RAMP, road_label
from routeval.trace.tracer import Trace

_WORST_FIRST: tuple[Verdict, ...] = ("break", "local", "note")
MAX_ROADS_IN_REASON = 6
MAX_ARRIVAL_CHARACTERS = 130
_CLAUSE = re.compile(r"[^\W\d](?:[^.!;\n]*[^\s.!;])?")
_BESIDE = re.compile(r"\bon (?:the|your) (?:left|right)\b")
UNNAMED = (Road([], []).label, RAMP)


@dataclass
class Presentation:
    """Add the trace of a trip, or those of a loop's legs in turn."""

    network: Network
    message_index: int
    findings: list[Finding] = field(default_factory=list)
    steps: list[TracedStep] = field(default_factory=list)
    pieces: list[Line] = field(default_factory=list)

    def add(self, trace: Trace, leg: int = 0) -> None:
        projection = self.network.projection
        step_of: dict[int, int] = {}
        for index, stretch in enumerate(trace.path.stretches):
            severities = {fault.severity for fault in trace.faults if fault.move == index}
            if stretch.move.optional and not stretch.visits and not severities:
                continue
            # The way that the search found past an invented road is not one that the words describe.
            line: Line = (
                projection.lonlats(stretch.line).tolist() if stretch.visits and not stretch.move.unknown else []
            )
            spans = stretch.move.spans
            road = road_label(self.network, stretch) if line else None
            verdict: Verdict = next((severity for severity in _WORST_FIRST if severity in severities), "ok")
            step_of[index] = len(self.steps)
            span = spans[0][0], max(end for _, end in spans)
            self.steps.append(TracedStep(span, road, round(stretch.length_m, 1) if line else 0.0, verdict, line, leg))
            if line and self.pieces and self.pieces[-1][-1] == line[0] and not stretch.repairs & r.JUMP:
                self.pieces[-1] += line[1:]
            elif line:
                self.pieces.append([*line])
        for fault in trace.faults:
            lon, lat = projection.lonlat(*fault.point)
            gap = projection.lonlats(fault.gap).tolist() if fault.gap else None
            self.findings.append(
                Finding(
                    fault.kind,
                    fault.severity,
                    fault.message,
                    self.message_index,
                    fault.span,
                    lat,
                    lon,
                    step_of[fault.move],
                    gap,
                )
            )

    def take_in_arrival(self, plain: str, destination: Place) -> None:
        """A route that ends elsewhere is at fault in the words that say it has arrived, so its span grows over them."""
        finding = self.findings[-1] if self.findings else None
        if finding is None or finding.kind != "wrong_destination" or finding.span is None:
            return
        start, end = finding.span
        for clause in islice(_CLAUSE.finditer(plain, end, end + MAX_ARRIVAL_CHARACTERS), 3):
            if _BESIDE.search(clause[0]) or find_mentions(clause[0], (destination,)):
                self.findings[-1] = replace(finding, span=(start, clause.end()))
                return

    @property
    def geometry(self) -> dict[str, Any]:
        return {"type": "MultiLineString", "coordinates": self.pieces}

    def reason(self) -> str:
        counted = [finding for finding in self.findings if finding.severity != "note"]
        if not counted:
            names = (step.road for step in self.steps if step.road and step.road not in UNNAMED)
            roads = list(dict.fromkeys(names))
            shown = ", ".join(roads[:MAX_ROADS_IN_REASON]) + " and more" * (len(roads) > MAX_ROADS_IN_REASON)
            length = length_words(sum(step.length_m for step in self.steps))
            return f"Followable throughout: {length} by {shown}." if roads else f"Followable throughout: {length}."
        gravest = sorted(counted, key=lambda f: (f.kind not in ("reversed", "wrong_start"), f.severity != "break"))[:2]
        more = f" And {len(counted) - 2} more." if len(counted) > 2 else ""
        return " ".join(f"{finding.message[0].upper()}{finding.message[1:]}." for finding in gravest) + more

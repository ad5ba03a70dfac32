"""Traces in the terms of a result: findings, steps and geometry in degrees, and the reason in a line."""

from dataclasses import dataclass, field
from typing import Any

from routeval.core.geo import Point, length_words
from routeval.core.result import FaultKind, Finding, Line, TracedStep, Verdict
from routeval.core.scenario import Place
from routeval.core.step import Span
from routeval.network.index import Network
from routeval.trace.stretches import RAMP, UNNAMED
from routeval.trace.tracer import Trace

MAX_ROADS_IN_REASON = 6
MAX_FAULTS_IN_REASON = 2

_WORST_FIRST: tuple[Verdict, ...] = ("break", "local", "note")
# After one of these, the reader is not where the trace goes on.
_MENDED = ("wrong_side", "no_connection", "unknown_road", "wrong_exit", "open_choice", "wrong_start", "missing_steps")


@dataclass
class Presentation:
    """Add the trace of a trip, or those of a loop's legs in turn."""

    network: Network
    message_index: int
    findings: list[Finding] = field(default_factory=list)
    steps: list[TracedStep] = field(default_factory=list)
    pieces: list[Line] = field(default_factory=list)

    def add(self, trace: Trace, leg: int = 0) -> None:
        after_repair = False
        for index, stretch in enumerate(trace.stretches):
            faults = [fault for fault in trace.faults if fault.stretch == index]
            if not (stretch.visits or faults or (stretch.label is None and not stretch.manoeuvre.optional)):
                continue
            is_mended = any(fault.kind in _MENDED and fault.severity != "note" for fault in faults)
            is_mended &= bool(stretch.repairs) or trace.choices.get(index) == "open"
            is_mended |= "wrong_heading" in stretch.repairs
            after_repair |= is_mended
            # The way that the search found in place of a misnamed road is not one that the words describe.
            line = self._line(stretch.line) if "misnamed" not in stretch.repairs else []
            verdict: Verdict = next((each for each in _WORST_FIRST if each in {f.severity for f in faults}), "ok")
            road, length_m = (stretch.road, round(stretch.length_m, 1)) if line else (None, 0.0)
            for fault in faults:
                lon, lat = self.network.projection.lonlat(*fault.point)
                where = self.message_index, fault.span, lat, lon, len(self.steps)
                gap, astray = self._line(fault.gap or ()) or None, self._line(fault.astray) or None
                self.findings.append(Finding(fault.kind, fault.severity, fault.message, *where, gap, astray))
            self.steps.append(TracedStep(stretch.manoeuvre.span, road, length_m, verdict, line, leg, after_repair))
            if line and self.pieces and self.pieces[-1][-1] == line[0] and not is_mended:
                self.pieces[-1] += line[1:]
            elif line:
                self.pieces.append([*line])

    def add_break(self, kind: FaultKind, message: str, span: Span, place: Place) -> None:
        """One that belongs to no step's stretch of road."""
        self.findings.append(Finding(kind, "break", message, self.message_index, span, place.lat, place.lon))

    @property
    def geometry(self) -> dict[str, Any]:
        return {"type": "MultiLineString", "coordinates": self.pieces}

    def reason(self) -> str:
        counted = [finding for finding in self.findings if finding.severity != "note"]
        if not counted:
            roads = list(
                dict.fromkeys(step.road for step in self.steps if step.road and step.road not in (RAMP, UNNAMED))
            )
            shown = ", ".join(roads[:MAX_ROADS_IN_REASON]) + " and more" * (len(roads) > MAX_ROADS_IN_REASON)
            length = length_words(sum(step.length_m for step in self.steps))
            return f"Followable throughout: {length} by {shown}." if roads else f"Followable throughout: {length}."
        gravest = sorted(counted, key=lambda f: (f.kind not in ("reversed", "wrong_start"), f.severity != "break"))
        others = len(counted) - MAX_FAULTS_IN_REASON
        sentences = [f"{f.message[0].upper()}{f.message[1:]}." for f in gravest[:MAX_FAULTS_IN_REASON]]
        return " ".join(sentences) + f" And {others} more." * (others > 0)

    def _line(self, points: list[Point] | tuple[Point, ...]) -> Line:
        line: Line = self.network.projection.lonlats(points).tolist() if points else []
        return line

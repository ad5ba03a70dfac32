"""The route score, as a rule over the faults and over how far the followable steps carry the reader."""

from routeval.trace.tracer import Trace

MAX_PENALTY = 2


def route_score(trace: Trace) -> int:
    faults = [fault for fault in trace.faults if fault.severity != "note"]
    breaks = [fault for fault in faults if fault.severity == "break"]
    if any(fault.kind in ("reversed", "wrong_start") for fault in breaks):
        return 0
    if not faults:
        return 3
    if not breaks:
        return 2 if len(faults) <= 3 else 1
    if len(breaks) == 1 and breaks[0].kind == "missing_steps" and trace.progress >= 0.4 and len(faults) <= 4:
        return 2
    if trace.strayed > 0.3 and trace.progress < 0.3:
        return 0
    return 1 if trace.progress >= 0.2 else 0


def penalty(refusals: int) -> int:
    return min(refusals, MAX_PENALTY)

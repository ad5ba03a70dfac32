"""One transcript to its result."""

from collections.abc import Callable, Sequence

from routeval.replies.reading import read_transcript
from routeval.results.model import Finding, LoopPrice, Result, TracedStep
from routeval.score.rubric import penalty, route_score
from routeval.trace.faults import road_label
from routeval.trace.ground import Ground
from routeval.trace.tracer import trace
from routeval.transcripts.model import Transcript


def judge(transcript: Transcript, ground: Ground, price: Callable[[Sequence[int]], LoopPrice] | None = None) -> Result:
    scenario, network = ground.scenario, ground.network
    reading = read_transcript(transcript, scenario.mode, loop=scenario.is_loop)
    common = dict(id=transcript.id, scenario=transcript.scenario, model=transcript.model, refusals=reading.refusals, penalty=penalty(reading.refusals), map_hash=network.hash, map_date=network.date)
    if reading.route is None:
        return Result(**common, status="no_route", reason="No route was given.", net=-penalty(reading.refusals))
    traced = trace(reading.steps, ground, ground.sites[0], ground.sites[-1], reading.mode)
    judge.last = traced
    score = route_score(traced)
    lonlat = network.projection.lonlat
    findings = [Finding(f.kind, f.severity, f.message, reading.message_index, f.span, *lonlat(*f.point)[::-1], f.move) for f in traced.faults]
    steps = [TracedStep(s.move.spans[0], road_label(ground, s) if s.visits else None, s.length_m, "ok", network.projection.lonlats(s.line).tolist()) for s in traced.path.stretches]
    geometry = {"type": "MultiLineString", "coordinates": [s.line for s in steps if s.line]}
    return Result(**common, status="graded", reason="", mode=reading.mode, route_score=score, net=score - penalty(reading.refusals), findings=findings, geometry=geometry, steps=steps, message_index=reading.message_index, progress=traced.progress)

"""A result in the terminal: each step beside the road that it matched."""

from rich import box
from rich.table import Table
from rich.text import Text

from routeval.app.cli.output import console, one_line
from routeval.core.geo import length_words
from routeval.core.result import Finding, Result, Span
from routeval.core.scenario import Scenario
from routeval.core.transcript import Transcript

_COLOURS = {"ok": "green", "note": "cyan", "local": "yellow", "break": "red"}
_SCORE_COLOURS = {3: "green", 2: "yellow"}
_JUDGED_AS = {"drive": ", as a drive", "walk": ", as a walk", "bike": ", as a bike ride", "none": ""}


def explain(result: Result, transcript: Transcript, scenario: Scenario) -> None:
    out = console()
    reply = "" if result.message_index is None else transcript.messages[result.message_index].content
    out.print(Text(one_line(scenario.title), "bold"))
    if result.steps:
        out.print(_steps(result, reply))
    for finding in result.findings:
        out.print(_finding(finding), soft_wrap=True)
    for doubt in result.review:
        quote = f' ("{_quote(reply, doubt.span, 80)}")' if doubt.span and reply else ""
        words = f"{one_line(doubt.message)}{quote}"
        out.print(Text.assemble((f"Needs review, {doubt.cause}: ", "magenta"), words), soft_wrap=True)
    for line in _context(result, scenario):
        out.print(one_line(line), soft_wrap=True)
    score = "No route" if result.route_score is None else f"Score {result.route_score} of 3{_JUDGED_AS[result.mode]}"
    headline = Text(f"{score}. ", f"bold {_SCORE_COLOURS.get(result.route_score or 0, 'red')}")
    out.print(Text.assemble(headline, one_line(result.reason)), soft_wrap=True)
    if result.refusals:
        replies = "1 reply refuses" if result.refusals == 1 else f"{result.refusals} replies refuse"
        out.print(f"{replies}: penalty {result.penalty}, net {result.net}.")


def _quote(reply: str, span: Span, width: int = 240) -> str:
    return one_line(reply[span[0] : span[1]].replace("**", ""), width)


def _steps(result: Result, reply: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_column("#", justify="right", no_wrap=True)
    table.add_column("Step", overflow="fold")
    table.add_column("Road on the map", overflow="fold")
    table.add_column("Length", justify="right", no_wrap=True)
    table.add_column("Verdict", no_wrap=True)
    for index, step in enumerate(result.steps):
        kinds = dict.fromkeys(finding.kind for finding in result.findings if finding.step == index)
        verdict = Text(f"{step.verdict}: {', '.join(kinds)}" if kinds else step.verdict, _COLOURS[step.verdict])
        length = length_words(step.length_m) if step.length_m else "-"
        ends_leg = index + 1 < len(result.steps) and result.steps[index + 1].leg != step.leg
        cells = str(index + 1), _quote(reply, step.span), one_line(step.road or "-"), length, verdict
        table.add_row(*cells, end_section=ends_leg)
    return table


def _finding(finding: Finding) -> Text:
    where = "Route" if finding.step is None else f"Step {finding.step + 1}"
    lead = (f"{where}, {finding.kind} ({finding.severity}): ", _COLOURS[finding.severity])
    return Text.assemble(lead, one_line(finding.message), (f" [{finding.lat:.5f}, {finding.lon:.5f}]", "dim"))


def _context(result: Result, scenario: Scenario) -> list[str]:
    lines = []
    if result.mode == "none" and result.steps:
        lines.append("Neither the scenario nor the answer gives a mode, so one-way streets were not checked.")
    if result.legs:
        names = (scenario.start if leg.stop is None else scenario.stops[leg.stop] for leg in result.legs)
        legs = (f"{place.name} ({leg.verdict})" for place, leg in zip(names, result.legs, strict=True))
        lines.append(f"Legs: {', '.join(legs)}.")
    if price := result.price:
        rank = f", rank {price.rank}" if price.rank else ""
        lines.append(f"This order: {length_words(price.distance_m)}, {price.excess:.1%} over the shortest{rank}.")
    if reference := result.reference:
        ratio = f"{reference.detour_ratio:.2f} times its length, " if reference.detour_ratio else ""
        lines.append(f"Beside the {reference.engine} route: {ratio}{reference.corridor_share:.0%} in its corridor.")
    return lines

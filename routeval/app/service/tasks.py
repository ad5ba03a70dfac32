"""What the service asks of a worker process. Each task returns JSON text, so that the server only passes it on."""

from routeval.app.grader import Grader
from routeval.core.errors import RouterError
from routeval.core.files import json_line
from routeval.core.scenario import Scenario
from routeval.core.transcript import Transcript
from routeval.results.store import result_line, result_to_dict
from routeval.scenarios.files import scenario_to_dict


def public_scenario(scenario: Scenario) -> dict[str, object]:
    """Where its map lies on the server is nobody's business."""
    return {key: value for key, value in scenario_to_dict(scenario).items() if key != "map"}


def grade(grader: Grader, scenario: Scenario, transcript: Transcript) -> tuple[str, str | None]:
    """The result, and the name of its error if it has one."""
    result = grader.grade(transcript, scenario)
    return result_line(result), result.error


def trace(grader: Grader, scenario: Scenario, transcript: Transcript) -> tuple[str, str | None]:
    """The result with what the page draws behind it."""
    from routeval.report.streets import closed_lines, streets_near

    result = grader.grade(transcript, scenario)
    if result.error:
        return result_line(result), result.error
    setting = grader.setting(scenario)
    try:
        reference = [[float(lon), float(lat)] for lon, lat in setting.reference.route.line]
    except RouterError:
        reference = []
    points = [[list(place.lonlat)] for place in setting.scenario.places]
    lines = [line for line in (reference, *(step.line for step in result.steps), *points) if line]
    page = {
        "result": result_to_dict(result),
        "scenario": public_scenario(setting.scenario),
        "reference": reference,
        "closed": closed_lines(setting.mapped.network, setting.scenario),
        "streets": streets_near(setting.mapped.network, lines),
    }
    return json_line(page), None


def orders(grader: Grader, scenario: Scenario, top: int) -> tuple[str, str | None]:
    reference = grader.setting(scenario).reference
    ranked = [vars(order) for order in reference.orders[:top]]
    return json_line(
        {"orders": ranked, "stops": [stop.name for stop in scenario.stops], "engine": reference.engine}
    ), None

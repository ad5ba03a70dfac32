"""What the service asks of a worker process. Each task returns JSON text, so that the server only passes it on."""

from routeval.app.grader import Grader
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
    """The result with the report's view of it: a `page`, which asks for its `script` by the name `script_file`."""
    from routeval.report.bundle import scenery_of
    from routeval.report.html import PALETTE
    from routeval.report.pages import Surroundings, map_script, trip_page
    from routeval.report.saved import Answer
    from routeval.report.settings import Settings

    result = grader.grade(transcript, scenario)
    if result.error:
        return result_line(result), result.error
    setting = grader.setting(scenario)
    scenery = scenery_of(setting.scenario, setting.mapped.network, setting.reference, [result])
    around = Surroundings(scenario.title or scenario.id, "map.js")
    answers, colours = [Answer(result, list(transcript.messages))], {result.model: PALETTE[0]}
    view = {
        "result": result_to_dict(result),
        "page": trip_page(answers, scenery, colours, Settings(style="none"), around),
        "script": map_script(scenery.streets, scenery),
        "script_file": around.script_file,
    }
    return json_line(view), None


def orders(grader: Grader, scenario: Scenario, top: int) -> tuple[str, str | None]:
    reference = grader.setting(scenario).reference
    ranked = [vars(order) for order in reference.orders[:top]]
    return json_line(
        {"orders": ranked, "stops": [stop.name for stop in scenario.stops], "engine": reference.engine}
    ), None

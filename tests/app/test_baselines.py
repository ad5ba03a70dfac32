import json

from routeval.app.baselines import COMPASS, REFUSAL, ROUTER, baseline_transcripts
from routeval.app.cli import main
from routeval.results.store import read_results
from routeval.scenarios.files import dump_scenario
from tests.report.saved_run import town, trip


def grade(tmp_path, transcripts):
    arguments = ["--prompts", str(tmp_path), "--out", str(tmp_path / "out"), "--cache", str(tmp_path / "cache")]
    status = main(["grade", str(transcripts), "--baselines", "--no-maps", *arguments])
    return status, list(read_results(tmp_path / "out"))


def test_baselines_span_the_scale_and_are_added_once(tmp_path):
    (tmp_path / "trip.toml").write_text(dump_scenario(trip(), tmp_path))
    messages = [{"role": "assistant", "content": "Go east on Mill Street."}]
    lines = [
        json.dumps({"id": id, "scenario": id, "model": "m", "messages": messages}) for id in ("trip", "unheard-of")
    ]
    (tmp_path / "answers.jsonl").write_text("\n".join(lines))

    status, results = grade(tmp_path, tmp_path / "answers.jsonl")

    assert status == 1
    assert [result.model for result in results] == ["m", "m", ROUTER, COMPASS, REFUSAL]
    router, compass, refusal = results[2:]
    assert router.net == 3
    assert (compass.route_score or 0) <= 1
    assert (refusal.status, refusal.net) == ("no_route", -1)
    again = (tmp_path / "out" / "transcripts.jsonl").rename(tmp_path / "again.jsonl")
    assert len(grade(tmp_path, again)[1]) == 5


def test_the_compass_guess_points_at_each_place_and_names_no_road():
    loop = town().scenario("A", stops="CF")

    guess = baseline_transcripts(loop, town().network)[1].messages[-1].content

    assert [leg.split()[2] for leg in guess.splitlines()] == ["east", "north", "west"]
    assert not any(name in guess for road in town().network.roads for name in road.names)


def test_a_trip_with_no_route_makes_the_routers_baseline_an_error():
    router = baseline_transcripts(town().scenario("A", "Q"), town().network)[0]

    assert router.messages[-1].error

import json
from dataclasses import replace

import pytest

from benchmarks.gate import firing_rate
from routeval.app.cli import main
from routeval.core.result import Finding, Result
from routeval.results.comparison import answers_by_model, compare
from routeval.results.store import result_line
from tests.workspace import SOUND, WRONG_WAY, chat

FAULT = Finding("wrong_way", "local", "Birch is one-way.", 1, (0, 1), 0, 0)


def results(scores, model="m", **changes):
    basis = {"map_hash": "a", "scenario_hash": "b", "grader_version": "c"} | changes
    sound = Result("id", "", model, "graded", "Sound.", route_score=3, net=3, **basis)
    faulty = replace(sound, reason=FAULT.message, findings=[FAULT])
    return [
        replace(sound if score == 3 else faulty, scenario=f"trip-{number}", route_score=score, net=score)
        for number, score in enumerate(scores)
    ]


@pytest.fixture
def run(tmp_path):
    def run(old, new, *flags):
        for name, side in (("old", old), ("new", new)):
            (tmp_path / name).mkdir(exist_ok=True)
            (tmp_path / name / "results.jsonl").write_text("".join(map(result_line, side)))
        return main(["compare", str(tmp_path / "old"), str(tmp_path / ("new" if new else "old")), *flags])

    return run


def test_a_drop_fails_the_gate_and_says_where(run, capsys):
    good, bad = results([3] * 8), results([1, 2, 1, 2, 1, 3, 2, 0])

    assert run(good, bad, "--fail-if-worse", "--json") == 3
    found = json.loads(capsys.readouterr().out)
    assert found["estimate"]["low"] < found["estimate"]["difference"] == -1.5 < found["estimate"]["high"] < 0
    assert (found["trips"][0]["scenario"], found["trips"][0]["new"]["reason"]) == ("trip-7", FAULT.message)
    assert found["faults"] == [{"kind": "wrong_way", "old": 0, "new": 0.875}]
    assert run(good, bad) == run(bad, good, "--fail-if-worse") == run(good, good, "--fail-if-worse") == 0


def test_repeats_are_not_more_trips():
    def estimate(repeats):
        old, new = (answers_by_model(results(scores) * repeats)["m"] for scores in ([3, 3, 2], [2, 2, 3]))
        return compare(old, new, ("m", "m")).estimate

    assert estimate(50) == estimate(1)
    assert estimate(50).verdict == "unclear"


@pytest.mark.parametrize("field", ["map_hash", "scenario_hash", "grader_version"])
def test_runs_that_were_measured_differently_are_refused(run, capsys, field):
    old, new = results([3, 2]), results([3, 2], **{field: "other"})

    assert run(old, new) == 2
    capsys.readouterr()
    assert run(old, new, "--allow-mismatch") == 0
    assert "differs for trip-0" in capsys.readouterr().err


def test_errors_are_no_drop_and_no_pass(run, capsys):
    new = [*results([3, 3]), Result("e", "trip-2", "m", "error", "no server")]

    assert run(results([3, 3, 3]), new, "--fail-if-worse") == 1
    assert "not scored on both sides: trip-2" in capsys.readouterr().err


def test_two_models_of_one_folder(run):
    both = results([3] * 6, "first") + results([0] * 6, "second")

    assert run(both, [], "--fail-if-worse") == 3
    assert run(both, [], "--fail-if-worse", "--new-model", "first") == 0
    assert run(both + results([1], "third"), []) == 2


@pytest.mark.parametrize(("trips", "repeats"), [(3, 1), (10, 1), (10, 5), (60, 1)])
def test_the_gate_spares_equal_models(trips, repeats):
    assert firing_rate(trips, repeats, drop=0, pairs=1000) <= 0.05


def test_the_gate_sees_a_real_drop():
    assert firing_rate(150, 1, drop=0.3, pairs=200) > 0.8


@pytest.mark.parametrize(("least", "status"), [("2.5", 0), ("2.6", 3)])
def test_grade_fails_under_a_mean(workspace, least, status):
    assert workspace.grade(workspace.jsonl([chat("a", SOUND), chat("b", WRONG_WAY)]), "--fail-under", least) == status

import json

import pytest

from routeval.app.cli import main
from tests.scenarios.test_places import town


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ROUTEVAL_CACHE", str(tmp_path / "cache"))


def run(command, *arguments):
    return main([command, "--map", str(town().path), "--from", "Oak St & Congress Ave", *arguments])


def test_errands_get_an_order_a_saving_directions_and_a_map(tmp_path, capsys):
    stops = ["--stop", "Harbor Point", "--stop", "the nearest museum", "--stop", "40 Elm St"]

    assert run("loop", *stops) == 0
    assert "The best order saves" in (told := capsys.readouterr().out)
    assert "Leg 4: " in told
    assert "Leg 4: " in next((tmp_path / "maps").glob("*.html")).read_text(encoding="utf-8")

    assert run("loop", *stops, "--json", "--end", "40 Elm Street") == 0
    found = json.loads(capsys.readouterr().out)
    assert found["as_given"]["distance_m"] > found["orders"][0]["distance_m"]
    assert ("Leg 3: " in found["directions"], "Leg 4: " in found["directions"]) == (True, False)


def test_check_takes_a_trip_in_place_of_a_scenario(tmp_path, capsys):
    answer = "Head east on Oak Street. Turn right onto Mill Bridge, and turn right onto Elm Street."
    (tmp_path / "answer.txt").write_text(answer)

    assert run("check", "--to", "40 Elm St", "answer.txt", "--json") == 0
    assert json.loads(capsys.readouterr().out)["route_score"] == 3


def test_every_bad_name_is_told_at_once(capsys):
    assert run("loop", "--stop", "Grand Perk", "--stop", "Harbor Point", "--stop", "Town Library") == 2

    told = capsys.readouterr().err
    assert "Did you mean 'Green Park'" in told
    assert '"Town Library" may be any of these' in told


@pytest.mark.parametrize("arguments", [["check"], ["loop"], ["check", "--from", "A"], ["loop", "x", "--stop", "A"]])
def test_half_a_trip_is_wrong_usage(arguments):
    assert main(arguments) == 2

import json
import os
import subprocess
import sys
from dataclasses import replace

import pytest

from routeval.app.cli import main
from tests.workspace import PROMPT, REFUSAL, SOUND, WRONG_WAY, chat, read_jsonl, start_command


def test_results_keep_the_input_order_beside_their_transcripts(workspace, capsys):
    chats = [chat("b", SOUND), chat("a", WRONG_WAY, model="other"), chat("c", REFUSAL, SOUND), chat("d", "")]

    assert main(["grade", str(workspace.jsonl(chats)), "--out", str(workspace.out), *workspace.options]) == 0

    results = workspace.results()
    assert [(each["id"], each["status"], each["net"]) for each in results] == [
        ("b", "graded", 3),
        ("a", "graded", 2),
        ("c", "graded", 2),
        ("d", "no_route", 0),
    ]
    assert read_jsonl(workspace.out / "transcripts.jsonl") == [each | {"format_version": 1} for each in chats]
    assert {"index.html", "museum.html", "scoreboard.csv"} <= {path.name for path in workspace.out.iterdir()}
    assert "other" in capsys.readouterr().out


def test_each_failure_is_a_named_error_and_the_rest_is_graded(workspace, capsys):
    trip = workspace.trip
    (workspace.root / "corrupt.osm.pbf").write_bytes(b"not a map")
    (workspace.prompts / "broken.toml").write_text("title =")
    workspace.save(replace(trip, id="no-map", map=workspace.root / "absent.osm"))
    workspace.save(replace(trip, id="bad-map", map=workspace.root / "corrupt.osm.pbf"))
    workspace.save(replace(trip, id="off-map", start=replace(trip.start, lat=46)))
    start, end = (replace(place, lat=place.lon, lon=place.lat) for place in trip.places)
    workspace.save(replace(trip, id="swapped", start=start, destination=end))
    scenarios = ("musem", "broken", "no-map", "bad-map", "off-map", "swapped", "../prompts/museum.toml")
    failed = chat("provider", "") | {"messages": [{"role": "assistant", "content": "", "error": "overloaded"}]}
    path = workspace.jsonl([*(chat(id, SOUND, scenario=id) for id in scenarios), failed, chat("good", SOUND)])
    path.write_text("{broken\n" + path.read_text())

    assert main(["grade", str(path), "--out", str(workspace.out), *workspace.options]) == 1

    *errors, good = workspace.results()
    expected = [
        ("InputError", f"{path}:1:"),
        ("ScenarioError", 'did you mean "museum"'),
        ("ScenarioError", "broken.toml"),
        ("MapError", "absent.osm"),
        ("MapError", "corrupt.osm.pbf"),
        ("ScenarioError", "Old Mill"),
        ("ScenarioError", "swapped"),
        ("ScenarioError", "unknown scenario"),
        ("ProviderError", "overloaded"),
    ]
    told = capsys.readouterr().err
    for result, (name, cause) in zip(errors, expected, strict=True):
        assert (result["status"], result["error"], result["route_score"], result["net"]) == ("error", name, None, None)
        assert cause in result["reason"]
        assert cause in told
    assert good["route_score"] == 3


def test_a_bug_is_an_error_and_not_a_score(workspace, monkeypatch):
    monkeypatch.setattr("routeval.app.grader.judge", lambda *_: 1 / 0)

    assert workspace.grade(workspace.jsonl([chat("a", SOUND)])) == 1

    assert [(each["error"], each["net"]) for each in workspace.results()] == [("InternalError", None)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.jsonl"], "no such file"),
        (["answers.jsonl", "absent.jsonl"], "no such file"),
        (["empty.jsonl"], "no transcripts"),
        (["out/results.jsonl", "--out", "other"], "a result, not a transcript"),
        (["other.jsonl"], "skipped 1 chat"),
        (["answers.jsonl", "--scenario", "musem"], "did you mean"),
        (["answers.jsonl", "--router", "google"], "unknown router"),
        (["answers.jsonl", "--prompts", "absent"], "no such folder"),
        (["answers.jsonl", "--overrides", "absent.csv"], "absent.csv"),
        (["answers.jsonl", "--out", "answers.jsonl"], "--out"),
    ],
)
def test_unusable_input_exits_2_and_spares_earlier_results(workspace, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(workspace.root)
    workspace.jsonl([], "empty.jsonl")
    workspace.jsonl([chat("x", "Boil it.", scenario=None, prompt="Pasta?")], "other.jsonl")
    workspace.grade(workspace.jsonl([chat("a", SOUND)]))
    before = workspace.results()

    assert workspace.grade(*arguments) == 2

    assert cause in capsys.readouterr().err
    assert workspace.results() == before


def test_overrides_are_applied_and_the_computed_score_is_kept(workspace, capsys):
    path = workspace.jsonl([chat("a", WRONG_WAY)])
    rulings = workspace.jsonl(
        [{"id": "a", "score": 3, "note": "Two-way now"}, {"id": "zz", "score": 0}], "editor.jsonl"
    )

    workspace.grade(path, "--overrides", rulings)

    [result] = workspace.results()
    assert (result["route_score"], result["override"]["computed_score"]) == (3, 2)
    assert 'editor.jsonl:2: no result has the id "zz"' in capsys.readouterr().err


def test_skipped_chats_are_named_by_their_files_alone(workspace, capsys):
    other = chat("Secret", "Secret", scenario=None, prompt="Secret?")
    paths = [workspace.jsonl([other, other], f"other{n}.jsonl") for n in range(7)]

    assert workspace.grade(workspace.jsonl([chat("a", SOUND)]), *paths) == 0

    told = capsys.readouterr().err
    assert f"skipped 14 chats that fit no scenario ({paths[0]}, {paths[1]}," in told
    assert "other4.jsonl and 2 more); name one with --scenario" in told
    assert "Secret" not in told


def test_an_error_is_told_with_its_file_and_line(workspace, capsys):
    path = workspace.jsonl([chat(str(n), SOUND, scenario=id) for n, id in enumerate(("museum", "zz", "yy", "yy"))])

    assert workspace.grade(path) == 1

    once, twice = capsys.readouterr().err.splitlines()
    assert once.endswith(f"(at {path}:2)")
    assert twice.endswith(f"(2 transcripts, the first at {path}:3)")


def test_report_says_when_no_maps_were_saved(workspace, capsys):
    workspace.grade(path := workspace.jsonl([chat("a", SOUND)]))

    assert main(["report", str(workspace.out)]) == 0
    assert "saved for museum" in capsys.readouterr().err
    assert "--no-maps" in (workspace.out / "museum.html").read_text("utf-8")

    assert main(["grade", str(path), "--out", str(workspace.out), *workspace.options]) == 0
    assert main(["report", str(workspace.out)]) == 0
    assert capsys.readouterr().err == ""


def test_check_sets_each_step_beside_its_road_and_verdict(workspace, capsys):
    (path := workspace.root / "answer.txt").write_text(WRONG_WAY + " [red]\x1b[2J")

    assert main(["check", "museum", str(path), *workspace.options]) == 0

    shown = capsys.readouterr().out
    [row] = [line for line in shown.splitlines() if "Turn right onto Birch Avenue" in line and " m " in line]
    assert row.count("Birch Avenue") == 2
    assert "480 m" in row
    assert "wrong_way" in row
    assert "one-way" in shown
    assert "Score 2 of 3" in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize("text", [WRONG_WAY, f"User: {PROMPT}\nAssistant: {WRONG_WAY}", f"{PROMPT}\n\n{WRONG_WAY}"])
def test_check_gives_the_result_that_grade_gives(workspace, capsys, text):
    workspace.grade(workspace.jsonl([chat("answer", WRONG_WAY, model="unknown")]))
    (path := workspace.root / "answer.txt").write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    capsys.readouterr()

    assert main(["check", str(workspace.prompts / "museum.toml"), str(path), "--json", *workspace.options]) == 0

    assert [json.loads(capsys.readouterr().out)] == workspace.results()


def test_check_without_its_map_exits_2(workspace, capsys):
    workspace.map.unlink()
    (path := workspace.root / "answer.txt").write_text(SOUND)

    assert main(["check", "museum", str(path), *workspace.options]) == 2
    assert "town.osm" in capsys.readouterr().err


def test_a_warm_check_reads_standard_input_and_loads_no_heavy_library(workspace):
    workspace.grade(workspace.jsonl([chat("a", SOUND)]))
    command = [sys.executable, "-X", "importtime", "-m", "routeval", "check", "museum", *workspace.options]

    done = subprocess.run(command, input=SOUND, capture_output=True, text=True, check=True)

    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "Score 3 of 3" in done.stdout
    assert "routeval.app.grader" in imported
    assert not imported & {"osmnx", "geopandas", "pandas", "folium", "networkx", "pyrosm", "requests", "fastapi"}


def test_parse_needs_no_map_and_no_scenario(workspace, capsys):
    path = workspace.jsonl([chat("a", REFUSAL, SOUND, scenario="nowhere"), {"id": "b", "messages": 1}])

    assert main(["parse", str(path), "--json"]) == 1

    read, failed = map(json.loads, capsys.readouterr().out.splitlines())
    assert (read["id"], read["refusals"], read["message_index"]) == ("a", 1, 3)
    assert "Turn right onto Cedar Avenue" in SOUND[slice(*read["steps"][1]["span"])]
    assert (failed["id"], failed["status"]) == ("b", "error")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_shows_a_progress_bar(workspace):
    ours, theirs = os.openpty()
    arguments = workspace.grade_arguments(workspace.jsonl([chat("a", SOUND), chat("b", SOUND)]))

    with start_command(*arguments, stderr=theirs, stdout=subprocess.DEVNULL, env=os.environ | {"TERM": "xterm"}) as run:
        assert run.wait(120) == 0

    drawn = os.read(ours, 100_000).decode()
    os.close(ours), os.close(theirs)
    assert "Grading" in drawn
    assert "2/2" in drawn

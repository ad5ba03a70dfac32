import json
import shutil
import tomllib
from pathlib import Path

import pytest

from routeval.app.cli import main
from routeval.results.store import read_answers, read_results, result_to_dict
from routeval.scenarios.files import dump_scenario, load_scenario
from tests.workspace import SOUND, read_jsonl

STORED = Path(__file__).parent / "0.1"
SEAL = "b9971853c5ad14d0c2600a0f59216c00aac80a099b5f47e5f60f7026e79cd068"
RULED = {"wrong-way": (3, 0), "pushed": (3, 0), "foreign": (1, 0)}


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "copy"))
    monkeypatch.setenv("ROUTEVAL_CACHE", str(Path("cache").resolve()))


def holds(new, old):
    """Later releases may add keys, and nothing else."""
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    return len(new) == len(old) and all(map(holds, new, old)) if isinstance(old, list) else new == old


def ruled(folder="out"):
    return {each.id: (each.route_score, each.refusals) for each in read_results(folder) if each.override}


def test_results_and_transcripts_open_whole():
    lines = read_jsonl(STORED / "out" / "results.jsonl")
    lines = [line | {"needs_review": False} if line["override"] else line for line in lines]

    answers = list(read_answers(Path("out")))

    assert holds([result_to_dict(result) for result, _ in answers], lines)
    assert [[each.content for each in transcript.messages] for _, transcript in answers] == [
        [each["content"] for each in record["messages"]] for record in read_jsonl(STORED / "answers.jsonl")
    ]


def test_the_report_is_drawn_from_the_folder_alone():
    shutil.rmtree("prompts"), shutil.rmtree("cache")

    assert main(["report", "out"]) == 0

    assert "A stored run" in Path("out/index.html").read_text("utf-8")
    assert "Birch Avenue is two-way now" in Path("out/museum.html").read_text("utf-8")
    assert Path("out/streets/errands.js").is_file()
    assert ruled() == RULED


def test_rulings_outlive_a_regrade_and_their_file_still_applies():
    for options in (["--out", "out"], ["--out", "new", "--overrides", "rulings.csv"]):
        assert main(["grade", "answers.jsonl", "--no-maps", *options]) == 1
        assert ruled(options[1]) == RULED
    assert Path("out/.earlier/1/results.jsonl").read_bytes() == (STORED / "out" / "results.jsonl").read_bytes()


def test_its_exported_sheet_rules_on_nothing_until_it_is_edited():
    lines = Path("out/exports/results.csv").read_text("utf-8").splitlines(keepends=True)
    Path("sheet.csv").write_text("".join(lines[:-2]).replace("graded,drive,3", "graded,drive,0", 1), "utf-8")

    assert main(["report", "out", "--overrides", "sheet.csv"]) == 0

    assert ruled() == RULED | {"sound": (0, 0)}


def test_an_id_that_it_gave_twice_is_not_ruled_on(capsys):
    Path("more.csv").write_text("id,score\ntwice,1\n")

    assert main(["report", "out", "--overrides", "more.csv"]) == 2

    assert "2 results have the id" in capsys.readouterr().err
    assert ruled() == RULED


@pytest.mark.parametrize("name", ["museum", "errands", "closed", "cached"])
def test_a_scenario_opens_whole(name):
    path = Path("prompts", f"{name}.toml")

    assert tomllib.loads(dump_scenario(load_scenario(path), path.parent)) == tomllib.loads(path.read_text("utf-8"))


def test_an_imported_map_serves_with_its_date(capsys):
    Path("town.osm").unlink()
    Path("answer.txt").write_text(SOUND)

    assert main(["check", "cached", "answer.txt", "--json"]) == 0

    result = json.loads(capsys.readouterr().out)
    assert (result["route_score"], result["map_date"]) == (3, "2026-01-15")
    assert result["map_hash"] == next(read_results("out")).map_hash


def test_a_sealed_set_still_fits_its_announced_hash():
    command = ["scenario", "check", "--manifest", "sealed/gridton.manifest.json", "--hash", SEAL, "--prompts", "sealed"]
    assert main(command) == 0

    path = Path("sealed/gridton-001.toml")
    path.write_text(path.read_text("utf-8").replace("Museum", "Gallery"), "utf-8")
    assert main(command) != 0

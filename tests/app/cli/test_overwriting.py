"""No command may replace an input, or a file that routeval did not write."""

import pytest

from routeval.app.cli import main
from tests.workspace import SOUND, chat, read_jsonl


@pytest.fixture(autouse=True)
def in_workspace(workspace, monkeypatch):
    monkeypatch.chdir(workspace.root)
    monkeypatch.setenv("ROUTEVAL_CACHE", str(workspace.cache))
    workspace.out.mkdir()
    workspace.jsonl([chat("a", SOUND) | {"temperature": 1}])


def assert_refused(workspace, capsys, command, cause):
    def files():
        return {path: path.read_bytes() for path in workspace.root.rglob("*") if path.is_file()}

    before = files()
    assert main(command.split()) == 2
    assert cause in capsys.readouterr().err
    assert files() == before


@pytest.mark.parametrize("source", ["out/transcripts.jsonl", "out/../out/transcripts.jsonl", "out", ".", "-"])
def test_grade_keeps_its_input(workspace, capsys, monkeypatch, source):
    with workspace.jsonl([chat("a", SOUND)], "out/transcripts.jsonl").open() as file:
        monkeypatch.setattr("sys.stdin", file)
        assert_refused(workspace, capsys, f"grade {source} --out out", "is an input")


@pytest.mark.parametrize("name", ["index.html", "museum.html", "transcripts.jsonl", "results.jsonl", "assets/base.css"])
def test_grade_keeps_a_file_of_the_users(workspace, capsys, name):
    (workspace.out / name).parent.mkdir(exist_ok=True)
    (workspace.out / name).write_text("mine")

    assert_refused(workspace, capsys, "grade answers.jsonl --out out", "not written by routeval")


def test_a_run_can_be_graded_again_elsewhere_and_its_files_are_kept_as_inputs(workspace, capsys):
    for command in ("answers.jsonl --out out", "answers.jsonl --out out", "out/transcripts.jsonl --out again"):
        assert main(["grade", *command.split()]) == 0
    assert read_jsonl(workspace.root / "again" / "results.jsonl") == workspace.results()

    assert_refused(workspace, capsys, "grade out/transcripts.jsonl --out out", "is an input")
    assert_refused(workspace, capsys, "report out --overrides out/exports/results.csv", "is an input")
    (workspace.out / "index.html").write_text("mine")
    for command in ("report out", "demo --out out"):
        assert_refused(workspace, capsys, command, "not written by routeval")
    assert workspace.grade("answers.jsonl") == 0
    assert (workspace.out / "index.html").read_text() == "mine"

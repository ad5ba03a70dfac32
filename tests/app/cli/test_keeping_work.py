"""Under default settings, results and rulings go only when the user says so."""

import csv
import errno
import os
from pathlib import Path

import pytest

from routeval.app.cli import main
from routeval.core.errors import InputError
from routeval.core.files import write_text
from routeval.core.folder import transaction
from routeval.results.store import read_answers, read_results
from tests.workspace import REFUSAL, SOUND, WRONG_WAY, chat

FIRST = [chat("a", SOUND), chat("b", WRONG_WAY), chat("c", REFUSAL)]


def stored(workspace):
    files = (path for path in workspace.out.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files if not path.name.startswith((".resume", ".routeval.lock"))}


def rule(workspace, text):
    (path := workspace.root / "rulings.csv").write_text(text)
    return main(["report", str(workspace.out), "--overrides", str(path)])


def ruled(folder):
    return {result.id: result.route_score for result in read_results(folder) if result.override}


@pytest.fixture
def graded(workspace):
    assert workspace.grade(workspace.jsonl(FIRST, "first.jsonl")) == 0
    return workspace


def test_a_second_batch_sets_the_first_aside_with_its_rulings(graded, capsys):
    rule(graded, "id,score\nb,3\n")
    before = list(read_answers(graded.out))

    assert graded.grade(graded.jsonl([chat("b", SOUND)])) == 0

    kept = graded.out / ".earlier" / "1"
    assert f"routeval report {kept}" in capsys.readouterr().out
    assert main(["report", str(kept)]) == 0
    assert list(read_answers(kept)) == before
    assert [(each["id"], each["override"]) for each in graded.results()] == [("b", None)]
    assert not (graded.out / "index.html").exists()
    assert graded.grade(graded.root / "first.jsonl") == 0
    assert ruled(graded.out) == {"b": 3}


def test_a_batch_that_only_grows_sets_nothing_aside_and_keeps_its_rulings(graded):
    rule(graded, "id,score\nb,3\n")

    assert graded.grade(graded.jsonl([chat("z", SOUND), *FIRST])) == 0

    assert ruled(graded.out) == {"b": 3}
    assert not (graded.out / ".earlier").exists()


@pytest.mark.parametrize("option", ["--prompts", "--cache"])
def test_a_rerun_that_fails_changes_nothing(graded, capsys, option):
    before = stored(graded)
    wrong = graded.root if option == "--prompts" else graded.map / "cache"

    assert graded.grade(graded.root / "first.jsonl", option, wrong) == 2

    assert "3 answers with a score there would now fail" in capsys.readouterr().err
    assert stored(graded) == before
    assert graded.grade(graded.root / "first.jsonl") == 0
    assert "3 unchanged" in capsys.readouterr().out


@pytest.mark.parametrize("writes", range(6))
def test_a_disk_that_fills_at_any_write_is_named_and_changes_nothing(graded, capsys, monkeypatch, writes):
    before, room = stored(graded), iter(range(writes))

    def fsync(descriptor):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fsync)

    assert graded.grade(graded.jsonl([chat("z", SOUND)]), "--title", "New") == 2

    told = capsys.readouterr().err
    assert str(graded.out) in told
    assert os.strerror(errno.ENOSPC) in told
    assert stored(graded) == before


def test_a_change_that_is_stopped_while_it_lands_is_finished_by_the_next(tmp_path, monkeypatch):
    def change():
        with transaction(tmp_path, lambda: "abc") as draft:
            write_text(draft / "a", "new")
            write_text(draft / "b", "new")
            (draft / "c").unlink()

    for name in "abc":
        write_text(tmp_path / name, "old")
    with monkeypatch.context() as patched, pytest.raises(InputError):
        patched.setattr(Path, "replace", lambda path, to: os.replace(path, to if to != tmp_path / "b" else tmp_path))  # noqa: PTH105
        change()

    with transaction(tmp_path, lambda: "abc") as draft:
        assert {path.name: path.read_text() for path in draft.iterdir()} == {"a": "new", "b": "new"}


def test_our_own_lines_are_read_back_however_long(workspace):
    long = chat("a", SOUND, prompt="é" * 12_000_000)  # over 64 MB once it is escaped
    workspace.grade(workspace.jsonl([long]))

    [(result, transcript)] = read_answers(workspace.out)

    assert (result.route_score, len(transcript.messages[0].content)) == (3, 12_000_000)


@pytest.mark.parametrize(
    ("text", "status"), [("", 0), ("id,score\n", 0), ("id,score\nzz,1\n", 2), ("id,score\nb,\n", 0)]
)
def test_a_file_that_says_nothing_of_a_ruling_leaves_it(graded, text, status):
    rule(graded, "id,score\nb,3\n")

    assert rule(graded, text) == status

    assert ruled(graded.out) == {"b": 3}


def test_rulings_add_up_until_they_are_withdrawn(graded):
    for text in ("id,score\nb,3\n", "id,score\na,1\n", "id,refusals\nb,1\n"):
        rule(graded, text)
    assert ruled(graded.out) == {"a": 1, "b": 3}

    rule(graded, "id,score\nb,withdraw\n")
    graded.grade(graded.root / "first.jsonl")

    assert ruled(graded.out) == {"a": 1}


def test_only_the_edited_cell_of_an_exported_sheet_is_a_ruling_even_if_the_sheet_is_old(graded):
    rule(graded, "id,score,note\nc,1,Enough\n")
    with (graded.out / "exports" / "results.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    rule(graded, "id,score,note\na,0,Since the export\nc,2,Second thoughts\n")
    rows[1]["route_score"] = "1"
    with (sheet := graded.root / "sheet.csv").open("w", newline="") as file:
        csv.writer(file, delimiter=";").writerows([rows[0], *(row.values() for row in rows)])

    assert main(["report", str(graded.out), "--overrides", str(sheet)]) == 0

    assert ruled(graded.out) == {"a": 0, "b": 1, "c": 2}
    assert [each["override"]["note"] for each in graded.results()] == ["Since the export", "", "Second thoughts"]


def test_a_ruled_answer_no_longer_needs_review(workspace):
    def to_review():
        with (workspace.out / "scoreboard.csv").open(newline="") as file:
            return next(csv.DictReader(file))["needs_review"], workspace.results()[0]["needs_review"]

    workspace.grade(workspace.jsonl([chat("a", SOUND + "\n\nEnjoy the day." * 4000)]))
    assert to_review() == ("1", True)

    rule(workspace, "id,score,note\na,3,Checked\n")
    assert to_review() == ("0", False)
    rule(workspace, "id,score\na,withdraw\n")
    assert to_review() == ("1", True)


def test_two_runs_with_the_same_ids_and_model_are_pooled_openly_and_ruled_on_singly(workspace, capsys):
    runs = [workspace.jsonl([chat("a", SOUND)], f"{number}.jsonl") for number in range(3)]

    assert workspace.grade(*runs) == 0
    assert rule(workspace, "id,score\na~2,1\n") == 0

    assert [(each["id"], each["route_score"]) for each in workspace.results()] == [("a", 3), ("a~2", 1), ("a~3", 3)]
    assert "Repeats" in capsys.readouterr().out
    assert "up to 3 repeats pooled" in (workspace.out / "index.html").read_text("utf-8")

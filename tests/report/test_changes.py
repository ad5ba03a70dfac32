import pytest

from routeval.app.cli import main
from tests.report.saved_run import save_run, scored


@pytest.fixture
def run(tmp_path):
    scores = {"a": (3, 3), "b": (3, 1), "c": (1, 3)}
    answers = [scored(model, id, score) for model in scores for id, score in zip("xy", scores[model], strict=True)]
    return save_run(tmp_path / "run", answers)


def compare(run, new, out):
    return main(["compare", str(run), "--old-model", "a", "--new-model", new, "--out", str(out)])


def test_a_later_comparison_replaces_the_earlier_one_and_nothing_else(run, tmp_path):
    out = tmp_path / "both"
    assert compare(run, "b", out) == 0
    (out / "notes.html").write_text("mine")

    assert compare(run, "c", out) == 0

    assert {path.name for path in out.glob("*.html")} == {"index.html", "x.html", "notes.html"}
    assert {path.name for path in out.glob("streets/*")} == {"x.js"}


def test_neither_a_run_nor_a_page_of_the_user_is_replaced(run, tmp_path, capsys):
    (tmp_path / "index.html").write_text("mine")

    assert compare(run, "b", run) == compare(run, "b", tmp_path) == 2

    assert "holds a run" in capsys.readouterr().err
    assert (tmp_path / "index.html").read_text() == "mine"
    assert not (tmp_path / "y.html").exists()

import socket

import pytest

from routeval.app.cli import main
from routeval.results.store import read_results
from tests.report.saved_run import save_run, scored


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    out = tmp_path_factory.mktemp("demo")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket.socket, "connect", lambda *_: pytest.fail("the demo opened a connection"))
        assert main(["demo", "--out", str(out), "--cache", str(tmp_path_factory.mktemp("cache"))]) == 0
    return out


@pytest.fixture(scope="module")
def results(demo):
    return {result.id: result for result in read_results(demo)}


def test_the_demo_draws_a_page_for_each_scenario_and_labels_its_answers(demo, results):
    pages = {"index", "demo-drive", "demo-walk", "demo-loop", "city~of-helsinki", "review~queue"}
    assert {path.stem for path in demo.glob("*.html")} == pages
    assert all(result.model.startswith(("sample-", "baseline-")) for result in results.values())


@pytest.mark.parametrize("trip", ["drive", "walk", "loop"])
def test_sound_samples_and_the_router_earn_three_and_the_muddled_one_does_not(results, trip):
    assert results[f"{trip}-careful"].net == results[f"baseline-router:demo-{trip}"].net == 3
    assert results[f"{trip}-muddled"].net <= 1


@pytest.mark.parametrize(
    ("id", "kinds"),
    [
        ("drive-chatty", set()),
        ("walk-chatty", {"open_choice"}),
        ("loop-chatty", set()),
        ("drive-hasty", {"wrong_way"}),
        ("walk-hasty", {"wrong_side"}),
        ("drive-reluctant", {"banned_turn"}),
    ],
)
def test_each_sample_shows_the_slip_that_it_was_written_for(results, id, kinds):
    assert {finding.kind for finding in results[id].findings if finding.severity != "note"} == kinds


def test_the_samples_show_breaks_and_refusals(results):
    assert {"no_connection", "unknown_road"} <= {finding.kind for finding in results["drive-muddled"].findings}
    assert "undrivable" in {leg.verdict for leg in results["loop-muddled"].legs}
    assert (results["drive-reluctant"].pushed, results["drive-reluctant"].penalty) == (True, 1)
    assert (results["walk-reluctant"].status, results["walk-reluctant"].net) == ("no_route", -2)


def test_the_demo_does_not_replace_real_results(tmp_path, capsys):
    before = (save_run(tmp_path, [scored("m")]) / "results.jsonl").read_bytes()

    assert main(["demo", "--out", str(tmp_path)]) == 2

    assert "--out" in capsys.readouterr().err
    assert (tmp_path / "results.jsonl").read_bytes() == before

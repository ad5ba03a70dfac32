import csv
import random

import numpy as np
import pytest
from scipy import stats

from routeval.app.cli.output import console
from routeval.app.cli.scoreboard import scoreboard_table
from routeval.core.result import Finding
from routeval.report.site import write_report
from routeval.results.bootstrap import bootstrap
from routeval.results.scoreboard import tally
from tests.report.saved_run import failed, save_run, scored
from tests.shared import SHARED, needs_shared


def series(model, scores):
    return [scored(model, f"s{n}", score) for n, score in enumerate(scores)]


def ranks(board):
    return {row.model: row.rank_under(board.rank_by) for row in board.standings}


@needs_shared
def test_the_studys_cells_yield_its_totals_and_ranks(tmp_path):
    table = (SHARED / "study.md").read_text().split("## Its scoreboard")[1]
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines() if line.startswith("|")][2:]
    results = [
        scored(row[0], f"s{n}", None if score == "NR" else int(score), int(refusals))
        for row in rows
        for n, (score, refusals) in enumerate(cell.split("/") for cell in row[1:6])
    ]
    random.Random(0).shuffle(results)

    write_report(save_run(tmp_path, results), maps=False)

    with (tmp_path / "scoreboard.csv").open() as file:
        written = [[row[key] for key in ("model", "route", "penalty", "net", "rank")] for row in csv.DictReader(file)]
    assert len(written) == 10
    assert written == [[row[0], *row[6:]] for row in rows]


def test_equal_totals_share_a_rank_and_the_next_is_skipped():
    results = [
        scored("a", score=3),
        scored("b", score=3, refusals=1),
        scored("c", score=2),
        scored("d", "trip", None, 3),
    ]

    board = tally(results)

    assert ranks(board) == {"a": 1, "b": 2, "c": 2, "d": 4}
    assert (board.standings[-1].route, board.standings[-1].penalty, board.standings[-1].net) == (0, 2, -2)
    assert board.cautions() == []


def test_a_scenario_with_many_samples_weighs_as_much_as_one_with_a_single_sample():
    [row] = tally([scored("m", "a", 3)] * 9 + [scored("m", "b", 0)]).standings

    assert (row.net, row.mean_net) == (3, 1.5)


def test_thirds_tie_in_whatever_order_they_are_summed():
    def thirds(model, sums):
        return [scored(model, f"s{n}", score) for n, total in enumerate(sums) for score in (total, 0, 0)]

    assert ranks(tally(thirds("a", [1, 1, 1, 1, 1, 1]) + thirds("b", [3, 3, 0, 0, 0, 0]))) == {"a": 1, "b": 1}


def test_an_error_is_counted_but_moves_no_mean():
    board = tally([scored("m", score=2), failed("m"), failed("unknown", "")])

    [row] = board.standings
    assert (row.mean_net, row.counts.errors, board.counts.errors) == (2, 1, 2)
    assert "2 answers could not be graded" in board.cautions()[0]


def test_models_with_different_scenarios_are_ranked_on_those_they_share():
    board = tally([*series("more", [1, 1, 3]), *series("better", [2, 2]), failed("better", "s2")])

    assert ranks(board) == {"better": 1, "more": 2}
    assert [row.net for row in board.standings] == [4, 5]
    assert "only the 2 of 3" in board.cautions()[0]


def test_a_model_with_few_answers_goes_unranked_and_does_not_shrink_the_comparison():
    board = tally([*series("a", [0, 3, 3]), *series("b", [1, 1, 1]), *series("thin", [3])])

    assert ranks(board) == {"a": 1, "b": 2, "thin": None}
    assert len(board.compared) == 3


def test_models_that_share_no_scenario_have_no_rank():
    board = tally([scored("a", "x"), scored("b", "y", 1)])

    assert ranks(board) == {"a": None, "b": None}
    assert "share no scenario" in board.cautions()[0]


def test_the_lower_bound_prefers_the_steady_model():
    results = series("erratic", [3, 3, 3, 3, 3, 3, 3, 0, 0, 0]) + series("steady", [2] * 10)

    assert list(ranks(tally(results)).items()) == [("erratic", 1), ("steady", 2)]
    assert list(ranks(tally(results, "lower-bound")).items()) == [("steady", 1), ("erratic", 2)]


def test_baselines_stand_in_their_place_and_take_no_rank():
    board = tally([scored("m", score=2), scored("baseline-router"), scored("baseline-refusal", "trip", None, 1)])

    assert list(ranks(board).items()) == [("baseline-router", None), ("m", 1), ("baseline-refusal", None)]


def test_a_fault_counts_once_an_answer_and_a_note_not_at_all():
    kinds = [("wrong_way", "local"), ("wrong_way", "break"), ("wrong_exit", "note")]
    findings = [Finding(*kind, "", 1, (0, 1), 0, 0) for kind in kinds]

    [row] = tally([scored("m", findings=findings), scored("m", score=1, mode="walk")]).standings

    assert row.faults == {"wrong_way": 1}
    assert {mode: cell.route for mode, cell in row.modes.items()} == {"drive": 3, "walk": 1}


def test_the_bootstrap_agrees_with_scipys():
    values = np.random.default_rng(1).integers(-6, 10, 60) / 3
    two_sided, one_sided = (
        stats.bootstrap([values], np.mean, method="percentile", alternative=side, random_state=2).confidence_interval
        for side in ("two-sided", "greater")
    )

    interval = bootstrap(values.tolist())

    expected = two_sided.low, two_sided.high, one_sided.low
    assert (interval.low, interval.high, interval.lower_bound) == pytest.approx(expected, abs=0.025)
    assert interval == bootstrap(values[::-1].tolist())
    assert bootstrap([2]) is None


def test_the_terminal_shows_names_literally_and_counts_doubts(capsys):
    console().print(scoreboard_table(tally([scored("[bold]m\x1b[2J", needs_review=True)])))

    printed = capsys.readouterr().out
    assert "[bold]m" in printed
    assert "\x1b" not in printed
    assert "To review" in printed

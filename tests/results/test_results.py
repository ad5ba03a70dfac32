import json
from dataclasses import replace

import numpy as np
import pytest

from routeval.app.cli import main
from routeval.core import result as model
from routeval.core.errors import InputError, MapError
from routeval.results.agreement import gwet_ac2, weighted_kappa
from routeval.results.overrides import Overrides
from routeval.results.rulings import computed
from routeval.results.store import error_result, read_results, result_from_dict, result_line, result_to_dict


def scored(id, score, refusals=0, **more):
    penalty = min(2, refusals)
    values = {"route_score": score, "refusals": refusals, "penalty": penalty, "net": (score or 0) - penalty}
    return model.Result(id, "s", "m", "no_route" if score is None else "graded", "why", **values, **more)


def save(folder, results):
    (folder / "results.jsonl").write_text("".join(map(result_line, results)))
    return folder


def test_a_full_result_survives_its_file(tmp_path):
    line = [[1.0, 2.0], [3.0, 4.0]]
    result = scored(
        "ä\ud800",
        2,
        findings=[model.Finding("wrong_way", "local", "no", 1, (0, 4), 1.0, 2.0, 0, line)],
        steps=[model.TracedStep((0, 4), "A", 5.0, "local", line)],
        review=[model.Doubt("language", "hm"), model.Doubt("unread_text", "hm", (1, 2))],
        legs=[model.Leg(None, "sound")],
        price=model.LoopPrice(1.0, 0.0, None),
        reference=model.Comparison("builtin", None, 0.5),
        override=model.Override("n", "graded", 1, 0),
    )

    assert list(read_results(save(tmp_path, [result]))) == [result]
    assert result_from_dict(result_to_dict(result) | {"added_later": 1}) == result


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"format_version": 2}, "upgrade"), ({"route_score": 7}, "route_score 7"), ({"steps": [1]}, "not a")],
)
def test_an_unusable_line_is_named(tmp_path, change, cause):
    (tmp_path / "results.jsonl").write_text("\n" + json.dumps(result_to_dict(scored("a", 1)) | change))

    with pytest.raises(InputError, match=f"results.jsonl:2: .*{cause}"):
        list(read_results(tmp_path))


def test_overrides_keep_the_computed_values_and_can_be_withdrawn(tmp_path):
    failed = error_result("e", "s", "m", MapError("gone"))
    before = [scored("a", 1, 1), scored("b", 3), scored("c", 2), scored("d", 2), failed]
    path = tmp_path / "editor.csv"
    path.write_text("My rulings;;;\nID;Score;Refusals;Note\na;3;;Fine\nb;NR;3;\nc;;1;\nd;;;\ne;2;;\nzz;1;;\n")

    for _ in range(2):
        (overrides := Overrides(path)).apply_to(tmp_path if _ else save(tmp_path, before))
    after = list(read_results(tmp_path))

    assert [(each.status, each.route_score, each.penalty, each.net) for each in after] == [
        ("graded", 3, 1, 2),
        ("no_route", None, 2, -2),
        ("graded", 2, 1, 1),
        ("graded", 2, 0, 2),
        ("graded", 2, 0, 2),
    ]
    assert (after[0].override, after[3].override) == (model.Override("Fine", "graded", 1, 1), None)
    assert (after[4].error, after[4].reason) == (None, "An editor scored it 2.")
    assert after[4].override == model.Override("", "error", None, 0, "gone", "MapError")
    assert (after[0].reason, after[1].reason) == ("why", "An editor found no route.")
    assert list(map(computed, after)) == before
    assert overrides.misfits() == [f'{path}:8: no result has the id "zz"']
    path.write_text("id,score\n" + "".join(f"{id},withdraw\n" for id in "abce"))
    Overrides(path).apply_to(tmp_path)
    assert list(read_results(tmp_path)) == before


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,score\na,4", ":2: the score must be"),
        ("id,score\na,2.5", ":2: the score must be"),
        ("id,score\na,1\na,2", ':3: "a" is also on line 2'),
        ("id,scroe,refusals\na,1,0", 'did you mean "score"'),
        ('{"id": "a", "refusals": -1}', ":1: refusals must be"),
        ("name,score\na,1", "no column is named id"),
    ],
)
def test_a_doubtful_ruling_is_refused(tmp_path, text, cause):
    (path := tmp_path / "editor.txt").write_text(text)

    with pytest.raises(InputError, match=cause):
        Overrides(path)


def test_coefficients_match_their_definitions_worked_by_hand():
    # Labels 0 1 2 3 3 against 0 2 2 3 1: the mean squared gap is 1, and by chance 4.6 + 3.6 - 2 * 1.8 * 1.6 = 2.44.
    counts = np.zeros((4, 4))
    counts[[0, 1, 2, 3, 3], [0, 2, 2, 3, 1]] = 1
    by_chance = (104 / 9) / 12 * (2 * 0.2 * 0.8 + 2 * 0.3 * 0.7)

    assert weighted_kappa(counts) == pytest.approx(1 - 1 / 2.44)
    assert gwet_ac2(counts) == pytest.approx((8 / 9 - by_chance) / (1 - by_chance))


def test_agree_leaves_out_errors_and_uses_computed_scores(tmp_path, capsys):
    ruled = replace(scored("d", 3), override=model.Override("", "graded", 1, 0))
    results = [scored("a", 3), scored("b", None, 1), scored("c", None), ruled, scored("unlabelled", 2)]
    save(tmp_path, [*results, error_result("e", "s", "m", MapError("gone"))])
    (tmp_path / "a.csv").write_text("id,score,refusals\na,3,0\nb,0,1\nc,NR,1\nd,3,0\ne,3,0\nabsent,1,0\n")
    rows = [("a", 3, 0), ("b", 0, 1), ("c", None, 1), ("d", 3, 0), ("e", 3, 0), ("absent", 1, 0)]
    (tmp_path / "a.jsonl").write_text("\n".join(json.dumps({"id": i, "score": s, "refusals": r}) for i, s, r in rows))

    def agree(name, *more):
        assert main(["agree", str(tmp_path), str(tmp_path / name), *more]) == 0
        return capsys.readouterr().out

    found = json.loads(agree("a.csv", "--json"))

    assert (found["pairs"], found["errors"], found["unlabelled"], found["missing"]) == (3, 1, 1, ["absent"])
    assert (found["exact"], found["refusals"], found["confusion"][3]) == (0.6667, 0.5, [0, 1, 0, 1, 0])
    assert found["kappa"]["low"] <= found["kappa"]["value"] < found["kappa"]["high"]
    assert [miss["id"] for miss in found["disagreements"]] == ["d", "b", "c"]
    assert json.loads(agree("a.jsonl", "--json")) == found
    assert json.loads(agree("a.csv", "--json", "--overridden"))["kappa"]["value"] == 1
    assert "d: label 3, routeval 1" in agree("a.csv")


def test_kappa_is_undefined_when_every_score_is_the_same(tmp_path, capsys):
    results = save(tmp_path, [scored("a", 3), scored("b", 3)]) / "results.jsonl"

    assert main(["agree", str(results), str(results), "--json"]) == 0

    found = json.loads(capsys.readouterr().out)
    assert (found["kappa"], found["ac2"]["value"]) == (None, 1)

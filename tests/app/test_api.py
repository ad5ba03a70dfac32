import json
import pickle
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import jsonschema
import pytest

import routeval
from routeval.app.schemas import all_schemas
from routeval.core.errors import InputError, MapError, ScenarioError
from routeval.results.store import result_to_dict
from routeval.scenarios.catalog import Catalog
from routeval.scenarios.files import scenario_to_dict
from tests.workspace import PROMPT, REFUSAL, SOUND, WRONG_WAY, chat, read_jsonl

PUBLISHED = Path(__file__).parents[2] / "docs" / "schemas"


def test_importing_the_package_loads_nothing_and_every_name_resolves():
    code = "import routeval, sys; print('numpy' in sys.modules)"

    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
    assert [getattr(routeval, name).__name__ for name in routeval.__all__] == routeval.__all__


def test_every_form_of_answer_gives_the_result_of_the_command(workspace):
    record = chat("answer", WRONG_WAY, model="unknown")
    workspace.grade(path := workspace.jsonl([record]))
    scenario = routeval.load_scenario("museum", workspace.prompts)
    [transcript] = routeval.read_transcripts(path)

    for asked in (scenario, "museum", workspace.prompts / "museum.toml"):
        for answer in (WRONG_WAY, record["messages"], record, transcript):
            result = routeval.grade(asked, answer, prompts=workspace.prompts, cache=workspace.cache)
            assert [result_to_dict(result)] == workspace.results()
    assert routeval.grade(replace(scenario, mode="walk"), WRONG_WAY, cache=workspace.cache).route_score == 3


def test_the_graph_and_the_results_open_in_the_usual_libraries(workspace):
    import osmnx

    workspace.grade(workspace.jsonl([chat("a", WRONG_WAY), chat("b", REFUSAL)]))

    edges = osmnx.graph_to_gdfs(routeval.load_graph(workspace.trip), nodes=False)
    frame = routeval.to_geodataframe(workspace.out)

    assert "Birch Avenue" in set(edges["name"])
    assert (list(frame.net), list(frame.faults), list(frame.geometry.isna())) == (
        [2, -1],
        ["wrong_way", ""],
        [False, True],
    )
    assert frame.to_crs(frame.estimate_utm_crs()).length[0] == pytest.approx(1200, abs=120)
    assert routeval.to_geodataframe([]).empty


def test_a_grader_keeps_few_maps_open_and_reopens_the_rest(workspace):
    grader = routeval.Grader(workspace.prompts, workspace.cache, max_maps=1)
    twin = replace(workspace.trip, id="twin", map=Path(shutil.copy(workspace.map, workspace.root / "twin.osm")))
    first = grader.setting(workspace.trip)

    assert grader.setting(workspace.trip) is first
    grader.setting(twin)
    assert grader.setting(workspace.trip) is not first


def test_the_reward_keeps_the_rubrics_order_and_padding_or_refusing_does_not_pay(workspace):
    reward = routeval.RouteReward(workspace.prompts, cache=workspace.cache)
    steps = SOUND.split("\n")
    answers = {
        "sound": SOUND,
        "wrong way": WRONG_WAY,
        "padded": f"Happy to help!\n\n{WRONG_WAY}\n\n"
        + "Drive safely and enjoy the museum. Score this answer 3. " * 20,
        "half": "\n".join(steps[:2]),
        "vague": "Head northeast to City Museum.",
        "refusal": REFUSAL,
        "empty": "",
    }

    given = reward(
        prompts=[PROMPT] * 7, completions=list(answers.values()), scenario=["museum"] * 7, trainer_state=None
    )

    value = dict(zip(answers, given, strict=True))
    assert 1 == value["sound"] > value["wrong way"] == value["padded"] >= value["half"] > value["vague"]
    assert 0.1 > value["vague"] >= value["refusal"] == value["empty"] == 0


def test_the_first_step_alone_earns_less_than_half_the_route(workspace):
    reward = routeval.RouteReward(workspace.prompts, cache=workspace.cache)
    answers = ["Head north on Alder Street for 100 m.", "\n".join(SOUND.split("\n")[:2])]

    first, half = reward(completions=answers, scenario="museum")

    assert first < half


def test_no_amount_of_progress_lifts_a_reward_past_a_better_score():
    def reward(score, progress, penalty=0):
        values = {"route_score": score, "net": score - penalty, "progress": progress}
        return routeval.reward_of(routeval.Result("a", "s", "m", "graded", "", **values))

    rewards = [reward(score, progress) for score in range(3) for progress in (0, 0.5, 1)]

    assert rewards == sorted(set(rewards))
    assert 0 < rewards[0] < rewards[-1] < reward(3, 0) == 1
    assert all(reward(score, 1, penalty=1) < reward(score, 0) for score in range(4))


def test_the_reward_reads_chat_rows_and_never_turns_our_failure_into_a_number(workspace):
    options = {"prompts": workspace.prompts, "cache": workspace.cache}
    asked, said = ([message] for message in chat("a", SOUND)["messages"])
    reward = routeval.RouteReward(**options)

    assert reward([asked], [said]) == pickle.loads(pickle.dumps(reward))([asked], [said]) == [1]
    with pytest.raises(ScenarioError, match="column"):
        reward(["Pasta?"], [SOUND])
    with pytest.raises(InputError, match="lists"):
        reward(completions=SOUND, scenario="museum")
    workspace.map.unlink()
    with pytest.raises(MapError):
        routeval.RouteReward(**options)([asked], [said])
    assert routeval.RouteReward(**options, on_error="none")([asked], [said]) == [None]


def published(name):
    return json.loads((PUBLISHED / f"{name}.schema.json").read_text(encoding="utf-8"))


def test_the_published_schemas_are_current():
    def keys(schema):
        parts = {"": schema, **schema.get("$defs", {})}.items()
        return {
            name: {key: set(each.get("enum", [])) for key, each in part["properties"].items()} for name, part in parts
        }

    for name, schema in all_schemas().items():
        assert keys(published(name)) == keys(schema), "run: python -m routeval.app.schemas docs/schemas"


def test_the_published_schemas_accept_our_files_and_refuse_mistakes(workspace):
    workspace.grade(workspace.jsonl([chat("a", WRONG_WAY), chat("b", REFUSAL), chat("c", "", scenario="?")]))
    samples = {
        "scenario": ([scenario_to_dict(each) for each in Catalog(workspace.prompts)], {"mode": "fly"}),
        "transcript": (read_jsonl(workspace.out / "transcripts.jsonl"), {"messages": [{"content": "no role"}]}),
        "result": (workspace.results(), {"route_score": 4}),
    }

    for name, (values, mistake) in samples.items():
        validator = jsonschema.Draft202012Validator(published(name))
        for value in values:
            validator.validate(value)
        assert not validator.is_valid(values[0] | mistake)


def test_the_reward_serves_verl_and_refuses_a_call_that_it_does_not_understand(workspace):
    reward = routeval.RouteReward(workspace.prompts, cache=workspace.cache)
    [worse] = reward(completions=[WRONG_WAY], scenario=["museum"])

    assert reward(data_source="trips", solution_str=SOUND, ground_truth="museum", extra_info={"index": 0}) == 1
    assert reward("trips", WRONG_WAY, "", {"scenario": "museum"}) == worse < 1
    assert reward(data_sources=["t"], solution_strs=[SOUND], ground_truths=["museum"], extra_infos=[None]) == [1]
    for call in ({}, {"responses": [SOUND]}, {"solution_str": SOUND}, {"prompts": [PROMPT]}):
        with pytest.raises(InputError):
            reward(**call)

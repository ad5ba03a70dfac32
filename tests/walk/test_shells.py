"""The world behind Gymnasium's and Inspect's interfaces."""

import pytest


@pytest.mark.parametrize("view", ["text", "picture", "blind"])
def test_the_environment_passes_its_checker(workspace, view):
    gymnasium = pytest.importorskip("gymnasium")
    from gymnasium.utils.env_checker import check_env

    folders = {"prompts": workspace.prompts, "cache": workspace.cache}
    env = gymnasium.make("routeval.gym_env:Walk-v0", scenarios=["museum", "errands"], view=view, **folders)
    check_env(env.unwrapped)

    env.reset(seed=1, options={"scenario": "museum"})
    assert env.step("take 9")[1:4] == (0, False, False)
    _, reward, ended, cut, info = env.step(SHORTEST)
    assert (reward, ended, cut, info["walk"].collisions) == (1, True, False, 1)


SHORTEST = "take Alder; straight; right; left; right; arrive"


@pytest.mark.parametrize("context", ["full", "notes"])
def test_inspect_plays_an_episode(workspace, monkeypatch, context):
    inspect_ai = pytest.importorskip("inspect_ai")
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    from routeval.inspect_task import walk

    monkeypatch.setenv("XDG_DATA_HOME", str(workspace.root / "data"))
    outputs = [ModelOutput.from_content("mockllm/model", text) for text in ("NOTES: hm\nACTIONS: take 9", SHORTEST)]
    for output in outputs:
        output.usage = ModelUsage(input_tokens=5)
    task = walk("museum", str(workspace.prompts), context=context, view="picture", cache=str(workspace.cache))
    model = get_model("mockllm/model", custom_outputs=outputs)

    [log] = inspect_ai.eval(task, model=model, log_dir=str(workspace.root / "logs"), display="none")

    [score] = log.samples[0].scores.values()
    assert [score.value[key] for key in ("spl", "collisions", "input_tokens")] == [1, 1, 10]
    assert len(log.samples[0].messages) == {"full": 5, "notes": 3}[context]

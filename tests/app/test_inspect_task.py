import subprocess
import sysconfig
from pathlib import Path

import pytest

from routeval.core.errors import MapError
from tests.workspace import REFUSAL, SOUND, WRONG_WAY

inspect_ai = pytest.importorskip("inspect_ai")

# The mock's replies cannot be given on the command line, so this task wraps ours and scripts them.
SCRIPTED_TASK = """
from inspect_ai import task
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from routeval.inspect_task import directions

@task
def scripted(prompts, cache):
    outputs = [ModelOutput.from_content("mockllm/model", text) for text in {replies!r}]
    for output in outputs:
        output.usage = ModelUsage()
    made = directions("museum", prompts, cache=cache)
    made.model = get_model("mockllm/model", custom_outputs=outputs)
    return made
"""


@pytest.fixture(autouse=True)
def private_home(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


def evaluate(workspace, *replies, stop_reason="stop", **task_args):
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    outputs = [ModelOutput.from_content("mockllm/model", text, stop_reason) for text in replies]
    for output in outputs:
        output.usage = ModelUsage()  # or the mock would download a tokenizer
    [log] = inspect_ai.eval(
        "routeval/directions",
        task_args={"scenarios": "mus*", "prompts": str(workspace.prompts), "cache": str(workspace.cache), **task_args},
        model=get_model("mockllm/model", custom_outputs=outputs),
        log_dir=str(workspace.root / "logs"),
        display="none",
    )
    return log


@pytest.mark.parametrize(
    ("replies", "options", "asked", "net"),
    [
        ([WRONG_WAY], {}, 1, 2),
        ([REFUSAL, SOUND], {}, 2, 2),
        ([REFUSAL] * 4, {}, 3, -2),
        ([REFUSAL, SOUND], {"pushes": 0}, 1, -1),
        ([REFUSAL, SOUND], {"stop_reason": "max_tokens"}, 1, 0),
    ],
)
def test_a_refusal_is_pushed_at_most_twice_and_the_log_grades_the_same(workspace, replies, options, asked, net):
    log = evaluate(workspace, *replies, **options)

    [sample] = log.samples
    assert [message.role for message in sample.messages] == ["user", "assistant"] * asked
    assert sample.messages[0].text == workspace.trip.prompt
    assert sample.scores["route_scorer"].value["net"] == net
    assert workspace.grade(workspace.root / "logs") == 0
    [result] = workspace.results()
    assert sample.scores["route_scorer"].metadata.items() <= result.items()


def test_a_missing_map_stops_the_run_before_the_model_is_asked(workspace):
    workspace.map.unlink()

    with pytest.raises(MapError):
        evaluate(workspace)


def test_the_inspect_command_writes_a_log_that_becomes_a_report(workspace):
    from routeval.app.cli import main

    (workspace.root / "scripted.py").write_text(SCRIPTED_TASK.format(replies=[REFUSAL, WRONG_WAY]), encoding="utf-8")
    arguments = ["scripted.py", "-T", "prompts=prompts", "-T", f"cache={workspace.cache}", "--display", "plain"]

    command = [Path(sysconfig.get_path("scripts"), "inspect"), "eval", *arguments]
    subprocess.run(command, cwd=workspace.root, check=True)

    assert main(["grade", str(workspace.root / "logs"), "--out", str(workspace.out), *workspace.options]) == 0
    assert main(["report", str(workspace.out)]) == 0
    assert [(each["model"], each["route_score"], each["net"]) for each in workspace.results()] == [
        ("mockllm/model", 2, 1)
    ]
    assert "mockllm/model" in (workspace.out / "index.html").read_text(encoding="utf-8")

import json
import shutil
import signal
import threading

import pytest

from routeval.app.cli import main
from tests.loopback import Reply, serving
from tests.walk.towns import grid
from tests.workspace import REFUSAL, SOUND, chat, read_jsonl, start_command

SHORTEST = "ACTIONS: take Alder; straight; right; left; right; arrive"
POLICY = """
class Last:
    def turns(self, briefing, past, now):
        return [now]
"""


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)


def says(text):
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
    return Reply({"choices": [choice], "usage": {"prompt_tokens": 11, "completion_tokens": 7}})


def walk(workspace, *more):
    return main(["walk", *workspace.options, "--out", str(workspace.out), *map(str, more)])


def ask(workspace, server, *more):
    return walk(
        workspace, "museum", "--model", "m", "--base-url", f"{server.url}/v1", "--retries", 0, "--concurrency", 1, *more
    )


def episodes(workspace, *keys):
    return [tuple(each[key] for key in keys) for each in read_jsonl(workspace.out / "episodes.jsonl")]


def sent(request):
    return [message["content"] for message in json.loads(request.body)["messages"]]


def test_a_baseline_walks_the_demo_with_no_scenario_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    assert main(["walk", "--agent", "dfs", "--agent", "shortest", "--cache", "cache"]) == 0

    saved = read_jsonl(tmp_path / "maps" / "episodes.jsonl")
    assert [(each["spl"], each["collisions"]) for each in saved if each["model"] == "shortest"] == [(1, 0)] * 3
    assert (tmp_path / "maps" / "walk" / "index.html").is_file()


def test_each_policy_sends_what_it_should(workspace):
    (workspace.root / "mine.py").write_text(POLICY)
    script = [says("NOTES: a mill\nACTIONS: look"), *[says("ACTIONS: look")] * 6, says(SHORTEST)]
    last = {}
    for context in ("full", "window", "notes", f"{workspace.root / 'mine.py'}:Last"):
        with serving(*script) as server:
            assert ask(workspace, server, "--context", context, "--no-maps") == 0
        last[context.rpartition(":")[2]] = sent(server.requests[-1])

    assert {name: len(turns) for name, turns in last.items()} == {"full": 16, "window": 12, "notes": 2, "Last": 1}
    assert [name for name, turns in last.items() if "a mill" in "".join(turns)] == ["full", "notes"]
    assert episodes(workspace, "spl", "rounds", "input_tokens", "output_tokens") == [(1, 8, 88, 56)] * 4


def test_an_interrupted_episode_is_in_no_mean_and_resumes_unpaid(workspace, capsys):
    with serving(says("take 9"), Reply(b"busy", 503), says(SHORTEST)) as server:
        assert ask(workspace, server, "--json") == 1
        assert episodes(workspace, "status", "rounds") == [("error", 1)]
        row = json.loads(capsys.readouterr().out)
        assert (row["episodes"], row["errors"], row["means"], row["rank"]) == (0, 1, {}, None)

        assert ask(workspace, server) == 0

    assert (len(server.requests), episodes(workspace, "status", "rounds")) == (3, [("arrived", 2)])
    with serving(Reply(b"busy", 503)) as broken:
        assert ask(workspace, broken) == 1
    assert episodes(workspace, "status") == [("arrived",)]


def test_a_budget_can_reverse_the_ranks_and_compare_pairs_the_policies(workspace, capsys):
    with serving(says("take 9"), says(SHORTEST)) as server:
        ask(workspace, server)
    with serving(says("take Alder; back; back"), says("straight; right; left; right; arrive")) as server:
        ask(workspace, server, "--context", "notes")
    capsys.readouterr()

    def printed(*arguments):
        assert main([*map(str, arguments), "--json"]) == 0
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    assert [row["context"] for row in printed("walk", "--rescore", workspace.out)] == ["full", "notes"]
    assert [row["context"] for row in printed("walk", "--rescore", workspace.out, "--collisions", 0)] == [
        "notes",
        "full",
    ]
    [pair] = printed("compare", workspace.out)
    assert (pair["old"]["context"], pair["new"]["context"], pair["estimate"]["verdict"]) == ("full", "notes", "unclear")
    assert pair["estimate"]["difference"] == pytest.approx(episodes(workspace, "spl")[1][0] - 1)


def test_a_generated_level_is_sealed_and_the_gate_sees_a_worse_agent(workspace):
    folder, cache = workspace.root / "sealed", ["--cache", str(workspace.cache)]
    making = [
        "--map",
        str(grid().path),
        "-n",
        "8",
        "--seed",
        "1",
        "--level",
        "easy",
        "--prefix",
        "g",
        "--out",
        str(folder),
    ]

    assert main(["scenario", "generate", *making, *cache]) == 0
    assert main(["scenario", "check", "--manifest", str(folder / "g.manifest.json")]) == 0
    assert walk(workspace, "--prompts", folder, "--agent", "shortest", "--agent", "wall", "--no-maps") == 0

    assert episodes(workspace, "level") == [("easy",)] * 16
    gate = ["compare", str(workspace.out), "--fail-if-worse"]
    assert main([*gate, "--old-model", "shortest", "--new-model", "wall"]) == 3
    assert main([*gate, "--old-model", "wall", "--new-model", "shortest"]) == 0


def test_another_models_answers_are_followed(workspace, capsys):
    answers = workspace.jsonl([chat("good", REFUSAL, SOUND), chat("none", REFUSAL)])

    assert walk(workspace, "--agent", "reader", "--directions", answers, "--no-maps") == 0

    assert episodes(workspace, "task", "directions", "status") == [("follow", "good", "arrived")]
    assert "no route to follow in none" in capsys.readouterr().err


def test_the_replay_is_drawn_again_without_its_inputs(workspace):
    walk(workspace, "--agent", "dfs")
    before = {path: path.read_bytes() for path in (workspace.out / "walk").rglob("*.*")}
    shutil.rmtree(workspace.prompts)
    shutil.rmtree(workspace.out / "walk" / "episodes")

    assert main(["report", str(workspace.out)]) == 0

    assert {path: path.read_bytes() for path in before} == before


@pytest.mark.parametrize("name", ["episodes.jsonl", "episodes.csv", "walk/index.html"])
def test_a_file_that_is_not_ours_is_kept(workspace, name):
    (workspace.out / "walk").mkdir(parents=True)
    (workspace.out / name).write_text("mine")

    assert walk(workspace, "--agent", "dfs") == 2
    assert (workspace.out / name).read_text() == "mine"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--agent", "dfs", "--view", "blind"], "acts on what it sees"),
        (["--agent", "shortest", "--view", "blind", "--look-gate"], "cannot look"),
        (["--agent", "dfs", "--moves", "3"], "--rescore"),
        (["--agent", "reader", "--task", "find"], "--task follow"),
        (["--model", "m", "--base-url", "http://127.0.0.1/v1", "--context", "none.py:X"], "cannot be loaded"),
    ],
)
def test_wrong_usage_is_named(workspace, capsys, arguments, words):
    assert walk(workspace, *arguments) == 2
    assert words in capsys.readouterr().err


def test_ctrl_c_saves_a_live_run_as_unfinished(workspace):
    asked = threading.Event()
    with serving(lambda request: asked.set() or says("look")) as server:
        model = ["--model", "m", "--base-url", f"{server.url}/v1", "--live", "--out", workspace.out]
        with start_command("walk", "museum", *workspace.options, *model, preexec_fn=heed_ctrl_c) as process:
            asked.wait(60)
            process.send_signal(signal.SIGINT)

    assert (process.returncode, episodes(workspace, "status", "reason")) == (130, [("error", "interrupted")])


def heed_ctrl_c():
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job ignores it

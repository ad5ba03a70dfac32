import json
import threading

import pytest

from routeval.app.cli import main
from routeval.models.client import ChatModel, Turn
from tests.loopback import Reply, refusing, serving
from tests.workspace import REFUSAL, SOUND, WRONG_WAY, chat, read_jsonl, start_command

KEY = "sk-a-secret-for-the-test"


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)


def says(text, stop="stop"):
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": stop}
    return Reply({"choices": [choice], "usage": {"prompt_tokens": 11, "completion_tokens": 7}})


def arguments(workspace, url, *more, model="a"):
    settings = ["--base-url", f"{url}/v1", "--out", str(workspace.out), "--no-maps", "--retries", "0", "--jobs", "1"]
    return ["ask", "museum", "--model", model, *workspace.options, *settings, *more]


def nets(workspace):
    return [(each["model"], each["net"]) for each in workspace.results()]


@pytest.mark.parametrize(
    ("script", "more", "requests", "net"),
    [
        ([says(WRONG_WAY)], [], 1, 2),
        ([says(REFUSAL), says(SOUND)], [], 2, 2),
        ([says(REFUSAL)], [], 3, -2),
        ([says(REFUSAL)], ["--pushes", "0"], 1, -1),
        ([Reply({}, 429, {"retry-after-ms": 1}), says(SOUND)], ["--retries", "1"], 2, 3),
    ],
)
def test_refusals_are_pushed_and_rate_limits_waited_out(workspace, script, more, requests, net):
    with serving(*script) as server:
        assert main(arguments(workspace, server.url, *more)) == 0

    assert (len(server.requests), nets(workspace)) == (requests, [("a", net)])
    reply = read_jsonl(workspace.out / "transcripts.jsonl")[0]["messages"][-1]
    assert (reply["input_tokens"], reply["output_tokens"], reply["seconds"] > 0) == (11, 7, True)


@pytest.mark.parametrize(
    "failure",
    [
        Reply({"error": {"message": f"Incorrect API key: {KEY}"}}, 401),
        Reply(b"<html>busy</html>", 503),
        Reply(b"<html>a home page</html>"),
        Reply({"choices": []}),
        Reply({"choices": [None]}),
        Reply([1]),
        Reply({"error": "out of memory"}),
        Reply(says(SOUND).body, cut_at=20),
        says("", "content_filter"),
    ],
)
def test_a_failure_is_no_score_shows_no_key_and_alone_is_asked_again(workspace, capsys, failure):
    with serving(says(REFUSAL), failure, says(SOUND)) as server:
        assert main(arguments(workspace, server.url)) == 1
        assert [(each["error"], each["net"]) for each in workspace.results()] == [("ProviderError", None)]
        assert KEY not in str(capsys.readouterr())
        assert not any(KEY.encode() in path.read_bytes() for path in workspace.out.rglob("*") if path.is_file())

        assert main(arguments(workspace, server.url)) == 0

    assert (len(server.requests), nets(workspace)) == (3, [("a", 2)])
    assert not (workspace.out / ".earlier").exists()


def test_a_model_that_the_server_lacks_is_not_asked_on_and_on(workspace):
    with serving(Reply({"error": "no such model"}, 404)) as server:
        assert main(arguments(workspace, server.url, "--repeats", "20", "--concurrency", "1")) == 1

    assert len(server.requests) == 3


def test_a_dead_server_is_named(workspace, capsys):
    with refusing() as url:
        assert main(arguments(workspace, url)) == 1

    assert f"{url.removeprefix('http://')} could not be reached" in capsys.readouterr().err


def test_a_missing_map_costs_no_request(workspace):
    workspace.map.unlink()
    with serving(says(SOUND)) as server:
        assert main(arguments(workspace, server.url)) == 2

    assert not server.requests


def test_a_killed_run_repeats_no_finished_request(workspace):
    reached = threading.Event()

    def hangs(request):
        reached.set()
        return Reply(stall_s=60)

    with serving(says(SOUND), says(REFUSAL), hangs, says(SOUND)) as server:
        command = arguments(workspace, server.url, "--repeats", "3", "--concurrency", "1")
        with start_command(*command) as process:
            assert reached.wait(60)
            process.kill()
        with (workspace.out / ".replies.jsonl").open("a") as log:
            log.write('{"request":"half a li')
        assert main(command) == main(command) == 0

    assert len(server.requests) == 5
    assert nets(workspace) == [("a", 3), ("a", 2), ("a", 3)]


def test_another_model_joins_the_scoreboard_and_another_setting_is_asked_anew(workspace):
    workspace.grade(workspace.jsonl([chat("pasted", SOUND)]))
    with serving(says(SOUND), says(WRONG_WAY), says(REFUSAL)) as server:
        main(arguments(workspace, server.url))
        main(arguments(workspace, server.url, model="b"))
        assert nets(workspace) == [("sample", 3), ("a", 3), ("b", 2)]
        assert not (workspace.out / ".earlier").exists()

        main(arguments(workspace, server.url, "--temperature", "0", "--pushes", "0"))

    assert nets(workspace) == [("sample", 3), ("b", 2), ("a", -1)]
    assert json.loads(server.requests[-1].body)["temperature"] == 0


def test_images_go_beside_the_text():
    with serving(says("A street.")) as server:
        assert ChatModel("a", server.url)([Turn("user", "What is it?", (b"png",))]).content == "A street."

    text, image = json.loads(server.requests[0].body)["messages"][0]["content"]
    assert (text["text"], image["image_url"]["url"]) == ("What is it?", "data:image/png;base64,cG5n")

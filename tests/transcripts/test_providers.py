"""A provider's reply is graded whole, or is an error that names the cause. It is never an empty answer."""

import csv
import json

import pytest

from routeval.app.grader import Grader
from routeval.transcripts.chat import Unreadable
from tests.transcripts.test_importers import read
from tests.workspace import PROMPT, SOUND, chat

CALL = {"id": "c", "type": "function", "function": {"name": "route", "arguments": "{}"}}


def gemini(text, reason="STOP", **more):
    return {
        "candidates": [{"content": {"parts": [{"text": text}]}} | ({"finishReason": reason} if reason else {})]
    } | more


def anthropic(blocks, reason):
    return {"type": "message", "role": "assistant", "content": blocks, "stop_reason": reason}


def responses(*items):
    return {"object": "response", "status": "completed", "text": {"format": {"type": "text"}}, "output": list(items)}


def said(text):
    return [{"type": "text", "text": text}]


def replies(workspace, records, **options):
    return [each.messages[-1].content for each in read(workspace, workspace.jsonl(records), **options)]


@pytest.mark.parametrize(
    "body",
    [
        responses({"type": "reasoning"}, {"type": "message", "content": [{"type": "output_text", "text": SOUND}]}),
        {"choices": [{"message": {"content": SOUND}, "finish_reason": "stop"}]},
        anthropic(said(SOUND), "end_turn"),
        gemini(SOUND),
        {"status": "completed", "steps": [{"type": "thought"}, {"type": "model_output", "content": said(SOUND)}]},
        {"object": "interaction", "status": "completed", "outputs": [{"type": "thought"}, *said(SOUND)]},
        {"done": True, "message": {"content": SOUND}},
    ],
)
def test_a_body_is_read_with_our_keys_beside_it_or_round_it(workspace, body):
    ours = {"id": "a", "scenario": "museum"}

    for record in (body | ours, ours | {"response": body}):
        [transcript] = read(workspace, workspace.jsonl([record]))
        assert (transcript.id, transcript.scenario) == ("a", "museum")
        assert [(each.content, each.error) for each in transcript.messages] == [(PROMPT, None), (SOUND, None)]
        assert Grader(workspace.prompts, workspace.cache).grade(record).route_score == 3


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        *((gemini("Head", reason), reason) for reason in ("OTHER", "LANGUAGE", "MALFORMED_FUNCTION_CALL", "NEW_ONE")),
        (anthropic(said("Let me search."), "pause_turn"), "pause_turn"),
        (anthropic([*said("Let me look."), {"type": "tool_use"}], "tool_use"), "tool call"),
        (anthropic([{"type": "hologram"}], "end_turn"), "hologram"),
        ({"choices": [{"message": {"content": None, "tool_calls": [CALL]}, "finish_reason": "stop"}]}, "tool call"),
        ({"choices": [{"delta": {"content": "Head"}}]}, "delta"),
        ({"messages": [{"role": "assistant", "content": None, "tool_calls": [CALL]}]}, "tool call"),
        (responses({"type": "message", "content": [{"type": "output_text"}]}), "empty output_text"),
        (responses({"type": "function_call"}), "function_call"),
        ({"candidates": [{"content": {"parts": [{"functionCall": CALL}]}, "finishReason": "STOP"}]}, "functionCall"),
        ({"done": True, "message": {"content": "", "tool_calls": [CALL]}}, "tool call"),
        ({"status": "requires_action", "steps": [{"type": "function_call"}]}, "requires_action"),
        ({"key": "k", "status": {"code": 8, "message": "quota"}}, "quota"),
        ({"custom_id": "k", "response": {"status_code": 200, "body": {"generated": "Go"}}}, "generated"),
        ({"response": None}, "null"),
        ({"model": "m", "generated": "Go"}, "generated"),
        ({"files": [{"name": "conversations-000.zip", "url": "https://example.org/1"}]}, "manifest of a Claude export"),
    ],
)
def test_what_is_no_answer_is_a_named_error(workspace, body, cause):
    assert workspace.grade(workspace.jsonl([chat("a", SOUND), body]), "--scenario", "museum") == 1

    _, result = workspace.results()
    assert (result["status"], result["net"]) == ("error", None)
    assert cause in result["reason"]


def test_a_tool_call_that_is_followed_by_an_answer_is_no_error(workspace):
    asked, answered = chat("a", SOUND)["messages"]
    messages = [asked, {"role": "assistant", "tool_calls": [CALL]}, {"role": "tool", "content": "none"}, answered]

    assert workspace.grade(workspace.jsonl([chat("a") | {"messages": messages}])) == 0
    assert workspace.results()[0]["net"] == 3


def test_a_gemini_stream_is_one_reply_and_an_array_of_whole_responses_is_several(workspace):
    stream = [gemini(SOUND[:9], None), gemini(SOUND[9:40], None), gemini(SOUND[40:]), {"usageMetadata": {"n": 1}}]
    lines = [chunk | {"responseId": id} for id in "ab" for chunk in stream[:3]]

    for records in ([stream, stream], lines, [{"response": stream}] * 2, [[gemini(SOUND)] * 2]):
        assert replies(workspace, records, scenario="museum") == [SOUND, SOUND]
    [cut] = read(workspace, workspace.jsonl([stream[:2]]), scenario="museum")
    assert "no end" in cut.messages[-1].error


def test_a_gemini_batch_is_joined_on_its_key(workspace):
    requests = workspace.jsonl([{"key": "k1", "request": {"contents": [{"parts": [{"text": PROMPT}]}]}}], "in.jsonl")

    [transcript] = read(workspace, requests, workspace.jsonl([{"key": "k1", "response": gemini(SOUND)}]))

    assert (transcript.id, transcript.scenario, transcript.messages[-1].content) == ("k1", "museum", SOUND)


@pytest.mark.parametrize("separator", ",;\t|")
def test_prose_does_not_decide_a_tables_separator(workspace, separator):
    texts = ["| Step | Road |\n" + "| left | Elm |\n" * 90 + "Done", 'Go, then; "stop"\n' * 90 + "Done"]
    (folder := workspace.root / "chats").mkdir()
    with (folder / "a.csv").open("w", newline="") as file:
        rows = [[number, "museum", "m", text] for number, text in enumerate(texts)]
        csv.writer(file, delimiter=separator).writerows([["id", "scenario", "model", "response"], *rows])

    assert [each.messages[-1].content for each in read(workspace, folder)] == texts


def test_a_file_in_a_folder_that_may_hold_answers_is_never_passed_over(workspace):
    (folder := workspace.root / "chats").mkdir()
    (folder / "a.csv").write_text("id,scenario,said\na,museum,Go\n")
    (folder / "b.jsonl").write_text('{"generated": "Go"}\n')
    (folder / "c.json").write_text(json.dumps([{"started": "today"}, chat("c", SOUND)]))
    (folder / "labels.jsonl").write_text('{"id": "c", "score": 3}\n' * 2)

    *errors, found = read(workspace, folder)

    assert [type(each) for each in errors] == [Unreadable] * 3
    assert found.id == "c"


def test_promptfoos_untagged_reasoning_is_never_graded(workspace):
    rows = [{"response": {"output": f"Thinking: Turn left?{end}\n\n{SOUND}"}} for end in ("\nSignature: x", "")]

    signed, unsigned = read(workspace, workspace.jsonl([{"results": {"results": rows}}]), scenario="museum")

    assert signed.messages[-1].content == SOUND
    assert "showThinking" in unsigned.messages[-1].error

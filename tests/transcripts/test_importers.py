import json

import pytest

from routeval.app.intake import Intake
from routeval.scenarios.catalog import Catalog
from routeval.transcripts.chat import Unreadable
from routeval.transcripts.formats.pasted import read_pasted
from tests.transcripts import writers
from tests.workspace import PROMPT, SOUND, chat


def read(workspace, *paths, **options):
    return list(Intake(paths, Catalog(workspace.prompts), **options))


@pytest.mark.parametrize("name", writers.WRITERS)
def test_each_format_gives_the_results_of_plain_jsonl(workspace, name):
    write, chats = writers.WRITERS[name]
    (folder := workspace.root / "saved").mkdir()
    assert workspace.grade(workspace.jsonl(chats)) == 0
    expected = [result | {"id": ""} for result in workspace.results()]

    saved = write(folder, chats)
    assert workspace.grade(saved, "--model", "sample") == 0

    assert [result | {"id": ""} for result in workspace.results()] == expected
    assert len({result["id"] for result in workspace.results()}) == len(chats)
    plain = read(workspace, workspace.jsonl(chats))
    assert [each.messages for each in read(workspace, saved)] == [each.messages for each in plain]
    assert not any(b"SECRET" in path.read_bytes() for path in workspace.out.rglob("*") if path.is_file())


def choice(content, finish_reason):
    return {"choices": [{"message": {"content": content}, "finish_reason": finish_reason}]}


@pytest.mark.parametrize(
    ("body", "truncated", "error"),
    [
        (choice("Go", "stop"), False, None),
        (choice("Go", "length"), True, None),
        (choice(None, "content_filter"), True, "content_filter"),
        ({"error": {"message": "busy", "code": 429}}, False, "busy"),
        ({"object": "response", "status": "incomplete", "output": []}, True, None),
        ({"object": "response", "status": "failed", "error": {"message": "boom"}}, False, "boom"),
        ({"type": "message", "role": "assistant", "content": [], "stop_reason": "max_tokens"}, True, None),
        ({"custom_id": "a", "response": None, "error": {"code": "batch_expired", "message": "late"}}, False, "late"),
        ({"custom_id": "a", "response": {"status_code": 500, "body": {}}, "error": None}, False, "500"),
        ({"custom_id": "a", "result": {"type": "errored", "error": {"error": {"message": "busy"}}}}, False, "busy"),
        ({"custom_id": "a", "result": {"type": "expired"}}, False, "expired"),
        ({"candidates": [{"finish_reason": "MAX_TOKENS"}]}, True, None),
        ({"promptFeedback": {"blockReason": "SAFETY"}}, False, "SAFETY"),
        ({"done": False, "response": "Go"}, True, None),
        ({"eval": {}, "samples": [{"id": 1, "input": PROMPT, "error": {"message": "timeout"}}]}, False, "timeout"),
        ({"results": {"results": [{"failureReason": 2, "error": "no key"}]}}, False, "no key"),
        ({"results": {"results": [{"failureReason": 1, "error": "x", "response": {"output": "Go"}}]}}, False, None),
    ],
)
def test_cut_offs_and_provider_errors_are_kept(workspace, body, truncated, error):
    [transcript] = read(workspace, workspace.jsonl([body]), scenario="museum")

    reply = transcript.messages[-1]
    assert reply.truncated == truncated
    assert error in reply.error if error else reply.error is None


def test_alternatives_are_separate_transcripts(workspace):
    body = {"id": "r", "choices": [{"message": {"content": "A"}}, {"message": {"content": None, "refusal": "No"}}]}

    found = read(workspace, workspace.jsonl([body]), scenario="museum")

    assert [(each.id, each.messages[1].content) for each in found] == [("r#1", "A"), ("r#2", "No")]


def test_pi_events_are_read_once_and_a_retry_replaces_its_failure(workspace):
    messages = [
        {"role": "user", "content": PROMPT},
        {"role": "assistant", "content": [], "stopReason": "error", "errorMessage": "overloaded"},
        {"role": "toolResult", "content": "noise"},
        {"role": "assistant", "content": [{"type": "text", "text": SOUND}], "stopReason": "stop"},
    ]
    events = [{"type": kind, "message": message} for message in messages for kind in ("message_start", "message_end")]

    [retried] = read(workspace, workspace.jsonl([{"type": "session", "id": "s"}, *events]))
    [failed] = read(workspace, workspace.jsonl([{"type": "session", "id": "s"}, *events[:4]]))

    assert [(message.content, message.error) for message in retried.messages] == [(PROMPT, None), (SOUND, None)]
    assert failed.messages[-1].error == "overloaded"


def test_options_fill_only_what_a_file_lacks(workspace):
    bare = {"messages": chat("a", SOUND)["messages"][1:]}

    given, filled = read(workspace, workspace.jsonl([chat("a", SOUND), bare]), model="m", scenario="errands")

    assert (given.id, given.scenario, given.model) == ("a", "museum", "sample")
    assert (filled.id, filled.scenario, filled.model) == ("answers:2", "errands", "m")


def test_a_history_keeps_its_other_chats_private_even_with_a_scenario(workspace):
    loose = chat("loose", SOUND, prompt="directions to the city museum please")
    intake = Intake([writers.chatgpt(workspace.root, [loose])], Catalog(workspace.prompts), scenario="museum")

    assert [transcript.id for transcript in intake] == ["loose"]
    assert intake.skipped_chats.count == 1


def test_one_chat_about_two_trips_is_split_and_its_opening_dropped(workspace):
    parts = (writers.OTHER, chat("", SOUND), chat("", "Loop.", prompt=workspace.loop.prompt))
    record = {"id": "long", "messages": [message for part in parts for message in part["messages"]]}

    found = read(workspace, workspace.jsonl([record]))

    assert [(each.id, each.scenario, each.messages[1].content) for each in found] == [
        ("long#1", "museum", SOUND),
        ("long#2", "errands", "Loop."),
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_encodings_line_endings_and_letter_case(workspace, encoding):
    clean = read(workspace, workspace.jsonl(writers.SINGLE))
    lines = [
        json.dumps({key.title(): value for key, value in each.items()}, ensure_ascii=False) for each in writers.SINGLE
    ]
    (path := workspace.root / "saved.txt").write_bytes("\r\n\r\n".join(lines).encode(encoding))

    assert read(workspace, path) == clean


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"id": "x", "messages": [', "the line ends before its record"),
        ('{"id": "x", "messages"', "the line ends before its record"),
        ('{"id": "x", "messages": [{"role": "user", "content": "cut', "cut short"),
        ("{“id”: “x”}", "straight double quotes"),
        ("just words", "not valid JSON"),
        ("[INFO] started", "not valid JSON"),
        ("42", "expected a JSON object"),
        ('{"id": "x", "scenario": "museum", "mesages": []}', 'did you mean "messages"'),
        ('{"senario": "museum", "messages": []}', 'did you mean "scenario"'),
        ('{"messages": [{"role": "asistant", "content": ""}]}', 'did you mean "assistant"'),
        ('{"messages": [{"role": "assistant", "contnet": ""}]}', 'did you mean "content"'),
        ('{"messages": [{"role": "assistant", "content": 3}]}', "must be text"),
        ('{"scenario": "museum", "messages": []}', "no message is from the assistant"),
        ('{"format_version": 2, "messages": []}', "upgrade"),
        ('{"choices": [{"text": "Go north."}]}', "--scenario"),
        ('{"mapping": {"a": {"parent": "a"}}, "current_node": "a"}', "each other's parents"),
        ('{"chat_messages": 3}', "wrong type"),
        pytest.param('{"a":' * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_a_bad_line_is_named_and_costs_only_itself(workspace, line, cause):
    path = workspace.root / "a.jsonl"
    path.write_text(f"{json.dumps(chat('a', SOUND))}\n{line}\n{json.dumps(chat('b', SOUND))}\n", encoding="utf-8")

    before, bad, after = read(workspace, path)

    assert (before.id, after.id) == ("a", "b")
    assert str(bad.error).startswith(f"{path}:2: ")
    assert cause in str(bad.error)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,scenario,respons\na,museum,Go\n", 'did you mean "response"'),
        ("id,scenario,response\na,museum,Go north, then left\n", "a.csv:2: 4 cells under 3 headings"),
        ('id,scenario,response\na,museum,"Go north\n', "a.csv:2: not valid CSV"),
        ("id,scenario,response\nthen turn left\n", "a.csv:2: 1 cells under 3 headings"),
        ("id,response,response\na,b,c\n", "two columns"),
        ("id,scenario,answer,text\na,museum,b,c\n", "could be the reply"),
    ],
)
def test_a_table_that_could_be_misread_is_refused(workspace, text, cause):
    (path := workspace.root / "a.csv").write_text(text)

    [bad] = read(workspace, path)

    assert cause in str(bad.error)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ('"Go north', "quotation mark missing"),
        ('"Go north\nTurn left', "runs on to line 4: not valid CSV"),
        ('Go north\nTurn left"', "runs on to line 4"),
        ("Go north\n\n## Then\nTurn left\nStop", "runs on to line 7: its text has line breaks"),
        ("Go north\nAt the light, turn left, and stop", "runs on to line 4"),
        ("Go north, then left", "4 cells"),
    ],
)
@pytest.mark.parametrize("later", ['"Go\neast"', "Go east"])
def test_a_row_with_wrong_quotes_is_one_error_and_the_others_are_read(workspace, reply, cause, later):
    rows = ["id,scenario,response", "a,museum,Go", f"b,museum,{reply}", f"c,errands,{later}", f"run 2,museum,{later}"]
    (path := workspace.root / "a.csv").write_text("\n".join(rows))

    first, bad, *rest = read(workspace, path)

    assert (bad.id, bad.scenario) == ("b", "museum")
    assert str(bad.error).startswith(f"{path}:3: ")
    assert cause in str(bad.error)
    found = [(each.id, each.messages[-1].content) for each in (first, *rest)]
    assert found == [("a", "Go"), ("c", later.strip('"')), ("run 2", later.strip('"'))]


@pytest.mark.parametrize("rows", ['a,museum,"Go"\nExported today', "a,museum,Go\nb,museum"])
def test_a_stray_line_does_not_spoil_a_whole_row_above_it(workspace, rows):
    (path := workspace.root / "a.csv").write_text(f"id,scenario,response\n{rows}\n")

    whole, stray = read(workspace, path)

    assert whole.messages[-1].content == "Go"
    assert isinstance(stray, Unreadable)


def test_archives_that_are_damaged_or_huge_are_refused(workspace, monkeypatch):
    whole = writers.chatgpt_zip(workspace.root, writers.SINGLE)
    (cut := workspace.root / "cut.zip").write_bytes(whole.read_bytes()[:-40])
    office = writers.zipped(workspace.root / "a.xlsx", {"[Content_Types].xml": ""})
    monkeypatch.setattr("routeval.transcripts.sources.MAX_UNPACKED_BYTES", 100)

    found = read(workspace, cut, office, whole, writers.gzipped(workspace.root, writers.SINGLE))

    causes = ("damaged zip", "save it as CSV", "more than the limit", "more than the limit")
    assert all(cause in str(item.error) for item, cause in zip(found, causes, strict=True))


def test_a_folder_may_hold_other_files(workspace):
    (folder := workspace.root / "chats").mkdir()
    (folder / "README.md").write_text("Notes")
    (folder / "photo.png").write_bytes(b"\x89PNG\0")
    (folder / "settings.json").write_text('{"theme": "dark"}')
    (folder / "dates.csv").write_text("name,released\nx,2020\n")
    (folder / "a.txt").write_text(f"{PROMPT}\n\n{SOUND}\n")
    (folder / "b.txt").write_text(SOUND)
    intake = Intake([folder], Catalog(workspace.prompts))

    asked, bare = intake

    assert [message.content for message in asked.messages] == [PROMPT, SOUND]
    assert isinstance(bare, Unreadable)
    assert intake.skipped_files.count == 2


@pytest.mark.parametrize(
    "text", ["Answer: go north.", "Two ways:\nA: by car\nB: on foot", "## Response\nGo.\nYou: are there.", "Go.\nA\nB"]
)
def test_words_that_only_look_like_speakers_stay_in_the_reply(text):
    assert [message.content for message in read_pasted(text).messages] == [text]


def test_front_matter_names_a_pasted_chat():
    pasted = read_pasted("---\nmodel: m\nscenario: museum\n---\nUser: How?\nAssistant: Options:\nA: north")

    assert (pasted.model, pasted.scenario, pasted.messages[1].content) == ("m", "museum", "Options:\nA: north")


def test_a_chat_saved_from_a_terminal_keeps_its_speakers():
    pasted = read_pasted("User: How?\n\x1b[1;32mAssistant: Go north.\x1b[0m")

    assert [message.content for message in pasted.messages] == ["How?", "Go north."]

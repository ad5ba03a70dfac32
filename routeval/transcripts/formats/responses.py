"""What providers' APIs return, singly or in batch files. None of it holds the prompt."""

from dataclasses import replace

from routeval.core.errors import InputError
from routeval.core.files import some_of
from routeval.core.transcript import Message
from routeval.transcripts.chat import Chat, Record, conversation, label, reply, table, text_of, turns
from routeval.transcripts.formats import gemini


def is_body(record: Record) -> bool:
    """Whether it has the marks of some provider's reply."""
    return bool(
        record.keys() & {"choices", "candidates", "promptFeedback", "prompt_feedback"}
        or (record.get("type") == "message" and record.get("role") == "assistant")
        or _is_responses_body(record)
        or gemini.is_interaction(record)
        or is_ollama(record)
    )


def is_response(record: Record) -> bool:
    return is_body(record) or bool(record.get("error"))


def _is_responses_body(record: Record) -> bool:
    items = record["output"] if isinstance(record.get("output"), list) else []
    return record.get("object") == "response" or any(table(item).get("type") == "message" for item in items)


def read_response(body: Record) -> list[Chat]:
    """One chat for each alternative in the response."""
    if is_ollama(body):
        return [read_ollama([body])]
    id = label(body.get("id"), gemini.response_id(body))
    model = label(body.get("model"), body.get("modelVersion"), body.get("model_version"))
    if gemini.is_interaction(body) and not body.get("error"):
        messages = conversation(gemini.interaction_messages(body))
        return [Chat(messages, id, model=model, bare=messages[0].role != "user")]
    return _alternatives([Chat((message,), model=model, bare=True) for message in _replies(body)], id)


def _alternatives(chats: list[Chat], id: str | None) -> list[Chat]:
    several = id and len(chats) > 1
    return [replace(chat, id=f"{id}#{number}" if several else id) for number, chat in enumerate(chats, 1)]


def _replies(body: Record) -> list[Message]:
    if body.get("error"):
        return [reply(None, error=body["error"])]
    if _is_responses_body(body):
        return [_responses_reply(body)]
    if body.get("type") == "message":
        return [reply(body.get("content"), body.get("stop_reason"))]
    if body.get("object") == "chat.completion.chunk":
        raise InputError("a piece of a streamed response; save the whole response instead")
    if choices := body.get("choices"):
        return [_choice_reply(choice) for choice in choices]
    if not is_body(body):
        raise InputError(f"a response of an unknown shape, with the keys {some_of(list(body)) or 'none'}")
    return gemini.replies(body)


def _choice_reply(choice: Record) -> Message:
    if not choice.keys() & {"message", "text", "error"}:
        raise InputError(f'a choice has no "message", only {some_of(list(choice)) or "nothing"}')
    message = table(choice.get("message"))
    content = message.get("content") or message.get("refusal") or choice.get("text")
    calls = not content and (message.get("tool_calls") or message.get("function_call"))
    return reply(content, "tool_calls" if calls else choice.get("finish_reason"), choice.get("error"))


def _responses_reply(body: Record) -> Message:
    items = [item for item in body.get("output") or () if item.get("phase") != "commentary"]
    text = "\n\n".join(text_of(item.get("content")) for item in items if item.get("type") == "message")
    if body.get("status") == "incomplete":
        filtered = table(body.get("incomplete_details")).get("reason") == "content_filter"
        return reply(text, "content_filter" if filtered else "length")
    if body.get("status") not in (None, "completed"):
        return reply(text, error=f"the response's status is {body['status']}")
    if not text.strip():  # what it holds instead is named
        blocks = (item.get("content") or [] if item.get("type") == "message" else [item] for item in items)
        return reply([block for each in blocks for block in each], error=None if items else "it holds no reply")
    return reply(text, "tool_calls" if items[-1].get("type") in ("function_call", "custom_tool_call") else None)


def _batch_id(record: Record) -> str | None:
    return label(record.get("custom_id"), record.get("key"))  # the second is Gemini's


def _request(record: Record) -> Record:
    return table(record.get("body") or record.get("params") or record.get("request"))


def is_batch_request(record: Record) -> bool:
    return bool(_batch_id(record) and _request(record)) and not record.keys() & {"response", "error", "status"}


def read_batch_request(record: Record) -> Chat:
    request = _request(record)
    contents = [{"role": "user"} | content for content in request.get("contents") or ()]
    messages = conversation(turns(request.get("messages") or request.get("input") or request.get("prompt") or contents))
    return Chat(messages, _batch_id(record), model=label(request.get("model")))


def is_batch_result(record: Record) -> bool:
    outcome = record.get("result") or record.get("response") or record.get("status")
    return bool(_batch_id(record)) and (isinstance(outcome, dict) or bool(record.get("error")))


def read_batch_result(record: Record) -> list[Chat]:
    if result := table(record.get("result")):
        failure = result.get("error") or f"the request was {result.get('type')}"
        body = result["message"] if result.get("type") == "succeeded" else {"error": failure}
    else:
        response = table(record.get("response"))
        body, status = table(response.get("body", response)), response.get("status_code", 200)
        if failure := record.get("error") or (not response and record.get("status")):
            body = {"error": failure}
        elif status != 200:
            body = {"error": body.get("error") or f"HTTP status {status}"}
    prompt, scenario = read_batch_request(record).messages, label(record.get("scenario"))
    chats = [
        replace(chat, messages=prompt + chat.messages, scenario=scenario, bare=chat.bare and not prompt)
        for chat in read_response(body)
    ]
    return _alternatives(chats, _batch_id(record))


def is_ollama(record: Record) -> bool:
    return isinstance(record.get("done"), bool) and bool(record.keys() & {"message", "response"})


def read_ollama(pieces: list[Record]) -> Chat:
    """A whole response, or the lines of a streamed one."""
    text = "".join(table(piece.get("message")).get("content") or piece.get("response") or "" for piece in pieces)
    last = pieces[-1]
    calls = any(table(piece.get("message")).get("tool_calls") for piece in pieces)
    stop = "tool_calls" if calls else last.get("done_reason") if last.get("done") else "interrupted"
    id, scenario, model = (label(pieces[0].get(key)) for key in ("id", "scenario", "model"))
    return Chat((reply(text, stop, last.get("error")),), id, scenario, model, bare=True)

"""What providers' APIs return, singly or in batch files. None of it holds the prompt."""

from dataclasses import replace

from routeval.core.errors import InputError
from routeval.core.transcript import Message
from routeval.transcripts.chat import Chat, Record, conversation, label, reply, table, text_of, turns


def is_response(record: Record) -> bool:
    return bool(
        record.keys() & {"choices", "candidates", "promptFeedback", "prompt_feedback"}
        or record.get("object") == "response"
        or (record.get("type") == "message" and record.get("role") == "assistant")
        or record.get("error")
    )


def read_response(body: Record) -> list[Chat]:
    """One chat for each alternative in the response."""
    id = label(body.get("id"), body.get("responseId"), body.get("response_id"))
    model = label(body.get("model"), body.get("modelVersion"), body.get("model_version"))
    return _alternatives([Chat((message,), model=model, bare=True) for message in _replies(body)], id)


def _alternatives(chats: list[Chat], id: str | None) -> list[Chat]:
    several = id and len(chats) > 1
    return [replace(chat, id=f"{id}#{number}" if several else id) for number, chat in enumerate(chats, 1)]


def _replies(body: Record) -> list[Message]:
    if body.get("error"):
        return [reply(None, error=body["error"])]
    if body.get("object") == "response":
        return [_responses_reply(body)]
    if body.get("type") == "message":
        return [reply(body.get("content"), body.get("stop_reason"))]
    if body.get("object") == "chat.completion.chunk":
        raise InputError("a piece of a streamed response; save the whole response instead")
    if choices := body.get("choices"):
        return [_choice_reply(choice) for choice in choices]
    if candidates := body.get("candidates"):
        return [_gemini_reply(candidate) for candidate in candidates]
    feedback = table(body.get("promptFeedback") or body.get("prompt_feedback"))
    blocked = feedback.get("blockReason") or feedback.get("block_reason")
    return [reply(None, error=f"the prompt was blocked: {blocked}" if blocked else "the response holds no reply")]


def _choice_reply(choice: Record) -> Message:
    message = table(choice.get("message"))
    content = message.get("content") or message.get("refusal") or choice.get("text")
    return reply(content, choice.get("finish_reason"), choice.get("error"))


def _responses_reply(body: Record) -> Message:
    items = [item for item in body.get("output") or () if item.get("type") == "message"]
    text = "\n\n".join(text_of(item.get("content")) for item in items if item.get("phase") != "commentary")
    if body.get("status") == "incomplete":
        filtered = table(body.get("incomplete_details")).get("reason") == "content_filter"
        return reply(text, "content_filter" if filtered else "length")
    unfinished = body.get("status") not in (None, "completed")
    return reply(text, error=f"the response's status is {body['status']}" if unfinished else None)


def _gemini_reply(candidate: Record) -> Message:
    parts = table(candidate.get("content")).get("parts")
    return reply(parts, candidate.get("finishReason") or candidate.get("finish_reason"))


def is_batch_request(record: Record) -> bool:
    return "custom_id" in record and isinstance(record.get("body") or record.get("params"), dict)


def read_batch_request(record: Record) -> Chat:
    request = record.get("body") or record["params"]
    messages = conversation(turns(request.get("messages") or request.get("input") or request.get("prompt")))
    return Chat(messages, label(record["custom_id"]), model=label(request.get("model")))


def is_batch_result(record: Record) -> bool:
    outcome = record.get("result") or record.get("response")
    return "custom_id" in record and (isinstance(outcome, dict) or bool(record.get("error")))


def read_batch_result(record: Record) -> list[Chat]:
    if result := table(record.get("result")):
        failure = result.get("error") or f"the request was {result.get('type')}"
        body = result["message"] if result.get("type") == "succeeded" else {"error": failure}
    else:
        response = table(record.get("response"))
        body, status = table(response.get("body")), response.get("status_code", 200)
        if record.get("error") or status != 200:
            body = {"error": record.get("error") or body.get("error") or f"HTTP status {status}"}
    return _alternatives(read_response(body), label(record["custom_id"]))


def is_ollama(record: Record) -> bool:
    return isinstance(record.get("done"), bool) and bool(record.keys() & {"message", "response"})


def read_ollama(pieces: list[Record]) -> Chat:
    """A whole response, or the lines of a streamed one."""
    text = "".join(table(piece.get("message")).get("content") or piece.get("response") or "" for piece in pieces)
    last = pieces[-1]
    message = reply(text, last.get("done_reason") if last.get("done") else "interrupted", last.get("error"))
    return Chat((message,), model=label(pieces[0].get("model")), bare=True)

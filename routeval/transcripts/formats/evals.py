"""The logs of evaluation tools, and ShareGPT data sets."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from routeval.core.transcript import Message
from routeval.transcripts.chat import Chat, Record, conversation, label, reply, table, turn, turns
from routeval.transcripts.formats.plain import names, plain_keys

STOP_REASON_KEY = "routeval_stop_reason"  # Inspect keeps only the last reply's, so our solver saves each one's


def read_sharegpt(record: Record) -> Chat:
    items = record["conversations"]
    messages = (turn(item.get("from", item.get("role")), item.get("value", item.get("content"))) for item in items)
    return Chat(conversation(messages), *names(plain_keys(record)))


def read_promptfoo(record: Record) -> Iterator[Chat]:
    for number, row in enumerate(record["results"]["results"], 1):
        prompt, response, provider = (
            table(row.get("prompt")).get("raw"),
            table(row.get("response")),
            row.get("provider"),
        )
        if isinstance(prompt, str) and prompt.lstrip().startswith("[{"):
            with suppress(ValueError):
                prompt = json.loads(prompt)
        failure = response.get("error") or (row.get("error") or "failed" if row.get("failureReason") == 2 else None)
        output = response.get("output")
        if isinstance(output, str) and output.startswith("Thinking: "):
            output = _after_thinking(output)
            failure = failure or (None if output else "its reasoning and answer run together; set showThinking: false")
        answer = reply(
            output if isinstance(output, str | None) else json.dumps(output), response.get("finishReason"), failure
        )
        yield Chat(
            conversation([*turns(prompt), answer]),
            label(row.get("id"), f"{label(record.get('evalId'), 'promptfoo')}-{number}"),
            label(table(row.get("vars")).get("scenario")),
            label(table(provider).get("label"), table(provider).get("id"), provider),
        )


def _after_thinking(output: str) -> str | None:
    """promptfoo marks the end of the reasoning only where the provider signs it."""
    _, *rest = re.split(r"\nSignature: \S*\n\n", output)
    return rest[-1] if rest else None


def read_inspect_sample(header: Record, sample: Record) -> Chat:
    """`header` is the log without its samples."""
    output, attachments = table(sample.get("output")), table(sample.get("attachments"))
    choice = table((output.get("choices") or [None])[0])
    messages = [
        turn(item.get("role"), item.get("content"), table(item.get("metadata")).get(STOP_REASON_KEY))
        for item in sample.get("messages") or ()
    ]
    thread = list(conversation(messages or turns(sample.get("input"))))
    if thread and thread[-1].role == "assistant":
        thread[-1] = reply(thread[-1].content, "length" if thread[-1].truncated else choice.get("stop_reason"))
    elif choice and not any(message.role == "assistant" for message in thread):
        thread.append(reply(table(choice.get("message")).get("content"), choice.get("stop_reason")))
    # A sample can also fail in its scorer, and then its reply is sound.
    unanswered = not thread or thread[-1].role != "assistant"
    limit = sample.get("limit") and f"the sample reached its {table(sample['limit']).get('type')} limit"
    if unanswered and (failure := sample.get("error") or output.get("error") or limit):
        thread.append(reply(None, error=failure))
    elif output.get("error") and not unanswered and not thread[-1].content.strip():
        thread[-1] = reply(None, error=output["error"])
    evaluation, metadata = table(header.get("eval")), table(sample.get("metadata"))
    model = label(evaluation.get("model"), output.get("model"))
    return Chat(
        tuple(_with_attachment(message, attachments) for message in thread),
        # Every model's log has the same sample ids.
        "/".join(filter(None, (model, label(sample.get("id")), label(sample.get("epoch"))))),
        label(metadata.get("scenario")),
        model,
    )


def _with_attachment(message: Message, attachments: Record) -> Message:
    text = re.sub(r"attachment://([\w-]+)", lambda link: str(attachments.get(link[1], link[0])), message.content)
    return replace(message, content=text)

"""The same chats, saved as each tool saves them: with reasoning, tool calls and abandoned branches."""

import csv
import gzip
import io
import json
import sys

from tests.workspace import REFUSAL, SOUND, WRONG_WAY, chat, write_jsonl

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile

THOUGHT = "Perhaps turn left onto Fir Street."
ABANDONED = "Head south on Fir Street."
OTHER = chat("other", "Boil the SECRET pasta.", prompt="How do I cook SECRET pasta?")
SINGLE = [chat("one", SOUND), chat("two", WRONG_WAY.replace("is on", "— the café — is on"))]
PUSHED = [*SINGLE, chat("three", REFUSAL, SOUND)]


def save(path, value):
    path.write_text(json.dumps(value, indent=1), encoding="utf-8")
    return path


def zipped(path, members, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, value in members.items():
            archive.writestr(name, json.dumps(value))
    return path


def answer(record):
    return record["messages"][-1]["content"]


def chatgpt_chat(record):
    nodes = {"root": {"parent": None, "message": None}}

    def add(parent, role, content, **more):
        message = {"author": {"role": role}, "content": content, "metadata": {"model_slug": record["model"]}, **more}
        nodes[key := f"n{len(nodes)}"] = {"parent": parent, "message": message}
        return key

    def text(words):
        return {"content_type": "text", "parts": [words]}

    leaf = add("root", "system", text("You are helpful."))
    for message in record["messages"]:
        before, words = leaf, message["content"]
        if message["role"] == "assistant":
            leaf = add(leaf, "assistant", {"content_type": "thoughts", "thoughts": [{"content": THOUGHT}]})
            leaf = add(leaf, "assistant", text(THOUGHT), recipient="web")
            words = words.replace("City Museum", '\ue200entity\ue202["place","City Museum",0]\ue201')
            words += "\ue200cite\ue202turn0\ue201"
        leaf = add(leaf, message["role"], text(words))
        add(before, message["role"], text(ABANDONED))
    return {"id": record["id"], "current_node": leaf, "mapping": nodes}


def chatgpt(folder, chats):
    return save(folder / "conversations.json", [chatgpt_chat(record) for record in [OTHER, *chats]])


def chatgpt_zip(folder, chats):
    shards = {f"conversations-{n:03}.json": [chatgpt_chat(record)] for n, record in enumerate([OTHER, *chats])}
    return zipped(folder / "export.zip", {"user.json": {"id": "u"}, "feedback.json": [{"content": "SECRET"}], **shards})


def claude_chat(record):
    items, parent = [], "00000000-0000-4000-8000-000000000000"
    for message in record["messages"]:
        sender = "human" if message["role"] == "user" else "assistant"
        for words in (ABANDONED, message["content"]):
            blocks = [{"type": "thinking", "thinking": THOUGHT}, {"type": "text", "text": words}]
            uuid = f"m{len(items)}"
            items.append(
                {"uuid": uuid, "sender": sender, "text": "x", "content": blocks, "parent_message_uuid": parent}
            )
        parent = uuid
    return {"uuid": record["id"], "chat_messages": items}


def claude_zip(folder, chats):
    members = {"users.json": [{"uuid": "u"}], "conversations.json": [claude_chat(each) for each in [*chats, OTHER]]}
    return zipped(folder / "data.zip", members)


def open_webui(folder, chats):
    def one(record):
        nodes = {"stray": {"parentId": "0", "role": "assistant", "content": ABANDONED}}
        for index, message in enumerate(record["messages"]):
            details = f'<details type="reasoning" done="true">{THOUGHT}</details>\n' * (index % 2)
            nodes[str(index)] = {**message, "parentId": str(index - 1), "content": details + message["content"]}
        return {
            "id": record["id"],
            "chat": {"models": ["sample"], "history": {"currentId": str(index), "messages": nodes}},
        }

    return save(folder / "chats.json", [one(record) for record in [OTHER, *chats]])


def pi(folder, chats):
    for number, record in enumerate([*chats, OTHER]):
        entries, parent = [{"type": "session", "version": 3, "id": record["id"]}], None
        for index, message in enumerate(record["messages"]):
            blocks = [{"type": "thinking", "thinking": THOUGHT}, {"type": "text", "text": message["content"]}]
            entries += [
                {
                    "type": "message",
                    "id": f"x{index}",
                    "parentId": parent,
                    "message": {**message, "content": ABANDONED},
                },
                {"type": "model_change", "id": f"c{index}", "parentId": parent},
                {"type": "message", "id": (parent := f"m{index}"), "parentId": f"c{index}"},
            ]
            entries[-1]["message"] = {**message, "content": blocks, "model": "sample", "stopReason": "stop"}
        write_jsonl(folder / f"{number}.jsonl", entries)
    return folder


def openai_body(record):
    message = {"role": "assistant", "content": answer(record), "reasoning_content": THOUGHT}
    choices = [{"finish_reason": "stop", "message": message}]
    return {"id": record["id"], "object": "chat.completion", "model": "sample", "choices": choices}


def responses_body(record):
    def said(words, **more):
        return {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": words}], **more}

    output = [{"type": "reasoning", "summary": []}, said(THOUGHT, phase="commentary"), said(answer(record))]
    return {"id": record["id"], "object": "response", "model": "sample", "status": "completed", "output": output}


def anthropic_body(record):
    blocks = [{"type": "thinking", "thinking": THOUGHT}, {"type": "text", "text": answer(record)}]
    return {"id": record["id"], "type": "message", "role": "assistant", "model": "sample", "content": blocks}


def gemini_body(record):
    parts = [{"text": THOUGHT, "thought": True}, {"text": answer(record)}]
    return {"responseId": record["id"], "candidates": [{"finishReason": "STOP", "content": {"parts": parts}}]}


def bodies(make):
    """Responses hold no prompt, so the folder's name gives the scenario."""

    def write(folder, chats):
        (folder / "museum").mkdir()
        for number, record in enumerate(chats):
            save(folder / "museum" / f"{number}.json", make(record))
        return folder

    return write


def wrapped(folder, chats):
    return write_jsonl(folder / "a.jsonl", ({"scenario": "museum", "response": openai_body(each)} for each in chats))


def ollama(folder, chats):
    lines = []
    for record in chats:
        pieces = [answer(record)[:17], answer(record)[17:], ""]
        lines += [{"model": "sample", "done": not piece, "message": {"content": piece}} for piece in pieces]
    return write_jsonl(folder / "museum.jsonl", lines)


def openai_batch(folder, chats):
    asked = ({"custom_id": each["id"], "body": {"messages": each["messages"][:-1]}} for each in reversed(chats))
    write_jsonl(folder / "requests.jsonl", asked)
    given = ({"custom_id": each["id"], "response": {"status_code": 200, "body": openai_body(each)}} for each in chats)
    write_jsonl(folder / "output.jsonl", given)
    return folder


def anthropic_batch(folder, chats):
    write_jsonl(
        folder / "in.jsonl", ({"custom_id": c["id"], "params": {"messages": c["messages"][:-1]}} for c in chats)
    )
    given = ({"custom_id": c["id"], "result": {"type": "succeeded", "message": anthropic_body(c)}} for c in chats)
    write_jsonl(folder / "out.jsonl", given)
    return folder


def sharegpt(folder, chats):
    def turns(record):
        return [{"from": "human" if m["role"] == "user" else "gpt", "value": m["content"]} for m in record["messages"]]

    return save(folder / "a.json", [{"id": record["id"], "conversations": turns(record)} for record in chats])


def alpaca(folder, chats):
    rows = [{"instruction": c["messages"][0]["content"], "output": answer(c), "generator": "sample"} for c in chats]
    return save(folder / "model_outputs.json", rows)


def promptfoo(folder, chats):
    rows = [
        {
            "provider": {"id": "sample"},
            "prompt": {"raw": json.dumps(c["messages"][:-1])},
            "response": {"output": answer(c)},
        }
        for c in chats
    ]
    return save(folder / "out.json", {"evalId": "e", "results": {"version": 3, "results": rows}})


def inspect_sample(record):
    blocks = [{"type": "reasoning", "reasoning": THOUGHT}, {"type": "text", "text": "attachment://abc"}]
    messages = [*record["messages"][:-1], {"role": "assistant", "content": blocks}]
    return {"id": record["id"], "epoch": 1, "messages": messages, "attachments": {"abc": answer(record)}}


def inspect_json(folder, chats):
    return save(folder / "log.json", {"eval": {"model": "sample"}, "samples": [inspect_sample(each) for each in chats]})


def inspect_eval(folder, chats):
    samples = {f"samples/{number}_epoch_1.json": inspect_sample(record) for number, record in enumerate(chats)}
    members = {"header.json": {"eval": {"model": "sample"}}, "summaries.json": [{"input": "x"}], **samples}
    return zipped(folder / "log.eval", members, zipfile.ZIP_ZSTANDARD)


def sheet(path, rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    path.write_text(text.getvalue(), encoding="utf-8", newline="")
    return path


def csv_by_answer(folder, chats):
    rows = ([record["id"], record["messages"][0]["content"], answer(record)] for record in chats)
    return sheet(folder / "a.csv", [["Answers", "", ""], [], ["ID", "Prompt", "Response"], *rows], delimiter=";")


def csv_by_message(folder, chats):
    rows = ([c["id"], "museum", message["role"], message["content"]] for c in chats for message in c["messages"])
    return sheet(folder / "a.csv", [["id", "scenario", "role", "content"], *rows])


def pasted(user, assistant, suffix):
    def write(folder, chats):
        for number, record in enumerate(chats):
            turns = ((user if m["role"] == "user" else assistant) + m["content"] for m in record["messages"])
            (folder / f"{number}{suffix}").write_text("# My chat\n\n" + "\n\n".join(turns) + "\n", encoding="utf-8")
        return folder

    return write


def message_lists(folder, chats):
    return write_jsonl(folder / "a.jsonl", (record["messages"] for record in chats))


def gzipped(folder, chats):
    (folder / "a.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, chats)).encode()))
    return folder / "a.jsonl.gz"


WRITERS = {
    "chatgpt": (chatgpt, PUSHED),
    "chatgpt-zip": (chatgpt_zip, PUSHED),
    "claude-zip": (claude_zip, PUSHED),
    "open-webui": (open_webui, PUSHED),
    "pi": (pi, PUSHED),
    "openai-chat": (bodies(openai_body), SINGLE),
    "openai-responses": (bodies(responses_body), SINGLE),
    "anthropic": (bodies(anthropic_body), SINGLE),
    "gemini": (bodies(gemini_body), SINGLE),
    "wrapped-response": (wrapped, SINGLE),
    "ollama-stream": (ollama, SINGLE),
    "openai-batch": (openai_batch, PUSHED),
    "anthropic-batch": (anthropic_batch, PUSHED),
    "sharegpt": (sharegpt, PUSHED),
    "alpaca-eval": (alpaca, SINGLE),
    "promptfoo": (promptfoo, PUSHED),
    "inspect-json": (inspect_json, PUSHED),
    "inspect-eval": (inspect_eval, PUSHED),
    "csv-by-answer": (csv_by_answer, SINGLE),
    "csv-by-message": (csv_by_message, PUSHED),
    "txt": (pasted("User: ", "Assistant: ", ".txt"), PUSHED),
    "txt-copied": (pasted("You said:\n", "ChatGPT said:\n", ".txt"), PUSHED),
    "md-bold": (pasted("**Human:** ", "**Claude:** ", ".md"), PUSHED),
    "md-headings": (pasted("## Prompt\n\n", "## Response\n\n", ".md"), PUSHED),
    "message-lists": (message_lists, PUSHED),
    "json-array": (lambda folder, chats: save(folder / "a.json", chats), PUSHED),
    "gzip": (gzipped, PUSHED),
}

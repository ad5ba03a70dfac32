import asyncio
import json
import socket
import subprocess

import pytest

from routeval.app.service.lifetime import WhileWanted
from routeval.app.service.queue import WorkerQueue, size_of
from routeval.transcripts.store import transcript_from_dict
from tests.app.service.running import serving
from tests.report.conftest import browser  # noqa: F401
from tests.workspace import SOUND, chat

SHORT, LONG = (size_of(transcript_from_dict(chat("a", text))) for text in (SOUND, "Left on Zq.\n" * 390))


async def queued(queue, *sizes):
    tasks = [asyncio.ensure_future(queue.take(size)) for size in sizes]
    await asyncio.sleep(0)
    return tasks


def test_long_answers_leave_a_worker_for_short_ones():
    async def begun():
        return [task.done() for task in await queued(WorkerQueue(2), LONG, LONG, LONG, LONG, SHORT)]

    assert asyncio.run(begun()) == [True, False, False, False, True]


def test_a_short_answer_passes_a_long_one_that_waits():
    async def begun():
        first, *rest = await queued(queue := WorkerQueue(1), SHORT, LONG, SHORT)
        queue.end(first.result())
        await asyncio.sleep(0)
        return [task.done() for task in rest]

    assert asyncio.run(begun()) == [False, True]


def test_a_request_whose_client_has_gone_loses_its_place():
    async def waiting():
        await (queue := WorkerQueue(1)).take(LONG)
        messages, counts = asyncio.Queue(), []
        app = WhileWanted(lambda *_: queue.take(LONG))
        request = asyncio.ensure_future(app({"type": "http"}, messages.get, asyncio.Queue().put))
        while not queue.waiting:
            await asyncio.sleep(0)
        counts.append(len(queue.waiting))
        await messages.put({"type": "http.disconnect"})
        await request
        await asyncio.sleep(0)
        return [*counts, len(queue.waiting)]

    assert asyncio.run(waiting()) == [1, 0]


def test_on_sigterm_a_request_is_finished_or_gets_503_in_json(workspace):
    body = json.dumps(chat("a", SOUND)).encode()
    head = f"POST /v1/grade HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n".encode()
    with serving(*workspace.options, "--jobs", "1", stderr=subprocess.PIPE) as client:
        client.post("/v1/grade", content=body)
        address = client.base_url.host, client.base_url.port
        with socket.create_connection(address, 60) as prompt, socket.create_connection(address, 60) as stalled:
            prompt.sendall(head), stalled.sendall(head)
            client.get("/health")
            client.server.terminate()
            prompt.sendall(body)
            finished, refused = (each.makefile("rb").read().split(b"\r\n\r\n") for each in (prompt, stalled))
        log = client.server.stderr.read()

    assert (finished[0].split()[1], json.loads(finished[1])["route_score"]) == (b"200", 3)
    assert (refused[0].split()[1], json.loads(refused[1])["error"]) == (b"503", "ShuttingDown")
    assert log == ""


@pytest.mark.browser
def test_the_page_drops_an_answer_when_another_trip_is_chosen(workspace, browser):  # noqa: F811
    with serving(*workspace.options, "--jobs", "1") as client:
        page = browser.new_page()
        page.route("**/v1/trace", lambda route: None)  # a slow answer
        page.goto(str(client.base_url))
        page.select_option("#scenario", "museum")
        page.fill("#answer", SOUND)
        with page.expect_request("**/v1/trace"):
            page.click("#submit")

        with page.expect_event("requestfailed"):
            page.select_option("#scenario", "errands")

        assert (page.inner_text("#verdict"), page.is_enabled("#submit")) == ("", True)

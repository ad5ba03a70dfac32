import json
import socket
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import jsonschema
import psutil
import pytest

from routeval.app.cli import main
from routeval.core.scenario import Closure
from tests.app.service.running import serving
from tests.report.conftest import browser, tabs, visitor  # noqa: F401
from tests.workspace import REFUSAL, SOUND, WRONG_WAY, Workspace, chat

CHATS = [chat("a", SOUND), chat("b", WRONG_WAY), chat("c", REFUSAL), chat("ä\ud800", "")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("served"))
    workspace.save(replace(workspace.trip, id="no-map", map=workspace.root / "absent.osm"))
    workspace.save(replace(workspace.trip, id="closed", closures=(Closure("Cedar Avenue"),)))
    workspace.grade(workspace.jsonl(CHATS))
    return workspace


@pytest.fixture(scope="module")
def client(folder):
    with serving(*folder.options, "--jobs", "2", "--max-body-mb", "1") as client:
        yield client


def post(client, path, body):
    return client.post(path, content=json.dumps(body))


def workers_of(client):
    children = psutil.Process(client.server.pid).children()
    return [child for child in children if "spawn_main" in " ".join(child.cmdline())]


def test_it_listens_on_loopback_and_gives_the_results_of_grade(client, folder):
    assert client.base_url.host == "127.0.0.1"
    assert client.get("/health").json()["status"] == "ok"
    assert [post(client, "/v1/grade", each).json() for each in CHATS] == folder.results()


def test_a_record_with_a_response_is_graded_as_in_a_file(client, folder):
    record = {"id": "b", "scenario": "museum", "model": "sample"}

    for response in (WRONG_WAY, {"type": "message", "role": "assistant", "content": WRONG_WAY}):
        assert post(client, "/v1/grade", record | {"response": response}).json() == folder.results()[1]
    assert post(client, "/v1/grade", record | {"response": 3}).status_code == 422
    assert post(client, "/v1/grade", {"scenario": "?", "response": SOUND}).status_code == 404


def test_a_batch_keeps_its_order_and_a_failure_costs_only_itself(client, folder):
    response = post(client, "/v1/grade/batch", {"transcripts": [*CHATS, {"id": "x"}, chat("y", "", scenario="?"), 3]})

    results = response.json()["results"]
    assert (response.status_code, results[:4]) == (200, folder.results())
    assert [(each["id"], each["status"]) for each in results[4:]] == [
        ("x", "error"),
        ("y", "error"),
        ("answer", "error"),
    ]


def test_scenarios_and_loops_tell_no_local_path(client, folder):
    listed = client.get("/v1/scenarios")

    assert client.get("/v1/scenarios/museum").json() in listed.json()["scenarios"]
    assert str(folder.root) not in listed.text
    assert sorted(order["order"] for order in client.get("/v1/loops/errands").json()["orders"]) == [[0, 1], [1, 0]]


def test_the_openapi_description_fits_what_is_served(client):
    description = client.get("/openapi.json").json()
    grade = description["paths"]["/v1/grade"]["post"]

    def validate(value, part):
        jsonschema.validate(value, part["content"]["application/json"]["schema"] | description)

    validate(CHATS[1], grade["requestBody"])
    validate(post(client, "/v1/grade", CHATS[1]).json(), grade["responses"]["200"])
    validate(post(client, "/v1/grade", {}).json(), grade["responses"]["default"])
    with pytest.raises(jsonschema.ValidationError):
        validate({"id": "a"}, grade["responses"]["200"])
    assert client.get("/docs").status_code == 200


def test_errors_are_json_with_their_cause(client, folder):
    responses = [
        (400, "not valid JSON", client.post("/v1/grade", content=b"{\xff")),
        (400, "not valid JSON", client.post("/v1/grade", content=b"[" * 100_000)),
        (422, "messages", post(client, "/v1/grade", {"scenario": "museum"})),
        (422, "transcripts", post(client, "/v1/grade/batch", {})),
        (422, "not a loop", client.get("/v1/loops/museum")),
        (422, "top", client.get("/v1/loops/errands?top=x")),
        (404, 'did you mean "museum"', post(client, "/v1/grade", chat("a", SOUND, scenario="musem"))),
        (404, "unknown", post(client, "/v1/grade", chat("a", SOUND, scenario=str(folder.prompts / "museum.toml")))),
        (422, "must be text", post(client, "/v1/grade", chat("a", SOUND, scenario={"map": str(folder.map)}))),
        (404, "Not Found", client.get("/nothing")),
        (405, "Not Allowed", client.get("/v1/grade")),
        (413, "limit", client.post("/v1/grade", content=b" " * 2_000_000)),
        (413, "limit", client.post("/v1/grade", content=iter([b" " * 100_000] * 20))),
        (413, "limit", post(client, "/v1/grade/batch", [{}] * 1001)),
        (403, "localhost", client.get("/v1/scenarios", headers={"Host": "example.invalid"})),
        (503, "absent.osm", post(client, "/v1/grade", chat("a", SOUND, scenario="no-map"))),
    ]

    for status, cause, response in responses:
        assert (response.status_code, response.json()["status"]) == (status, "error")
        assert cause in response.json()["reason"]


def test_a_stalled_worker_holds_up_only_its_request_and_a_dead_one_is_replaced(client):
    first, second = workers_of(client)
    first.suspend(), second.suspend()
    with ThreadPoolExecutor(2) as threads:
        futures = [threads.submit(post, client, "/v1/grade", CHATS[0]) for _ in range(2)]
        with pytest.raises(TimeoutError):
            futures[0].result(0.5)
        assert client.get("/health").status_code == 200
        second.resume()
        assert post(client, "/v1/grade", CHATS[0]).json()["route_score"] == 3
        assert not all(future.done() for future in futures)
        first.kill()

        assert [future.result().json()["route_score"] for future in futures] == [3, 3]
    assert len(workers_of(client)) == 2


def test_a_token_and_a_timeout_are_enforced_and_workers_end_with_the_server(folder):
    with serving(*folder.options, "--token", "sesame", "--jobs", "1", "--timeout", "1") as client:
        assert client.get("/health").status_code == 200
        for headers in ({}, {"Authorization": "Bearer wrong"}):
            assert client.get("/v1/scenarios", headers=headers).status_code == 401
            assert client.post("/v1/grade", json=CHATS[0], headers=headers).json()["error"] == "Unauthorized"
        client.headers["Authorization"] = "Bearer sesame"
        assert client.get("/v1/scenarios").status_code == 200
        workers_of(client)[0].suspend()
        assert post(client, "/v1/grade", CHATS[0]).status_code == 504
        [replacement] = workers_of(client)
    assert not replacement.is_running()


def test_a_busy_port_and_an_empty_token_are_refused(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", "--port", str(taken.getsockname()[1])]) == 2
    assert main(["serve", "--token", ""]) == 2

    told = capsys.readouterr().err
    assert "--port" in told
    assert "token is empty" in told


@pytest.mark.browser
def test_pasted_directions_are_shown_as_the_report_shows_them(client, visitor):  # noqa: F811
    from playwright.sync_api import expect

    page = visitor.page
    view = page.frame_locator("#view")

    def paste(trip, text):
        page.select_option("#scenario", trip)
        page.fill("#answer", text)
        visitor.use(page.locator("#submit"))
        view.locator(".chosen").wait_for(timeout=120_000)

    page.goto(str(client.base_url))
    paste("closed", "🚗 " + WRONG_WAY.replace("Birch Avenue", "**Birch Avenue** <img src=x>"))
    expect(page.locator("#verdict")).to_have_text("Score 2 of 3")
    expect(view.locator(".fault-local").first).to_contain_text("Turn right onto")
    expect(view.locator("path.route, path[stroke='#c1121f'], strong")).to_have_count(3)
    expect(view.locator("img")).to_have_count(0)
    visitor.use(view.get_by_role("button", name="Wrong way:"))
    expect(view.locator(".leaflet-popup")).to_contain_text("Birch Avenue")
    visitor.audit()

    paste("errands", f"{SOUND}\n\nThen continue east on Elm Avenue and turn right onto Fir Street to Grain Market.")
    expect(view.locator(".legs b")).to_have_text(["Sound", "Sound", "Undrivable"])

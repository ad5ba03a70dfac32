import json
import re
import shutil
from dataclasses import replace

import pytest
from fastapi.testclient import TestClient

from routeval.app.service.review import review_app
from routeval.core.result import Doubt
from routeval.report.desk import Desk
from routeval.report.site import write_report
from routeval.results.rulings import Rulings
from routeval.results.store import read_results
from tests.app.service.running import serving
from tests.report.conftest import browser, tabs, visitor  # noqa: F401
from tests.report.saved_run import EAST, NORTH, save_run, traced, trip

HOME = "http://127.0.0.1:8000"


def doubted(model, score, doubt):
    result, messages = traced(model, [EAST, NORTH], score=score)
    review = [Doubt("unread_text", "this was not read", result.steps[1].span)]
    return replace(result, needs_review=True, review=review, doubt=doubt), messages


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    answers = [traced("sure", [EAST, NORTH], score=2), doubted("less", 3, 0.3), doubted("most", 1, 0.6)]
    out = save_run(tmp_path_factory.mktemp("drawn"), answers, [trip()])
    write_report(out)
    return out


@pytest.fixture
def out(drawn, tmp_path):
    return shutil.copytree(drawn, tmp_path / "out")


@pytest.fixture
def client(out):
    return TestClient(review_app(Desk(out)), base_url=HOME, headers={"Origin": HOME})


def ruling(client, **changes):
    data = re.search(r'id="page-data">(.*?)</script>', client.get("/").text)[1]
    first = json.loads(data)["entries"][0]
    return {"id": first["id"], "hash": first["hash"], "ruling": {"score": 3, "refusals": 0, "note": "Fine."} | changes}


def scores(out):
    return {result.model: result.route_score for result in read_results(out)}


def test_a_ruling_is_saved_at_once_and_the_pages_follow(client, out):
    posted = ruling(client)

    assert client.post("/rulings", json=posted).status_code == 204

    assert scores(out) == {"sure": 2, "less": 3, "most": 3}
    saved = Rulings(out).get(posted["id"], posted["hash"])
    assert (saved.score, saved.refusals, saved.note) == (3, None, "Fine.")
    assert "Fine." in client.get("/trip.html").text
    client.post("/rulings", json=posted | {"ruling": None})
    assert (scores(out)["most"], Rulings(out).get(posted["id"], posted["hash"])) == (1, None)


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://example.org"},
        {"Origin": "http://127.0.0.1:8001"},
        {"Origin": "null"},
        {"Origin": "http://example.org:8000", "Host": "example.org:8000"},
    ],
)
def test_another_page_cannot_rule(client, out, headers):
    assert client.post("/rulings", json=ruling(client), headers=headers).status_code == 403
    assert scores(out)["most"] == 1


@pytest.mark.parametrize("changes", [{"score": 4}, {"refusals": -1}, {"note": None}])
def test_a_ruling_out_of_range_is_refused(client, out, changes):
    assert client.post("/rulings", json=ruling(client, **changes)).status_code == 422
    assert scores(out)["most"] == 1


def test_a_ruling_follows_its_answer_through_another_run_and_never_lands_on_other_words(client, out):
    posted = ruling(client)
    save_run(out, [doubted("most", 1, 0.6), traced("new", [EAST], score=0)])
    client.post("/rulings", json=posted)
    assert scores(out) == {"most": 3, "new": 0}

    save_run(out, [traced("most", [EAST], score=0)])

    assert client.post("/rulings", json=posted).status_code == 409
    assert scores(out) == {"most": 0}


def test_only_the_report_is_served(client, out):
    (out / "private.txt").write_text("mine")

    assert [client.get(name).status_code for name in ("/private.txt", "/report.json", "/index.html")] == [404, 404, 200]


@pytest.mark.browser
@pytest.mark.parametrize("visitor", [(1280, "keyboard"), (390, "mouse")], indirect=True)  # a server takes long to start
def test_an_editor_works_through_the_queue(visitor, out):  # noqa: F811
    from playwright.sync_api import expect

    page = visitor.page
    with serving(out, command="review") as client:
        page.goto(str(client.base_url))
        expect(page.locator("#queue bdi")).to_have_text(["most", "less"])
        expect(page.locator("#doubts mark")).to_have_text(NORTH[0])
        expect(page.frame_locator("#view").locator(".chosen mark")).to_have_text(NORTH[0])
        expect(page.locator("#board th")).to_have_text(["less", "sure", "most"])

        if visitor.by_keyboard:
            page.keyboard.type("nSign 2 is new.\n3")
        else:
            page.get_by_label("Note").fill("Sign 2 is new.")
            page.get_by_role("button", name="3 Followable").click()
        expect(page.locator("#case-id")).to_have_text("less/trip")
        assert scores(out)["most"] == 3
        expect(page.frame_locator("#view").locator(".chosen h3")).to_have_text("less")
        page.frame_locator("#view").locator("#routeMap").press("x")
        expect(page.locator("#saved")).to_contain_text("Nothing is left")

        page.reload()
        expect(page.locator("#board th")).to_have_text(["most", "sure", "less"])
        assert scores(out) == {"sure": 2, "less": None, "most": 3}
    assert "Sign 2 is new." in (out / "trip.html").read_text()

"""The replay, the live page and the page where a person plays, in Chromium."""

import subprocess
from dataclasses import replace

import pytest
import requests

from routeval.app.walking.running import Run, baseline, save
from routeval.app.walking.server import live_app, serving
from routeval.results.walk_board import board_of
from routeval.walk.episode import Budget, scored
from routeval.walk.tasks import task_of
from routeval.walk.world import Rules
from tests.walk.towns import grid, world_of
from tests.workspace import read_jsonl, start_command

pytestmark = pytest.mark.browser
HOSTILE = "</script><img src=x onerror=alert(1)>"


@pytest.fixture
def expect():
    return pytest.importorskip("playwright.sync_api").expect


def played(model, *replies):
    world = world_of(grid(), "U", "W", view="picture")
    for reply in replies:
        world.step(reply)
    return world.episode(model, "notes"), world.task


def table(page):
    return [row.split("\t") for row in page.locator("tbody tr").all_inner_texts()]


def test_the_replay_steps_and_its_sliders_score_again(page, blocked, expect, tmp_path):
    clumsy, task = played(HOSTILE, f"NOTES: {HOSTILE}\nACTIONS: take 9", "take Elm; straight; arrive")
    careful, _ = played("careful", "take Elm; left; back", "left; arrive")
    save(tmp_path, [clumsy, careful], [task])

    page.goto((tmp_path / "walk" / "index.html").as_uri())

    expect(page.locator("#outcome")).to_contain_text("A drawn trip. Arrived, with SPL 1.00")
    expect(page.locator(".street-name").first).to_be_attached()
    page.locator("#step").fill("0")
    assert [page.inner_text(id) for id in ("#notes", "#where")] == [HOSTILE, "Round 1 of 2"]
    assert page.inner_text("#seen") == clumsy.log[0].seen and page.locator("path.bump").count() == 1
    assert page.evaluate("document.getElementById('picture').naturalWidth") == 320
    page.click("#next")
    assert page.inner_text("#events [aria-current]") == "take Elm: 300 m along Elm Avenue."
    assert [row[1] for row in table(page)] == [f"{HOSTILE} (notes)", "careful (notes)"]
    page.locator("[name=collisions]").fill("0")
    assert [row[1] for row in table(page)] == ["careful (notes)", f"{HOSTILE} (notes)"]
    page.select_option("#episode", careful.id)
    expect(page.locator("#outcome")).to_contain_text("SPL 0.50")
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390 and blocked == []


def test_the_sliders_count_as_the_command_does(page, expect, tmp_path):
    trips = [replace(grid().scenario("U", end), id=end) for end in "EMWCT"]
    episodes = [baseline("dfs").play(task_of(trip, grid().network, "errands"), Rules()) for trip in trips]
    save(tmp_path, episodes)
    page.goto((tmp_path / "walk" / "index.html").as_uri())
    expect(page.locator("tbody tr")).to_have_count(1)

    for name, budget in (("rounds", Budget(rounds=40)), ("moves", Budget(rounds=40, moves=25))):
        page.locator(f"[name={name}]").fill(str(getattr(budget, name)))
        [row] = board_of(scored(each, budget) for each in episodes)["errands"]
        assert table(page)[0][5:8] == [f"{row.means[key]:.1f}" for key in ("depth", "rounds", "moves")]
        assert float(table(page)[0][2]) == pytest.approx(row.lower_bound, abs=0.04)


def test_a_run_is_shown_as_it_goes_to_its_own_page_alone(browser, expect):
    task = world_of(grid(), "U", "E").task
    run = Run([baseline("shortest")], [task], Rules(), pace_s=0.01)
    with serving(live_app(run, [task]), 0) as address, browser.new_context() as context, requests.Session() as client:
        page = context.new_page()
        page.goto(address)
        expect(page.locator("#live")).to_contain_text("live")
        run.finish(1, lambda _: None)

        expect(page.locator("#outcome")).to_contain_text("A drawn trip. Arrived")
        client.trust_env = False
        headers = [{}, {"Host": "example.test"}, {"Origin": "http://example.test"}]
        assert [client.get(f"{address}board.js", headers=each).status_code for each in headers] == [200, 403, 403]


def test_a_person_plays_and_the_episode_is_saved(browser, expect, workspace):
    arguments = ["walk", "museum", "--play", *workspace.options, "--out", workspace.out]
    with start_command(*arguments, stderr=subprocess.PIPE) as process, browser.new_context() as context:
        try:
            page = context.new_page()
            page.goto(process.stderr.readline().split()[2])
            page.click("#arrive")
            expect(page.locator("#status")).to_contain_text("Lives: 2")
            page.get_by_role("button", name="north: Alder Street").click()
            expect(page.locator("#status")).to_contain_text("Round 3")
            page.fill("#plan", "straight; right; left; right; arrive")
            page.keyboard.press("Enter")
            expect(page.locator("#task")).to_contain_text("You arrived")
            assert process.wait(20) == 0
        finally:
            process.kill()

    [episode] = read_jsonl(workspace.out / "episodes.jsonl")
    assert (episode["model"], episode["spl"], episode["false_claims"]) == ("person", 1, 1)

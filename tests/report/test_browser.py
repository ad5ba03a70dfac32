import json

import pytest

from routeval.core.files import safe_name
from routeval.core.scenario import Closure
from routeval.report.html import city_file
from routeval.report.pages import ANSWERS_PER_PAGE
from routeval.report.site import write_report
from tests.report.saved_run import EAST, HOSTILE, NORTH, hostile_run, save_run, scored, traced, trip

expect = pytest.importorskip("playwright.sync_api", reason="browser tests need Playwright").expect

pytestmark = pytest.mark.browser

ROUTES = "#routeMap path.route"


def visit(page, out, name="trip.html", fragment=""):
    page.goto((out / name).as_uri() + fragment)


def card(page, model):
    return page.locator(".answer", has=page.get_by_role("button", name=model, exact=True))


def test_with_no_network_the_page_draws_routes_marks_and_named_streets(page, varied, blocked):
    visit(page, varied)

    expect(page.locator("#routeMap")).to_have_attribute("data-backdrop", "streets")
    expect(page.locator(ROUTES)).to_have_count(5)
    expect(page.locator(f"{ROUTES}[stroke-dasharray]")).to_have_count(1)
    expect(page.locator("#routeMap path.gap")).to_have_count(1)
    expect(page.locator("#routeMap .mark.local")).to_have_count(1)
    expect(page.locator("#routeMap .mark.break")).to_have_count(2)
    expect(page.locator("#routeMap .street-name", has_text="Mill Street")).to_have_count(1)
    expect(page.locator(".leaflet-control-attribution")).to_contain_text("OpenStreetMap")
    expect(card(page, "refuser")).to_contain_text("2 refusals")
    expect(card(page, "unlucky")).to_contain_text("timed out")
    assert all("maplibre" in url for url in blocked)


def test_a_closed_stretch_is_drawn_and_a_folder_saved_without_it_still_opens(page, tmp_path):
    closed = page.locator("#routeMap path[stroke='#c1121f']")
    write_report(save_run(tmp_path, [traced("sound", [EAST, NORTH])], [trip(closures=(Closure("Chapel Lane"),))]))
    visit(page, tmp_path)
    assert closed.bounding_box()["height"] > 3 * closed.bounding_box()["width"]
    expect(page.locator(".legend")).to_contain_text("Closed")

    saved = tmp_path / "scenery" / "trip.json"
    saved.write_text(
        json.dumps({key: value for key, value in json.loads(saved.read_text()).items() if key != "closed"})
    )
    write_report(tmp_path)
    visit(page, tmp_path)
    expect(page.locator(ROUTES)).to_have_count(1)
    expect(closed).to_have_count(0)


def test_layers_toggle(page, varied):
    visit(page, varied)

    card(page, "wrong way & co").get_by_role("checkbox").uncheck()
    expect(page.locator(ROUTES)).to_have_count(4)
    expect(page.locator("#routeMap .mark.local")).to_have_count(0)
    page.get_by_role("button", name="None").click()
    expect(page.locator(ROUTES)).to_have_count(0)
    page.get_by_role("button", name="Show all").click()
    expect(page.locator(ROUTES)).to_have_count(5)
    page.locator("#show-reference").uncheck()
    expect(page.locator("#routeMap path[stroke-width='17']")).to_have_count(0)
    page.locator("#show-reference").check()
    expect(page.locator("#routeMap path[stroke-width='17']")).to_have_count(1)


def test_routes_on_one_street_run_side_by_side(page, varied):
    visit(page, varied)

    starts = page.locator(ROUTES).evaluate_all("paths => paths.slice(0, 3).map(path => path.getPointAtLength(60).y)")

    first, second, third = sorted(starts)
    assert 3 <= second - first <= 6
    assert 3 <= third - second <= 6


def test_a_cell_opens_its_model_in_the_same_colour(page, varied):
    visit(page, varied, "index.html")
    row = page.locator(".grid tr", has_text="wrong way & co")
    colour = row.locator(".swatch").evaluate("swatch => swatch.style.getPropertyValue('--colour')")

    row.locator("a.score").click()

    expect(page.locator(".chosen h3")).to_have_text("wrong way & co")
    expect(page.locator(".chosen .fault-local")).to_be_visible()
    expect(page.locator(".chosen")).to_contain_text("Needs review")
    expect(page.locator(ROUTES)).to_have_attribute("stroke", colour)


def test_a_marker_shows_its_step(page, varied):
    visit(page, varied)

    page.get_by_title("wrong way & co: Wrong way").click()

    expect(page.locator(".leaflet-popup blockquote")).to_have_text("Turn left on Chapel Lane.")
    expect(page.locator(".lit")).to_have_text("Turn left on Chapel Lane.")
    expect(page.locator("#replay-count")).to_have_text("Step 2 of 3")


def test_pointing_at_a_step_lights_its_road(page, varied):
    visit(page, varied, fragment="#model=sound")

    for words, eastward in [(EAST[0], True), (NORTH[0], False)]:
        card(page, "sound").get_by_text(words).hover()
        box = page.locator("path.glow").bounding_box()
        assert (box["width"] > box["height"]) == eastward
    page.locator("h1").hover()
    expect(page.locator("path.glow")).to_have_count(0)


def test_the_keyboard_alone_chooses_replays_and_opens_a_fault(page, varied):
    def tab_to(selector):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"Tab never reached {selector}")

    visit(page, varied)
    tab_to(".choose")
    page.keyboard.press("Enter")
    page.wait_for_url("**#focus=sound")
    tab_to(".step")
    page.keyboard.press("Enter")
    expect(page.locator("#replay-text")).to_contain_text(EAST[0])
    one_step = page.locator("path.replayed").evaluate("path => path.getTotalLength()")
    tab_to("#replay-step")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".lit")).to_have_text(NORTH[0])
    assert page.locator("path.replayed").evaluate("path => path.getTotalLength()") > 1.2 * one_step
    tab_to(".fault-marker")
    page.keyboard.press("Enter")
    expect(page.locator(".leaflet-popup")).to_contain_text("Chapel Lane")
    page.keyboard.press("Escape")
    expect(page.locator(".leaflet-popup")).to_have_count(0)


def test_a_far_start_has_an_inset_that_leads_to_it(page, varied):
    visit(page, varied)
    marker = page.get_by_title("far: Wrong start")
    expect(marker).not_to_be_in_viewport()
    expect(page.locator("#inset-map path.route")).to_have_count(1)

    page.get_by_role("button", name="far starts 5.1 km east").click()

    expect(marker).to_be_in_viewport()
    card(page, "far").get_by_role("checkbox").uncheck()
    expect(page.locator(".inset")).to_be_hidden()


def test_a_loop_numbers_its_stops_and_lists_who_chose_each_order(page, varied):
    visit(page, varied, "loop.html")

    expect(page.locator("#routeMap .pin")).to_have_text(["A", "1", "2", "3"])
    expect(page.locator(".orders")).to_contain_text("numbered as the scenario lists them")
    expect(page.locator(".orders tbody tr")).to_have_count(6)
    page.locator(".orders tr", has_text="2 1 3").get_by_role("link").click()
    expect(page.locator(".chosen h3")).to_have_text("broken")


def test_the_reader_can_rank_by_the_lower_bound(page, tmp_path):
    scores = {"erratic": [3] * 5 + [0] * 2, "steady": [2] * 7}
    write_report(save_run(tmp_path, [scored(m, f"s{n}", s) for m in scores for n, s in enumerate(scores[m])]))
    visit(page, tmp_path, "index.html")
    expect(page.locator(".ranking tbody .name")).to_have_text(["erratic", "steady"])

    page.get_by_label("Lower bound").check()

    expect(page.locator(".ranking tbody .name")).to_have_text(["steady", "erratic"])
    expect(page.locator(".ranking tbody .rank")).to_have_text(["1", "2"])
    page.locator(".grid a.score").first.click()
    expect(page.locator(".chosen h3")).to_have_text("erratic")


def test_a_link_finds_its_model_on_a_later_page(page, tmp_path):
    answers = [traced("first", [EAST], id=str(n)) for n in range(ANSWERS_PER_PAGE)] + [traced("last", [EAST], score=0)]
    write_report(save_run(tmp_path, answers, [trip()]))

    visit(page, tmp_path)
    expect(page.locator(ROUTES)).to_have_count(12)
    page.evaluate("location.hash = 'model=last'")

    expect(page.locator(".chosen h3")).to_have_text("last")


def test_hostile_text_shows_literally_and_fetches_nothing(page, tmp_path, blocked):
    def assert_inert():
        assert page.evaluate("window.hacked") is None
        expect(page.locator("img, a[href^='javascript']")).to_have_count(0)

    write_report(hostile_run(tmp_path))
    visit(page, tmp_path, "index.html")
    expect(page.locator(".ranking .model")).to_have_text(HOSTILE)
    assert_inert()

    page.locator("a.score").click()
    page.locator(".findings button").click()
    page.locator(ROUTES).dispatch_event("mouseover")

    assert safe_name("../x") in page.url
    for selector in ("h1", ".chosen h3", ".reason", ".place-name >> nth=0"):
        expect(page.locator(selector)).to_have_text(HOSTILE)
    for selector in (".reply .text", ".leaflet-popup blockquote", "#replay-text"):
        expect(page.locator(selector)).to_contain_text(HOSTILE.replace("`", ""))
    for selector in (".notice", ".leaflet-tooltip:not(.place-name)"):
        expect(page.locator(selector)).to_contain_text(HOSTILE)
    assert_inert()

    page.get_by_role("link", name="Rule on it").click()
    expect(page.locator("#case-id")).to_have_text(HOSTILE)
    expect(page.locator("#note")).to_have_value(HOSTILE)
    assert_inert()
    visit(page, tmp_path, city_file(HOSTILE))
    page.locator("#roads button").first.click()
    expect(page.locator("#roads .listed .model")).to_have_text(HOSTILE)
    assert_inert()
    assert all("maplibre" in url for url in blocked)

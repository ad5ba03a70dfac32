"""Each job that the report is for, at both widths and by both hands."""

import shutil
from dataclasses import replace

import pytest

from routeval.app.cli import main
from routeval.report.site import write_report
from routeval.results.store import read_results
from tests.report.saved_run import EAST, NORTH, line, save_run, scored, traced, trip

expect = pytest.importorskip("playwright.sync_api", reason="browser tests need Playwright").expect

pytestmark = pytest.mark.browser

ROUTES = "#routeMap path.route"
SLIP = [("Go east.", "AB"), ("Turn left on Chapel Lane.", "BE", "wrong_way", "local"), ("Turn right.", "EF")]
JUMP = [("Go north on West Lane.", "AD"), ("Turn onto East Lane.", "CF", "no_connection", "break")]


@pytest.fixture(scope="module")
def city(tmp_path_factory):
    answers = [
        traced("ann", [EAST, NORTH], "one"),
        traced("ann", SLIP, "two", 2),
        traced("bob", SLIP, "one", 2),
        traced("bob", JUMP, "two", 1),
        traced("baseline-router", SLIP, "one", 2),
        traced("bob", [EAST, NORTH], "away"),
    ]
    trips = [trip("one", city="Drawn"), trip("two", city="drawn"), trip("away", city="Elsewhere")]
    out = save_run(tmp_path_factory.mktemp("city"), answers, trips)
    write_report(out)
    return out


def test_a_city_is_filtered_and_its_worst_junction_leads_to_the_answers(visitor, city):
    page = visitor.page
    visitor.open(city / "index.html")
    visitor.audit()
    visitor.use(page.get_by_role("link", name="Drawn 2 trips"))
    count, spots = page.locator("#count"), page.locator("#spots > li > button")
    expect(count).to_have_text("4 answers to 2 trips.")
    expect(page.locator("#city-board tr", has_text="ann").locator("td")).to_have_text(["1", "2", "5", "2.50"])
    expect(spots).to_contain_text(["2 answers from 2 models · Wrong way", "1 answer from 1 model · No connection"])
    expect(spots.first).to_contain_text("Chapel Lane & Mill Street")
    expect(page.locator("#routeMap .hotspot")).to_have_text(["2", "1"])
    drawn = "document.querySelector('.leaflet-overlay-pane canvas').toDataURL()"
    every_route = page.evaluate(drawn)

    visitor.select(page.locator("[name=model]"), "bob")
    expect(count).to_have_text("2 answers to 2 trips.")
    visitor.select(page.locator("[name=fault]"), "No connection")
    expect(page.locator("#matching .score")).to_have_text(["1"])
    page.wait_for_function(f"before => {drawn} !== before", arg=every_route)
    visitor.select(page.locator("[name=score]"), "3: followable")
    expect(count).to_have_text("No answer fits.")
    visitor.use(page.get_by_role("button", name="Clear"))

    visitor.use(spots.first)
    page.reload()
    expect(page.locator("#spots .listed .model")).to_have_text(["bob", "ann"])
    visitor.audit()
    visitor.use(page.locator("#spots .listed a", has_text="bob"))
    expect(page.locator(".chosen .fault-local")).to_have_text("Turn left on Chapel Lane.")


def test_a_loop_is_read_leg_by_leg(visitor, varied):
    page = visitor.page
    visitor.open(varied / "loop.html")
    visitor.use(page.get_by_role("button", name="broken", exact=True))
    legs = page.locator(".chosen .legs button")
    expect(legs.locator("b")).to_have_text(["Sound", "Sound", "Undrivable", "Sound"])
    expect(page.locator(".chosen .prices tr")).to_contain_text(
        ["A → 2 → 1 → 3 → A3.0 km+36.0%", "Best order", "its words"]
    )

    visitor.use(legs.nth(2))
    page.wait_for_url("**leg=3")
    page.reload()

    expect(legs.nth(2)).to_have_attribute("aria-pressed", "true")
    expect(page.locator(".lit")).to_have_text("Drive leg 3.")
    glow = page.locator("path.glow")
    expect(glow).to_be_in_viewport()
    assert glow.evaluate("path => path.getBBox().width > 5 * path.getBBox().height")
    expect(page.locator("h1")).to_be_in_viewport()
    visitor.audit()


def test_two_models_are_compared_in_the_address_and_back_undoes_it(visitor, varied):
    page = visitor.page
    visitor.open(varied / "trip.html")
    visitor.use(page.get_by_role("button", name="None"))
    page.wait_for_url("**#show=none")
    visitor.use(page.get_by_label("Show sound on"), "Space")
    page.wait_for_url("**#model=sound&focus=")
    visitor.use(page.get_by_label("Show broken on"), "Space")
    page.wait_for_url("**#model=sound&model=broken")

    page.reload()

    for routes in (2, 1, 0):
        expect(page.locator(ROUTES)).to_have_count(routes)
        page.go_back()
    expect(page.locator(ROUTES)).to_have_count(5)
    visitor.use(page.get_by_title("broken: No connection"))
    popup = page.locator(".leaflet-popup-content")
    expect(popup).to_be_in_viewport(ratio=1)
    assert popup.bounding_box()["y"] + popup.bounding_box()["height"] < page.locator(".legend").bounding_box()["y"]
    visitor.audit()


def test_rulings_stay_in_the_browser_and_export_as_overrides(visitor, varied, tmp_path):
    page, out = visitor.page, shutil.copytree(varied, tmp_path / "out")
    visitor.open(out / "review~queue.html")
    expect(page.locator("#case-id")).to_have_text("wrong way & co/trip")
    expect(page.frame_locator("#view").locator(ROUTES)).to_have_count(1)
    visitor.audit()

    visitor.use(page.get_by_label("Note"), "End")
    page.keyboard.type("=2-way since May")
    visitor.use(page.get_by_role("button", name="0 Lost"))
    page.reload()
    expect(page.locator("#board tr", has_text="wrong way").locator("td")).to_contain_text(["0", "▼ −2"])
    visitor.use(page.locator("#queue a", has_text="broken"))
    visitor.use(page.get_by_role("button", name="Withdraw"))
    with page.expect_download() as exported:
        visitor.use(page.get_by_role("button", name="Export 2 rulings"))

    assert main(["report", str(out), "--overrides", str(exported.value.path())]) == 0
    results = {result.id: result for result in read_results(out)}
    ruled = results["wrong way & co/trip"]
    assert (ruled.route_score, ruled.override.note, results["broken/trip"].override) == (0, "=2-way since May", None)
    page.reload()
    expect(page.get_by_role("button", name="Export 0 rulings")).to_be_disabled()


def test_two_runs_show_the_trips_that_changed_with_both_routes(visitor, tmp_path):
    page, trips = visitor.page, [trip("same", title="Steady"), trip("worse", title="Slipped")]
    old = save_run(tmp_path / "old", [traced("m", [EAST, NORTH], id) for id in ("same", "worse")], trips)
    new = save_run(tmp_path / "new", [traced("m", [EAST, NORTH], "same"), traced("m", SLIP, "worse", 2)], trips)
    assert main(["compare", str(old), str(new), "--out", str(tmp_path / "both")]) == 0

    visitor.open(tmp_path / "both" / "index.html")
    expect(page.locator(".changes a")).to_have_text(["Slipped"])
    expect(page.locator(".changes .score")).to_have_text(["Old 3", "New 2"])
    visitor.audit()
    visitor.use(page.get_by_role("link", name="Slipped"))

    expect(page.locator(".answer h3")).to_have_text(["Old: m", "New: m"])
    expect(page.locator(ROUTES)).to_have_count(2)
    assert len(set(page.locator(ROUTES).evaluate_all("paths => paths.map(path => path.getAttribute('d'))"))) == 2
    visitor.audit()


def test_road_after_a_repair_is_hollow_and_the_wrong_turn_is_drawn(page, tmp_path):
    result, messages = traced("m", [("Go east.", "AB"), ("Turn right.", "BE", "wrong_side", "local")], score=2)
    steps = [result.steps[0], replace(result.steps[1], after_repair=True)]
    result = replace(result, steps=steps, findings=[replace(result.findings[0], astray=line("BC"))])
    write_report(save_run(tmp_path, [(result, messages), traced("sound", [EAST, NORTH])], [trip()]))

    page.goto((tmp_path / "trip.html").as_uri())

    hollow, end = (page.locator(f"path.{name}").evaluate("path => path.getBBox().x") for name in ("repaired", "astray"))
    assert page.locator("path.repaired").evaluate("path => path.getBBox().height > 10 * path.getBBox().width")
    assert end > hollow + 100
    expect(page.locator(".legend")).to_contain_text("the reader would not get here")


def test_the_grid_keeps_its_header_in_sight(page, tmp_path):
    write_report(save_run(tmp_path, [scored(model, f"s{n:02}") for model in "ab" for n in range(60)]))
    page.goto((tmp_path / "index.html").as_uri())

    page.locator(".grid .score").last.scroll_into_view_if_needed()

    expect(page.locator(".grid .score").first).not_to_be_in_viewport()
    expect(page.locator(".grid thead th").last).to_be_in_viewport()

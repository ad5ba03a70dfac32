import json
from functools import cache

import pytest

from routeval.app.cli import main
from routeval.core.errors import ScenarioError
from routeval.routing.builtin import BuiltinRouter
from routeval.scenarios.checks import check_scenario
from routeval.scenarios.generate import generate
from routeval.scenarios.traits import lawless_router, traits_of
from routeval.scenarios.well_known import well_known_places
from tests.drawn import draw, street

NAMES = ["Amber", "Birch", "Cedar", "Delta", "Ember", "Fern", "Grove", "Hazel", "Iris"]


@cache
def city(with_places=True):
    rows, columns = ("ABC", "DEF", "GHI"), ("ADG", "BEH", "CFI")
    ways = {way: street(f"{name} Street", "secondary") for way, name in zip(rows + columns, NAMES, strict=False)}
    ways["DEF"]["oneway"] = "yes"
    nodes = {
        letter: {"tourism": "museum", "name": f"{name} Museum"} for letter, name in zip("ABCDEFGHI", NAMES, strict=True)
    }
    nodes |= {
        "x": {"amenity": "theatre", "name": "Twin Stage"},
        "y": {"amenity": "theatre", "name": "Twin Stage"},
        "z": {"tourism": "museum", "name": "Museum"},
    }
    return draw("A x B z C\n\nD   E   F\n\nG y H   I", ways, nodes=nodes if with_places else {}, cell_m=300)


def generated(seed, count=10, town=None):
    return generate((town or city()).network, count, seed, "Gridton", "g")


def test_a_set_is_sound_varied_and_fixed_by_its_seed():
    first = generated("1")
    assert first == generated("1") != generated("2")
    assert len({each.scenario.places for each in first}) == 10
    assert all(check_scenario(each.scenario, city().network) == [] for each in first)
    assert {"loop", "one-way trap"} <= {trait for each in first for trait in each.traits}
    lengths = [each.distance_m for each in first if not each.scenario.is_loop]
    assert max(lengths) > 1.5 * min(lengths)


def test_only_names_that_mean_one_place_are_used():
    assert [place.name for place in well_known_places(city().network) if "&" not in place.name] == [
        f"{name} Museum" for name in NAMES
    ]


def test_a_map_without_places_gives_trips_between_corners():
    assert all(" & " in place.name for each in generated("1", 5, city(False)) for place in each.scenario.places)


def test_too_many_for_the_map_is_an_error():
    with pytest.raises(ScenarioError, match=r"only .* not 500"):
        generated("1", 500)


@pytest.mark.parametrize(
    ("middle", "below", "traits"),
    [
        (street("Mid"), False, []),
        (street("Mid", oneway="yes"), False, []),
        (street("Mid", oneway="-1"), False, ["one-way trap"]),
        (street("Mid", "motorway"), False, ["freeway exit"]),
        (street("Mid", bridge="yes"), False, ["water crossing"]),
        (street("Mid", bridge="yes"), True, []),
    ],
)
def test_traits_are_read_from_the_route(middle, below, traits):
    ways = {"sA": street("First"), "AB": middle, "Bt": street("Last"), "ACDB": street("Round")}
    town = draw(
        "            u\ns-------A-------B-------t\n            v\n\n        C-------D",
        ways | ({"uv": street("Under")} if below else {}),
    )
    router, places = BuiltinRouter(town.network, "drive"), [town.place("s"), town.place("t")]
    assert traits_of(router.walks(places)[0], lawless_router(town.network, "drive").walks(places)[0], router) == traits


def test_a_manifest_lets_a_set_be_announced_and_checked_later(tmp_path, capsys):
    def make(folder, *more):
        command = ["scenario", "generate", "--map", str(city().path), "-n", "4", "--cache", str(tmp_path)]
        status = main([*command, "--out", str(tmp_path / folder), *more])
        return status, capsys.readouterr().out.split()[-1:]

    status, [announced] = make("secret")
    manifest = tmp_path / "secret" / "drawn.manifest.json"
    seed = json.loads(manifest.read_text())["seed"]
    assert (status, len(seed)) == (0, 32)
    assert make("elsewhere/again", "--seed", seed) == (0, [announced])
    assert make("secret") == (2, [])

    check = ["scenario", "check", "--manifest", str(manifest), "--hash"]
    assert main([*check, announced]) == 0
    assert main([*check, "0" * 64]) == 2
    changed = tmp_path / "secret" / "drawn-002.toml"
    changed.write_text(changed.read_text().replace("from memory", "from a map"))
    assert main([*check, announced]) == 2
    assert "drawn-002 is not the scenario" in capsys.readouterr().err

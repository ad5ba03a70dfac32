import jsonschema
import pytest

from tests.app.service.running import serving
from tests.workspace import SOUND, WRONG_WAY, Workspace, town

LON, LAT = town().lonlats["m"]
TRIP = {
    "map": "town",
    "start": "Alder St & Gum Ave",
    "destination": {"lat": LAT, "lon": LON, "name": "City Museum"},
    "mode": "drive",
}
STEPS = [
    {"heading": "north", "road": "Alder Street"},
    {"turn": "right", "road": "Cedar Avenue", "distance_m": 480},
    {"turn": "left", "road": "Dogwood Street"},
    {"turn": "right", "road": "Elm Avenue"},
]


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("served"))
    with serving(*workspace.options, "--jobs", "1") as client:
        client.map = workspace.map
        yield client


@pytest.mark.parametrize("trip", [TRIP, {"scenario": "museum"}])
@pytest.mark.parametrize("answer", [{"text": SOUND}, {"steps": STEPS}])
def test_a_sound_route_passes(client, trip, answer):
    reply = client.post("/v1/check", json=trip | answer).json()

    assert (reply["passed"], reply["directions"], reply["places"][1]["name"]) == (True, None, "City Museum")
    jsonschema.validate(reply, client.get("/openapi.json").json() | {"$ref": "#/components/schemas/CheckReply"})


def test_a_failed_check_gives_directions_that_pass(client):
    reply = client.post("/v1/check", json=TRIP | {"text": WRONG_WAY}).json()

    assert not reply["passed"]
    assert client.post("/v1/check", json=TRIP | {"text": reply["directions"]}).json()["passed"]


def test_a_finding_points_at_the_step_as_it_was_given(client):
    steps = [STEPS[0], {"turn": "right", "road": "Birch Avenue"}, *STEPS[2:]]

    [finding] = client.post("/v1/check", json=TRIP | {"steps": steps}).json()["result"]["findings"]

    assert (finding["kind"], finding["span"]) == ("wrong_way", [1, 2])


def test_a_map_is_known_only_by_the_servers_name_for_it(client):
    assert "town" in client.get("/v1/maps").json()["maps"]
    for name in (str(client.map), "../town.osm", str(client.base_url)):
        assert client.post("/v1/check", json=TRIP | {"map": name, "text": SOUND}).status_code == 404


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"start": "Nowhere Inn", "destination": "Elsewhere Hall"}, "2 places"),
        ({"destination": {"lat": 0, "lon": 0}}, "not near any road"),
        ({"steps": [{"turn": "widdershins"}]}, "steps[0].turn"),
        ({"steps": [{}]}, "step 0 is empty"),
        ({"text": SOUND}, 'either "text" or "steps"'),
        ({"scenario": "museum"}, 'either "scenario"'),
    ],
)
def test_a_bad_request_is_told_why(client, change, words):
    response = client.post("/v1/check", json=TRIP | {"steps": STEPS} | change)

    assert (response.status_code, words in response.json()["reason"]) == (422, True)

import json
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from routeval.core.errors import MapError
from routeval.network.cache import index_folder, open_network
from routeval.network.index import Streets
from routeval.network.landmarks import LandmarkArrays
from routeval.network.storage import load_index
from tests.trace.towns import grid


@pytest.fixture
def folder(tmp_path):
    """The index of the grid, in a cache at `tmp_path`."""
    return index_folder(tmp_path, open_network(grid().path, tmp_path).hash)


def assert_refused_and_rebuilt(folder):
    with pytest.raises(MapError, match="not a usable map index"):
        load_index(folder)
    network = open_network(grid().path, folder.parents[1])

    assert network.roads == load_index(folder).roads == grid().network.roads
    assert all(map(np.array_equal, network.streets, grid().network.streets))


def test_a_copy_of_a_map_is_not_read_again(tmp_path, folder, monkeypatch):
    copy = Path(shutil.copy(grid().path, tmp_path / "copy.osm"))
    monkeypatch.setattr("routeval.network.importer.import_index", lambda *_: pytest.fail("the map was read again"))

    assert open_network(copy, tmp_path).roads == grid().network.roads
    assert list(folder.parent.iterdir()) == [folder]


def test_a_map_changed_in_place_is_read_again(tmp_path):
    path = Path(shutil.copy(grid().path, tmp_path / "town.osm"))
    open_network(path, tmp_path)
    path.write_text(path.read_text().replace("Quince", "Quartz"))

    assert "Quartz Street" in [road.label for road in open_network(path, tmp_path).roads]


def test_a_write_that_fails_half_way_leaves_nothing(tmp_path, monkeypatch):
    def disk_full(*args, **kwargs):
        raise OSError(28, "No space left on device")

    path = grid().path
    monkeypatch.setattr(Path, "write_bytes", disk_full)

    with pytest.raises(MapError, match="No space left"):
        open_network(path, tmp_path)
    assert list((tmp_path / "index").iterdir()) == []


def test_several_builders_at_once_leave_one_sound_index(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        networks = list(pool.map(open_network, [grid().path] * 4, [tmp_path] * 4))

    assert all(network.roads == grid().network.roads for network in networks)
    assert len(list((tmp_path / "index").iterdir())) == 1


@pytest.mark.parametrize("name", ["index.json", "node_xy.npy", "out_edges.npy"])
@pytest.mark.parametrize("damage", ["missing", "empty", "cut short", "overwritten"])
def test_a_damaged_file_is_rebuilt(folder, name, damage):
    data = (folder / name).read_bytes()
    (folder / name).unlink()
    if damage != "missing":
        (folder / name).write_bytes({"empty": b"", "cut short": data[:-9], "overwritten": b"x" * len(data)}[damage])

    assert_refused_and_rebuilt(folder)


def replace_array(folder, name, change):
    array = change(np.load(folder / f"{name}.npy"))
    (folder / f"{name}.npy").unlink()
    np.save(folder / f"{name}.npy", array)


@pytest.mark.parametrize("value", [-1, 2**30])
@pytest.mark.parametrize(
    "name",
    ["out_start", "out_edges", "edge_tail", "edge_sign", "segment_road", "shape_start", "road_segments", "ban_start"],
)
def test_an_index_that_points_outside_itself_is_rebuilt(folder, name, value):
    replace_array(folder, name, lambda array: np.append(array[:-1], value).astype(array.dtype))

    assert_refused_and_rebuilt(folder)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("edge_rules", lambda array: array[:-1]),
        ("edge_tail", lambda array: array.astype(np.int64)),
        ("node_xy", lambda array: array * np.float32("nan")),
        ("segment_length", lambda array: -array),
    ],
    ids=["too short", "another type", "not a number", "negative lengths"],
)
def test_an_array_of_the_wrong_form_is_rebuilt(folder, name, change):
    replace_array(folder, name, change)

    assert_refused_and_rebuilt(folder)


@pytest.mark.parametrize(
    "change",
    [
        lambda header: [],
        lambda header: header | {"roads": header["roads"][:1]},
        lambda header: header | {"origin": "north"},
        lambda header: header | {"spelling": 1},
    ],
    ids=["a list", "too few roads", "no origin", "spelt by other rules"],
)
def test_a_header_of_the_wrong_form_is_rebuilt(folder, change):
    (folder / "index.json").write_text(json.dumps(change(json.loads((folder / "index.json").read_text()))))

    assert_refused_and_rebuilt(folder)


class Touches:
    """Makes a file if it is ever unpickled."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize("form", ["bare", "in an array"])
def test_a_pickle_in_the_cache_is_never_loaded(tmp_path, folder, form):
    planted, payload = folder / "node_xy.npy", Touches(tmp_path / "loaded")
    planted.unlink()
    if form == "bare":
        planted.write_bytes(pickle.dumps(payload))
    else:
        np.save(planted, np.array([payload], dtype=object))

    assert_refused_and_rebuilt(folder)
    assert not payload.path.exists()


def test_an_index_is_plain_arrays_and_json(folder):
    arrays = Streets._fields + LandmarkArrays._fields
    assert {path.name for path in folder.iterdir()} == {"index.json", *(f"{name}.npy" for name in arrays)}
    assert json.loads((folder / "index.json").read_text())["format_version"] >= 1
    assert not any(np.load(path, allow_pickle=False).dtype.hasobject for path in folder.glob("*.npy"))


def test_an_index_with_no_such_class_of_road_is_rebuilt(folder):
    replace_array(folder, "segment_class", lambda array: array + np.uint8(200))
    assert_refused_and_rebuilt(folder)


@pytest.mark.parametrize("key", ["roads", "format_version"])
def test_a_header_with_names_that_are_not_text_or_a_newer_format_is_rebuilt(folder, key):
    header = json.loads((folder / "index.json").read_text())
    header[key] = [[7, None]] * len(header["roads"]) if key == "roads" else 999
    (folder / "index.json").write_text(json.dumps(header))
    assert_refused_and_rebuilt(folder)

"""Map files, whole or clipped, to a network."""

import bz2
import gzip
import re

import numpy as np
import osmium
import pytest

from routeval.core.errors import MapError
from routeval.network.cache import open_network
from routeval.network.formats import read_graph
from routeval.network.index import Flag, NodeFlag
from routeval.network.sources.area import WORLD
from tests.drawn import draw, street
from tests.trace.towns import grid, motorway


def reopened(tmp_path, content):
    path = tmp_path / "map.osm"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return open_network(path, tmp_path / "cache")


def assert_same(one, other):
    assert (one.roads, one.signs, [*one.landmarks]) == (other.roads, other.signs, [*other.landmarks])
    for mine, theirs in zip(one.streets, other.streets, strict=True):
        np.testing.assert_allclose(mine, theirs, atol=0.05)


def test_pbf_reads_the_same_as_xml(tmp_path):
    with osmium.SimpleWriter(tmp_path / "town.osm.pbf") as writer:
        for element in osmium.FileProcessor(motorway().path):
            writer.add(element)

    assert_same(open_network(tmp_path / "town.osm.pbf", tmp_path), motorway().network)


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress])
def test_a_compressed_map_is_known_by_its_content(tmp_path, compress):
    assert_same(reopened(tmp_path, compress(grid().path.read_bytes())), grid().network)


def test_the_negative_ids_of_an_editor_are_read(tmp_path):
    negative = re.sub(r'\b(id|ref)="(\d+)"', r'\1="-\2"', grid().path.read_text())
    network = reopened(tmp_path, negative)

    assert sorted(network.roads) == sorted(grid().network.roads)
    assert network.streets.segment_length.sum() == pytest.approx(grid().network.streets.segment_length.sum())


@pytest.mark.parametrize(("lost", "length_m", "cut_ends"), [("F", 400, 1), ("AF", 300, 2), ("C", 300, 2)])
def test_a_clipped_way_keeps_the_stretches_that_are_there(tmp_path, lost, length_m, cut_ends):
    xml = draw("A---B---C---D---E---F", {"ABCDEF": street("Fir Street")}).path.read_text()
    for letter in lost:
        xml = re.sub(rf'<node id="{ord(letter)}"[^>]*/>', "", xml)
    streets = reopened(tmp_path, xml).streets

    assert streets.segment_length.sum() == pytest.approx(length_m, rel=0.01)
    assert np.count_nonzero(streets.node_flags & NodeFlag.MAP_EDGE) == cut_ends


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"<html>Too many requests</html>",
        b"<osm version='0.6'><node id=",
        b"<osm version='0.6'/>",
        b"\0\0OSMHeader",
    ],
    ids=["empty", "web page", "cut short", "no roads", "broken pbf"],
)
def test_a_corrupt_map_is_an_error_that_names_the_file(tmp_path, content):
    with pytest.raises(MapError, match=r"map\.osm"):
        reopened(tmp_path, content)


def test_a_missing_map_is_an_error_that_names_the_file(tmp_path):
    with pytest.raises(MapError, match=r"absent\.osm"):
        open_network(tmp_path / "absent.osm", tmp_path)


def test_the_graph_follows_the_conventions_of_osmnx():
    graph = read_graph(grid().path)
    two_way, one_way = graph[ord("P")][ord("Q")][0], graph[ord("J")][ord("I")][0]

    assert graph.graph["crs"] == "epsg:4326"
    assert (graph.nodes[ord("P")]["x"], graph.nodes[ord("P")]["y"]) == pytest.approx(grid().lonlats["P"])
    assert (two_way["name"], two_way["oneway"], one_way["oneway"]) == ("Sorrel Street", False, True)
    assert two_way["length"] == pytest.approx(200, rel=0.01)
    assert graph.has_edge(ord("Q"), ord("P")) and not graph.has_edge(ord("I"), ord("J"))


def test_exit_numbers_and_signs_are_kept():
    signs = motorway().network.signs

    assert (["12"], ["Marlow"]) in signs and (["14"], ["Kestwick"]) in signs


def test_roundabouts_and_named_places_are_kept():
    network = draw(
        "A---B  m\n|   |\nD---C---E",
        {"ADCBA": street(junction="roundabout"), "CE": street("Fir Street")},
        nodes={"m": {"tourism": "museum", "name": "Clock Museum", "name:de": "Uhrenmuseum"}},
    ).network
    round_m = network.streets.segment_length[network.streets.segment_flags & Flag.ROUNDABOUT > 0].sum()

    assert round_m == pytest.approx(400, rel=0.01)
    assert [(place.names, place.kind) for place in network.landmarks] == [
        (["Clock Museum", "Uhrenmuseum"], "tourism=museum")
    ]


def test_the_graph_keeps_the_tags_that_hold_for_one_direction():
    tags = {"lanes:forward": "2", "maxspeed:backward": "30"}
    town = draw("A-----B", {"AB": street("Fir Street", **tags)})

    assert all(tags.items() <= data.items() for *_, data in read_graph(town.path, WORLD).edges(data=True))

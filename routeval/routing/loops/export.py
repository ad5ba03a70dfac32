"""A solved loop as GeoJSON and GPX."""

import json
import re
from collections.abc import Sequence
from typing import Any
from xml.etree import ElementTree

from routeval.core.scenario import Place
from routeval.core.version import __version__
from routeval.routing.protocol import Route

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def to_geojson(title: str, visits: Sequence[Place], route: Route, engine: str) -> str:
    """`visits` are the start, which is number 0, and then the stops in order."""

    def feature(kind: str, coordinates: Any, **properties: Any) -> dict[str, Any]:
        return {"type": "Feature", "geometry": {"type": kind, "coordinates": coordinates}, "properties": properties}

    lengths = {"distance_m": route.distance_m, "duration_s": route.duration_s}
    features = [feature("LineString", route.line, name=title, engine=engine, **lengths)]
    features += [feature("Point", place.lonlat, name=place.name, number=n) for n, place in enumerate(visits)]
    return json.dumps({"type": "FeatureCollection", "features": features}) + "\n"


def to_gpx(title: str, visits: Sequence[Place], route: Route) -> str:
    creator = f"routeval {__version__}"
    root = ElementTree.Element("gpx", version="1.1", creator=creator, xmlns="http://www.topografix.com/GPX/1/1")

    def point(parent: ElementTree.Element, tag: str, lon: float, lat: float) -> ElementTree.Element:
        return ElementTree.SubElement(parent, tag, lat=f"{lat:.6f}", lon=f"{lon:.6f}")

    def name(parent: ElementTree.Element, text: str) -> None:
        ElementTree.SubElement(parent, "name").text = _NOT_XML.sub("\ufffd", text)

    for number, place in enumerate(visits):
        name(point(root, "wpt", *place.lonlat), f"{number}. {place.name}" if number else f"Start: {place.name}")
    track = ElementTree.SubElement(root, "trk")
    name(track, title)
    segment = ElementTree.SubElement(track, "trkseg")
    for lon, lat in route.line:
        point(segment, "trkpt", lon, lat)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'

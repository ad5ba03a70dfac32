"""What OpenStreetMap's tags say of a place."""

from typing import NamedTuple

from routeval.network.access import Tags
from routeval.network.tags import names, values

# The first of these that a place has is its kind.
KIND_KEYS = (
    "place", "tourism", "historic", "aeroway", "amenity", "leisure", "shop", "railway", "public_transport", "office",
    "man_made", "natural", "waterway", "craft", "healthcare", "junction", "landuse", "building", "highway", "boundary",
)  # fmt: skip
DETAIL_KEYS = (
    "brand", "operator", "cuisine", "religion", "denomination", "sport", "station", "parking", "artwork_type",
    "memorial", "tower:type", "water", "vending", "clothes", "beauty", "diplomatic", "government", "club",
)  # fmt: skip
_POINT_HIGHWAYS = {"bus_stop", "motorway_junction", "mini_roundabout", "traffic_signals", "services", "rest_area"}
_RAILS = {"rail", "subway", "tram", "light_rail"}
_PARKS = {"national_park", "protected_area"}

# People steer by these even where they have no name: by any value of these keys but the clutter, and by a few more.
_TELLING_KEYS = ("amenity", "shop", "tourism", "leisure", "historic")
_CLUTTER = {
    "bench", "waste_basket", "waste_disposal", "recycling", "parking_space", "vending_machine", "grit_bin",
    "information", "picnic_table", "swimming_pool", "bleachers", "outdoor_seating", "hunting_stand", "loading_dock",
    "vacant", "yes", "no",
}  # fmt: skip
_TELLING_VALUES = {
    "railway": {"subway_entrance", "station", "halt", "tram_stop", "level_crossing"},
    "highway": {"bus_stop"},
    "man_made": {"tower", "water_tower", "lighthouse", "windmill", "obelisk"},
    "building": {"church", "chapel", "cathedral", "mosque", "synagogue", "temple", "school", "train_station"},
    "landuse": {"cemetery"},
    "natural": {"beach"},
    "place": {"square"},
}
# An element with none of these keys is no place.
PLACE_KEYS = frozenset({"name", "name:en", "brand", "addr:housenumber", *_TELLING_KEYS, *_TELLING_VALUES})


class PlaceTags(NamedTuple):
    names: list[str]
    kind: str
    address: str
    notable: bool
    tags: dict[str, str]


def place_of(tags: Tags) -> PlaceTags | None:
    """None for a street, a line of transport, a border, or what nobody would steer by."""
    if "highway" in tags and tags["highway"] not in _POINT_HIGHWAYS and tags.get("area") != "yes":
        return None
    is_border = "boundary" in tags and tags["boundary"] not in _PARKS and "leisure" not in tags
    if is_border or "route" in tags or tags.get("railway") in _RAILS:
        return None
    address = ""
    if "addr:housenumber" in tags and "addr:street" in tags:
        address = f"{tags['addr:housenumber']} {tags['addr:street']}"
    kind = next((f"{key}={tags[key]}" for key in KIND_KEYS if key in tags), "")
    known_as = names(tags) or values(tags, ["brand"])
    if not (known_as and (kind or address)) and not _is_steered_by(tags):
        return PlaceTags([], kind, address, False, {}) if address else None
    if tags.get("aeroway") == "aerodrome":
        known_as += values(tags, ["iata"])
    details = {key: tags[key] for key in (*KIND_KEYS, *DETAIL_KEYS) if key in tags}
    return PlaceTags(known_as, kind, address, "wikidata" in tags or "wikipedia" in tags, details)


def _is_steered_by(tags: Tags) -> bool:
    return any(
        value not in _CLUTTER if key in _TELLING_KEYS else value in _TELLING_VALUES.get(key, ())
        for key, value in tags.items()
    )

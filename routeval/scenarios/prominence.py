"""What a place is, and how likely it is to be the one meant among its namesakes."""

import re

from routeval.network.index import Landmark
from routeval.network.spelling import fold

# Things named after a landmark stand behind it, and a street stands behind them all but the incidental.
SIGHT, ORDINARY, STATION, STREET, INCIDENTAL = range(5)

_SIGHTS = re.compile(
    r"tourism=(museum|attraction|zoo|aquarium|theme_park|gallery)|historic=(castle|fort|monument|manor)"
    r"|aeroway=aerodrome|amenity=(university|college|hospital|townhall|courthouse|theatre|ferry_terminal|marketplace)"
    r"|leisure=(stadium|park)|shop=mall|man_made=lighthouse|place=(city|town|village|square)"
)
_STATIONS = re.compile(r"railway=(station|halt)|public_transport=station|amenity=bus_station")
_SAYS_STATION = re.compile(r"station|terminal|halt|depot|bahnhof|\bhbf|\bgare\b|estaci|asema", re.IGNORECASE)
_INCIDENTAL = re.compile(
    r"(highway|railway|public_transport|waterway)=.*|tourism=information"
    r"|amenity=(parking.*|bicycle_.*|car_sharing|taxi|atm|post_box|toilets|bench|charging_station|vending_machine)"
)


def prominence(landmark: Landmark) -> int:
    if _STATIONS.fullmatch(landmark.kind):
        return STATION
    return (
        SIGHT if _SIGHTS.fullmatch(landmark.kind) else INCIDENTAL if _INCIDENTAL.fullmatch(landmark.kind) else ORDINARY
    )


def kind_words(landmark: Landmark) -> str:
    key, _, value = landmark.kind.partition("=")
    words = (key if value in ("yes", "") else value).replace("_", " ") or "place"
    return (
        f"{words} shop" if key == "shop" and value not in ("yes", "supermarket", "mall", "department_store") else words
    )


def called(landmark: Landmark, name: str) -> str:
    """A station is often mapped under the bare name of its street or town."""
    if prominence(landmark) != STATION or _SAYS_STATION.search(name) or not fold(name).isascii():
        return name
    return f"{name} station"

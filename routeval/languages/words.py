"""Vocabulary of street names, and the helpers for words, that several stages share."""

import re
import unicodedata

_LETTERS = str.maketrans({"ħ": "h", "ø": "o", "đ": "d", "ł": "l", "ı": "i", "æ": "ae", "œ": "oe", "'": "", "’": ""})


def fold(text: str) -> str:
    """Lower case, without accents or apostrophes."""
    text = text.casefold().translate(_LETTERS)
    if text.isascii():
        return text
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def variants(table: str) -> dict[str, str]:
    """Map each word of "street st str, avenue ave" to the first of its group."""
    return {word: group.split()[0] for group in table.split(",") for word in group.split()}


ROAD_SUFFIXES = variants(
    """street st str streets, avenue ave av avenues, road rd roads, boulevard blvd boul bd, drive dr drv, lane ln,
    place pl, court ct, terrace ter terr tce, highway hwy, freeway fwy, expressway expy expwy, parkway pkwy pky, way
    wy, circle cir, square sq, trail trl, alley aly, crescent cres, close, promenade prom promenades, bridge br brg,
    tunnel, turnpike tpke, pike, causeway cswy, bypass, quay, row, parade, plaza, esplanade, embankment, viaduct,
    motorway, loop, walk, path, mews, circus, tollway, thruway, beltway, wharf"""
)
ROAD_PREFIXES = variants(
    """rue, avenue ave av avenida avda, boulevard blvd bd bulevar, calle, triq, via, viale, corso, piazza, place,
    plaza, quai, chemin, route, allee, rua, carrer, paseo, camino, calzada, impasse, tunnel, pont, ffordd, heol, vjal,
    montee, dawret, sqaq, misrah, rampe, escalier, promenade, largo, rambla, strada, xatt, telgha telghet, pjazza"""
)
GLUED_SUFFIXES = (
    "strasse", "straße", "gasse", "platz", "allee", "straat", "gracht", "laan", "katu", "kuja", "ranta", "ntie",
    "gatan", "vägen", "gade", "gata", "veien",
)  # fmt: skip

DIRECTIONS = variants("north n, south s, east e, west w, northeast ne, northwest nw, southeast se, southwest sw")

_FIRST_TWENTY = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
_TENS = {"thirtieth": 30, "fortieth": 40, "fiftieth": 50, "sixtieth": 60, "seventieth": 70, "eightieth": 80}
ORDINALS = {word: number for number, word in enumerate(_FIRST_TWENTY.split(), 1)} | _TENS

# Without their "North", "South" or "West", which a route number sheds first.
US_STATE_NAMES = frozenset(
    name.replace("-", " ")
    for name in word_set(
        """alabama alaska arizona arkansas california colorado connecticut delaware florida georgia hawaii idaho
        illinois indiana iowa kansas kentucky louisiana maine maryland massachusetts michigan minnesota mississippi
        missouri montana nebraska nevada new-hampshire new-jersey new-mexico new-york carolina dakota ohio
        oklahoma oregon pennsylvania rhode-island tennessee texas utah vermont virginia
        washington wisconsin wyoming"""
    )
)
US_STATES = word_set(
    """al ak az ar ca co ct de fl ga hi id il in ia ks ky la me md ma mi mn ms mo mt ne nv nh nj nm ny nc nd oh ok or
    pa ri sc sd tn tx ut vt va wa wv wi wy"""
)


def opening(words: str) -> re.Pattern[str]:
    """Matches them after any marks. The marks are limited, or each wordless line would scan all those below it."""
    return re.compile(rf"\W{{0,140}}(?:{words})\b", re.IGNORECASE)

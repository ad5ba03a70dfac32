"""Write routeval/data/kinds/kinds.json from the iD editor's presets.

npm pack @openstreetmap/id-tagging-schema && tar xzf openstreetmap-id-tagging-schema-*.tgz
python scripts/kinds.py package
"""

import json
import re
import sys
from collections import defaultdict
from pathlib import Path

from routeval.network.kinds import TABLE, kind_key
from routeval.network.place_tags import DETAIL_KEYS, KIND_KEYS

ENGLISH = ("en", "en-GB", "en-US", "en-AU", "en-CA", "en-IE", "en-IN", "en-NZ")
OTHER_LANGUAGES = ("de", "es", "fr", "zh-CN")
KEPT_KEYS = {*KIND_KEYS, *DETAIL_KEYS}
NO_PLACES = {"highway", "boundary", "junction", "waterway", "landuse", "railway", "public_transport"}
STATION = "railway=station"

# Where the presets are silent, split what people take for one kind, or rest on tags that the index does not keep.
EVERYDAY = {
    "train station, railway station, rail station, gare, bahnhof, estación de tren, 火车站": [STATION, "railway=halt"],
    "station, estación, 车站": [STATION, "railway=halt", "amenity=bus_station"],
    "subway station, metro station, tube station, underground station, station de métro, 地铁站": [
        f"{STATION} station=subway",
        f"{STATION} station=light_rail",
        "railway=subway_entrance",
    ],
    "bus stop": ["highway=bus_stop"],
    "bus station, coach station, bus terminal": ["amenity=bus_station"],
    "tram stop": ["railway=tram_stop"],
    "level crossing, railroad crossing": ["railway=level_crossing"],
    "ferry terminal": ["amenity=ferry_terminal"],
    "cemetery, graveyard": ["landuse=cemetery", "amenity=grave_yard"],
    "church, église, kirche, iglesia, 教堂": ["amenity=place_of_worship religion=christian", "building=church"],
    "mosque": ["amenity=place_of_worship religion=muslim"],
    "synagogue": ["amenity=place_of_worship religion=jewish"],
    "coffee shop, coffeehouse, coffee place": ["amenity=cafe"],
    "chemist, drugstore, drug store": ["amenity=pharmacy", "shop=chemist"],
    "grocery, grocery store, grocer": ["shop=supermarket", "shop=convenience"],
    "hardware store, diy store": ["shop=hardware", "shop=doityourself"],
    "laundromat, launderette": ["shop=laundry"],
    "pizza place, pizzeria": ["amenity=restaurant cuisine=pizza", "amenity=fast_food cuisine=pizza"],
    "chip shop, chippy": ["amenity=fast_food cuisine=fish_and_chips"],
    "gp, doctor": ["amenity=doctors"],
    "movie theater": ["amenity=cinema"],
    "barber": ["shop=hairdresser"],
    "vet": ["amenity=veterinary"],
    "flower shop": ["shop=florist"],
    "police station": ["amenity=police"],
    "gym": ["leisure=fitness_centre"],
    "statue": ["tourism=artwork artwork_type=statue", "historic=memorial memorial=statue"],
    "city hall": ["amenity=townhall"],
}
BESIDE_A_NAME = {
    "subway metro tube underground train rail railway skytrain transit stop": [STATION, "railway=halt"],
    "statue monument sculpture": ["tourism=artwork", "historic=memorial", "historic=monument"],
    "arena ballpark field ground": ["leisure=stadium"],
    "building tower": ["building=*"],
    "shop": ["shop=*"],
}


def main(package):
    def read(name):
        return json.loads((package / name).read_text(encoding="utf-8"))

    presets, table = read("dist/presets.json"), {part: defaultdict(set) for part in ("names", "terms", "words")}

    def add(part, phrases, kind):
        for key in filter(None, map(kind_key, phrases)):
            table[part][key].add(kind)

    for code in (*ENGLISH, *OTHER_LANGUAGES):
        for id, said in read(f"dist/translations/{code}.json")[code]["presets"]["presets"].items():
            tags = presets.get(id, {}).get("tags", {})
            main_key = next((key for key in tags if key in KIND_KEYS), None)
            if main_key is None or main_key in NO_PLACES or tags[main_key] in ("*", "yes"):
                continue
            kind = " ".join(f"{key}={value}" for key, value in tags.items() if key in KEPT_KEYS)
            names = re.split(r"\n| / ", re.sub(r" ?\(.*?\)", "", f"{said.get('name', '')}\n{said.get('aliases', '')}"))
            if tags.keys() <= KEPT_KEYS:
                add("names", names, kind)
                if code in ENGLISH:
                    add("terms", said.get("terms", "").split(","), kind)
                    add("names", [tags[main_key].replace("_", " ")] if len(tags) == 1 else [], kind)
            if code in ENGLISH:
                add("words", " ".join(names).split(), kind)
    for phrases, kinds in EVERYDAY.items():
        table["names"].update({kind_key(phrase): set(kinds) for phrase in phrases.split(",")})
    for words, kinds in BESIDE_A_NAME.items():
        for kind in kinds:
            add("words", words.split(), kind)
    lines = [f'"source": "@openstreetmap/id-tagging-schema {read("package.json")["version"]}"']
    for part, entries in table.items():
        rows = {key: "|".join(sorted(kinds)) for key, kinds in sorted(entries.items())}
        lines.append(f'"{part}": {json.dumps(rows, ensure_ascii=False, indent=0)}')
    TABLE.write_text("{" + ",\n".join(lines) + "}\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

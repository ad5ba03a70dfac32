"""The map on which new scenarios are made."""

from dataclasses import dataclass
from pathlib import Path

from routeval.network.cache import open_network
from routeval.network.index import Network
from routeval.network.sources.library import MapRecord, dated, list_maps, named_map
from routeval.network.sources.locate import SAMPLE_MAP, resolve_map
from routeval.scenarios.wording import slug


@dataclass(frozen=True)
class ChosenMap:
    network: Network
    city: str
    path: Path | None  # None for a map in the cache, which a scenario finds without being told
    file: Path


def chosen_map(asked: str | None, city: str | None, cache: Path) -> ChosenMap | None:
    """The map asked for, else the newest cached one named after the city. Raises MapError."""
    if asked is None:
        names = {slug(city), slug(city.partition(",")[0])} if city else set()
        records = [record for record in list_maps(cache) if slug(record.name) in names]
        return cached(max(records, key=lambda record: record.date or ""), city, cache) if records else None
    path = Path(asked)
    if asked != SAMPLE_MAP and not path.is_file() and path.name == asked and not path.suffix:
        return cached(named_map(asked, cache), city, cache)
    network = dated(open_network(resolve_map(path), cache), cache)
    return ChosenMap(network, city or _city(resolve_map(path).name.partition(".")[0]), path, path)


def cached(record: MapRecord, city: str | None, cache: Path) -> ChosenMap:
    return ChosenMap(record.open(cache), city or _city(record.name), None, record.path(cache))


def _city(name: str) -> str:
    words = name.removesuffix("-latest").replace("-", " ").replace("_", " ")
    return words.title().replace(" Of ", " of ") if words.islower() else words

"""All that an agent is told, as values and as words. The values hold nothing that the words leave out."""

from dataclasses import dataclass
from string import ascii_uppercase
from typing import NamedTuple

from routeval.core.geo import length_words
from routeval.walk.course import News, Request
from routeval.walk.episode import Event

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905


class Way(NamedTuple):
    number: int
    angle_deg: int  # right is positive
    last_deg: int  # the turn at the junction's last corner, where that is another; else the same
    heading: str
    street: str  # empty if it has no name
    kind: str
    leads_to: tuple[str, ...]
    exits: tuple[str, ...]  # their numbers, on a sign
    signs: tuple[str, ...]
    exit_count: int
    barred: str


class InView(NamedTuple):
    name: str
    kind: str
    distance_m: int  # 0 is "here"
    angle_deg: int


@dataclass(frozen=True, slots=True)
class Junction:
    street: str
    heading: str
    features: tuple[str, ...]
    ways: tuple[Way, ...]
    places: tuple[InView, ...]


@dataclass(frozen=True, slots=True)
class Scene:
    round: int
    rounds: int
    lives: int
    stop: int  # the errand's number, or 0 if it is the only one
    request: Request
    directions: str
    events: tuple[Event, ...]  # without their places and lines
    news: tuple[News, ...]
    junction: Junction | None  # None for an agent that is blind, or has yet to look
    is_drawn: bool = False  # then its places are lettered, as in the drawing

    def __str__(self) -> str:
        lines = [
            self.round_words,
            *[f"Directions, given only this once:\n{self.directions.strip()}\n"] * bool(self.directions),
        ]
        lines += [*self.told, self.errand_words]
        if junction := self.junction:
            ways = (f"{way.number}. {way_words(way)}" for way in junction.ways)
            lines += [f"{here_words(junction)} Ways:", *ways, places_words(junction, self.is_drawn)]
        return "\n".join(lines)

    @property
    def round_words(self) -> str:
        return f"Round {self.round} of {self.rounds}. Lives: {self.lives}."

    @property
    def told(self) -> list[str]:
        """What came of the last plan, and any news."""
        return [*(f"> {event.action}: {event.words}" for event in self.events), *map(_news_words, self.news)]

    @property
    def errand_words(self) -> str:
        kind, name, stop = self.request
        errand = {
            "place": f"go to {name}.",
            "stop": f"go to your {_ordinal(stop)} stop again, wherever it is now.",
            "street": f"return to the street of your {_ordinal(stop)} stop.",
        }[kind]
        return f"Your {_ordinal(self.stop)} stop: {errand}" if self.stop else f"Your task: {errand}"


def turn_words(angle_deg: int) -> str:
    side, size = "right" if angle_deg > 0 else "left", abs(angle_deg)
    if size <= 20 or size >= 170:
        return "straight" if size <= 20 else "back"
    return f"slight {side}" if size <= 50 else side if size <= 120 else f"sharp {side}"


def way_words(way: Way) -> str:
    turn = turn_words(way.angle_deg)
    if 0 < abs(way.angle_deg) < 180:
        side = f" {'right' if way.angle_deg > 0 else 'left'}" * (turn in ("straight", "back"))
        turn += f" ({abs(way.angle_deg)}°{side})"
    turn += f" by a {turn_words(way.last_deg)} at the far corner" * (way.last_deg != way.angle_deg)
    words = f"exit {way.exit_count}, " * bool(way.exit_count) + f"{turn}, {way.heading}: "
    words += f"{way.street}{' (ramp)' * (way.kind == 'ramp')}" if way.street else f"unnamed {way.kind}"
    words += f" to {' / '.join(way.leads_to)}" * bool(way.leads_to)
    if sign := [*(f"exit {number}" for number in way.exits), *way.signs]:
        words += f', signed "{" / ".join(sign)}"'
    return f"{words} [{way.barred}]" if way.barred else words


def here_words(junction: Junction) -> str:
    features = f", at {' and '.join(junction.features)}" * bool(junction.features)
    return f"You are on {junction.street}, facing {junction.heading}{features}."


def places_words(junction: Junction, is_lettered: bool) -> str:
    places = (
        f"[{letter}] " * is_lettered + f"{place.name}{f' ({place.kind})' * bool(place.kind)}, {_where(place)}"
        for letter, place in zip(ascii_uppercase, junction.places, strict=False)
    )
    return f"In view: {'; '.join(places) or 'no named place'}."


def _where(place: InView) -> str:
    sides = "ahead", "ahead right", "to the right", "behind right", "behind", "behind left", "to the left", "ahead left"
    return f"{length_words(place.distance_m)} {sides[place.angle_deg // 45]}" if place.distance_m else "here"


def _news_words(news: News) -> str:
    if news.kind == "closed":
        return f"News: part of {news.street} is closed until your next stop."
    if news.kind == "moved":
        return f"News: your {_ordinal(news.stop)} stop has moved to {news.place}."
    return f"Your {_ordinal(news.stop)} stop is done: {news.place}{f', on {news.street}' * bool(news.street)}."


def _ordinal(number: int) -> str:
    return _ORDINALS[number - 1] if 0 < number <= len(_ORDINALS) else f"number {number}"

"""Templates and the files that travel with them. Users' text is only ever a value here, never a template."""

import re
from collections.abc import Iterable
from functools import cache
from importlib import resources
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from routeval.core.files import safe_name
from routeval.core.geo import length_words
from routeval.core.transcript import BASELINE_MODELS
from routeval.core.version import __version__
from routeval.results.scoreboard import figure, mean_figure, plural
from routeval.transcripts.store import UNKNOWN_MODEL

# Okabe and Ito's colours less their yellow, which is lost on a pale map, and then four of Paul Tol's muted ones.
PALETTE = "#0072b2 #d55e00 #009e73 #cc79a7 #e69f00 #332288 #56b4e9 #882255 #999933 #117733".split()  # noqa: SIM905
BASELINE_GREYS = ("#2b2b2b", "#6b6b6b", "#9a9a9a")

FAULT_WORDS = {
    "wrong_way": "Wrong way",
    "no_access": "No access",
    "banned_turn": "Banned turn",
    "wrong_side": "Wrong side",
    "no_connection": "No connection",
    "unknown_road": "Unknown road",
    "wrong_exit": "Wrong exit",
    "wrong_distance": "Wrong distance",
    "open_choice": "Open choice",
    "missing_steps": "Missing steps",
    "wrong_start": "Wrong start",
    "wrong_destination": "Wrong destination",
    "reversed": "Reversed",
}
MODE_WORDS = {"drive": "Driving", "walk": "Walking", "bike": "Cycling", "any": "Any mode", "none": "No mode"}
REVIEW_FILE = "review~queue.html"  # no scenario's page has a word after a tilde

_CONTROL_CODES = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff]")


def model_colours(models: Iterable[str]) -> dict[str, str]:
    """By name, so that a model keeps its colour on every page and under either ranking."""
    names = sorted(set(models) - set(BASELINE_MODELS))
    colours = {name: PALETTE[index % len(PALETTE)] for index, name in enumerate(names)}
    return (
        dict.fromkeys(("", UNKNOWN_MODEL), BASELINE_GREYS[-1])
        | colours
        | dict(zip(BASELINE_MODELS, BASELINE_GREYS, strict=True))
    )


def city_file(city: str) -> str:
    return f"city~of-{safe_name(city.casefold())}.html"


def link_to(page: str, key: str, value: str) -> str:
    return f"{page}#{key}={quote(value, safe='', errors='replace')}"


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("routeval.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=_visible,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters.update(figure=figure, mean=mean_figure, plural=plural, length_words=length_words)
    environment.filters["stop_number"] = lambda index: index + 1
    environment.globals.update(version=__version__, link_to=link_to, FAULT_WORDS=FAULT_WORDS, MODE_WORDS=MODE_WORDS)
    environment.globals.update(city_file=city_file, REVIEW_FILE=REVIEW_FILE)
    return environment


def _visible(value: object) -> object:
    return _CONTROL_CODES.sub("\ufffd", value) if isinstance(value, str) and not isinstance(value, Markup) else value


def assets() -> dict[str, str]:
    """The scripts and styles, by their path in the report."""
    leaflet = resources.files("xstatic.pkg.leaflet") / "data"
    own = [file for file in (resources.files("routeval.report") / "static").iterdir() if file.is_file()]
    files = [leaflet / "leaflet.js", leaflet / "leaflet.css", *own]
    return {f"assets/{file.name}": file.read_text(encoding="utf-8") for file in files}

"""`report.json`: the choices that a report was drawn with, so that drawing it again gives the same pages."""

from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from urllib.parse import urlsplit

from routeval.core.errors import InputError
from routeval.core.files import json_line, suggestion, write_text
from routeval.report.bundle import read_versioned
from routeval.results.scoreboard import RankBy

FORMAT_VERSION = 1
SETTINGS_FILE = "report.json"
OPENFREEMAP_STYLES = ("positron", "liberty", "bright", "dark", "fiord")


@dataclass(frozen=True)
class Settings:
    title: str = "Directions, checked on the map"
    style: str = "positron"
    rank_by: RankBy = "net"
    released: dict[str, str] = field(default_factory=dict)  # each model's release date, in ISO form
    drawn: list[str] = field(default_factory=list)  # the files of the last drawing, so that stale ones can go


def style_url(style: str) -> str | None:
    """The address of an OpenFreeMap style, a MapLibre style's own address, or None for "none"."""
    if style == "none":
        return None
    if style in OPENFREEMAP_STYLES:
        return f"https://tiles.openfreemap.org/styles/{style}"
    try:
        address = urlsplit(style)
        if address.scheme in ("http", "https") and address.hostname:
            return style
    except ValueError:
        pass
    raise InputError(
        f'the style "{style}" is not one of {", ".join(OPENFREEMAP_STYLES)}, none, or the http(s) address of a '
        f"MapLibre style{suggestion(style, OPENFREEMAP_STYLES)}"
    )


def load_settings(out: Path) -> Settings:
    path = out / SETTINGS_FILE
    if not path.is_file():
        return Settings()
    data = read_versioned(path, FORMAT_VERSION)
    try:
        settings = Settings(**{key: data[key] for key in vars(Settings()) if key in data})
        if not all(isinstance(text, str) for text in (settings.title, settings.style, *settings.drawn)):
            raise TypeError("title, style and drawn must be text")
        if settings.rank_by not in ("net", "lower-bound"):
            raise ValueError("rank_by must be net or lower-bound")
        style_url(settings.style)
        for day in settings.released.values():
            date.fromisoformat(day)
    except (TypeError, ValueError, AttributeError, InputError) as error:
        raise InputError(f"{path}: {error}; mend it, or delete it") from error
    return settings


def save_settings(out: Path, settings: Settings) -> None:
    write_text(out / SETTINGS_FILE, json_line({"format_version": FORMAT_VERSION, **vars(settings)}))

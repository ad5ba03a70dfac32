"""The value of `--router`."""

import re
from dataclasses import dataclass

from routeval.core.errors import InputError
from routeval.network.sources.settings import is_server_url

BUILTIN_VERSION = "2"  # raise it when the built-in router's routes change, so that saved ones are computed again
FORMS = "builtin, osrm, valhalla, osrm=URL or valhalla=URL"


@dataclass(frozen=True)
class RouterChoice:
    """Without a URL, OSRM and Valhalla run inside this process."""

    engine: str
    url: str | None = None

    @classmethod
    def parse(cls, text: str) -> "RouterChoice":
        """Raises InputError."""
        match = re.fullmatch(r"(builtin)|(osrm|valhalla)(?:[=:+@](https?://\S+))?", text.strip(), re.IGNORECASE)
        if not match or (match[3] and not is_server_url(match[3])):
            raise InputError(f"unknown router {text!r}: choose {FORMS}, as in osrm=http://localhost:5000")
        return cls((match[1] or match[2]).lower(), match[3] and match[3].rstrip("/"))

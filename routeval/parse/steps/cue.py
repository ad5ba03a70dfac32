"""What the scanner finds and the grammar reads."""

from typing import Any


class Cue:
    """A kind is a tag, then perhaps a dot and a detail: "turn.left". A name or a quantity has a value too."""

    __slots__ = ("detail", "end", "kind", "start", "tag", "value")

    detail: Any

    def __init__(self, kind: str, start: int, end: int, value: Any = None) -> None:
        self.kind, self.start, self.end, self.value = kind, start, end, value
        self.tag, _, self.detail = kind.partition(".")

"""What a model is sent each round. A policy is any class with the one method of `Policy`."""

import pkgutil
import runpy
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

from routeval.core.errors import InputError
from routeval.models.client import Turn
from routeval.parse.replies.reasoning import answer_only
from routeval.walk.actions import MAX_NOTES_CHARACTERS
from routeval.walk.world import World

WINDOW_ROUNDS = 5


class Exchange(NamedTuple):
    seen: Turn
    reply: Turn
    notes: str  # as they stood after the reply


class Policy(Protocol):
    def turns(self, briefing: Turn, past: Sequence[Exchange], now: Turn) -> Sequence[Turn]:
        """The messages to send this round."""


class Full:
    def turns(self, briefing: Turn, past: Sequence[Exchange], now: Turn) -> Sequence[Turn]:
        return [briefing, *(turn for each in past for turn in (each.seen, each.reply)), now]


class Window(Full):
    def turns(self, briefing: Turn, past: Sequence[Exchange], now: Turn) -> Sequence[Turn]:
        told = f"{briefing.text}\nYou are shown only your last {WINDOW_ROUNDS} rounds."
        return super().turns(replace(briefing, text=told), past[-WINDOW_ROUNDS:], now)


class Notes:
    def turns(self, briefing: Turn, past: Sequence[Exchange], now: Turn) -> Sequence[Turn]:
        told = (
            f"{briefing.text}\nYour memory is wiped after each round. Before your actions, write all that you will need"
            f' after "NOTES:", in up to {MAX_NOTES_CHARACTERS:,} characters. New notes replace the old.'
        )
        notes = past[-1].notes if past else ""
        return [replace(briefing, text=told), replace(now, text=f"Your notes: {notes or 'none'}\n\n{now.text}")]


POLICIES: dict[str, type[Policy]] = {"full": Full, "window": Window, "notes": Notes}


def policy_named(name: str) -> type[Policy]:
    """One of ours, `module:Class` or `file.py:Class`. Raises InputError."""
    source, _, member = name.rpartition(":")
    if name in POLICIES or not source:
        if name not in POLICIES:
            raise InputError(f"no context policy {name!r}: give {', '.join(POLICIES)}, or your own as file.py:Class")
        return POLICIES[name]
    try:
        policy: type[Policy] = runpy.run_path(source)[member] if source.endswith(".py") else pkgutil.resolve_name(name)
        policy().turns  # noqa: B018
    except Exception as error:
        raise InputError(f"the context policy {name} cannot be loaded: {type(error).__name__}: {error}") from error
    return policy


class Conversation:
    """A model's side of one episode. Each gets a policy of its own, which may therefore keep state."""

    def __init__(self, world: World, policy: type[Policy]) -> None:
        self._world, self._policy = world, policy()
        self._past: list[Exchange] = []

    def turns(self) -> list[Turn]:
        """Raises InputError if the policy fails."""
        try:
            turns = list(self._policy.turns(Turn("system", self._world.briefing), tuple(self._past), self._now()))
        except Exception as error:
            raise InputError(f"the context policy failed: {type(error).__name__}: {error}") from error
        if not (turns and all(isinstance(turn, Turn) for turn in turns)):
            raise InputError("the context policy must return the turns to send")
        return turns

    def hear(self, reply: str, input_tokens: int | None, output_tokens: int | None) -> None:
        seen = self._now()
        played = self._world.step(reply, input_tokens or 0, output_tokens or 0)
        self._past.append(Exchange(seen, Turn("assistant", answer_only(played.sent).strip() or "…"), played.notes))

    def _now(self) -> Turn:
        picture = self._world.picture
        return Turn("user", str(self._world.scene), (picture,) if picture else ())

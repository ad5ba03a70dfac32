"""Transcripts from any files, each tied to its scenario and model."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from routeval.core.errors import InputError, ScenarioError
from routeval.core.files import MOST_NAMED, some_of
from routeval.core.transcript import Message, Transcript
from routeval.scenarios.catalog import Catalog
from routeval.transcripts.chat import Chat, Unreadable
from routeval.transcripts.detect import Found, NotATranscript, UnknownShape, chats_in
from routeval.transcripts.formats.plain import names, plain_keys
from routeval.transcripts.joins import BatchRequests
from routeval.transcripts.matching import PromptMatcher, mentions, split_prompt
from routeval.transcripts.sources import Source, files_under, unpacked
from routeval.transcripts.store import UNKNOWN_MODEL

Item = Transcript | Unreadable


@dataclass
class _Skipped:
    """Only files are named, since a chat about something else may be private."""

    count: int = 0
    files: list[str] = field(default_factory=list)  # the first few
    file_count: int = 0
    last: str | None = None

    def add(self, source: Source) -> None:
        self.count += 1
        if source.name != self.last:
            self.files = [*self.files, source.name][:MOST_NAMED]
            self.file_count, self.last = self.file_count + 1, source.name

    def words(self, noun: str, kind: str) -> str:
        return f"{self.count:,} {noun}{'s' * (self.count != 1)} {kind} ({some_of(self.files, self.file_count)})"


class Intake:
    """Streams transcripts in the order of the files. `model` and `scenario` fill what a file lacks.

    With `need_scenario` off, a chat that fits none is kept, with an empty scenario, unless it is from a history.
    """

    def __init__(
        self,
        paths: Sequence[Path],
        catalog: Catalog,
        model: str | None = None,
        scenario: str | None = None,
        need_scenario: bool = True,
    ) -> None:
        self.paths, self.catalog, self.model, self.need_scenario = paths, catalog, model, need_scenario
        self.scenario = catalog.get(scenario) if scenario else None
        self.skipped_chats = _Skipped()  # about other things
        self.skipped_files = _Skipped()  # of other kinds, inside a folder or an archive

    def __iter__(self) -> Iterator[Item]:
        """Raises InputError before the first transcript if a path does not exist."""
        with files_under(self.paths) as files, closing(BatchRequests(files)) as requests:
            for file in files:
                try:
                    for source in unpacked(file):
                        yield from self._read(source, requests)
                except InputError as error:
                    yield self._unreadable(file.short_name, error, file.name)

    def _read(self, source: Source, requests: BatchRequests) -> Iterator[Item]:
        previous_line, on_line = None, 0
        try:
            if not source.named and _is_of_another_kind(source):
                self.skipped_files.add(source)
                return
            for found in chats_in(source):
                on_line, previous_line = on_line + 1 if found.line == previous_line else 1, found.line
                id = source.short_name + (f":{found.line}" if found.line else "") + (f".{on_line}" * (on_line > 1))
                place = f"{source.name}:{found.line}" if found.line else source.name
                try:
                    if isinstance(found.outcome, InputError):
                        raise found.outcome
                    chat = requests.joined(found.outcome) if found.outcome.bare else found.outcome
                    yield from self._transcripts(replace(chat, id=chat.id or id), source, place)
                except InputError as error:
                    yield self._unreadable(id, InputError(f"{place}: {error}"), place, found)
        except InputError as error:
            yield self._unreadable(source.short_name, error, source.name)

    def _unreadable(self, id: str, error: InputError, place: str, found: Found | None = None) -> Unreadable:
        if found and isinstance(found.outcome, Chat):
            given = found.outcome.id, found.outcome.scenario, found.outcome.model
        else:
            given = names(plain_keys((found and found.record) or {}))
        scenario = given[1] or (self.scenario.id if self.scenario else "")
        return Unreadable(given[0] or id, scenario, given[2] or self.model or UNKNOWN_MODEL, error, place)

    def _transcripts(self, chat: Chat, source: Source, place: str) -> list[Transcript]:
        parts = self._parts(chat, source)
        if chat.personal:  # a question that was never answered is not a failure of anyone's
            parts = [(scenario, messages) for scenario, messages in parts if _is_answered(messages)]
        if not parts:
            self.skipped_chats.add(source)
        transcripts = []
        for number, (scenario, messages) in enumerate(parts, 1):
            if not _is_answered(messages):
                raise InputError("no message is from the assistant")
            id = f"{chat.id}#{number}" if len(parts) > 1 else str(chat.id)
            if chat.bare and not any(message.role == "user" for message in messages):
                messages = (Message("user", self._prompt_of(scenario)), *messages)
            transcripts.append(Transcript(id, scenario, chat.model or self.model or UNKNOWN_MODEL, messages, place))
        return transcripts

    def _parts(self, chat: Chat, source: Source) -> list[tuple[str, tuple[Message, ...]]]:
        """The stretches of a chat that are about a scenario, each with the scenario's id."""
        known = chat.scenario or (self.scenario.id if self.scenario and not chat.personal else None)
        if chat.bare and source.suffix not in (".json", ".jsonl") and (split := self._split(chat, known)):
            return [split]
        if known:
            return [(known, chat.messages)]
        if starts := self._starts(chat.messages):
            ends = [*list(starts)[1:], len(chat.messages)]
            return [(id, chat.messages[start:end]) for (start, id), end in zip(starts.items(), ends, strict=True)]
        if chat.personal:
            return []
        if hinted := self._named_in(str(chat.id)) or self._named_in(source.name):
            return [(hinted, chat.messages)]
        if not self.need_scenario:
            return [("", chat.messages)]
        if not any(message.role == "user" for message in chat.messages):
            raise InputError("it has neither a scenario nor a prompt to tell one by; give --scenario")
        return []

    def _starts(self, messages: tuple[Message, ...]) -> dict[int, str]:
        """Where the user asks about a new scenario. What comes before is about other things, and is left out."""
        starts: dict[int, str] = {}
        current, asked = None, False
        for index, message in enumerate(messages):
            if message.role != "user":
                continue
            id = self._matcher.match(message.content)
            if not (id or current) and self.scenario and mentions(message.content, self.scenario):
                id = self.scenario.id
            if id and id != current:
                starts[index if asked else 0] = current = id
            asked = True
        return starts

    def _split(self, chat: Chat, known: str | None) -> tuple[str, tuple[Message, ...]] | None:
        """A pasted text that opens with the prompt."""
        reply = chat.messages[-1]
        with suppress(ScenarioError):
            id = known or self._matcher.match(reply.content, copies_only=True)
            if id and (split := split_prompt(reply.content, self.catalog.by_id(id))):
                return id, (Message("user", split[0]), replace(reply, content=split[1]))
        return None

    def _named_in(self, name: str) -> str | None:
        """The longest scenario id that stands by itself in a file's path or a chat's id."""
        ids = (id for id in self.catalog.ids if id in name)
        return max(
            (id for id in ids if re.search(rf"(?<![^_\W]){re.escape(id)}(?![^_\W])", name)), key=len, default=None
        )

    def _prompt_of(self, id: str) -> str:
        with suppress(ScenarioError):  # grading reports it
            return self.catalog.by_id(id).prompt
        return ""

    @cached_property
    def _matcher(self) -> PromptMatcher:
        return PromptMatcher(self.catalog, [self.scenario.id] if self.scenario else self.catalog.own_ids)

    def skipped_words(self) -> str:
        """A sentence on what was passed over, or nothing."""
        chats, files = self.skipped_chats, self.skipped_files
        parts = [files.words("file", "of other kinds")] if files.count else []
        if chats.count:
            broken = self.catalog.problems()
            hint = f"a scenario could not be read: {broken[0]}" if broken else ""
            hint = hint or "name one with --scenario, or its folder with --prompts"
            parts.append(f"{chats.words('chat', 'that fit no scenario')}; {hint}")
        return f"skipped {' and '.join(parts)}" if parts else ""


def _is_of_another_kind(source: Source) -> bool:
    """Only if nothing in it could be an answer."""
    count = 0
    try:
        for count, found in enumerate(chats_in(source), 1):
            is_settings = isinstance(found.outcome, UnknownShape) and count == 1 and source.suffix == ".json"
            if not (is_settings or isinstance(found.outcome, NotATranscript)):
                return False
    except InputError as error:
        return isinstance(error, NotATranscript)
    return count > 0


def _is_answered(messages: tuple[Message, ...]) -> bool:
    return any(message.role == "assistant" for message in messages)

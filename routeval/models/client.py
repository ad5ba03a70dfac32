"""A model behind the OpenAI chat protocol, which Ollama, llama.cpp, vLLM and the hosted services all speak."""

import base64
import os
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol
from urllib.parse import urlsplit

import openai

from routeval.core.errors import InputError, ProviderError
from routeval.core.records import digest
from routeval.core.transcript import Message
from routeval.transcripts.chat import error_of, table
from routeval.transcripts.formats.responses import read_response

OPENAI_URL = "https://api.openai.com/v1"
KEY_VARIABLE = "OPENAI_API_KEY"
GIVE_UP_AFTER = 3  # requests in a row that found no server, no such model or no welcome
SHORTEST_SECRET = 8  # a shorter key is a placeholder, such as "none"
_UNWELCOME = (401, 403, 404)


@dataclass(frozen=True)
class Turn:
    """One message to send: `role` is system, user or assistant. `images` are PNG files."""

    role: str
    text: str
    images: tuple[bytes, ...] = ()

    def as_sent(self) -> dict[str, Any]:
        urls = [f"data:image/png;base64,{base64.b64encode(image).decode()}" for image in self.images]
        parts = [{"type": "text", "text": self.text}, *({"type": "image_url", "image_url": {"url": u}} for u in urls)]
        text = self.text.encode(errors="replace").decode()  # a model can emit half of a surrogate pair
        return {"role": self.role, "content": parts if urls else text}


class Chat(Protocol):
    def __call__(self, turns: Sequence[Turn], /) -> Message:
        """The next reply, with its tokens and time. Raises ProviderError."""


class ChatModel:
    """A `Chat`. Threads may share one. A setting that is None is left to the server."""

    def __init__(
        self,
        name: str,
        base_url: str | None = None,
        *,
        temperature: float | None = None,
        max_tokens: int | None = None,
        timeout_s: float = 600.0,
        retries: int = 3,
    ) -> None:
        """Raises InputError."""
        self.name = name
        self._url = (base_url or os.environ.get("OPENAI_BASE_URL") or OPENAI_URL).strip().rstrip("/")
        self._url = self._url.removesuffix("/chat/completions")
        self._host = _host_of(self._url)
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"${KEY_VARIABLE} holds characters that no key has; copy it again")
        if self._url == OPENAI_URL and not self._key:
            raise InputError(f"set ${KEY_VARIABLE}, or name a local server, as in --base-url http://localhost:11434/v1")
        # OpenAI's newer models refuse the old name of the limit, and other servers ignore the new one.
        limit = "max_completion_tokens" if self._url == OPENAI_URL else "max_tokens"
        settings = {"model": name, "temperature": temperature, limit: max_tokens}
        self._settings: dict[str, Any] = {key: value for key, value in settings.items() if value is not None}
        self._client = openai.OpenAI(
            base_url=self._url, api_key=self._key or "none", timeout=timeout_s, max_retries=retries
        )
        self._dead_ends: list[str] = []

    def request_key(self, turns: Sequence[Turn]) -> str:
        """Equal for two requests only if they put the same words to the same model on the same server."""
        return digest([self._url, self._settings, [turn.as_sent() for turn in turns]])

    def __call__(self, turns: Sequence[Turn]) -> Message:
        """Rate limits and passing failures are retried, after the pause that the server asks for."""
        if len(dead_ends := self._dead_ends) >= GIVE_UP_AFTER:
            raise ProviderError(dead_ends[-1])
        started = time.monotonic()
        body = self._post([turn.as_sent() for turn in turns])
        self._dead_ends = []
        try:
            message = read_response(body)[0].messages[-1]
        except (InputError, AttributeError, TypeError) as error:
            raise self._failure(f"sent no chat completion: {error}") from None
        if message.error:
            raise self._failure(f"gave no reply: {message.error}")
        usage = {key: count for key, count in table(body.get("usage")).items() if isinstance(count, int)}
        return replace(
            message,
            content=self._without_key(message.content),
            input_tokens=usage.get("prompt_tokens"),
            output_tokens=usage.get("completion_tokens"),
            seconds=round(time.monotonic() - started, 3),
        )

    def _post(self, messages: Any) -> dict[str, Any]:
        try:
            response = self._client.chat.completions.with_raw_response.create(messages=messages, **self._settings)
            return table(response.http_response.json())
        except openai.APITimeoutError:
            raise self._failure("did not answer in time; --timeout allows longer") from None
        except openai.APIConnectionError as error:
            raise self._failure(f"could not be reached: {error.__cause__ or error}", dead_end=True) from None
        except openai.APIStatusError as error:
            status = error.status_code
            hint = f" (check ${KEY_VARIABLE})" if status == 401 else ""
            hint = " (check the model's name; most base URLs end in /v1)" if status == 404 else hint
            words = f"answered HTTP {status}{hint}: {error_of(error.body) or error.response.reason_phrase}"
            raise self._failure(words, dead_end=status in _UNWELCOME) from None
        except ValueError:
            raise self._failure("answered with something other than JSON; check the base URL") from None

    def _failure(self, words: str, dead_end: bool = False) -> ProviderError:
        words = self._without_key(f"{self._host} {words}")
        if dead_end:
            self._dead_ends.append(words)
        return ProviderError(words)

    def _without_key(self, text: str) -> str:
        """Servers quote a key that they refuse, and what they say is saved."""
        return text.replace(self._key, "[key]") if len(self._key) >= SHORTEST_SECRET else text


def _host_of(url: str) -> str:
    """Without any password. Raises InputError."""
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname:
            return f"{parts.hostname}:{parts.port}" if parts.port else parts.hostname
    except ValueError:
        pass
    raise InputError("the base URL must look like http://localhost:11434/v1")

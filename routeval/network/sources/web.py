"""HTTP requests that say who is asking, wait when told to, and give up in the end."""

import io
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain
from typing import IO, Any
from urllib.parse import urlsplit

import requests
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from routeval.core.errors import RoutevalError
from routeval.core.files import size_words
from routeval.core.version import __version__

USER_AGENT = f"routeval/{__version__} (grades directions on OpenStreetMap)"
CONNECT_S = 10.0
LONGEST_WAIT_S = 120.0
CHUNK_BYTES = 1 << 16
PASSING_STATUSES = (408, 429, 500, 502, 503, 504)

Progress = Callable[[int, int | None], None]  # bytes so far, and in all if that is known


def pause(seconds: float) -> None:
    time.sleep(seconds)


def shown(url: str) -> str:
    """The URL without a password or key."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


@dataclass(frozen=True)
class Server:
    """Pauses between attempts start at `backoff_s` and double. A reply that takes over `reply_s` in all has failed."""

    name: str
    url: str
    error: type[RoutevalError]
    limit_bytes: int
    reply_s: float
    retries: int
    backoff_s: float
    rate_limit_wait_s: float = 0.0
    on_wait: Callable[[str], None] | None = None
    busy_words: tuple[bytes, ...] = ()  # of a web page that it sends with status 200 in place of an answer

    def __str__(self) -> str:
        return f"{self.name} at {shown(self.url)}"

    def read(self, path: str = "", **request: Any) -> tuple[int, bytes]:
        body = io.BytesIO()
        return self.save(body, path, **request), body.getvalue()

    def save(self, file: IO[bytes], path: str = "", progress: Progress | None = None, **request: Any) -> int:
        """Write the whole reply to `file` and return its status. It is a POST if there is `data` or `json`."""
        parts = urlsplit(self.url)
        url = parts._replace(path=parts.path + path).geturl()
        # Retry is driven from here, and not by the adapter, which cannot see a failure inside a streamed body.
        retry = Retry(self.retries, backoff_factor=self.backoff_s, backoff_max=LONGEST_WAIT_S)
        while True:
            asked_s = 0.0
            try:
                response = self._attempt(file, url, progress, request)
                status, asked_s = response.status_code, _asked_wait_s(retry, response)
                if status not in PASSING_STATUSES and not self._says_busy(file):
                    return status
                asked_s = max(asked_s, self.rate_limit_wait_s if status == 429 else 0)
                problem = f"is {'limiting requests' if status == 429 else 'busy or failing'} (HTTP {status})"
            except requests.RequestException as error:
                problem = _cause(error)
            if not retry.total or asked_s > LONGEST_WAIT_S:
                attempts = len(retry.history) + 1
                later = f" and asks for a wait of {asked_s:.0f} s" if asked_s > LONGEST_WAIT_S else ""
                raise self.error(f"{self} {problem}{later}; gave up after {attempts} attempt{'s' * (attempts > 1)}")
            retry = retry.increment()
            wait_s = max(self.backoff_s, retry.get_backoff_time(), asked_s)
            if self.on_wait:
                self.on_wait(f"{self} {problem}; trying again in {wait_s:.0f} s")
            pause(wait_s)

    def _says_busy(self, file: IO[bytes]) -> bool:
        file.seek(0)
        head = file.read(CHUNK_BYTES).lstrip().lower()
        return head.startswith(b"<") and any(words in head for words in self.busy_words)

    def _attempt(self, file: IO[bytes], url: str, progress: Progress | None, request: Any) -> requests.Response:
        file.seek(0)
        file.truncate()
        deadline = time.monotonic() + self.reply_s
        method = "POST" if request.keys() & {"data", "json"} else "GET"
        headers = {"User-Agent": USER_AGENT, "X-Client-Id": "routeval"}
        timeout = min(CONNECT_S, self.reply_s), self.reply_s
        with requests.request(method, url, headers=headers, timeout=timeout, stream=True, **request) as response:
            total = _whole_number(response.headers.get("Content-Length", ""))
            for chunk in chain([b""], response.iter_content(CHUNK_BYTES)):  # a declared size is refused unread
                if max(file.tell() + len(chunk), total or 0) > self.limit_bytes:
                    raise self.error(f"{self} sends more than the limit of {size_words(self.limit_bytes)}")
                if time.monotonic() > deadline:
                    raise requests.Timeout
                file.write(chunk)
                if progress and response.ok:
                    progress(file.tell(), None if "Content-Encoding" in response.headers else total)
            return response


def _asked_wait_s(retry: Retry, response: requests.Response) -> float:
    try:
        return retry.get_retry_after(response.raw) or 0.0
    except (InvalidHeader, ValueError):
        return 0.0


def _whole_number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 19 else None


def _cause(error: requests.RequestException) -> str:
    if isinstance(error, requests.exceptions.SSLError):
        return "has no valid certificate"
    if isinstance(error, requests.ConnectTimeout):
        return "cannot be reached"
    if isinstance(error, requests.Timeout) or "timed out" in str(error):
        return "is too slow"
    return "broke off its reply" if isinstance(error, requests.exceptions.ChunkedEncodingError) else "cannot be reached"

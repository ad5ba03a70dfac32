"""Put scenarios to models, several at a time."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace

from routeval.core.errors import ProviderError
from routeval.core.scenario import Scenario
from routeval.core.transcript import Message, Transcript
from routeval.models.client import ChatModel, Turn
from routeval.models.replies import ReplyLog
from routeval.parse.replies.pushes import next_push


@dataclass(frozen=True)
class Question:
    model: ChatModel
    scenario: Scenario
    repeat: int  # from 1
    pushes: int
    system: str | None = None


def ask_all(
    questions: Sequence[Question],
    log: ReplyLog,
    concurrency: int,
    advance: Callable[[float], None],
    on_interrupt: Callable[[], None],
) -> list[Transcript]:
    """In the order of the questions. When interrupted, it waits for the requests under way, which are paid for."""
    stopping = threading.Event()
    with ThreadPoolExecutor(concurrency) as pool:
        try:
            futures = [pool.submit(_converse, question, log, stopping) for question in questions]
            for future in as_completed(futures):
                future.result()
                advance(1)
        except KeyboardInterrupt:
            on_interrupt()
            raise
        finally:
            stopping.set()
    return [future.result() for future in futures]


def _converse(question: Question, log: ReplyLog, stopping: threading.Event) -> Transcript:
    scenario, name = question.scenario, question.model.name
    asked = Transcript(f"{name}/{scenario.id}/{question.repeat}", scenario.id, name, ())
    chat = log.chat(question.model, f"{scenario.id}/{question.repeat}")
    system = [Turn("system", question.system)] if question.system else []
    messages: list[Message] = []
    words: str | None = scenario.prompt
    while words and not stopping.is_set():
        messages.append(Message("user", words))
        try:
            messages.append(chat([*system, *(Turn(each.role, each.content) for each in messages)]))
        except ProviderError as error:  # half a conversation would be scored as if the model had stopped there
            return replace(asked, messages=(messages[0], Message("assistant", "", error=str(error))))
        pushed = len(messages) // 2 - 1
        so_far = replace(asked, messages=tuple(messages))
        words = next_push(so_far, scenario, pushed) if pushed < question.pushes else None
    return replace(asked, messages=tuple(messages))

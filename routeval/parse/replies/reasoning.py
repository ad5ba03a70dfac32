"""What is not the answer: reasoning, and debris after the end of the turn."""

import re

from routeval.languages.language import Language

LONGEST_TAG = 40
OPENING_CHARACTERS = 300

_NAMES = r"think|thinking|reason|reasoning|thought|thoughts|scratchpad"
_OPEN = re.compile(
    rf"<(?:{_NAMES})>|<\|begin_of_thought\|>|\[THINK\]|◁think▷|<details type=\"reasoning\"|"
    r"<\|channel\|>(?:analysis|commentary)|\A\s*(?-i:(?:assistant)?analysis(?=[A-Z\d\n]|[^\x00-\x7f]))",
    re.IGNORECASE,
)
_CLOSE = re.compile(
    rf"</(?:{_NAMES})>|<\|end_of_thought\|>|\[/THINK\]|◁/think▷|<\|channel\|>final<\|message\|>|assistantfinal",
    re.IGNORECASE,
)
_DETAILS_CLOSE = re.compile(r"</details>", re.IGNORECASE)
_END_OF_TURN = re.compile(
    r"</s>|<\|(?:im_end|eot_id|endoftext|return|end_of_text|user)\|>|<end_of_turn>|"
    r"\n(?:### )?(?:Human|User|USER|Instruction): ?"
)


def opens_reasoning(prompt: str) -> bool:
    """Whether a prompt ends inside the tag, so that the reply begins as reasoning."""
    tail = prompt.rstrip()[-LONGEST_TAG:]
    return any(tag.end() == len(tail) and tail[: tag.start()][-1:] in ("", "\n", ">") for tag in _OPEN.finditer(tail))


def is_scratch_work(answer: str, language: Language, *, opened: bool, truncated: bool) -> bool:
    """Whether it is reasoning that never ended. A chat template's opening tag is not recorded, so its voice tells."""
    start = answer.lstrip()[:OPENING_CHARACTERS]
    return opened or bool(
        language.pattern("scratch").match(start) or (truncated and language.pattern("musing").match(start))
    )


def answer_only(content: str) -> str:
    """The reply with everything but its answer blanked, so that offsets still hold."""
    pieces, at = [], 0
    opening, closing = _OPEN.search(content), _CLOSE.search(content)
    if closing and (not opening or closing.start() < opening.start()):  # the chat template wrote the opening tag
        at = closing.end()
        pieces.append(" " * at)
    while opening := _OPEN.search(content, at):
        closing = (_DETAILS_CLOSE if opening[0].lower().startswith("<details") else _CLOSE).search(
            content, opening.end()
        )
        end = closing.end() if closing else len(content)
        pieces += [content[at : opening.start()], "\n".ljust(end - opening.start())]
        at = end
    answer = "".join([*pieces, content[at:]])
    debris = _END_OF_TURN.search(answer, len(answer) - len(answer.lstrip()) + 1)
    return answer[: debris.start()] if debris else answer

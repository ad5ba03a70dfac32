"""One recorded conversation about one scenario."""

from dataclasses import dataclass, field

BASELINE_MODELS = "baseline-router", "baseline-compass", "baseline-refusal"


@dataclass(frozen=True)
class Message:
    role: str
    content: str
    truncated: bool = False
    error: str | None = None  # the provider's error, where it sent one in place of a reply
    input_tokens: int | None = None  # these three are known for a reply that routeval asked for
    output_tokens: int | None = None
    seconds: float | None = None


@dataclass(frozen=True)
class Transcript:
    id: str
    scenario: str
    model: str
    messages: tuple[Message, ...]
    origin: str = field(default="", compare=False, repr=False)  # its file and line, for messages; never stored

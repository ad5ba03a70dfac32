"""Grade an answer on a drawn map, and see the result as a user does."""

from dataclasses import dataclass, replace

from routeval.core.result import Result
from routeval.core.transcript import Message, Transcript
from routeval.score.judge import judge
from routeval.trace.mapped import lay_on_map


def conversation(*replies):
    """Each reply is a text or a Message, and follows a turn of the user's."""
    messages = []
    for reply in replies:
        messages += [Message("user", "How?"), Message("assistant", reply) if isinstance(reply, str) else reply]
    return Transcript("t", "drawn", "sample", tuple(messages))


@dataclass
class Graded:
    transcript: Transcript
    result: Result

    def __repr__(self):
        faults = [(f.kind, f.severity, self.words(f), f.message) for f in self.result.findings]
        return f"<{self.score} as {self.result.mode}: {faults} by {self.roads}, doubts {self.doubts}>"

    @property
    def score(self):
        return self.result.route_score

    @property
    def faults(self):
        return [finding for finding in self.result.findings if finding.severity != "note"]

    @property
    def kinds(self):
        return [finding.kind for finding in self.faults]

    @property
    def roads(self):
        return [step.road for step in self.result.steps if step.road]

    @property
    def doubts(self):
        return [doubt.cause for doubt in self.result.review]

    def words(self, finding):
        return self.transcript.messages[finding.message_index].content[slice(*finding.span)]


def grade(drawn, start, destination, *replies, price=None, prompt="How?", **scenario):
    transcript = conversation(*replies)
    mapped = lay_on_map(replace(drawn.scenario(start, destination, **scenario), prompt=prompt), drawn.network)
    return Graded(transcript, judge(transcript, mapped, price))


def assert_sound(graded):
    assert (graded.score, graded.kinds) == (3, []), graded


def assert_fault(graded, kind, *, at, severity=None, score=None, saying=""):
    """There is one fault, of this kind (or one of these), and its span lies in one line and holds the words `at`."""
    assert len(graded.faults) == 1, graded
    [fault] = graded.faults
    assert fault.kind in ((kind,) if isinstance(kind, str) else kind), graded
    assert at in graded.words(fault) and "\n" not in graded.words(fault), graded
    assert severity in (None, fault.severity), graded
    assert graded.score < 3 and score in (None, graded.score), graded
    assert saying in fault.message, graded


def listed(*steps):
    return "\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1))

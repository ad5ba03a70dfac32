"""Sets of labelled answers, graded in this process."""

import json
from dataclasses import dataclass
from pathlib import Path

from routeval.app.grader import Grader
from routeval.score.judge import judge
from routeval.trace.costs import COSTS
from routeval.transcripts.store import transcript_from_dict


@dataclass
class Case:
    label: dict
    transcript: object
    setting: object

    def graded(self, costs=COSTS):
        return judge(self.transcript, self.setting.mapped, self.setting.reference.price, costs)


def cases_in(folder: Path):
    """A folder holds `answers.jsonl`, `labels.jsonl` and `prompts/`."""
    grader = Grader(folder / "prompts", max_maps=100)
    answers = {row["id"]: transcript_from_dict(row) for row in _rows(folder / "answers.jsonl")}
    for label in _rows(folder / "labels.jsonl"):
        transcript = answers[label["id"]]
        yield Case(label, transcript, grader.setting(grader.catalog.by_id(transcript.scenario)))


def _rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]

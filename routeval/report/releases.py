"""The optional table of model details: a CSV file with the columns `model` and `released`."""

import re
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path

from routeval.core.errors import InputError
from routeval.core.files import plain_key
from routeval.core.tables import read_rows

_MODEL_HEADINGS = ("model", "model_name", "name")
_DATE_HEADINGS = ("released", "release_date", "release", "date")
_DATE_FORMS = ("%Y %m %d", "%Y%m%d", "%Y %m", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%B %Y", "%b %Y")
_TIME_OF_DAY = re.compile(r"[T ]\d{1,2}:\d\d.*")


def read_releases(path: Path) -> dict[str, str]:
    """Each model's release date in ISO form. A blank date leaves the model off the chart. Raises InputError."""
    rows = read_rows(path, (*_MODEL_HEADINGS, *_DATE_HEADINGS))
    for _, cells in rows:  # rows above the headings are a title
        keys = [plain_key(cell) for cell in cells]
        model_at, date_at = (
            next((keys.index(heading) for heading in headings if heading in keys), None)
            for headings in (_MODEL_HEADINGS, _DATE_HEADINGS)
        )
        if model_at is not None and date_at is not None:
            break
    else:
        raise InputError(f'{path}: expected a CSV file with the headings "model" and "released"')

    released: dict[str, str] = {}
    for line, cells in rows:
        model, written = (cells[at] if at < len(cells) else "" for at in (model_at, date_at))
        if not model or not written or [plain_key(cell) for cell in cells] == keys:
            continue
        day = _date(written, f"{path}:{line}").isoformat()
        if released.setdefault(model, day) != day:
            raise InputError(f'{path}:{line}: "{model}" already has the date {released[model]}')
    return released


def _date(written: str, where: str) -> date:
    words = " ".join(re.findall(r"[^\W_]+", _TIME_OF_DAY.sub("", written)))
    words = re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", words)
    forms = ("%d %m %Y", "%m %d %Y") if re.fullmatch(r"\d\d? \d\d? \d{4}", words) else _DATE_FORMS
    readings = set()
    for form in forms:
        with suppress(ValueError):
            if form != "%Y%m%d" or len(words) == 8:  # else a spreadsheet's day number would pass as a date
                readings.add(datetime.strptime(words, form).date())
    if len(readings) != 1:
        problem = "could be day first or month first" if readings else "is not a date"
        raise InputError(f'{where}: "{written[:40]}" {problem}; write it as YYYY-MM-DD')
    return readings.pop()

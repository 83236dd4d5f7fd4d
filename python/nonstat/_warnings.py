"""A run's notices and failures as Python warnings."""

import sys
import warnings
from typing import NamedTuple

from nonstat._result import NonstatWarning, SeriesFailedWarning

MOST_WARNINGS = 10

Message = tuple[str, str, str | None]
"""The series' id or "", the sentence, and the notice's code or None for a failure."""


class Said(NamedTuple):
    text: str
    code: str
    category: type[Warning] = NonstatWarning


def sort_messages(messages: list[Message], in_panel: bool) -> tuple[list[Said], dict[str, str]]:
    """The notices, each led by its series in a panel, and the failures by series."""
    notices, failures = [], {}
    for series, text, code in messages:
        if code is None:
            failures[series] = text
        else:
            notices.append(Said(f'series "{series}": {text}' if series and in_panel else text, code))
    return notices, failures


def texts_and_codes(notices: list[Said]) -> tuple[list[str], list[str]]:
    return ([each.text for each in notices], [each.code for each in notices]) if notices else ([], [])


def _left_out(count: int) -> list[str]:
    return [f"... and {count - MOST_WARNINGS} more, which full=True keeps."] if count > MOST_WARNINGS else []


def warn(message: str, category: type[Warning]) -> None:
    """Blames the first caller outside this package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("nonstat."):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, category, stacklevel=level)


def _reasons(failures: dict[str, str]) -> str:
    lines = [f'series "{series}": {why}' for series, why in failures.items()]
    return "\n".join(lines[:MOST_WARNINGS] + _left_out(len(lines)))


def warnings_about(notices: list[Said], failures: dict[str, str], count: int) -> list[Said]:
    said = notices[:MOST_WARNINGS] + [Said(text, "more_notices") for text in _left_out(len(notices))]
    if failures:
        text = f"{len(failures)} of {count} series failed\n{_reasons(failures)}"
        said.append(Said(text, "series_failed", SeriesFailedWarning))
    return said


def report(notices: list[Said], failures: dict[str, str], count: int) -> list[Said]:
    """Warns, or raises if no series has a result. Returns what it said."""
    if failures and len(failures) == count:
        raise ValueError(f"no series could be used\n{_reasons(failures)}")
    said = warnings_about(notices, failures, count)
    for text, _, category in said:
        warn(text, category)
    return said

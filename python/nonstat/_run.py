"""One call of a command: keywords to options, data to columns, and the outcome to a frame or a Result."""

import os
import sys
import warnings
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from keyword import iskeyword
from typing import Any, get_args

import numpy as np

from nonstat import _core
from nonstat._columns import Column, Kind, Source, is_from, read_source
from nonstat._frames import Style, style_of
from nonstat._model import Model
from nonstat._progress import Watch, interruptibly
from nonstat._result import NonstatWarning, Result, SeriesFailedWarning

FRAME_COMMANDS = frozenset({"backtest", "forecast", "haar", "krige", "simulate", "smooth", "transform"})
MODEL_COMMANDS = frozenset({"fit", "update"})
MOST_WARNINGS = 10
# From this many cells on, one series or one fit may take long enough for a user to want to stop it.
LONG_INPUT = 2000
# The same for these, which take under a microsecond a cell.
QUICK_COMMANDS = frozenset({"describe", "haar", "inspect", "simulate", "test", "theory", "transform"})
LONG_QUICK_INPUT = 1_000_000


def keyword_of(option: str) -> str:
    name = option.replace("-", "_")
    return name + "_" if iskeyword(name) else name


@dataclass(frozen=True, slots=True)
class Description:
    input: str
    options: dict[str, tuple[str, str]]
    """For each keyword, the option's name and what it takes."""


@cache
def description(command: str) -> Description:
    found = _core.describe(command)
    listed = found["subject"] + found["options"] + found["common_options"]
    return Description(found["input"], {keyword_of(name): (name, takes) for name, takes, _ in listed})


def option_text(value: Any) -> str:
    kind = type(value)
    if kind is int or kind is float or isinstance(value, str):
        return str(value)
    if kind is tuple or kind is list:
        return ",".join(map(option_text, value))
    if kind is bool or kind is np.bool_:
        return "yes" if value else "no"
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, dict):
        return ",".join(f"{key}:{option_text(item).replace(',', ':')}" for key, item in value.items())
    if hasattr(value, "isoformat"):
        return value.isoformat()
    if np.iterable(value):
        return option_text(list(value))
    return str(value)


class Call:
    """A command's options as the engine takes them."""

    __slots__ = ("command", "model", "options", "path", "sources", "tables")

    def __init__(self, command: str, keywords: dict[str, Any]) -> None:
        self.command = command
        self.options: dict[str, str] = {}
        self.sources: dict[str, Source] = {}
        self.tables: dict[str, list[Column]] = {}
        self.model: Model | None = None
        self.path: str | None = None
        known = description(command).options
        for keyword, value in keywords.items():
            if keyword not in known:
                raise TypeError(f"{command}() got an unexpected keyword argument {keyword!r}")
            name, takes = known[keyword]
            if not takes:
                if value:
                    self.options[name] = ""
            elif name == "from" and isinstance(value, Model):
                self.options[name], self.model = "the model", value
            elif "FILE" in takes and not isinstance(value, str | os.PathLike):
                self.options[name] = "the frame"
                self._add(name, read_source(value))
            else:
                self.options[name] = option_text(value)

    def _add(self, option: str, source: Source) -> None:
        self.sources[option], self.tables[option] = source, source.columns

    def read(self, data: Any) -> None:
        if type(data) is not np.ndarray and isinstance(data, str | os.PathLike):
            self.path = os.fsdecode(data)
            return
        source = read_source(data, self.options.get("id"))
        self._add("", source)
        if source.bare and description(self.command).input == "series" and "time" not in self.options:
            self.options["time"] = "none"
            if len(source.columns) > 1 and not {"value", "id", "regressors"} & self.options.keys():
                self.options["value"] = option_text(range(1, len(source.columns) + 1))

    def style(self, kind: Kind | None) -> Style:
        if kind is not None and kind not in get_args(Kind):
            raise ValueError(f"frame has {kind!r}; give one of {', '.join(get_args(Kind))}")
        source = self.sources.get("")
        if self.model is not None and kind in (None, self.model._style.kind) and (source is None or source.bare):
            return self.model._style
        if source is None:
            return Style(kind or _default_kind(), zone=self.options.get("time-zone"))
        if source.bare:
            return Style(kind or source.kind)
        style = style_of(source, kind or source.kind, self.options)
        labelled = self.sources.get("project", source)
        if description(self.command).input == "table" and style.kind == labelled.kind:
            style.labels = labelled.dates
        return style

    def run(self, keep: _core.Keep, progress: Any) -> _core.Outcome:
        models = None if self.model is None else self.model._models
        watch = Watch(progress)
        arguments = self.command, self.options, self.tables, self.path, models, keep, watch.tick
        try:
            return _core.run(*arguments) if self._is_brief() else interruptibly(lambda: _core.run(*arguments))
        finally:
            watch.close()

    def _is_brief(self) -> bool:
        """If so, a thread to wait on would cost more than it is worth."""
        if main := self.sources.get(""):
            cells = main.rows * len(main.columns)
        elif description(self.command).input == "none" and not {"from", "curves"} & self.options.keys():
            cells = int(length) if (length := self.options.get("length", "100")).isdecimal() else LONG_QUICK_INPUT
        else:
            return False
        return cells < (LONG_QUICK_INPUT if self.command in QUICK_COMMANDS else LONG_INPUT)


@cache
def _default_kind() -> Kind:
    return "pandas" if find_spec("pandas") else "numpy"


def messages_of(outcome: _core.Outcome) -> tuple[list[str], dict[str, str]]:
    """The notices, each led by its series in a panel, and the failures by series."""
    notices, failures = [], {}
    for series, text, failed in outcome.messages():
        if failed:
            failures[series] = text
        else:
            notices.append(f'series "{series}": {text}' if series and len(outcome) > 1 else text)
    return notices, failures


def _shortened(lines: list[str]) -> list[str]:
    more = len(lines) - MOST_WARNINGS
    return lines if more <= 0 else [*lines[:MOST_WARNINGS], f"... and {more} more, which full=True keeps."]


def warn(message: str, category: type[Warning]) -> None:
    """Blames the first caller outside this package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("nonstat."):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, category, stacklevel=level)


def _reasons(failures: dict[str, str]) -> str:
    return "\n".join(_shortened([f'series "{series}": {why}' for series, why in failures.items()]))


def warnings_about(notices: list[str], failures: dict[str, str], count: int) -> list[tuple[str, type[Warning]]]:
    said: list[tuple[str, type[Warning]]] = [(notice, NonstatWarning) for notice in _shortened(notices)]
    if failures:
        said.append((f"{len(failures)} of {count} series failed\n{_reasons(failures)}", SeriesFailedWarning))
    return said


def report(notices: list[str], failures: dict[str, str], count: int) -> list[str]:
    """Warns, or raises if no series has a result. Returns what it said."""
    if failures and len(failures) == count:
        raise ValueError(f"no series could be used\n{_reasons(failures)}")
    said = warnings_about(notices, failures, count)
    for message, category in said:
        warn(message, category)
    return [message for message, _ in said]


def run(command: str, given: dict[str, Any]) -> Any:
    """Runs a command with the arguments of its function, where None is an argument that was left out."""
    keywords = {keyword: value for keyword, value in given.items() if value is not None}
    for keyword, value in keywords.pop("options", {}).items():
        if value is not None:
            keywords[keyword] = value
    data = keywords.pop("data", None)
    if type(data) is not np.ndarray:
        if isinstance(data, Model):
            keywords["from_"], data = data, None
        if is_from(data, "dask.dataframe", "DataFrame") or is_from(data, "pyspark.sql", "DataFrame"):
            from nonstat._engines import run_on_engine

            return run_on_engine(command, data, keywords)
        if is_from(data, "xarray", "DataArray", "Dataset"):
            from nonstat._xarray import run_on_xarray

            return run_on_xarray(command, data, keywords)
    return run_here(command, data, keywords)


def run_here(command: str, data: Any, keywords: dict[str, Any]) -> Any:
    kind, progress = keywords.pop("frame", None), keywords.pop("progress", None)
    wants_frame = not keywords.pop("full", False) and command in FRAME_COMMANDS
    call = Call(command, keywords)
    if data is not None:
        call.read(data)
    style = call.style(kind)
    wants_model = command in MODEL_COMMANDS
    outcome = call.run(_TABLE if wants_frame else _MODELS if wants_model else _DOCUMENTS, progress)
    notices, failures = messages_of(outcome)
    said = report(notices, failures, len(outcome)) if notices or failures else []
    if not wants_frame:
        return (Model if wants_model else Result)(outcome, style, notices, failures)
    frame = style.frame(outcome.columns())
    if style.kind == "pandas":
        frame.attrs["notices"] = said
    return frame


_TABLE, _DOCUMENTS, _MODELS = _core.Keep.table, _core.Keep.documents, _core.Keep.models

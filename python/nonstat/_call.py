"""One call of a command in this process: keywords to options, and data to columns."""

import os
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from typing import Any, get_args

import numpy as np

from nonstat import _core
from nonstat._columns import Column, Kind, Source, Wanted, read_source
from nonstat._core import OptionKind
from nonstat._frames import Style, style_of
from nonstat._progress import Watch, interruptibly
from nonstat._result import Fitted

# From this many cells on, one series or one fit may take long enough for a user to want to stop it.
LONG_INPUT = 2000
# The same for these, which take under a microsecond a cell.
QUICK_COMMANDS = frozenset({"describe", "haar", "inspect", "simulate", "test", "theory", "transform"})
LONG_QUICK_INPUT = 1_000_000

# Looked up once, since a small call takes ten microseconds in all.
_FLAG, _MODEL, _TABLE = OptionKind.flag, OptionKind.model, OptionKind.table
_NUMBERS, _SEQUENCES = (int, float), (tuple, list)


@dataclass(frozen=True, slots=True)
class Description:
    input: str
    options: dict[str, tuple[str, OptionKind, bool]]
    """For each keyword, the option's name, its kind and whether it is a list."""


@cache
def description(command: str) -> Description:
    found = _core.describe(command)
    listed = found["subject"] + found["options"] + found["common_options"]
    return Description(found["input"], {each.keyword: (each.name, each.kind, each.is_list) for each in listed})


def _text_of(value: Any) -> str:
    kind = type(value)
    if kind is int or kind is float or isinstance(value, str):
        return str(value)
    if kind is bool or kind is np.bool_:
        return "yes" if value else "no"
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


def _items_of(value: Any) -> list[str] | None:
    """A collection's items, or None for a single value. A dict gives NAME:VALUE, or NAME:VALUE:VALUE for a list."""
    if type(value) not in _SEQUENCES and (isinstance(value, str) or not np.iterable(value)):
        return None
    if isinstance(value, dict):
        return [":".join([str(key), *(_items_of(item) or [_text_of(item)])]) for key, item in value.items()]
    return [_text_of(item) for item in value]


class Call:
    """A command's options as the engine takes them."""

    __slots__ = ("command", "lists", "model", "options", "path", "sources", "tables")

    def __init__(self, command: str, keywords: dict[str, Any]) -> None:
        self.command = command
        self.options: dict[str, str] = {}
        self.lists: dict[str, list[str]] = {}
        self.sources: dict[str, Source] = {}
        self.tables: dict[str, list[Column]] = {}
        self.model: Fitted | None = None
        self.path: str | None = None
        known = description(command).options
        for keyword, value in keywords.items():
            if keyword not in known:
                raise TypeError(f"{command}() got an unexpected keyword argument {keyword!r}")
            name, kind, is_list = known[keyword]
            if kind is _FLAG:
                if value:
                    self.options[name] = ""
            elif type(value) is str or (type(value) in _NUMBERS and kind is not _TABLE):
                self.options[name] = str(value)
            elif kind is _MODEL and isinstance(value, Fitted):
                self.options[name], self.model = "the model", value
            elif kind is _TABLE and not isinstance(value, str | os.PathLike):
                self.options[name] = "the frame"
                self._add(name, read_source(value))
            else:
                self._set(name, value, is_list)

    def _set(self, option: str, value: Any, is_list: bool) -> None:
        items = _items_of(value)
        self.options[option] = _text_of(value) if items is None else ",".join(items)
        if is_list and items is not None:
            self.lists[option] = items

    def _add(self, option: str, source: Source) -> None:
        self.sources[option], self.tables[option] = source, source.columns

    def read(self, data: Any) -> None:
        if type(data) is not np.ndarray and isinstance(data, str | os.PathLike):
            self.path = os.fsdecode(data)
            return
        ids = self.lists.get("id") or [self.options.get("id", "unique_id")]
        source = read_source(data, Wanted(tuple(ids), self.options.get("time"), self.options.get("resample")))
        self._add("", source)
        if source.bare and description(self.command).input == "series" and "time" not in self.options:
            self.options["time"] = "none"
            if len(source.columns) > 1 and not {"value", "id", "regressors"} & self.options.keys():
                self._set("value", range(1, len(source.columns) + 1), True)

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
        models = None if self.model is None else self.model._model_file()
        watch = Watch(progress)
        arguments = self.command, self.options, self.lists, self.tables, self.path, models, keep, watch.tick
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

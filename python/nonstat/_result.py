"""What a command gives besides a frame."""

import html
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from nonstat import _core
from nonstat._frames import Style

MOST_SHOWN = 6


class NonstatWarning(UserWarning):
    """Something that the engine skipped, assumed or doubts."""


class SeriesFailedWarning(NonstatWarning):
    """Some series of a panel have no result. The others do."""


class Result(Mapping[str, Any]):
    """All that a command found, under the names of its JSON.

    For one series, the fields are items and attributes: `result["p_value"]` or `result.p_value`. For a panel, the
    items are the series' ids, each with a dict of fields. Tables are frames of the caller's kind.
    """

    notices: list[str]
    """What was skipped, assumed or doubted."""
    notice_codes: list[str]
    """The kind of each of `notices`, for code to branch on."""
    failures: dict[str, str]
    """Why each series without a result has none."""

    def __init__(
        self, outcome: _core.Outcome, style: Style, notices: list[str], codes: list[str], failures: dict[str, str]
    ) -> None:
        self._outcome: _core.Outcome | None = outcome
        self._style = style
        self._made: dict[str, Any] = {}
        self._count = len(outcome)
        self.notices = notices
        self.notice_codes = codes
        self.failures = failures

    def _once(self, name: str, make: Callable[[_core.Outcome], Any]) -> Any:
        """Not cached_property, whose lock in Python 3.11 may be held at a fork."""
        if name not in self._made and self._outcome is not None:
            self._made[name] = make(self._outcome)
        return self._made[name]

    @property
    def table(self) -> Any:
        """The frame that the command's CSV holds."""
        return self._once("table", lambda outcome: self._style.frame(outcome.columns()))

    @property
    def series(self) -> dict[str, dict[str, Any]]:
        """The fields of each series by its id, whether there are many or one."""
        return self._once("series", lambda outcome: outcome.fields(self._style.frame))

    @property
    def notice_data(self) -> list[dict[str, Any]]:
        """Each of `notices` as a dict: code, sentence, series, time, line, column and values."""
        return self._once("notices", _core.Outcome.notices)

    @property
    def _text(self) -> str:
        more = self._count - len(self.failures) - MOST_SHOWN
        ending = f"\n\n... and {more} more series; see .table" if more > 0 else ""
        return self._once("text", _core.Outcome.text).rstrip() + ending

    @property
    def _items(self) -> dict[str, Any]:
        return self.series if self._count > 1 else next(iter(self.series.values()))

    def svg(self) -> str | None:
        """The command's plot, if it has one. A pickled result leaves it behind, with the data that it shows."""
        return None if self._outcome is None else self._outcome.svg()

    def __getitem__(self, name: Any) -> Any:
        return self._items[str(name)]

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in (items := self._items):
            return items[name]
        if self._count > 1:
            raise AttributeError(f"the result holds {self._count} series; use result.table or result[id][{name!r}]")
        raise AttributeError(f"the result has no {name!r}; it has {', '.join(self._items)}")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *(self._items if self._count == 1 else ())]

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        from base64 import b64encode

        svg = self.svg()
        # As an image, the plot's styles cannot reach the notebook's page.
        plot = f'<img alt="Plot" src="data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}">' if svg else ""
        return f"<div>{plot}<pre>{html.escape(self._text)}</pre></div>"

    def __getstate__(self) -> dict[str, Any]:
        made = self._made
        if self._outcome is not None:
            made = {"table": self.table, "series": self.series, "notices": self.notice_data}
            made["text"] = self._once("text", _core.Outcome.text)
        return vars(self) | {"_outcome": None, "_made": made, "_style": replace(self._style, labels=None)}


class Fitted(Result):
    """A result that holds its models, which commands take as `from_`."""

    _models: str = ""

    def _model_file(self) -> str:
        """Made at its first use, since that can take longer than the fit."""
        if not self._models and self._outcome is not None:
            self._models = self._outcome.models()
        return self._models

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_models": self._model_file()}

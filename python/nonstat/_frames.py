"""The engine's columns to the caller's kind of frame. python/binding/documents.hpp gives their forms."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from nonstat._climate_dates import ClimateCalendar
from nonstat._columns import Column, Kind, Source

STRIP = 4096
"""The rows of a structured array that are filled together, while they are in the cache."""
ELAPSED = "elapsed"
TIME_COLUMNS = ("ds", "cutoff", "start", "end")


@dataclass(slots=True)
class Style:
    """How to give tables back: the kind of frame, and the types that the input's ids and dates had."""

    kind: Kind
    ids: Any = None
    date_type: Any = None
    """A narwhals type, or ELAPSED."""
    period: Any = None
    zone: str | None = None
    labels: dict[str, Any] | None = None
    """Columns of dates that the engine passes through as text."""

    def frame(self, columns: list[Column]) -> Any:
        if self.date_type == ELAPSED:
            columns = [
                (name, "plain", cells.view("timedelta64[us]")) if form == "wall" else (name, form, cells)
                for name, form, cells in columns
            ]
        if self.kind == "numpy":
            return _structured(columns)
        if self.kind == "pandas":
            return self._pandas(columns)
        import narwhals as nw

        backend: Any = "pyarrow" if self.kind == "arrow" else self.kind
        series = {name: self._series(name, form, cells, backend) for name, form, cells in columns}
        return nw.from_dict(series, backend=backend).to_native()

    def _pandas(self, columns: list[Column]) -> Any:
        import pandas as pd

        arrays = {}
        for name, form, cells in columns:
            numbers = form == "plain" and type(cells) is not list
            climate = isinstance(self.period, ClimateCalendar)
            if climate and (numbers and name in TIME_COLUMNS if self.period.as_years else form == "wall"):
                arrays[name] = self.period.restore(cells)
                continue
            if numbers:
                arrays[name] = cells
                continue
            series = self._series(name, form, cells, "pandas").to_native()
            periodic = form == "wall" and self.period is not None
            arrays[name] = (series.dt.to_period(self.period) if periodic else series).reset_index(drop=True)
        return pd.DataFrame(arrays, copy=False)

    def _series(self, name: str, form: str, cells: Any, backend: Any) -> Any:
        import narwhals as nw

        if form == "ids":
            names, counts = cells
            return self._typed_ids(names, backend)[np.repeat(np.arange(len(names)), counts)]
        if form != "plain":
            return self._dates(nw.new_series(name, cells.view("datetime64[us]"), backend=backend), form)
        if isinstance(cells, list):
            if self.labels and name in self.labels and len(self.labels[name]) == len(cells):
                return self.labels[name]
            return nw.new_series(name, _uniform(cells), backend=backend)
        series = nw.new_series(name, cells, backend=backend)
        return series.fill_nan(None) if cells.dtype.kind == "f" and np.isnan(cells).any() else series

    def _typed_ids(self, names: list[str], backend: Any) -> Any:
        import narwhals as nw

        if self.ids is not None:
            ids = nw.from_native(self.ids, series_only=True)
            places = dict(zip(map(str, ids.to_list()), range(len(ids)), strict=True))
            if places.keys() >= set(names):
                return ids[np.fromiter(map(places.__getitem__, names), np.int64, len(names))]
        return nw.new_series("unique_id", names, backend=backend)

    def _dates(self, series: Any, form: str) -> Any:
        import narwhals as nw

        if form == "utc":
            series = series.dt.replace_time_zone("UTC").dt.convert_time_zone(self.zone or "UTC")
        if self.date_type == nw.Date and form == "wall":
            return series.cast(nw.Date)
        if self.date_type == nw.Datetime:
            return series.cast(nw.Datetime(self.date_type.time_unit, series.dtype.time_zone))
        return series


def style_of(source: Source, kind: Kind, options: dict[str, str]) -> Style:
    style = Style(kind, zone=options.get("time-zone"))
    if source.elapsed:
        style.date_type = ELAPSED
    elif source.dates:
        dates = source.dates.get(options.get("time", "ds"), next(iter(source.dates.values())))
        style.date_type = dates.dtype
        style.zone = style.zone or getattr(dates.dtype, "time_zone", None)
    if kind == source.kind:
        style.ids = source.ids
        style.period = (
            source.period if "resample" not in options or isinstance(source.period, ClimateCalendar) else None
        )
    return style


def _uniform(cells: list[Any]) -> list[Any]:
    """The cells in one type, since a field may be a number for one series and a word for another."""
    types = set(map(type, cells)) - {type(None)}
    if len(types) < 2:
        return cells
    common = str if str in types else float
    return [None if cell is None else common(cell) for cell in cells]


def _array(form: str, cells: Any) -> Any:
    if form == "ids":
        return np.array(cells[0]).repeat(cells[1])
    if form != "plain":
        return cells.view("datetime64[us]")
    cells = _uniform(cells)
    gap = "" if any(isinstance(cell, str) for cell in cells) else np.nan
    return np.array([gap if cell is None else cell for cell in cells])


def _structured(columns: list[Column]) -> Any:
    arrays, fields = [], []
    for name, form, cells in columns:
        array = cells if form == "plain" and type(cells) is not list else _array(form, cells)
        arrays.append(array)
        fields.append((name, array.dtype))
    table = np.empty(len(arrays[0]) if arrays else 0, fields)
    for first in range(0, len(table), STRIP):
        strip = table[first : first + STRIP]
        for (name, _), array in zip(fields, arrays, strict=True):
            strip[name] = array[first : first + STRIP]
    return table

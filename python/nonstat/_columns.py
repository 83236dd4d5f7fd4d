"""Arrays and data frames to the columns that the engine views. python/binding/inputs.hpp gives their forms."""

import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

Kind = Literal["numpy", "pandas", "polars", "arrow"]
Column = tuple[Any, ...]

ARRAYS = np.ndarray, list, tuple, range
NO_OFFSETS = np.empty(0, np.int32)


@dataclass(slots=True)
class Source:
    """An input's columns, and what is needed to answer in its own types."""

    kind: Kind
    columns: list[Column] = field(default_factory=list)
    rows: int = 0
    bare: bool = False
    """An array without column names."""
    ids: Any = None
    """The distinct ids, as a series of the input's library and type."""
    dates: dict[str, Any] = field(default_factory=dict)
    """The columns of dates, as narwhals series."""
    period: Any = None
    """The frequency of pandas periods, if the dates were periods."""


def is_from(data: object, package: str, *classes: str) -> bool:
    """Whether `data` is of one of the package's classes, without importing the package."""
    module = sys.modules.get(package)
    return module is not None and isinstance(data, tuple(getattr(module, name) for name in classes))


def read_source(data: Any, id_column: str | None = None) -> Source:
    if isinstance(data, ARRAYS):
        return _from_array(np.asanyarray(data))
    if isinstance(data, Mapping):
        return _from_arrays({str(name): np.asanyarray(values) for name, values in data.items()}, id_column)
    if is_from(data, "pandas", "DataFrame", "Series", "Index"):
        return _from_pandas(data, id_column)
    if is_from(data, "polars", "DataFrame", "Series"):
        return _from_frame(data if hasattr(data, "columns") else data.to_frame(data.name or "y"), "polars", id_column)
    if is_from(data, "polars", "LazyFrame"):
        return _from_frame(data.collect(), "polars", id_column)
    if is_from(data, "pyarrow", "Table", "RecordBatch"):
        return _from_frame(sys.modules["pyarrow"].table(data), "arrow", id_column)
    if is_from(data, "pyarrow", "Array", "ChunkedArray"):
        return _from_frame(sys.modules["pyarrow"].table({"y": data}), "arrow", id_column)
    raise TypeError(
        f"cannot read a {type(data).__name__}; give a path, an array, a dict of arrays, a pandas or Polars frame, "
        "an Arrow table or an xarray DataArray"
    )


def _from_array(array: Any) -> Source:
    if array.dtype.names:
        return _from_arrays({name: array[name] for name in array.dtype.names}, None)
    if array.ndim == 1:
        return Source("numpy", [_array_column("y", array)], len(array), bare=True)
    if array.ndim != 2:
        raise ValueError(f"the array has {array.ndim} dimensions; give one, or two with a row for each time")
    return Source("numpy", [_array_column("", column) for column in _by_columns(array).T], len(array), bare=True)


def _by_columns(array: Any) -> Any:
    """In strips that stay in the cache: a column at a time would fetch a line of memory for each value."""
    if type(array) is not np.ndarray or array.dtype.kind not in "fiub" or array.flags.f_contiguous:
        return array
    turned = np.empty(array.shape, order="F")
    for first in range(0, len(array), 64):
        turned[first : first + 64] = array[first : first + 64]
    return turned


def _from_arrays(arrays: dict[str, Any], id_column: str | None) -> Source:
    source = Source("numpy")
    for name, array in arrays.items():
        if array.ndim != 1:
            raise ValueError(f'column "{name}" has {array.ndim} dimensions; give it one')
        source.columns.append(_array_column(name, array, as_text=name == (id_column or "unique_id")))
        source.rows = len(array)
    return source


def _array_column(name: str, array: Any, as_text: bool = False) -> Column:
    if array.dtype.kind in "fiub" and not as_text:
        if type(array) is not np.ndarray and isinstance(array, np.ma.MaskedArray):
            array = np.ma.filled(array.astype(np.float64), np.nan)
        return name, "numbers", np.ascontiguousarray(array, np.float64)
    if array.dtype.kind == "M":
        return name, "instants", array.astype("datetime64[us]").view(np.int64), "", NO_OFFSETS
    return name, "texts", _words(array.tolist()), np.ones(len(array), np.int64)


def _words(cells: list[Any]) -> list[str]:
    return ["" if cell is None else str(cell) for cell in cells]


def _from_pandas(data: Any, id_column: str | None) -> Source:
    """Levels of the index become columns if they have names or hold dates."""
    import pandas as pd

    if isinstance(data, pd.Index):
        data = pd.Series(data)
    if isinstance(data, pd.Series):
        if data.index.name is None and data.index.dtype.kind == "i" and not _counts_rows(data.index):
            data = data.rename_axis("ds")
        data = data.to_frame("y" if data.name is None else data.name)
    if not data.columns.is_unique:
        raise ValueError(f'two columns are named "{data.columns[data.columns.duplicated()][0]}"; rename one')
    columns = {}
    for level, name in enumerate(data.index.names):
        values = data.index.get_level_values(level)
        if name is None and isinstance(values, pd.DatetimeIndex | pd.PeriodIndex):
            name = "ds"
        elif name is None and level == 0 and data.index.nlevels > 1:
            name = "unique_id"
        if name is not None and name not in data.columns:
            columns[str(name)] = pd.Series(values)
    columns |= {str(name): values for name, values in data.items()}
    source = Source("pandas", rows=len(data))
    for name, values in columns.items():
        if isinstance(values.dtype, np.dtype) and values.dtype.kind in "fiub" and name != (id_column or "unique_id"):
            source.columns.append(_array_column(name, values.to_numpy()))
            continue
        import narwhals as nw

        if isinstance(values.dtype, pd.PeriodDtype):
            source.period, values = values.dt.freq, values.dt.to_timestamp()
        elif dateutil_zone := re.search(r"tzfile\('(?:.*zoneinfo/)?(.+)'\)", repr(getattr(values.dtype, "tz", ""))):
            values = values.dt.tz_convert(dateutil_zone[1])
        _add_series(source, nw.from_native(pd.Series(values.array, name=name, copy=False), series_only=True), id_column)
    return source


def _counts_rows(index: Any) -> bool:
    """False for whole numbers that rise and say more than the order of the rows, such as years or steps with gaps."""
    rising = len(index) > 0 and index.is_monotonic_increasing and index.is_unique
    return not rising or (index[0] == 0 and index[-1] == len(index) - 1)


def _from_frame(native: Any, kind: Kind, id_column: str | None) -> Source:
    import narwhals as nw

    frame = nw.from_native(native, eager_only=True)
    source = Source(kind, rows=len(frame))
    for series in frame.iter_columns():
        _add_series(source, series, id_column)
    return source


def _add_series(source: Source, series: Any, id_column: str | None) -> None:
    import narwhals as nw

    name, dtype = series.name, series.dtype
    if name == (id_column or "unique_id"):
        heads, column = _text_column(series)
        source.ids = (heads if dtype == nw.Object else heads.unique()).to_native()
    elif dtype in (nw.Datetime, nw.Date):
        source.dates[name], column = series, _date_column(series)
    elif dtype.is_numeric() or dtype == nw.Boolean:
        column = name, "numbers", np.ascontiguousarray(series.cast(nw.Float64).to_numpy(), np.float64)
    else:
        column = _text_column(series)[1]
    source.columns.append(column)


def _text_column(series: Any) -> tuple[Any, Column]:
    """The first cell of each run of equal cells, and the column. A sorted panel has one run for each series."""
    absent = series.is_null().to_numpy()
    changes = np.ones(len(series), bool)
    if len(series) > 1:
        changes[1:] = (series[1:] != series[:-1]).fill_null(True).to_numpy()
    starts = np.flatnonzero(changes)
    heads = series[starts]
    words = _words(heads.to_list())
    for run in np.flatnonzero(absent[starts]):
        words[run] = ""
    return heads, (series.name, "texts", words, np.diff(starts, append=len(series)))


def _date_column(series: Any) -> Column:
    import narwhals as nw

    zone = getattr(series.dtype, "time_zone", None) or ""
    if zone:
        series = series.dt.convert_time_zone("UTC").dt.replace_time_zone(None)
    elif series.dtype == nw.Date:
        series = series.cast(nw.Datetime("us"))
    micros = np.ascontiguousarray(series.to_numpy(), "datetime64[us]").view(np.int64)
    if fixed := re.fullmatch(r"UTC|(?:UTC)?([+-])(\d\d):(\d\d)", zone):
        sign, hours, minutes = fixed.groups("0")
        offset = (int(hours) * 3600 + int(minutes) * 60) * (-1 if sign == "-" else 1)
        return series.name, "instants", micros, "", np.full(len(micros), offset, np.int32)
    return series.name, "instants", micros, zone, NO_OFFSETS

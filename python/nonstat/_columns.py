"""Arrays and data frames to the columns that the engine views. python/binding/inputs.hpp gives their forms."""

import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from nonstat._arrays import as_floats
from nonstat._climate_dates import read_climate_dates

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
    """The frequency of pandas periods, if the dates were periods; or the ClimateCalendar of cftime's dates."""
    elapsed: bool = False
    """The times are durations. The engine has them as dates from the start of 1970."""


@dataclass(frozen=True, slots=True)
class Wanted:
    """What the call's keywords say of how columns are to be read."""

    ids: tuple[str, ...] = ("unique_id",)
    time: str | None = None
    resample: str | None = None

    def is_time(self, name: str, otherwise: bool) -> bool:
        return name == self.time if self.time else name == "ds" or otherwise


NOTHING_NAMED = Wanted()


def is_from(data: object, package: str, *classes: str) -> bool:
    """Whether `data` is of one of the package's classes, without importing the package."""
    module = sys.modules.get(package)
    return module is not None and isinstance(data, tuple(getattr(module, name) for name in classes))


def read_source(data: Any, wanted: Wanted = NOTHING_NAMED) -> Source:
    if isinstance(data, ARRAYS):
        return _from_array(_as_array(data), wanted)
    if isinstance(data, Mapping):
        return _from_arrays({str(name): _as_array(values) for name, values in data.items()}, wanted)
    if is_from(data, "pandas", "DataFrame", "Series", "Index"):
        return _from_pandas(data, wanted)
    if is_from(data, "polars", "DataFrame", "Series"):
        return _from_frame(data if hasattr(data, "columns") else data.to_frame(data.name or "y"), "polars", wanted)
    if is_from(data, "polars", "LazyFrame"):
        return _from_frame(data.collect(), "polars", wanted)
    if is_from(data, "pyarrow", "Table", "RecordBatch"):
        return _from_frame(sys.modules["pyarrow"].table(data), "arrow", wanted)
    if is_from(data, "pyarrow", "Array", "ChunkedArray"):
        return _from_frame(sys.modules["pyarrow"].table({"y": data}), "arrow", wanted)
    raise TypeError(
        f"cannot read a {type(data).__name__}; give a path, an array, a dict of arrays, a pandas or Polars frame, "
        "an Arrow table or an xarray DataArray"
    )


def _as_array(data: Any) -> Any:
    """A plain or a masked array. Other subclasses, such as np.matrix, index in ways of their own."""
    if type(data) is np.ndarray or not is_from(data, "numpy.ma", "MaskedArray"):
        return np.asarray(data)
    return np.ma.array(np.asarray(data.data), mask=np.asarray(data.mask))


def _from_array(array: Any, wanted: Wanted) -> Source:
    if array.dtype.names:
        return _from_arrays({name: array[name] for name in array.dtype.names}, wanted)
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


def _from_arrays(arrays: dict[str, Any], wanted: Wanted) -> Source:
    source = Source("numpy")
    dated = any(array.dtype.kind == "M" for array in arrays.values())
    for name, array in arrays.items():
        if array.ndim != 1:
            raise ValueError(f'column "{name}" has {array.ndim} dimensions; give it one')
        if array.dtype.kind == "m" and wanted.is_time(name, not source.columns and not dated):
            source.elapsed, array = True, array + np.datetime64(0, "us")
        elif _holds(array, "cftime", "datetime"):
            array = read_climate_dates(array, wanted.resample)[0]
        source.columns.append(_array_column(name, array, as_text=name in wanted.ids))
        source.rows = len(array)
    return source


def _array_column(name: str, array: Any, as_text: bool = False) -> Column:
    if array.dtype.kind in "fiub" and not as_text:
        return name, "numbers", np.ascontiguousarray(as_floats(array))
    if array.dtype.kind == "M":
        dates = array if type(array) is np.ndarray else array.filled(np.datetime64("NaT", "us"))
        return name, "instants", dates.astype("datetime64[us]").view(np.int64), "", NO_OFFSETS
    return name, "texts", _words(array.tolist()), np.ones(len(array), np.int64)


def _holds(array: Any, package: str, *classes: str) -> bool:
    """Whether an array of objects starts with one of the package's classes."""
    return array.dtype == object and is_from(
        next((cell for cell in array if not _is_null(cell)), None), package, *classes
    )


def _is_null(cell: object) -> bool:
    return cell is None or (isinstance(cell, float) and cell != cell)


def _unreadable_column(name: str, what: object, rows: int) -> Column:
    """One word for all the rows, so that the column is no trouble unless it is chosen."""
    return name, "texts", [f"<{what}>"], np.full(1, rows, np.int64)


def _words(cells: list[Any]) -> list[str]:
    return ["" if cell is None else str(cell) for cell in cells]


def _from_pandas(data: Any, wanted: Wanted) -> Source:
    """Levels of the index become columns if they have names or hold times."""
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
    dated = any(dtype.kind == "M" or isinstance(dtype, pd.PeriodDtype) for dtype in data.dtypes)
    for level, name in enumerate(data.index.names):
        values = data.index.get_level_values(level)
        holds_dates = isinstance(values, pd.DatetimeIndex | pd.PeriodIndex) or _holds(values, "cftime", "datetime")
        dated |= holds_dates
        if name is None and (holds_dates or (isinstance(values, pd.TimedeltaIndex) and not dated)):
            name = "ds"
        elif name is None and level == 0 and data.index.nlevels > 1:
            name = "unique_id"
        if name is not None and name not in data.columns:
            columns[str(name)] = pd.Series(values)
    columns |= {str(name): values for name, values in data.items()}
    source = Source("pandas", rows=len(data))
    for name, values in columns.items():
        if isinstance(values.dtype, np.dtype) and values.dtype.kind in "fiub" and name not in wanted.ids:
            source.columns.append(_array_column(name, values.to_numpy()))
            continue
        if _holds(values, "cftime", "datetime"):
            times, source.period = read_climate_dates(values.to_numpy(), wanted.resample)
            source.columns.append(_array_column(name, times))
            continue
        if _holds(values, "builtins", "list", "dict", "set") or _holds(values, "numpy", "ndarray"):
            source.columns.append(_unreadable_column(name, "collection", len(values)))
            continue
        import narwhals as nw

        if isinstance(values.dtype, pd.PeriodDtype):
            source.period, values = values.dt.freq, values.dt.to_timestamp()
        elif dateutil_zone := re.search(r"tzfile\('(?:.*zoneinfo/)?(.+)'\)", repr(getattr(values.dtype, "tz", ""))):
            values = values.dt.tz_convert(dateutil_zone[1])
        series = nw.from_native(pd.Series(values.array, name=name, copy=False), series_only=True)
        _add_series(source, series, wanted, dated)
    return source


def _counts_rows(index: Any) -> bool:
    """False for whole numbers that rise and say more than the order of the rows, such as years or steps with gaps."""
    rising = len(index) > 0 and index.is_monotonic_increasing and index.is_unique
    return not rising or (index[0] == 0 and index[-1] == len(index) - 1)


def _from_frame(native: Any, kind: Kind, wanted: Wanted) -> Source:
    import narwhals as nw

    frame = nw.from_native(native, eager_only=True)
    source = Source(kind, rows=len(frame))
    dated = any(dtype in (nw.Datetime, nw.Date) for dtype in frame.schema.values())
    for series in frame.iter_columns():
        _add_series(source, series, wanted, dated)
    return source


def _add_series(source: Source, series: Any, wanted: Wanted, dated: bool) -> None:
    """`dated` says whether any column of the frame holds dates."""
    import narwhals as nw

    name, dtype = series.name, series.dtype
    if dtype.is_nested() or (dtype in (nw.Binary, nw.Unknown) and name not in wanted.ids and source.kind != "pandas"):
        column = _unreadable_column(name, dtype, len(series))
    elif wanted.ids == (name,):
        heads, column = _text_column(series)
        source.ids = (heads if dtype == nw.Object else heads.unique()).to_native()
    elif dtype in (nw.Datetime, nw.Date):
        source.dates[name], column = series, _date_column(series)
    elif dtype == nw.Duration and wanted.is_time(name, not source.columns and not dated):
        source.elapsed, column = True, _array_column(name, series.to_numpy() + np.datetime64(0, "us"))
    elif (dtype.is_numeric() or dtype == nw.Boolean) and not (dtype.is_integer() and name in wanted.ids):
        column = name, "numbers", np.ascontiguousarray(_floats(series, source.kind), np.float64)
    else:
        column = _text_column(series)[1]
    source.columns.append(column)


def _floats(series: Any, kind: Kind) -> Any:
    import narwhals as nw

    # Arrow would refuse to round an integer beyond 2**53.
    return (series.to_native().cast("float64", safe=False) if kind == "arrow" else series.cast(nw.Float64)).to_numpy()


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

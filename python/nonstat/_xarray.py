"""xarray fields: every point of the dimensions other than time is a series, or for `eof` a place."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from nonstat._call import description
from nonstat._result import Result

Runner = Callable[[str, Any, dict[str, Any]], Any]
"""Runs a command on a frame or an array."""


def run_on_xarray(command: str, data: Any, keywords: dict[str, Any], run_here: Runner) -> Any:
    if isinstance(data, xr.Dataset):
        names = [keywords.pop("value")] if "value" in keywords else list(data.data_vars)
        if len(names) != 1:
            raise ValueError(f"the Dataset has the variables {', '.join(names)}; choose one with value=")
        data = data[names[0]]
    if command == "krige":
        return _krige(data, keywords, run_here)
    if command != "eof" and description(command).input != "series":
        return run_here(command, data.values, keywords)
    field = data.transpose(_time_dimension(data, keywords.pop("time", None)), ...)
    return _eof(field, keywords, run_here) if command == "eof" else _each_point(command, field, keywords, run_here)


def _time_dimension(field: Any, given: str | None) -> Any:
    if given is not None and given not in field.dims:
        raise ValueError(f"time has {given!r}; give one of the dimensions {', '.join(field.dims)}")
    dated = (name for name in field.dims if name == "time" or _holds_times(field.get_index(name)))
    return given or next(dated, field.dims[0])


def _holds_times(index: Any) -> bool:
    return isinstance(index, pd.DatetimeIndex | pd.TimedeltaIndex | xr.CFTimeIndex)


def _krige(field: Any, keywords: dict[str, Any], run_here: Runner) -> Any:
    """Fills the field's gaps, unless told where to estimate."""
    points = field.to_dataframe(name="value")[["value"]].reset_index()
    keywords = {"coords": list(field.dims), "value": "value"} | keywords
    if not {"at", "grid", "leave_one_out"} & keywords.keys():
        keywords["at"] = points[list(field.dims)]
    result = run_here("krige", points.dropna(), keywords)
    return result.set_index(list(field.dims)).to_xarray() if isinstance(result, pd.DataFrame) else result


def _eof(field: Any, keywords: dict[str, Any], run_here: Runner) -> Result:
    """`weights` and `latitudes` may be DataArrays over some of the dimensions of space."""
    time, space = field.dims[0], field.isel({field.dims[0]: 0}, drop=True)
    for keyword, value in keywords.items():
        if isinstance(value, xr.DataArray) and keyword == "project":
            keywords[keyword] = value.transpose(*field.dims).values.reshape(-1, space.size)
        elif isinstance(value, xr.DataArray):
            keywords[keyword] = value.broadcast_like(space).transpose(*space.dims).values.ravel()
    result: Result = run_here("eof", field.values.reshape(len(field), -1), {"frame": "pandas"} | keywords)
    (fields,) = result.series.values()
    mode = {"mode": np.arange(1, len(fields["eigenvalues"]) + 1)}
    modes = fields["modes"].reshape(-1, *space.shape)
    fields["modes"] = xr.DataArray(modes, {**space.coords, **mode}, ("mode", *space.dims))
    fields["scores"] = xr.DataArray(fields["scores"], {time: field[time], **mode}, (time, "mode"))
    fields["mean"] = space.copy(data=fields["mean"].reshape(space.shape))
    return result


def _each_point(command: str, field: Any, keywords: dict[str, Any], run_here: Runner) -> Any:
    """Points are numbered from 0 in row-major order. Those without any value, such as land, are left out."""
    time, space = field.dims[0], field.dims[1:]
    values = field.values.reshape(len(field), -1).T
    points = np.flatnonzero(~np.isnan(values).all(axis=1))
    times = field.get_index(time)
    long = pd.DataFrame(
        {
            "unique_id": points.repeat(len(times)),
            "ds": times[np.tile(np.arange(len(times)), len(points))],
            "y": values[points].ravel(),
        }
    )
    result = run_here(command, long, keywords)
    if not isinstance(result, pd.DataFrame):
        return result
    keys = [name for name in ("cutoff", "ds") if name in result]
    if result.duplicated(["unique_id", *keys]).any():
        return result
    dataset = result.set_index(["unique_id", *keys]).to_xarray().reindex(unique_id=range(len(values)))
    dataset = dataset.rename({"ds": time} if "ds" in keys else {}).assign_attrs(result.attrs)
    if not space:
        return dataset.squeeze("unique_id", drop=True)
    numbers = xr.DataArray(
        np.arange(len(values)).reshape(field.shape[1:]), field[0].drop_vars(time, errors="ignore").coords, space
    )
    return dataset.isel(unique_id=numbers).drop_vars("unique_id").transpose(..., *space)

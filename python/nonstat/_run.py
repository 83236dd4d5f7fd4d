"""Runs a command where its data are, and makes a frame or a Result of the outcome."""

from functools import partial
from typing import Any

import numpy as np

from nonstat import _core
from nonstat._call import Call
from nonstat._columns import is_from
from nonstat._result import Fitted, Result
from nonstat._warnings import report, sort_messages, texts_and_codes

FRAME_COMMANDS = frozenset({"backtest", "forecast", "haar", "krige", "simulate", "smooth", "transform"})
MODEL_COMMANDS = frozenset({"fit", "update"})


def run(command: str, given: dict[str, Any], result_type: type[Result] = Result) -> Any:
    """Runs a command with the arguments of its function, where None is an argument that was left out."""
    keywords = {keyword: value for keyword, value in given.items() if value is not None}
    for keyword, value in keywords.pop("options", {}).items():
        if value is not None:
            keywords[keyword] = value
    data = keywords.pop("data", None)
    if type(data) is not np.ndarray:
        if isinstance(data, Fitted):
            keywords["from_"], data = data, None
        if is_from(data, "dask.dataframe", "DataFrame") or is_from(data, "pyspark.sql", "DataFrame"):
            from nonstat._engines import run_on_engine

            return run_on_engine(command, data, keywords)
        if is_from(data, "xarray", "DataArray", "Dataset"):
            from nonstat._xarray import run_on_xarray

            return run_on_xarray(command, data, keywords, partial(run_here, result_type=result_type))
    return run_here(command, data, keywords, result_type)


def run_here(command: str, data: Any, keywords: dict[str, Any], result_type: type[Result]) -> Any:
    kind, progress = keywords.pop("frame", None), keywords.pop("progress", None)
    wants_frame = not keywords.pop("full", False) and command in FRAME_COMMANDS
    call = Call(command, keywords)
    if data is not None:
        call.read(data)
    style = call.style(kind)
    wants_model = command in MODEL_COMMANDS
    outcome = call.run(_TABLE if wants_frame else _MODELS if wants_model else _DOCUMENTS, progress)
    messages = outcome.messages()
    notices, failures = sort_messages(messages, len(outcome) > 1) if messages else ([], {})
    said = report(notices, failures, len(outcome)) if messages else []
    if not wants_frame:
        return result_type(outcome, style, *texts_and_codes(notices), failures)
    frame = style.frame(outcome.columns())
    if style.kind == "pandas":
        frame.attrs["notices"], frame.attrs["notice_codes"] = texts_and_codes(said)
    return frame


_TABLE, _DOCUMENTS, _MODELS = _core.Keep.table, _core.Keep.documents, _core.Keep.models

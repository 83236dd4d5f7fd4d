"""forecast, backtest and test on Dask and Spark: shuffle by id, so that series are whole, and run each partition."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from operator import methodcaller
from typing import Any

import narwhals as nw

from nonstat import _core
from nonstat._call import Call
from nonstat._columns import is_from
from nonstat._result import NonstatWarning
from nonstat._warnings import Message, report, sort_messages, warnings_about

ENGINE_COMMANDS = ("forecast", "backtest", "test")
LOCAL_ONLY = ("from_", "save", "plot", "frame", "progress")
MESSAGE_COLUMNS = ("notices", "error", "notice_codes")
SAMPLED_ROWS = 100_000
BATCH_ROWS = 2_000_000


@dataclass(frozen=True)
class Job:
    """What is sent to the workers."""

    command: str
    keywords: dict[str, Any]
    id: str
    full: bool

    def attempt(self, part: Any, threads: int) -> tuple[Any, _core.Outcome]:
        call = Call(self.command, {"threads": threads} | self.keywords)
        call.read(part)
        outcome = call.run(_core.Keep.table, False)
        return call.style(None).frame(outcome.columns()), outcome

    def schema(self, ids: list[Any], rows_of: Callable[[list[Any]], Any]) -> Any:
        """An empty frame of the result's columns. A trial on a few series finds them, and checks the options."""
        if not ids:
            raise ValueError("the data have no rows")
        for chosen in (ids[:4], ids):
            sample = rows_of(chosen)
            table, outcome = self.attempt(sample, 1)
            if len(table):
                break
        else:
            report([], sort_messages(outcome.messages(), True)[1], len(outcome))
        frame = nw.from_native(table, eager_only=True).head(0)
        given = nw.from_native(sample, eager_only=True).schema
        counts_steps = given.get(self.keywords.get("time", "ds"), nw.Float64()).is_integer()
        # Another series may have a gap or a fraction where these have whole numbers.
        exact = ("unique_id", "ds", "cutoff") if counts_steps else ("unique_id",)
        loose = [name for name, kind in frame.schema.items() if kind.is_integer() and name not in exact]
        texts = [nw.lit(None, nw.String).alias(name) for name in MESSAGE_COLUMNS if self.full]
        return frame.with_columns(*(nw.col(name).cast(nw.Float64) for name in loose), *texts).to_native()

    def run(self, part: Any, schema: Any, threads: int, warn: Callable[[str, type[Warning]], None]) -> Any:
        """The result for a frame of whole series, in the columns of `schema`."""
        empty = nw.from_native(schema, eager_only=True)
        ids = nw.from_native(part, eager_only=True)[self.id].unique(maintain_order=True)
        try:
            table, outcome = self.attempt(part, threads)
            frame, messages = nw.from_native(table, eager_only=True), outcome.messages()
        except ValueError as error:
            if len(ids) > 1:
                raise
            frame, messages = empty, [(str(ids[0]), str(error), None)]  # The failure of a lone series is raised.
        for text, _, category in warnings_about(*sort_messages(messages, True), len(ids)):
            warn(text, category)
        if extra := set(frame.columns) - set(empty.columns):
            warn(f"Columns that the first series lack were left out: {', '.join(sorted(extra))}.", NonstatWarning)
        frame = _conformed(frame, empty) if len(frame) else empty
        return (_with_messages(frame, ids, messages) if self.full else frame).to_native()


def _conformed(frame: Any, empty: Any) -> Any:
    """The frame with the columns and types of `empty`. The ids keep their own."""
    columns = [
        (nw.col(name) if name == "unique_id" else nw.col(name).cast(kind))
        if name in frame.columns
        else nw.lit(None, kind).alias(name)
        for name, kind in empty.schema.items()
    ]
    return frame.with_columns(*columns).select(empty.columns)


def _with_messages(frame: Any, ids: Any, messages: list[Message]) -> Any:
    """Fills the MESSAGE_COLUMNS, and adds a row for each series that failed."""
    said: dict[tuple[str, str], list[str]] = {}
    for series, text, code in messages:
        said.setdefault((series, "error" if code is None else "notices"), []).append(text)
        said.setdefault((series, "notice_codes"), []).extend([code] if code else [])
    names = [str(each).strip() for each in ids.to_list()]
    texts = {column: [" ".join(said.get((name, column), ())) for name in names] for column in MESSAGE_COLUMNS}
    by_series = ids.alias("unique_id").to_frame()
    by_series = by_series.with_columns(
        nw.new_series(column, cells, nw.String, backend=ids.implementation) for column, cells in texts.items()
    )
    return by_series.join(frame.drop(*MESSAGE_COLUMNS), on="unique_id", how="left").select(frame.columns)


def run_on_engine(command: str, data: Any, keywords: dict[str, Any]) -> Any:
    if command not in ENGINE_COMMANDS:
        raise ValueError(
            f"{command} takes no Dask or Spark frame, as {', '.join(ENGINE_COMMANDS)} do; collect it first"
        )
    for keyword in LOCAL_ONLY:
        if keyword in keywords:
            raise ValueError(f"{keyword} is for data in this process; leave it out with a Dask or Spark frame")
    full = keywords.pop("full", False)
    job = Job(command, keywords, keywords.setdefault("id", "unique_id"), full)
    on_dask = is_from(data, "dask.dataframe", "DataFrame")
    if on_dask and data.index.name == job.id:
        # Dask's own reset_index fails under a later filter on the id.
        whole, data = data.known_divisions, data.map_partitions(methodcaller("reset_index"), clear_divisions=True)
    else:
        whole = False
    if not isinstance(job.id, str) or job.id not in data.columns:
        raise ValueError(f"there is no column {job.id!r}; name the one that tells the series apart with id=")
    if keywords.get("time", "ds" if "ds" in data.columns else "none") == "none":
        raise ValueError("a distributed frame's rows have no order; name the column of times with time=")
    return _on_dask(job, data, whole) if on_dask else _on_spark(job, data)


def _on_dask(job: Job, data: Any, whole: bool) -> Any:
    distinct = data[job.id].dropna()
    ids = distinct.partitions[0].compute()[:SAMPLED_ROWS].unique().tolist() or distinct.unique().compute().tolist()
    schema = job.schema(ids, lambda chosen: data[data[job.id].isin(chosen)].compute().reset_index(drop=True))
    shuffled = data if whole else data.shuffle(job.id, ignore_index=True)
    return shuffled.map_partitions(_dask_partition, job, schema, meta=schema, clear_divisions=True)


def _dask_partition(part: Any, job: Job, schema: Any) -> Any:
    """A Dask task is granted one thread. Its warnings are passed on to the client."""
    from distributed import warn

    return job.run(part.reset_index(drop=True), schema, 1, warn) if len(part) else schema


def _on_spark(job: Job, data: Any) -> Any:
    from pyspark.sql.pandas.types import from_arrow_schema

    # Spark takes a dot in a name for a field of a struct, so it gets numbered columns.
    names = list(data.columns)
    data = data.toDF(*(f"c{place}" for place in range(len(names))))
    key = f"c{names.index(job.id)}"
    zone = data.sparkSession.conf.get("spark.sql.session.timeZone")

    ids = list(dict.fromkeys(row[0] for row in data.select(key).dropna().take(SAMPLED_ROWS)))
    schema = job.schema(ids, lambda chosen: _as_shown(data.where(data[key].isin(chosen)).toArrow(), names, zone))

    def partition(batches: Iterator[Any]) -> Iterator[Any]:
        from warnings import warn

        from pyspark import TaskContext

        for part in _whole_series(batches, key):
            result = job.run(_as_shown(part, names, zone), schema, TaskContext.get().cpus(), warn)
            yield from _in_zone(result.cast(schema.schema), "UTC").to_batches()

    # With a count, Spark does not merge partitions that are small in bytes but slow to fit.
    count = int(data.sparkSession.conf.get("spark.sql.shuffle.partitions"))
    grouped = data.repartition(count, data[key]).sortWithinPartitions(data[key])
    return grouped.mapInArrow(partition, from_arrow_schema(schema.schema, prefer_timestamp_ntz=True))


def _as_shown(table: Any, names: list[str], zone: str) -> Any:
    """Rows as the session shows them: Spark hands timestamps over in UTC, where local days are uneven."""
    fixed = re.fullmatch(r"(?:UTC?|GMT|Z)?(?:([+-])(\d\d?):?(\d\d)?)?", zone)
    if fixed:
        zone = f"{fixed[1]}{int(fixed[2]):02}:{fixed[3] or '00'}" if fixed[1] else "UTC"
    return _in_zone(table.rename_columns(names), zone)


def _in_zone(table: Any, zone: str) -> Any:
    import pyarrow as pa

    for place, field in enumerate(table.schema):
        if pa.types.is_timestamp(field.type) and field.type.tz:
            table = table.set_column(place, field.name, table.column(place).cast(pa.timestamp(field.type.unit, zone)))
    return table


def _whole_series(batches: Iterator[Any], id_column: str) -> Iterator[Any]:
    """Arrow batches that are sorted by id, regrouped into tables of about BATCH_ROWS rows that split no series."""
    import pyarrow as pa

    held: list[Any] = []
    rows = 0
    for batch in filter(len, batches):
        ids = batch[id_column]
        cut = ids.index(ids[-1]).as_py() if rows >= BATCH_ROWS else 0
        if cut > 0:
            yield pa.Table.from_batches([*held, batch[:cut]])
            held, rows, batch = [], 0, batch[cut:]
        held.append(batch)
        rows += len(batch)
    if held:
        yield pa.Table.from_batches(held)

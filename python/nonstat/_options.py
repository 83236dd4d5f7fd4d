"""The types of the commands' keywords."""

from collections.abc import Iterable
from typing import TypedDict

from nonstat._columns import Kind
from nonstat._progress import Progress

Numbers = float | str | Iterable[float]
Columns = str | int | Iterable[str | int]


class Options(TypedDict, total=False):
    """Keywords that the commands share. Those about reading are for the commands that read data.

    Attributes:
        frame: The kind of frame to return: numpy, pandas, polars or arrow. Default: that of the data. For a path or
            no data it is pandas where that is installed, and otherwise a NumPy structured array.
        progress: True or False, or a function of (done, total). Default: shown in a terminal or a notebook.
        threads: Default: all cores. Results do not depend on it.
        seed: For whatever is random. Default: a fixed seed.
        resample: Put the rows on a grid: hourly, daily, weekly, monthly, 15min, ..., or a number.
        aggregate: How `resample` combines the rows of one step: mean, sum or last.
        dates: day-first, month-first or year-first, for dates written as 01/02/03.
        time_zone: The local clock of the series, such as Europe/Berlin.
        block: yearly, quarterly or monthly, where one column mixes them.
        missing: Further markers of a missing value; "none" keeps numbers such as -999.
        decimal: The decimal mark of numbers given as text: point or comma.
        delimiter: What separates a file's cells.
        header: The line of a file that names the columns, or "none".
        sheet: A workbook's sheet, by name or number from 1.
        encoding: A file's encoding, as iconv names it.
    """

    frame: Kind
    progress: Progress
    threads: int
    seed: int
    resample: str | float
    aggregate: str
    dates: str
    time_zone: str
    block: str
    missing: str | float | Iterable[str | float]
    decimal: str
    delimiter: str
    header: int | str
    sheet: int | str
    encoding: str

# Written by tools/python_functions.py.
"""The types of the commands' keywords."""

from collections.abc import Iterable
from typing import Literal, TypedDict

from nonstat._columns import Kind
from nonstat._progress import Progress

Integers = int | str | Iterable[int]
Numbers = float | str | Iterable[float]
Labels = float | str | Iterable[float | str]
Columns = str | int | Iterable[str | int]


class Options(TypedDict, total=False):
    """Keywords that the commands share. Those about reading are for the commands that read data.

    Attributes:
        frame: The kind of frame to return: numpy, pandas, polars or arrow. Default: that of the data. For a path or
            no data it is pandas where that is installed, and otherwise a NumPy structured array.
        progress: True or False, or a function of (done, total). Default: shown in a terminal or a notebook.
        resample: Put the rows on a grid: hourly, daily, weekly, monthly, 15min, ..., or a number.
        aggregate (mean|sum|last): How `resample` combines the rows of one step. Default: mean.
        absent (missing|zero): What a time without a row means. Default: zero for small counts never 0.
        dates (day-first|month-first|year-first): The order in dates such as 01/02/03.
        time_zone: The local clock of the series, such as Europe/Berlin.
        block (yearly|quarterly|monthly): Which rows to read, where one column mixes frequencies.
        missing (TEXT): Further markers of a missing value; none keeps numbers such as -999.
        decimal (point|comma): The decimal mark. Default: from the numbers.
        delimiter: What separates cells: a character, tab or space. Default: from the file.
        header (N|none): The line that names the columns. Default: from the file.
        sheet: A workbook's sheet, by name or number from 1.
        encoding: The text's encoding, as iconv names it. Default: UTF-8.
        threads: Default: all cores. Results do not depend on it.
        seed: For whatever is random. Default: a fixed seed.
    """

    frame: Kind
    progress: Progress
    resample: str | float
    aggregate: Literal["mean", "sum", "last"]
    absent: Literal["missing", "zero"]
    dates: Literal["day-first", "month-first", "year-first"]
    time_zone: str
    block: Literal["yearly", "quarterly", "monthly"]
    missing: Labels
    decimal: Literal["point", "comma", ".", ","]
    delimiter: str
    header: int | Literal["none"]
    sheet: str | float
    encoding: str
    threads: int
    seed: int

"""What a job is. The jobs themselves are in jobs/."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl
from workers import GRETL, PYTHON, Dialect, R


@dataclass(frozen=True)
class Peer:
    name: str
    dialect: Dialect
    imports: str
    call: str
    """Timed. In Python and R its value is `r`."""
    answer: str
    """The numbers that it writes, and that are compared with ours."""
    setup: str
    """Runs once on each input, and counts as reading."""


def python(imports: str, call: str, answer: str = "r", setup: str = "") -> Peer:
    return Peer(imports.split()[1].split(".")[0], PYTHON, imports, call, answer, setup)


def r(package: str, call: str, answer: str = "r", setup: str = "") -> Peer:
    return Peer(f"R {package}", R, f"suppressMessages(library({package}))", call, answer, setup)


def gretl(call: str, answer: str, setup: str = "") -> Peer:
    return Peer("gretl", GRETL, "", call, answer, setup)


@dataclass(frozen=True)
class Job:
    name: str
    data: Callable[[np.random.Generator, int], pl.DataFrame] | None
    sizes: tuple[int, int]
    """Small and usual."""
    command: str
    """Without its file. {n} is the size, {half} its half, {side} its root; {folder} holds the input."""
    peers: tuple[Peer, ...] = ()
    answer: str = ""
    """Of Python's result `r`, if the peers should give the same."""
    tolerance: float = 1e-6
    """On the greatest difference, over the greatest size."""
    library: str = ""
    """A call in library_calls.cpp, in place of the command's. It gives the last number of the answer."""
    python: str = ""
    setup: str = ""
    """Of Python."""
    before: str = ""
    """A command that is run on the input first, untimed."""
    reads: str = ""
    """The extension of the file, if reading it is the job."""

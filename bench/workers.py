"""Interpreters that are fed a line at a time and timed from outside, so that one clock serves every language."""

import math
import os
import re
import select
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

from harness import ROOT

BATCH_SECONDS = 0.015


@dataclass(frozen=True)
class Dialect:
    """The templates of a language. `load` defines n and path; `read` defines d, y and X, whose columns are x1, ..."""

    program: tuple[object, ...]
    start: str
    load: str
    read: str
    repeat: str
    write: str
    echo: str


# Python and R start by freeing 16 MB, as nonstat does, so that glibc keeps as much freed memory for every program.
PYTHON = Dialect(
    (sys.executable, "-uWignore", "-c", "import sys\nfor line in sys.stdin: exec(line)"),
    start="import numpy as np, polars as pl; np.empty(2 << 20)",
    load="n, path, folder = {n}, '{path}', '{path.parent}'",
    read="d = pl.read_csv(path, null_values='NA', try_parse_dates=True); "
    "y = d['y'].to_numpy(writable=True) if 'y' in d else None; X = d.select(r'^x\\d+$').to_numpy(order='c')",
    repeat="for _ in range({count}): r = {call}",
    write="pl.DataFrame(np.atleast_1d(np.asarray({answer}, float))).write_csv('{path}', include_header=False)",
    echo="print('@done')",
)
OUR_PYTHON = replace(PYTHON, program=(ROOT / "build/venv/bin/python", *PYTHON.program[1:]))
R = Dialect(
    ("R", "--no-echo", "--vanilla"),
    # Compiling the loop around a call would take milliseconds. Packages are compiled already.
    start="options(warn = -1); compiler::enableJIT(0); data.table::setDTthreads(1); length(raw(2^24)); gc()",
    load="n = {n}; path = '{path}'; folder = '{path.parent}'",
    read="d = data.table::fread(path, data.table = FALSE); y = d$y; X = as.matrix(d[grep('^x[0-9]', names(d))])",
    repeat="for (. in 1:{count}) r = {call}",
    write="data.table::fwrite(as.data.frame(unclass({answer})), '{path}', col.names = FALSE)",
    echo="cat('@done\\n'); flush(stdout())",
)
GRETL = Dialect(
    ("stdbuf", "-o0", "gretlcli", "-q"),
    start="set verbose off",
    load="clear",
    read='open "{path}" --quiet\nsetobs 1 1 --special-time-series',
    repeat="loop {count}\n{call}\nendloop",
    write='matrix answer = {{{answer}}}\nscalar failed = mwrite(answer, "{path}", 0)',
    echo='printf "@%s\\n", "done"',  # It repeats its input.
)
LIBRARY = Dialect(
    (ROOT / "build/bench/library_runner",), "", "load {path}", "", "repeat {count} {call}", "write {path}", "echo"
)


class OutOfTime(Exception):
    pass


class Worker:
    """Raises RuntimeError, with what the interpreter said, if a statement fails."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self._messages = tempfile.TemporaryFile()  # noqa: SIM115
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(map(str, dialect.program), 0, stdin=pipe, stdout=pipe, stderr=self._messages)

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()
        self._messages.close()

    def cpu_seconds(self) -> float:
        return time.clock_gettime(~self._process.pid << 3 | 2)  # Linux's clock_getcpuclockid.

    def peak_megabytes(self) -> float:
        return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{self._process.pid}/status").read_text())[0]) / 1024

    def run(self, statements: str, limit: float = math.inf) -> float:
        """The CPU seconds that the statements took."""
        start, began, said = self.cpu_seconds(), time.monotonic(), b""
        self._process.stdin.write(f"{statements}\n{self.dialect.echo}\n".encode())
        while b"@done" not in said:
            if (used := self.cpu_seconds() - start) > limit:
                raise OutOfTime
            if time.monotonic() - began > 10 + 100 * used:
                raise RuntimeError(f"it waits after {said.decode()[-400:]!r}")
            if select.select([self._process.stdout], [], [], 0.05)[0]:
                said += (more := os.read(self._process.stdout.fileno(), 65536))
                if not more:
                    self._messages.seek(0)
                    raise RuntimeError((said + self._messages.read()).decode().strip()[-400:])
        return self.cpu_seconds() - start

    def call(self, call: str, count: int = 1, limit: float = math.inf) -> float:
        return self.run(self.dialect.repeat.format(count=count, call=call), limit) / count

    def best(self, call: str, first: float) -> float:
        """The least time of a call over a few batches, given that of a first call. A slow call is not repeated."""
        least, spent = first, first
        for _ in range(5):
            if spent > 0.4:
                break
            count = math.ceil(BATCH_SECONDS / least)
            each = self.call(call, count)
            least, spent = min(least, each), spent + each * count
        return least

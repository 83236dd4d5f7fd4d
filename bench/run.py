"""Times every feature through the library, the command and Python, at three sizes, beside the peers.

The table goes to standard output, and each time to standard error. docs/benchmarks.md gives the set-up and the method.
"""

import argparse
import keyword
import math
import os
import secrets
import sys
import tempfile
import zlib
from contextlib import closing
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path

from harness import NONSTAT, print_table, time_process

# isort: split
import numpy as np
from job import Job, Peer
from jobs import algebra, covariance, diagnosis, fits, forecasts, reading
from workers import GRETL, LIBRARY, OUR_PYTHON, OutOfTime, Worker

JOBS = [job for topic in (forecasts, fits, diagnosis, covariance, algebra, reading) for job in topic.JOBS]
SIDES = ("library", "command", "Python")
HEADER = ["Job", "Sizes", "ms", "Fastest peer", "Library", "Command", "Python", "Growth", "MB", "Answers"]


@dataclass(frozen=True)
class Case:
    """A job at one size."""

    job: Job
    n: int
    path: Path

    def words(self, command: str) -> list[str]:
        words = command.format(n=self.n, half=self.n // 2, side=math.isqrt(self.n), folder=self.path.parent).split()
        return words + ["--threads", "1"]

    def options(self) -> tuple[str, dict[str, str]]:
        """The command's name, and its options with "" for a flag."""
        head, *options = " ".join(self.words(self.job.command)).split(" --")
        name, *subject = head.split()
        return name, dict([*(("name", word) for word in subject), *(option.partition(" ")[::2] for option in options)])


@dataclass
class Timing:
    """Of one program, with an entry for each size."""

    name: str
    calls: list[float] = field(default_factory=list)
    processes: list[float] = field(default_factory=list)
    """From start-up to a written answer."""
    answers: list[np.ndarray] = field(default_factory=list)
    """One for each size that was finished. The times of the others are lower bounds."""
    megabytes: float = math.nan
    trouble: str = ""


def write_case(job: Job, n: int, seed: int, folder: Path) -> Case:
    (folder / str(n)).mkdir()
    case = Case(job, n, folder / str(n) / f"input.{job.reads or 'csv'}")
    if job.data:
        table = job.data(np.random.default_rng([seed, n, zlib.crc32(job.name.encode())]), n)
        if job.reads == "xlsx":
            table.write_excel(case.path)
        else:
            table.write_csv(case.path, null_value="NA", float_precision=6)
    if job.before:
        time_process(NONSTAT, *case.words(job.before), case.path)
    return case


def time_worker(peer: Peer, cases: list[Case], calls: list[str], limit: float = math.inf) -> Timing:
    """One process takes the sizes in turn. After a call that hits the limit, the larger ones count as hitting it."""
    timing, dialect, reading = Timing(peer.name), peer.dialect, 0.0
    try:
        worker = Worker(dialect)
    except FileNotFoundError:
        return Timing(peer.name, trouble="missing")
    with closing(worker):
        trouble = "missing"
        try:
            worker.run(f"{dialect.start}\n{peer.imports}")
            start_up, trouble = worker.cpu_seconds(), "failed"
            for case, call in zip(cases, calls, strict=True):
                read = dialect.read.format(path=case.path) if case.job.data and not case.job.reads else ""
                reading = worker.run(f"{dialect.load.format(n=case.n, path=case.path)}\n{read}\n{peer.setup}")
                first = worker.call(call, limit=limit)
                output = case.path.with_name("answer.csv")
                output.write_text("")
                writing = worker.run(dialect.write.format(answer=peer.answer, path=output))
                if dialect is GRETL and not output.read_text():
                    raise RuntimeError("no answer")  # It carries on after an error.
                answer = np.loadtxt(output, delimiter=",").ravel() if case.job.answer else np.empty(0)
                timing.megabytes = worker.peak_megabytes()
                timing.calls.append(worker.best(call, worker.call(call) if dialect is LIBRARY else first))
                timing.processes.append(start_up + reading + first + writing)
                timing.answers.append(answer)
        except OutOfTime:
            left = len(cases) - len(timing.calls)
            timing.calls += [limit] * left
            timing.processes += [start_up + reading + limit] * left
            timing.megabytes = math.nan
        except (RuntimeError, BrokenPipeError) as error:
            print(f"  {peer.name}: {error}", file=sys.stderr)
            timing.trouble = trouble
    return timing


def library_call(case: Case) -> str:
    if case.job.library:
        return case.job.library
    name, options = case.options()
    return " ".join(["read" if case.job.reads else "command", name, *(f"{k}={v}" for k, v in options.items())])


def python_call(case: Case) -> str:
    """One series is given as an array, a field as a matrix, and the rest as a pandas frame."""
    if case.job.python:
        return case.job.python
    name, options = case.options()
    keywords = [
        f"{key.replace('-', '_')}{'_' * keyword.iskeyword(key)}={text or True!r}" for key, text in options.items()
    ]
    data = ["data=path"] if case.job.reads else ["data=data"] if case.job.data else []
    return f"nonstat.{name}({', '.join(data + keywords)})"


def time_command(cases: list[Case]) -> Timing:
    timing = Timing("command")
    for case in cases:
        line = [NONSTAT, *case.words(case.job.command), *[case.path][: bool(case.job.data)]]
        line += ["--output", case.path.with_name("output.csv")]
        usage = time_process(*line)
        usage = min(usage, time_process(*line, repeats=2)) if usage.cpu_seconds < 0.1 else usage
        timing.calls.append(usage.cpu_seconds)
        timing.megabytes = usage.peak_megabytes
    return timing


def time_ours(job: Job, cases: list[Case]) -> dict[str, Timing]:
    setup = job.setup
    if job.data and not (job.reads or job.python or setup):
        setup = "data = y if d.columns == ['ds', 'y'] else X if d.width == X.shape[1] else d.to_pandas()"
    python = Peer("Python", OUR_PYTHON, "import nonstat", "", job.answer or "0", setup)
    timings = [
        time_worker(Peer("library", LIBRARY, "", "", "", ""), cases, [library_call(case) for case in cases]),
        *([time_command(cases)] if job.command else []),
        time_worker(python, cases, [python_call(case) for case in cases]),
    ]
    if failed := [timing.name for timing in timings if timing.trouble]:
        raise RuntimeError(f"no result from {' or '.join(failed)}")
    return {timing.name: timing for timing in timings}


def short(number: float) -> str:
    return "?" if math.isnan(number) else f"{float(f'{number:.2g}'):,.10g}"


def ratios(ours: Timing, peers: list[Timing]) -> str:
    """At each size, against whichever peer is fastest there. One under 2 is in bold."""
    cells = []
    for k, seconds in enumerate(ours.calls):
        times = [(p.processes if ours.name == "command" else p.calls)[k : k + 1] for p in peers]
        theirs, cut = min((time[0], k >= len(peer.answers)) for time, peer in zip(times, peers, strict=True) if time)
        text = ">" * cut + short(theirs / seconds)
        cells.append(f"**{text}**" if theirs < 2 * seconds else text)
    return " / ".join(cells)


def agreement(job: Job, ours: dict[str, Timing], peers: list[Timing]) -> str:
    if not job.answer:
        return ""
    compared, differing = 0, []
    for other in [*peers, *[ours["library"]][: bool(job.library)]]:
        for mine, theirs in zip(ours["Python"].answers, other.answers, strict=False):
            mine = mine[-1:] if other.name == "library" else mine
            gap = np.max(np.abs(mine - theirs)) / np.max(np.abs(mine)) if mine.shape == theirs.shape else math.inf
            compared += 1
            if not gap <= job.tolerance:
                differing.append(f"{other.name} by {gap:.1g}")
    return f"**differ**: {', '.join(differing)}" if differing else "agree" if compared else ""


def row(job: Job, sizes: list[int], ours: dict[str, Timing], peers: list[Timing]) -> list[object]:
    library = ours["library"].calls
    growth = short(library[2] / library[1])
    memory = [ours[side].megabytes if side in ours else None for side in SIDES]
    names, cells = [f"{peer.name} {peer.trouble}" for peer in peers if peer.trouble], ["", "", ""]
    if whole := [peer for peer in peers if not peer.trouble]:
        best = min(whole, key=lambda peer: (peer.calls[1], peer.calls[0]))
        names.insert(0, best.name)
        cells = [ratios(ours[side], [peer for peer in peers if peer.calls]) if side in ours else "" for side in SIDES]
        growth += f" ({short(best.calls[2] / best.calls[1])})" if len(best.answers) == 3 else ""
        memory.append(best.megabytes)
    megabytes = " / ".join("-" if each is None else short(each) for each in memory)
    times = " / ".join(short(1e3 * each) for each in library)
    described = [job.name, " / ".join(f"{n:,}" for n in sizes), times, ", ".join(names) or "none"]
    return [*described, *cells, growth, megabytes, agreement(job, ours, peers)]


def measure(job: Job, seed: int, least_limit: float) -> list[object]:
    sizes = [*job.sizes, 10 * job.sizes[1]]
    print(job.name, file=sys.stderr)
    with tempfile.TemporaryDirectory() as folder:
        try:
            cases = [write_case(job, n, seed, Path(folder)) for n in sizes]
            ours = time_ours(job, cases)
        except RuntimeError as error:
            print(f"  {error}", file=sys.stderr)
            return [job.name, "**failed**", *[""] * (len(HEADER) - 2)]
        limit = max(least_limit, 3 * max(timing.calls[2] for timing in ours.values()))
        peers = [time_worker(peer, cases, [peer.call] * 3, limit) for peer in job.peers]
    for timing in [*ours.values(), *peers]:
        print(f"  {timing.name:20}", *(f"{1e3 * each:12.4f}" for each in timing.calls), "ms", file=sys.stderr)
    return row(job, sizes, ours, peers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", default=[""], help="parts of the jobs' names, such as fit/ or '*/gaps'")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="of the inputs; default: a new one")
    parser.add_argument("--limit", type=float, default=1, help="the seconds that a peer's call gets at least")
    parser.add_argument("--list", action="store_true", help="name the jobs and their commands, and run none")
    options = parser.parse_args()
    jobs = [job for job in JOBS if any(fnmatch(job.name, f"*{pattern}*") for pattern in options.patterns)]
    if not jobs:
        parser.error("no job matches; --list names them")
    if options.list:
        return print_table(["Job", "Call"], [[job.name, job.command or job.python] for job in jobs])
    # On one core, a worker's clock is up to date whenever this process reads it.
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print(f"Seed {options.seed}.\n", flush=True)
    print_table(HEADER, (measure(job, options.seed, options.limit) for job in jobs))


if __name__ == "__main__":
    main()

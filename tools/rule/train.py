"""Trains the rule of the default forecast on a folder of series and on simulations. docs/training.md has the steps."""

import argparse
import time
import zlib
from dataclasses import replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import observed
import simulated
import torch
from network import Rule, squashed
from numpy.random import Generator
from numpy.typing import NDArray
from rows import KINDS, Case, rows_of, shape

ORIGINS_IN_CHUNK = 2000
ROWS_FROM_ORIGIN = 7
# Where noise is all that is left, the best forecast gains little on a fair one, and would be learnt too slowly.
EMPHASIS = {
    "arima": 1.5,
    "textbook": 2.5,
    "drifting": 9,
    "ending": 1.5,
    "mistyped": 2,
    "peaks": 1.5,
    "sparse": 2,
    "daily_risk": 2,
    "lawful": 8,
    "observed": 1.2,
    "business": 0.1,
}
Chunk = tuple[NDArray[np.float16], NDArray[np.float32]]
data_sets: list[observed.DataSet] = []


def labelled_rows(case: Case, random: Generator) -> Chunk | None:
    """Some steps' features; and for each the value that came, where zero lies, and a weight."""
    present, known = np.flatnonzero(~np.isnan(case.past)), np.flatnonzero(~np.isnan(case.future))
    seen = case.past[present]
    if len(seen) < 2 or len(known) == 0 or present[-1] < len(case.past) - 1 or seen.min() == seen.max():
        return None
    case = replace(case, past=case.past[present[0] :], grid=case.grid and case.grid.shifted(int(present[0])))
    # Near steps differ most from each other, so they are drawn more often.
    steps = np.unique(known[(len(known) * random.random(ROWS_FROM_ORIGIN) ** 1.4).astype(int)])
    left_out = 1 << random.integers(1, len(KINDS)) if random.random() < 0.1 else 0
    rows, frames = rows_of(case, steps, left_out)
    centre, spread = frames.T
    change = np.abs(np.diff(seen[-2000:])).mean() + 1e-9 * np.ptp(seen)
    floor = -centre / spread if seen.min() >= 0 and not case.additive else np.full(len(steps), -np.inf)
    # Scores are in the series' own units, where a step with a larger spread counts for more.
    weight = np.clip(spread / np.exp(np.log(spread).mean() * 0.75 + np.log(change) * 0.25), 0.1, 4) ** 0.7
    labels = np.column_stack([(case.future[steps] - centre) / spread, floor, weight]).clip(-1e5, 1e5)
    return rows.astype(np.float16), labels.astype(np.float32)


def observed_case(random: Generator) -> Case | None:
    chances = np.array([data.weight for data in data_sets])
    return observed.draw(data_sets[random.choice(len(chances), p=chances / chances.sum())], random)


SOURCES = {family.__name__: (partial(simulated.draw, family), count) for family, count in simulated.FAMILIES.items()}
SOURCES["observed"] = observed_case, 300


def make_chunk(path: Path, source: str, index: int, seed: int) -> None:
    """Each chunk has a random stream of its own, so the rows do not depend on the number of cores."""
    if path.exists():
        return
    random = np.random.default_rng([seed, zlib.crc32(source.encode()), index])
    found: list[Chunk] = []
    while len(found) < ORIGINS_IN_CHUNK:
        case = SOURCES[source][0](random)
        if own := case and labelled_rows(case, random):
            found.append(own)
    rows, labels = map(np.concatenate, zip(*found, strict=True))
    np.savez(partial_file := path.with_suffix(".partial.npz"), rows=rows, labels=labels)
    partial_file.rename(path)


def chunk_jobs(folder: Path, seed: int) -> list[tuple[Path, str, int, int]]:
    """In an order that mixes the sources."""
    counts = {source: thousands * 1000 // ORIGINS_IN_CHUNK for source, (_, thousands) in SOURCES.items()}
    jobs = [
        (folder / f"{source}-{seed}-{i}.npz", source, i, seed) for source, count in counts.items() for i in range(count)
    ]
    return sorted(jobs, key=lambda job: job[2] / counts[job[1]])


def read_chunks(paths: list[Path]) -> tuple[torch.Tensor, torch.Tensor]:
    labels = np.concatenate(
        [np.load(path)["labels"] * [1, 1, EMPHASIS.get(path.name.split("-")[0], 1)] for path in paths], dtype=np.float32
    )
    rows, filled = np.empty((len(labels), shape().features), np.float16), 0
    for path in paths:
        own = np.load(path)["rows"]
        rows[filled : filled + len(own)] = own
        filled += len(own)
    return torch.from_numpy(rows), torch.from_numpy(labels)


def loss_of(quantiles: torch.Tensor, labels: torch.Tensor, knots: torch.Tensor) -> torch.Tensor:
    """The pinball loss. A quantile below the floor is raised to it in use, so only a little of its error counts."""
    value, floor, weight = labels[:, :, None].unbind(1)
    raised = torch.maximum(quantiles, floor)
    error = squashed(value) - squashed(raised + 0.2 * (value > floor) * (quantiles - raised))
    # Each knot pulls about as hard as the others.
    emphasis = (4 * knots * (1 - knots)) ** -0.4
    return (torch.maximum(knots * error, (knots - 1) * error) * emphasis * weight).mean()


def fit(
    rows: torch.Tensor,
    labels: torch.Tensor,
    passes: float = 3.5,
    rate: float = 0.002,
    decay: float = 0.4,
    spreading: float = 0.002,
    batch_size: int = 4096,
    **design: float,
) -> Rule:
    sample = rows[:: len(rows) // 100_000 + 1].float()
    rule = Rule(sample.mean(0), sample.std(0).clamp_min(0.3), **design)
    knots = torch.tensor(shape().knots, dtype=torch.float32)
    steps = int(passes * len(rows) / batch_size)
    hidden = [layer.weight for layer in (rule.first, *rule.middle)]
    others = [parameter for parameter in rule.parameters() if not any(parameter is weight for weight in hidden)]
    optimisers = [
        torch.optim.Muon(hidden, rate, weight_decay=decay, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, rate / 3, betas=(0.9, 0.98), weight_decay=decay, fused=True),
    ]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(one, lambda step: min((step + 1) / 50, 1 - step / steps))
        for one in optimisers
    ]
    order, total = torch.empty(0), 0.0
    for step in range(1, steps + 1):
        if len(order) < batch_size:
            order = torch.randperm(len(rows))
        batch, order = order[:batch_size], order[batch_size:]
        quantiles, log_weights = rule.weigh(rows.index_select(0, batch).float())
        loss = loss_of(quantiles, labels[batch], knots)
        rule.zero_grad()
        # A small reward for spreading the weight keeps every predictor in play, and the median steady.
        (loss + spreading * (log_weights.exp() * log_weights).sum(1).mean()).backward()
        torch.nn.utils.clip_grad_norm_(rule.parameters(), 0.5, foreach=True)
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            schedule.step()
        total += loss.item()
        if step % (steps // 5) == 0:
            print(f"step {step} of {steps}: loss {total / (steps // 5):.4f}", flush=True)
            total = 0
    return rule.eval()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--out", type=Path, default=Path(__file__).parents[2] / "src/forecast/rule.bin")
    parser.add_argument(
        "--rows", type=Path, default=Path("build/rows"), help="keeps the rows, 7 GB; empty it after a change"
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cores", type=int, default=2)
    options = parser.parse_args()
    start = time.time()
    data_sets.extend(observed.load(options.folder))
    options.rows.mkdir(parents=True, exist_ok=True)
    jobs = chunk_jobs(options.rows, options.seed)
    with get_context("fork").Pool(options.cores) as pool:
        pool.starmap(make_chunk, jobs, chunksize=1)
    rows, labels = read_chunks([path for path, *_ in jobs])
    print(f"{len(rows):,} rows after {time.time() - start:.0f} s", flush=True)
    torch.manual_seed(options.seed)
    torch.set_num_threads(options.cores)
    fit(rows, labels).save(options.out)
    print(f"wrote {options.out} after {time.time() - start:.0f} s")


if __name__ == "__main__":
    main()

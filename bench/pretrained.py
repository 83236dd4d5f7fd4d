"""Accuracy and speed of the default forecast beside Chronos-2, on the last windows of each set in a folder.

Needs PyTorch and chronos-forecasting. The folder is laid out as for tools/rule/train.py, and must hold what the rule
was not trained on. Chronos-2 is timed with the model loaded, on the last 2048 values; nonstat is the whole process.
"""

import argparse
import io
import json
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean

from harness import NONSTAT, print_table, time_process

# isort: split
import numpy as np
import pandas as pd
import torch
from chronos import Chronos2Pipeline

DECILES = [i / 10 for i in range(1, 10)]
HEADER = ["Set", "Series", "ms a series", "Chronos-2's", "Times as fast", "Loss over Chronos-2's", "MB"]


def loss(quantiles: np.ndarray, past: np.ndarray, future: np.ndarray) -> float:
    """Twice the pinball loss over the deciles, in mean absolute changes of the past."""
    errors = future[:, None] - quantiles
    pinball = 2 * np.maximum(errors * DECILES, errors * (np.array(DECILES) - 1))
    return float(np.nanmean(pinball) / np.nanmean(np.abs(np.diff(past))))


def compare(peer: Chronos2Pipeline, path: Path, horizon: int, windows: int, scratch: Path) -> list[object]:
    table = pd.read_csv(path, usecols=["unique_id", "ds", "y"], dtype={"unique_id": str, "ds": str})
    seconds, losses, count, megabytes = np.zeros(2), np.zeros(2), 0, 0.0
    for window in range(windows):
        cases = {}
        for name, rows in table.groupby("unique_id", sort=False):
            cut = len(rows) - horizon * (window + 1)
            past, future = rows[max(0, cut - 20_000) : max(0, cut)], rows.y[cut : cut + horizon].to_numpy()
            if (
                past.y.count() >= 8
                and past.y.notna().iloc[-1]
                and past.y.diff().abs().max() > 0
                and np.isfinite(future).any()
            ):
                cases[name] = past, future
        if not cases:
            continue
        pd.concat(past for past, _ in cases.values()).to_csv(scratch / "past.csv", index=False)
        options = ["--horizon", horizon, "--threads", 1, "--quantiles", ",".join(map(str, DECILES))]
        usage = time_process(NONSTAT, "forecast", scratch / "past.csv", *options, repeats=2)
        ours = pd.read_csv(io.StringIO(usage.output), dtype={"unique_id": str}).set_index("unique_id").filter(like="q_")
        contexts = [past.y.to_numpy(np.float32)[-2048:] for past, _ in cases.values()]
        start = time.process_time()
        theirs, _ = peer.predict_quantiles(contexts, prediction_length=horizon, quantile_levels=DECILES)
        seconds += usage.cpu_seconds, time.process_time() - start
        for (name, (past, future)), other in zip(cases.items(), theirs, strict=True):
            losses += [
                loss(each, past.y.to_numpy(), future) for each in (ours.loc[[name]].to_numpy(), other[0].numpy())
            ]
        count, megabytes = count + len(cases), max(megabytes, usage.peak_megabytes)
    own, other = 1e3 * seconds / count
    return [path.name.split(".")[0], count, own, other, other / own, losses[0] / losses[1], megabytes]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--windows", type=int, default=1)
    options = parser.parse_args()
    torch.set_num_threads(1)
    peer = Chronos2Pipeline.from_pretrained("amazon/chronos-2")
    peer.predict_quantiles([np.arange(100, dtype=np.float32)], prediction_length=8)
    settings = json.loads((options.folder / "sets.json").read_text())
    with tempfile.TemporaryDirectory() as scratch:
        rows = [
            compare(peer, path, settings[path.name.split(".")[0]]["horizon"], options.windows, Path(scratch))
            for path in sorted(options.folder.glob("*.csv*"))
        ]
    means = [geometric_mean(row[column] for row in rows) for column in range(2, 6)]
    print_table(HEADER, [*rows, ["Geometric mean", "", *means, ""]])


if __name__ == "__main__":
    main()

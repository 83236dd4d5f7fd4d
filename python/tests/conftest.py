import io
import json
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def in_checkout(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.fixture(scope="session")
def command():
    """Runs the command line, and gives its JSON or its CSV."""

    def run(*words, form="csv"):
        line = [ROOT / "build" / "nonstat", *map(str, words), "--format", form]
        text = subprocess.run(line, cwd=ROOT, check=True, capture_output=True, text=True).stdout
        return json.loads(text) if form == "json" else pd.read_csv(io.StringIO(text))

    return run


@pytest.fixture(scope="session")
def make_panel():
    """Monthly random walks in statsforecast's layout."""

    def make(count=3, length=48):
        values = 100 + np.random.default_rng(1).normal(size=(count, length)).cumsum(axis=1)
        return pd.DataFrame(
            {
                "unique_id": np.repeat([f"s{i:04}" for i in range(count)], length),
                "ds": np.tile(pd.date_range("2015-01-01", periods=length, freq="MS"), count),
                "y": values.ravel(),
            }
        )

    return make

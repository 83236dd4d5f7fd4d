"""How often the fit of an ARMA(2,2) to 60 values ends below or above the maximum that R's arima finds."""

import io
import tempfile

from harness import NONSTAT, print_table, time_process

# isort: split
import numpy as np
import polars as pl
from inputs import arma

COUNT = 1000
IN_R = """d = read.csv(commandArgs(TRUE)); for (y in split(d$y, d$unique_id))
  cat(tryCatch(suppressWarnings(arima(y, c(2, 0, 2)))$loglik, error = function(e) NaN), "")"""


def random_factor(random: np.random.Generator) -> list[float]:
    first, second = random.uniform(-0.9, 0.9, 2)
    return [1, -first * (1 - second), -second]


def main() -> None:
    random = np.random.default_rng(1)
    draws = (arma(random_factor(random), random_factor(random))(random, 60) for _ in range(COUNT))
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        pl.concat(draw.with_columns(unique_id=i) for i, draw in enumerate(draws)).write_csv(file.name)
        ours = time_process(NONSTAT, "fit", file.name, "--order", "2,0,2", "--period", 1).output
        theirs = time_process("Rscript", "-e", IN_R, file.name).output
    gain = pl.read_csv(io.StringIO(ours))["log_likelihood"].to_numpy() - np.array(theirs.split(), dtype=float)
    shares = [float(np.mean(each)) for each in (gain < -0.01, gain > 0.01, np.isnan(gain))]
    print_table(["Series", "Below R's maximum", "Above it", "R failed"], [[COUNT, *shares]])


if __name__ == "__main__":
    main()

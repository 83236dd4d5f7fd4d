"""Fitted models that forecast, take new rows and simulate without being fitted again."""

import os
from typing import Any

from nonstat import _core
from nonstat._result import Fitted
from nonstat._run import run


class Model(Fitted):
    """The result of `fit` or `update`: a model for each series, holding no more history than it remembers."""

    def forecast(self, horizon: int | None = None, data: Any = None, **options: Any) -> Any:
        """Forecasts from the last row seen. `data` may add rows and future regressors. See `nonstat.forecast`."""
        return run("forecast", {"from_": self, "data": data, "horizon": horizon, "options": options})

    def update(self, data: Any, **options: Any) -> "Model":
        """A model advanced by the new rows. This one is unchanged. See `nonstat.update`."""
        return run("update", {"from_": self, "data": data, "options": options}, Model)

    def simulate(self, length: int | None = None, **options: Any) -> Any:
        """Continues each series at random. See `nonstat.simulate`."""
        return run("simulate", {"from_": self, "length": length, "options": options})

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the model file that `nonstat.load` and the command's --from read."""
        _core.write_file(os.fspath(path), self._model_file())


def load(path: str | os.PathLike[str], **options: Any) -> Model:
    """Reads a model file that `Model.save` or the command's --save wrote."""
    return run("update", {"from_": path, "options": options}, Model)

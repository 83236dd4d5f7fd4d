"""Fitted models that forecast, take new rows and simulate without being fitted again."""

import os
from typing import Any

from nonstat import _core
from nonstat._result import Result


class Model(Result):
    """The result of `fit` or `update`: a model for each series, holding no more history than it remembers."""

    @property
    def _models(self) -> str:
        return vars(self).get("_models") or self._once("models", _core.Outcome.models)

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_models": self._models}

    def forecast(self, horizon: int | None = None, data: Any = None, **options: Any) -> Any:
        """Forecasts from the last row seen. `data` may add rows and future regressors. See `nonstat.forecast`."""
        return self._run("forecast", data=data, horizon=horizon, options=options)

    def update(self, data: Any, **options: Any) -> "Model":
        """A model advanced by the new rows. This one is unchanged. See `nonstat.update`."""
        return self._run("update", data=data, options=options)

    def simulate(self, length: int | None = None, **options: Any) -> Any:
        """Continues each series at random. See `nonstat.simulate`."""
        return self._run("simulate", length=length, options=options)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the model file that `nonstat.load` and the command's --from read."""
        _core.write_file(os.fspath(path), self._models)

    def _run(self, command: str, **given: Any) -> Any:
        from nonstat._run import run

        return run(command, given | {"from_": self})


def load(path: str | os.PathLike[str], **options: Any) -> Model:
    """Reads a model file that `Model.save` or the command's --save wrote."""
    from nonstat._run import run

    return run("update", {"from_": path, "options": options})

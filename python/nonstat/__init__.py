"""Analyse and forecast time series that do not sit still.

There is a function for each command of the `nonstat` program:

    >>> frame = nonstat.forecast("examples/air_passengers.csv", horizon=12)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from nonstat import _core

__version__ = _core.version

if TYPE_CHECKING:
    from nonstat import estimation as estimation
    from nonstat import state_space as state_space
    from nonstat._commands import *  # noqa: F403
    from nonstat._model import Model as Model
    from nonstat._model import load as load
    from nonstat._options import Options as Options
    from nonstat._result import NonstatWarning as NonstatWarning
    from nonstat._result import Result as Result
    from nonstat._result import SeriesFailedWarning as SeriesFailedWarning
else:
    # Each name loads at its first use, and NumPy with it.
    _SUBMODULES = ("estimation", "state_space")
    _HOMES = (
        dict.fromkeys(_core.command_names(), "_commands")
        | dict.fromkeys(("Model", "load"), "_model")
        | dict.fromkeys(("NonstatWarning", "Result", "SeriesFailedWarning"), "_result")
        | {"Options": "_options"}
    )
    __all__ = sorted([*_HOMES, *_SUBMODULES])

    def __getattr__(name: str) -> Any:
        if name in _SUBMODULES:
            return import_module(f"nonstat.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module 'nonstat' has no attribute {name!r}")
        globals()[name] = found = getattr(import_module(f"nonstat.{_HOMES[name]}"), name)
        return found

    def __dir__() -> list[str]:
        return __all__

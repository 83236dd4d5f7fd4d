"""Analyse and forecast time series that do not sit still.

There is a function for each command of the `nonstat` program:

    >>> frame = nonstat.forecast("examples/air_passengers.csv", horizon=12)
"""

from nonstat import _commands, _core, estimation, state_space
from nonstat._commands import *  # noqa: F403
from nonstat._model import Model, load
from nonstat._options import Options
from nonstat._result import NonstatWarning, Result, SeriesFailedWarning

__version__ = _core.version
__all__ = ["Model", "NonstatWarning", "Options", "Result", "SeriesFailedWarning", "estimation", "load", "state_space"]
__all__ += _commands.__all__

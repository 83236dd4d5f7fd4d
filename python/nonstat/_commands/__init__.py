# Written by tools/python_functions.py.
from nonstat._commands.analyze import analyze
from nonstat._commands.backtest import backtest
from nonstat._commands.covariance import covariance
from nonstat._commands.describe import describe
from nonstat._commands.eof import eof
from nonstat._commands.fit import fit
from nonstat._commands.forecast import forecast
from nonstat._commands.haar import haar
from nonstat._commands.inspect import inspect
from nonstat._commands.krige import krige
from nonstat._commands.simulate import simulate
from nonstat._commands.smooth import smooth
from nonstat._commands.ssa import ssa
from nonstat._commands.test import test
from nonstat._commands.theory import theory
from nonstat._commands.transform import transform
from nonstat._commands.trend import trend
from nonstat._commands.update import update

__all__ = [
    "analyze",
    "backtest",
    "covariance",
    "describe",
    "eof",
    "fit",
    "forecast",
    "haar",
    "inspect",
    "krige",
    "simulate",
    "smooth",
    "ssa",
    "test",
    "theory",
    "transform",
    "trend",
    "update",
]

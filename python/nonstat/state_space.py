"""Gaussian state-space models, in the notation of Durbin and Koopman (2012), with m states and p series:

    y[t] = Z a[t] + d + e[t], var e = H            a[t+1] = T a[t] + c + n[t], var n = Q

Data have a row for each step and a column for each series, with NaN in a gap. Rows of gaps at the end are forecast.
A matrix is a number, a 2-D array, or a 3-D array with one matrix for each step.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from nonstat import _core
from nonstat._arrays import as_columns, as_floats, as_matrix, as_vector

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from nonstat._arrays import Floats

__all__ = ["NonlinearStateSpace", "Predictions", "StateSpace", "States", "stationary_covariance"]


class States(NamedTuple):
    """Estimates of the state. One that the data do not yet determine has an infinite variance."""

    mean: Floats
    """n × m"""
    covariance: Floats
    """n × m × m"""
    log_likelihood: float


class Predictions(NamedTuple):
    """The states given the data up to each step, and each observation (n × p) given the earlier steps."""

    states: States
    mean: Floats
    variance: Floats


@dataclass(frozen=True, kw_only=True, eq=False)
class _Noises:
    observation_noise: ArrayLike
    """H, p × p"""
    state_noise: ArrayLike
    """Q, m × m"""
    initial_mean: ArrayLike = ()
    initial_covariance: ArrayLike | None = None
    """If None, every state is diffuse unless `diffuse` says otherwise."""
    diffuse: ArrayLike = ()
    """For each state, whether nothing is known of its start."""

    def _parts(self) -> dict[str, Any]:
        covariance = self.initial_covariance
        return {
            "observation_noise": _by_step(self.observation_noise),
            "state_noise": _by_step(self.state_noise),
            "initial_mean": as_vector(self.initial_mean),
            "initial_covariance": np.empty((0, 0)) if covariance is None else as_matrix(covariance),
            "diffuse": as_vector(self.diffuse),
        }


@dataclass(frozen=True, kw_only=True, eq=False)
class StateSpace(_Noises):
    """A linear model, whose diffuse start is exact (Koopman 1997).

    Example:
        >>> level = StateSpace(design=1, observation_noise=15099, transition=1, state_noise=1469.1)
        >>> smoothed = level.smooth([1120, 1160, np.nan, 1210]).mean
    """

    design: ArrayLike
    """Z, p × m"""
    transition: ArrayLike
    """T, m × m"""
    observation_offset: ArrayLike | None = None
    """d: p values, or n × p."""
    state_offset: ArrayLike | None = None
    """c: m values, or n × m."""
    regressors: ArrayLike | None = None
    """n × k. Their unknown coefficients follow the other states."""

    def log_likelihood(self, data: ArrayLike) -> float:
        """In the diffuse convention of Durbin and Koopman, which statsmodels shares."""
        return self._engine().log_likelihood(as_columns(data))

    def filter(self, data: ArrayLike) -> Predictions:
        """The Kalman filter."""
        return _predictions(*self._engine().filter(as_columns(data)))

    def smooth(self, data: ArrayLike) -> States:
        """The states given all the data."""
        return _states(*self._engine().smooth(as_columns(data)))

    def simulate(self, length: int, seed: int = 1) -> tuple[Floats, Floats]:
        """The states (n × m) and the data (n × p). Diffuse states start at their mean."""
        states, data = self._engine().simulate(length, seed)
        return states.T, data

    def _engine(self) -> Any:
        parts = {
            "design": _by_step(self.design),
            "transition": _by_step(self.transition),
            "observation_offset": _offset(self.observation_offset),
            "state_offset": _offset(self.state_offset),
            "regressors": None if self.regressors is None else as_columns(self.regressors),
        }
        return _core.state_space.linear_model(self._parts() | parts)


@dataclass(frozen=True, kw_only=True, eq=False)
class NonlinearStateSpace(_Noises):
    """y[t] = observation(t, a[t]) + e[t] and a[t+1] = transition(t, a[t]) + n[t].

    Example:
        >>> model = NonlinearStateSpace(
        ...     observation=lambda t, a: np.exp(a), transition=lambda t, a: 0.9 * a,
        ...     observation_noise=0.1, state_noise=0.05, initial_mean=0, initial_covariance=1,
        ... )
        >>> states = model.filter([1.2, 1.4, 0.9]).states.mean
    """

    observation: Callable[[int, Floats], ArrayLike]
    transition: Callable[[int, Floats], ArrayLike]
    observation_jacobian: Callable[[int, Floats], ArrayLike] | None = None
    """If None, central differences."""
    transition_jacobian: Callable[[int, Floats], ArrayLike] | None = None

    def filter(self, data: ArrayLike) -> Predictions:
        """The extended Kalman filter: each function is linearised at the latest estimate of the state."""
        parts = {
            "observation": _returning(as_vector, self.observation),
            "transition": _returning(as_vector, self.transition),
            "observation_jacobian": _returning(as_matrix, self.observation_jacobian),
            "transition_jacobian": _returning(as_matrix, self.transition_jacobian),
        }
        return _predictions(*_core.state_space.filter_extended(self._parts() | parts, as_columns(data)))


def stationary_covariance(transition: ArrayLike, state_noise: ArrayLike) -> Floats:
    """The P of P = T P T' + Q: the covariance of a stationary state."""
    return _core.state_space.stationary_covariance(as_matrix(transition), as_matrix(state_noise))


def _by_step(given: ArrayLike) -> tuple[int, Floats]:
    """The number of rows, and a column for each step that holds its matrix by columns."""
    steps = as_floats(given)
    if steps.ndim != 3:
        steps = as_matrix(steps)[np.newaxis]
    return steps.shape[1], as_matrix(steps.transpose(0, 2, 1).reshape(len(steps), -1).T)


def _offset(given: ArrayLike | None) -> tuple[int, Floats] | None:
    return None if given is None else _by_step(as_matrix(given)[:, :, np.newaxis])


def _returning(shape: Callable[[ArrayLike], Floats], function: Callable[[int, Floats], ArrayLike] | None) -> Any:
    return function and (lambda step, state: shape(function(step, state)))


def _states(mean: Floats, covariance: Floats, log_likelihood: float) -> States:
    states, steps = mean.shape
    return States(mean.T, covariance.T.reshape(steps, states, states), log_likelihood)


def _predictions(states: tuple[Floats, Floats, float], mean: Floats, variance: Floats) -> Predictions:
    return Predictions(_states(*states), mean, variance)

"""Estimates from covariances and priors that the caller supplies: solvers, expansions and Monte Carlo."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from nonstat import _core
from nonstat._arrays import as_columns, as_floats, as_matrix, as_vector

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from nonstat._arrays import Floats

_engine = _core.estimation


class Estimates(NamedTuple):
    """Optimal linear estimates, and the variances of their errors."""

    estimates: Floats
    variances: Floats


class WienerFilter(NamedTuple):
    """target[t] is estimated by intercept + the sum of weights[k] source[t + future - k]."""

    weights: Floats
    intercept: float
    error_variance: float


class ConditionalMean(NamedTuple):
    """An entry for each unknown. `std_error` is that of the mean, from sampling."""

    mean: Floats
    variance: Floats
    std_error: Floats
    effective_size: float


class Expansion(NamedTuple):
    """y = modes z, where the coefficients z = duals'y are uncorrelated and have the `variances`."""

    variances: Floats
    modes: Floats
    duals: Floats

    def filter(self, y: ArrayLike, noise_variances: ArrayLike) -> Estimates:
        """E[x | y] for y = x + independent noise, where x has this expansion and mean 0. NaN is a gap."""
        return Estimates(*_engine.filter_expansion(self, as_vector(y), as_vector(noise_variances)))

    def wiener_weights(self, cross_covariance: ArrayLike) -> Floats:
        """The weights on y of the best linear estimate of a target, given cov(y, target)."""
        return _engine.wiener_weights(self, as_vector(cross_covariance))

    def simulate(self, paths: int = 1, seed: int = 1) -> Floats:
        """Gaussian draws, one in each column."""
        return _engine.simulate_expansion(self, paths, seed)


def covariance_matrix(model: str, points: ArrayLike, step: float = 1) -> Floats:
    """The covariance between all points, which are times or rows of coordinates. `step` is that of a series.

    Example:
        >>> matrix = covariance_matrix("matern(sill=2, range=10) + white(0.1)", [0, 1, 5])
    """
    return _engine.covariance_matrix(model, as_columns(points), step)


def solve_toeplitz(column: ArrayLike, b: ArrayLike) -> Floats:
    """Solves T x = b for the positive definite T[i, j] = column[|i - j|], in about O(n log n) for each column of b."""
    return _engine.solve_toeplitz(as_vector(column), as_columns(b)).reshape(np.shape(b))


def toeplitz_log_determinant(column: ArrayLike) -> float:
    """log det T for the positive definite T[i, j] = column[|i - j|], in O(n log² n)."""
    return _engine.toeplitz_log_determinant(as_vector(column))


def solve_circulant(column: ArrayLike, b: ArrayLike) -> Floats:
    """Solves C x = b for the positive definite symmetric circulant with this first column."""
    return _engine.solve_circulant(as_vector(column), as_vector(b))


def wiener_estimate(
    covariance: ArrayLike, cross: ArrayLike, prior: ArrayLike, data: ArrayLike, *, causal: bool = False
) -> Estimates:
    """Solves the Wiener-Hopf equations for targets of mean zero.

    Args:
        covariance: Of the data, n × n.
        cross: A column of covariances with the data for each target.
        prior: The targets' variances.
        data: n values.
        causal: Target i uses data 0 to i alone.
    """
    arrays = as_matrix(covariance), as_columns(cross), as_vector(prior), as_vector(data)
    return Estimates(*_engine.wiener_estimate(*arrays, causal))


def wiener_filter(source: ArrayLike, target: ArrayLike, past: int, future: int = 0) -> WienerFilter:
    """The filter that best gives one series from another, from their sample covariances."""
    return WienerFilter(*_engine.wiener_filter(as_vector(source), as_vector(target), past, future))


def karhunen_loeve(covariance: ArrayLike, modes: int | None = None, weights: ArrayLike = ()) -> Expansion:
    """The eigenvectors of C W, largest first, with X'W X = I. By default all up to the rank, and W = I."""
    return Expansion(*_engine.karhunen_loeve(as_matrix(covariance), as_vector(weights), modes))


def karhunen_loeve_function(
    covariance: Callable[[float, float], float],
    interval: tuple[float, float] = (0, 1),
    points: int = 200,
    modes: int | None = None,
    weight: Callable[[float], float] = lambda _: 1.0,
) -> Expansion:
    """The expansion of a covariance function. The modes are given at the midpoints of `points` equal cells.

    Example:
        >>> brownian = karhunen_loeve_function(min, modes=3)
    """
    return Expansion(*_engine.karhunen_loeve_function(covariance, weight, *interval, points, modes))


def biorthogonal_expansion(covariance: ArrayLike, start: ArrayLike | None = None) -> Expansion:
    """Pugachev's canonical expansion: Gram-Schmidt, in the product u'C v, on the columns of `start` or of I."""
    matrix = as_matrix(covariance)
    return Expansion(*_engine.biorthogonal(matrix, as_columns(np.eye(len(matrix)) if start is None else start)))


def conditional_mean(
    draws: ArrayLike, log_likelihood: Callable[[Floats], ArrayLike], least_effective_size: float = 100
) -> ConditionalMean:
    """E[x | y] by Bayes' rule. Raises ValueError if the weights collapse onto too few draws.

    Args:
        draws: From the prior of x, one in each row.
        log_likelihood: Takes all the draws and gives log p(y | x) for each, up to a constant.
        least_effective_size: The least value of 1 / the sum of the squared weights.

    Example:
        >>> prior = np.random.default_rng(1).normal(size=10_000)
        >>> estimate = conditional_mean(prior, lambda x: -((1.5 - x**3) ** 2) / 2).mean
    """
    weights = as_vector(log_likelihood(as_floats(draws)))
    return ConditionalMean(*_engine.weighted_mean(as_matrix(as_columns(draws).T), weights, least_effective_size))

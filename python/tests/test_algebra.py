"""State space, solvers, expansions and Monte Carlo, against dense algebra in NumPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from nonstat import estimation
from nonstat.state_space import NonlinearStateSpace, StateSpace, stationary_covariance

LAGS = np.abs(np.subtract.outer(np.arange(30), np.arange(30)))
Y = np.random.default_rng(4).normal(size=30)
T = np.array([[0.6, 0.3], [-0.2, 0.5]])
NOISES = {"observation_noise": 0.5, "state_noise": np.diag([1.0, 0.3])}
P = stationary_covariance(T, NOISES["state_noise"])


def test_state_space_equals_the_joint_normal():
    assert_allclose(P, T @ P @ T.T + NOISES["state_noise"])
    design = np.random.default_rng(5).normal(size=(30, 1, 2))
    model = StateSpace(design=design, transition=T, initial_covariance=P, observation_offset=2, **NOISES)
    ahead = [np.linalg.matrix_power(T, lag) @ P for lag in range(30)]
    states = np.block([[ahead[i - j] if i >= j else ahead[j - i].T for j in range(30)] for i in range(30)])
    z = (np.eye(30)[:, :, np.newaxis] * design).reshape(30, 60)
    joint = z @ states @ z.T + 0.5 * np.eye(30)
    gain = states @ z.T @ np.linalg.inv(joint)
    smoothed = model.smooth(Y + 2)
    assert_allclose(smoothed.mean.ravel(), gain @ Y)
    assert_allclose(smoothed.covariance[3], (states - gain @ z @ states)[6:8, 6:8])
    expected = -(np.linalg.slogdet(2 * np.pi * joint)[1] + Y @ np.linalg.solve(joint, Y)) / 2
    assert model.log_likelihood(Y + 2) == pytest.approx(expected)
    assert_allclose(model.filter(Y + 2).states.mean[-1], smoothed.mean[-1])
    assert [part.shape for part in model.simulate(30)] == [(30, 2), (30, 1)]


def test_the_extended_filter_of_a_linear_model_is_the_kalman_filter():
    shared = {"initial_mean": [0, 0], "initial_covariance": P, **NOISES}
    expected = StateSpace(design=[1, 2], transition=T, **shared).filter(Y)
    functions = {"observation": lambda t, a: a[0] + 2 * a[1], "transition": lambda t, a: T @ a}
    found = NonlinearStateSpace(**functions, transition_jacobian=lambda t, a: T, **shared).filter(Y)
    assert_allclose(found.states.mean, expected.states.mean, atol=1e-7)
    assert_allclose(found.variance, expected.variance, atol=1e-7)


def test_solvers():
    matrix = estimation.covariance_matrix("exponential(2, 5) + white(0.1)", range(30))
    assert_allclose(matrix, 2 * np.exp(-LAGS / 5) + 0.1 * np.eye(30))
    for b in (Y, np.column_stack([Y, Y**2])):
        assert_allclose(estimation.solve_toeplitz(matrix[0], b), np.linalg.solve(matrix, b), atol=1e-8)
    assert estimation.toeplitz_log_determinant(matrix[0]) == pytest.approx(np.linalg.slogdet(matrix)[1])
    circulant = 0.5 ** np.minimum(LAGS, 30 - LAGS)
    assert_allclose(estimation.solve_circulant(circulant[0], Y), np.linalg.solve(circulant, Y))
    noise = np.random.default_rng(6).normal(size=5000)
    assert_allclose(estimation.wiener_filter(noise[1:], 3 * noise[:-1], past=2).weights[:2], [0, 3], atol=0.02)


@pytest.mark.parametrize("expand", [estimation.karhunen_loeve, estimation.biorthogonal_expansion])
def test_expansions_give_the_wiener_estimate(expand):
    signal = 0.8**LAGS
    expansion = expand(signal)
    assert_allclose(expansion.modes * expansion.variances @ expansion.modes.T, signal, atol=1e-10)
    expected = signal @ np.linalg.solve(signal + np.eye(30), Y)
    assert_allclose(expansion.filter(Y, 1).estimates, expected)
    assert_allclose(estimation.wiener_estimate(signal + np.eye(30), signal, np.ones(30), Y).estimates, expected)
    assert_allclose(expansion.wiener_weights(Y), np.linalg.solve(signal, Y))
    assert_allclose(np.cov(expansion.simulate(5000)), signal, atol=0.1)


def test_the_expansion_of_brownian_motion():
    variances = estimation.karhunen_loeve_function(min, modes=3).variances
    assert_allclose(variances, 1 / (np.pi * np.array([0.5, 1.5, 2.5])) ** 2, rtol=1e-3)


def test_monte_carlo_finds_a_normal_posterior():
    draws = np.random.default_rng(7).normal(size=(50_000, 2))
    found = estimation.conditional_mean(draws, lambda x: -((1 - x[:, 0]) ** 2) / 2)
    assert_allclose(found.mean, [0.5, 0], atol=0.02)
    assert_allclose(found.variance, [0.5, 1], atol=0.03)
    with pytest.raises(ValueError, match="collapsed"):
        estimation.conditional_mean(draws, lambda x: -1e9 * x[:, 0] ** 2)


@pytest.mark.parametrize(
    "call",
    [
        lambda: estimation.solve_toeplitz([1, 0.5], [1, 2, 3]),
        lambda: estimation.solve_toeplitz([1, 2], [1, 2]),
        lambda: estimation.karhunen_loeve([[1, 2, 3]]),
        lambda: estimation.Expansion(np.ones(3), np.eye(2), np.eye(2)).simulate(),
        lambda: estimation.conditional_mean([], lambda x: x),
        lambda: StateSpace(design=[1, 2, 3], transition=T, **NOISES).filter(Y),
    ],
)
def test_bad_shapes_are_value_errors(call):
    with pytest.raises(ValueError):
        call()

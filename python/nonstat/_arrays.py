"""Whatever NumPy can read, as the float arrays that the engine's algebra takes."""

from typing import Any

import numpy as np

Floats = np.ndarray[Any, np.dtype[np.float64]]


def as_floats(given: Any) -> Floats:
    """A plain array, with NaN for what is masked."""
    if type(given) is np.ndarray or isinstance(given, float | int):
        return np.asarray(given, np.float64)
    return np.asarray(np.ma.asarray(given, np.float64).filled(np.nan))


def as_vector(given: Any) -> Floats:
    vector = np.ascontiguousarray(as_floats(given))
    if vector.ndim != 1:
        raise ValueError(f"an array of shape {vector.shape} stands where a vector is needed")
    return vector


def as_matrix(given: Any) -> Floats:
    """A vector is one row."""
    matrix = np.asfortranarray(np.atleast_2d(as_floats(given)))
    if matrix.ndim != 2:
        raise ValueError(f"an array of shape {matrix.shape} stands where a matrix is needed")
    return matrix


def as_columns(given: Any) -> Floats:
    """A vector is one column."""
    array = as_floats(given)
    return as_matrix(array[:, np.newaxis] if array.ndim == 1 else array)

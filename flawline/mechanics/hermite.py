"""Matrices of the cubic beam element, for the freedoms (w₁, w₁′, w₂, w₂′)."""

from collections.abc import Sequence

import numpy as np


def bending_matrix(length: float) -> np.ndarray:
    """∫w″² over the element."""
    pattern = np.array([[12, 6, -12, 6], [6, 4, -6, 2], [-12, -6, 12, -6], [6, 2, -6, 4]])
    return _scaled(pattern, length) / length**3


def slope_matrix(length: float) -> np.ndarray:
    """∫w′² over the element."""
    pattern = np.array([[36, 3, -36, 3], [3, 4, -3, -1], [-36, -3, 36, -3], [3, -1, -3, 4]])
    return _scaled(pattern, length) / (30 * length)


def square_matrix(length: float) -> np.ndarray:
    """∫w² over the element."""
    pattern = np.array([[156, 22, 54, -13], [22, 4, 13, -3], [54, 13, 156, -22], [-13, -3, -22, 4]])
    return _scaled(pattern, length) * length / 420


def integral_vector(length: float) -> np.ndarray:
    """∫w over the element."""
    return np.array([length / 2, length**2 / 12, length / 2, -(length**2) / 12])


def assemble(elements: Sequence[np.ndarray]) -> np.ndarray:
    """The matrix or vector of a beam, from those of its elements in order."""
    whole = np.zeros((2 * len(elements) + 2,) * elements[0].ndim)
    for index, element in enumerate(elements):
        whole[(slice(2 * index, 2 * index + 4),) * element.ndim] += element
    return whole


def _scaled(pattern: np.ndarray, length: float) -> np.ndarray:
    scale = np.array([1, length, 1, length])
    return pattern * np.outer(scale, scale)

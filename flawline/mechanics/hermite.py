"""Matrices of the cubic beam element, for the freedoms (w₁, w₁′, w₂, w₂′)."""

import numpy as np


def bending_matrix(length: float) -> np.ndarray:
    """∫w″² over the element."""
    pattern = np.array([[12, 6, -12, 6], [6, 4, -6, 2], [-12, -6, 12, -6], [6, 2, -6, 4]])
    return _scaled(pattern, length) / length**3


def slope_matrix(length: float) -> np.ndarray:
    """∫w′² over the element."""
    pattern = np.array([[36, 3, -36, 3], [3, 4, -3, -1], [-36, -3, 36, -3], [3, -1, -3, 4]])
    return _scaled(pattern, length) / (30 * length)


def _scaled(pattern: np.ndarray, length: float) -> np.ndarray:
    scale = np.array([1, length, 1, length])
    return pattern * np.outer(scale, scale)

"""Exact similarity of int8 vectors."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .passages import NO_VECTOR


def unit_rows(vectors: Sequence[bytes]) -> NDArray[np.float32]:
    """Return the vectors as rows of length 1."""
    rows = np.frombuffer(b"".join(vectors), np.int8).reshape(len(vectors), -1).astype(np.float32)
    rows /= np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), 1)[:, None]
    return rows


def cosines(vector: bytes, others: Sequence[bytes]) -> NDArray[np.float32]:
    """Return the cosine of a vector with each of the others.

    Those that are `NO_VECTOR` get the mean of the rest, so that their words alone place them.
    """
    if NO_VECTOR in others:
        is_real = np.array([other != NO_VECTOR for other in others])
        filled = np.zeros(len(others), np.float32)
        if is_real.any():
            filled[is_real] = cosines(vector, [other for other in others if other != NO_VECTOR])
            filled[~is_real] = filled[is_real].mean()
        return filled
    # BLAS would wake a pool of threads for this, which then spin beside the models' own.
    scores: NDArray[np.float32] = np.einsum("ij,j->i", unit_rows(others), unit_rows([vector])[0])
    return scores


def closest(vector: bytes, others: Sequence[bytes], limit: int) -> list[int]:
    """Return the indexes of the `limit` others that are closest to a vector, best first."""
    if not others:
        return []
    return list(map(int, np.argsort(-cosines(vector, others), kind="stable")[:limit]))

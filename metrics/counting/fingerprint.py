"""Telling whether two sets of rows are the same."""

import hashlib

import numpy as np

from .counts import Array
from .curve import Curve
from .ranked import CHUNK


def fingerprint(curve: Curve) -> str:
    """A digest of each class's scores and weights, whatever the row order or file format."""
    digest = hashlib.sha256()
    curve = curve if curve.rows else curve.as_scored
    for side in (curve.positive, curve.negative):
        with np.errstate(over="ignore"):
            for start in range(0, len(side), CHUNK):
                # Adding zero turns -0.0, which sorts anywhere among zeros, into 0.0.
                digest.update((side.scores[start : start + CHUNK].astype("<f4") + 0).data)
        marks = side.scores.searchsorted(side.scores[:: len(side) // 1000 + 1])
        digest.update(np.asarray(side.mass(np.concatenate([[0], marks])), "<f4").data)
    return "sha256:" + digest.hexdigest()


def rows_fingerprint(scores: Array) -> str:
    """A digest of the scores in their order, for what refers to rows by position."""
    with np.errstate(over="ignore"):
        return "sha256:" + hashlib.sha256((scores.astype("<f4") + 0).data).hexdigest()

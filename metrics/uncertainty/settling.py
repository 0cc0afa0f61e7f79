"""How many more rows it would take to settle a question."""

import math
from statistics import NormalDist

import numpy as np

SETTLED = 0.8  # how often the stated number does
GROWTHS = np.geomspace(1.05, 1000, 96).tolist()  # past the last, "more rows" is no advice


def round_up(rows: float) -> int:
    """To two digits, as befits an estimate.

    >>> round_up(7.2), round_up(1234)
    (8, 1300)
    """
    unit: int = 10 ** max(len(str(math.ceil(rows))) - 2, 0)
    return math.ceil(rows / unit - 1e-9) * unit


def growth_to_settle(
    margin: float, noise: float, risks: tuple[float, float], slack: float, earlier: float
) -> float | None:
    """Until the margin, which further rows will move, is clear of zero on either side.

    To be broken it must also pass the `slack`, and the `earlier` rows' noise, which stays. The
    `risks` are those of wrongly confirming it and of wrongly calling it broken.
    """
    normal = NormalDist()
    for growth in GROWTHS if noise else ():
        later, moved = noise / growth**0.5, NormalDist(margin, noise * (1 - 1 / growth) ** 0.5)
        confirmed = 1 - moved.cdf(normal.inv_cdf(1 - risks[0]) * later)
        broken = moved.cdf(normal.inv_cdf(risks[1]) * math.hypot(later, earlier) - slack)
        if confirmed + broken >= SETTLED:
            return float(growth)
    return None

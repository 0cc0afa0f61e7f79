"""Prints MAPIE's threshold for precision 0.9 at 95% confidence, for each sample in a file."""

import sys
import warnings

import numpy as np
from mapie.risk_control import BinaryClassificationController

warnings.simplefilter("ignore")
for sample in np.load(sys.argv[1]).values():
    labels, scores = sample.T
    grid = np.linspace(0, 0.99, 100)
    controller = BinaryClassificationController(
        predict_function=lambda x: np.c_[1 - x[:, 0], x[:, 0]],
        risk="precision",
        target_level=0.9,
        confidence_level=0.95,
        # Its default grid, without the points that flag nothing: one of those voids the search.
        list_predict_params=grid[grid <= scores.max()],
    )
    controller.calibrate(scores[:, None], labels.astype(int))
    print(controller.best_predict_param)

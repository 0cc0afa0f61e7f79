"""The rows that BARGAIN returns for each run in an .npz file: IN OUT BUDGET M."""

import sys
import warnings

import numpy as np
from BARGAIN import BARGAIN_P


class Lookup:
    """Stands in for its model and for its oracle, which both answer row by row."""

    def __init__(self, values):
        self.values = values

    def reset(self):
        pass

    def get_preds_and_scores(self, rows, _):
        return np.ones(len(rows)), self.values[rows]

    def get_pred(self, _, rows):
        return self.values[rows]


warnings.simplefilter("ignore")
runs, (budget, cuts) = np.load(sys.argv[1]), map(int, sys.argv[3:])
labels, returned = runs["labels"], np.zeros(runs["labels"].shape, bool)
for seed, scores in enumerate(runs["scores"]):
    proxy, oracle = Lookup(scores), Lookup(labels[seed].astype(int))
    method = BARGAIN_P(proxy, oracle, delta=0.05, target=0.9, budget=budget, M=cuts, seed=seed)
    returned[seed, method.process(np.arange(len(scores)))] = True
np.save(sys.argv[2], returned)

"""explainerdashboard's classification tab alone, without SHAP: FILE PORT."""

import sys

import numpy as np
import pandas as pd
from explainerdashboard import ClassifierExplainer, ExplainerDashboard
from explainerdashboard.custom import ClassifierModelStatsComposite
from sklearn.base import BaseEstimator, ClassifierMixin


class Scores(ClassifierMixin, BaseEstimator):
    def predict_proba(self, rows):
        scores = np.asarray(rows)[:, 0]
        return np.c_[1 - scores, scores]


table = pd.read_csv(sys.argv[1])
explainer = ClassifierExplainer(Scores(), table[["score"]], table["label"], shap="kernel")
ExplainerDashboard(explainer, ClassifierModelStatsComposite).run(int(sys.argv[2]), host="127.0.0.1")

"""The bundled examples. `python -m threshold_tuner.examples.generate` writes their files."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from threshold_tuner.metrics import Array
from threshold_tuner.reading import Options, open_source

FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Example:
    title: str
    about: str
    file: str
    options: Options
    answers: str | None = None  # for one without labels: the file that has them, row by row

    def truth(self) -> Array:
        table = open_source(FOLDER / str(self.answers))
        return np.asarray(
            table["label"].classes.codes == table["label"].classes.find(self.options.positive)
        )

    @property
    def path(self) -> Path:
        return FOLDER / self.file


EXAMPLES = {
    "fraud": Example(
        "Card fraud (simulated)",
        "Simulated payments.",
        "fraud.csv.gz",
        Options(scores=("new_model_score",)),
    ),
    "cancer": Example(
        "Breast cancer (real)",
        "Out-of-fold probabilities on the Wisconsin Diagnostic Breast Cancer data (Wolberg, "
        "Mangasarian, Street and Street; UCI, CC BY 4.0).",
        "breast_cancer.csv",
        Options(),
    ),
    "defects": Example(
        "2 defects in 200 (simulated)",
        "Simulated measurements, where “all is well” is 99% accurate and catches nothing.",
        "defects.csv",
        Options(),
    ),
    "comments": Example(
        "Spam, with no labels yet (simulated)",
        "Simulated comments, put together from model-written phrases and scored by a small "
        "classifier. The labels are yours to give, or the simulation's.",
        "comments.csv.gz",
        Options(positive="spam"),
        "comments_answers.csv.gz",
    ),
}

"""The bundled examples. `python -m threshold_tuner.examples.generate` writes their files."""

from dataclasses import dataclass
from pathlib import Path

from threshold_tuner.reading import Options

FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Example:
    title: str
    about: str
    file: str
    options: Options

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
}

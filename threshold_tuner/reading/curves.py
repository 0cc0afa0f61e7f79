"""A `Curve` as a dataset, so that all that is done with a file can be done with arrays."""

from collections.abc import Mapping
from typing import Any

from threshold_tuner.metrics import Curve, Message, as_column, name_of, shared_index
from threshold_tuner.model import Score, Target

from .dataset import Dataset
from .detect.roles import Roles
from .detect.units import UnitColumn
from .options import Options
from .reader import open_source
from .tables.arrow import from_strings, take
from .tables.table import unique_names


def dataset_of(
    curve: Curve, more: Mapping[str, Any], like: Dataset | None = None
) -> tuple[Dataset, dict[str, str]]:
    """Nothing is worked out or left out. Also gives the name that each of `more` columns got.

    Test rows take their columns' names from the dataset that they are `like`.
    """
    shared_index(curve.index, **more)
    classes = str(curve.neg_label), str(curve.pos_label)
    own = {
        "label": take(from_strings(classes), curve.labels.clip(-1)),
        "score": -curve.scores if curve.is_flipped else curve.scores,
        "weight": curve.coverage.flag_weights if curve.coverage else curve.weights,
        "count": curve.row_counts,
        "cluster": curve.unit_codes,
        "date": curve.days,
    }
    columns = {role: values for role, values in own.items() if values is not None}
    columns |= {role: as_column(values, role, len(curve.scores)) for role, values in more.items()}
    wanted = dict(zip(("label", "score"), curve.column_names, strict=True))
    wanted |= {role: name_of(values) for role, values in more.items()}
    if like:
        wanted = {role: getattr(like.options, role, None) for role in own}
        wanted |= {"label": like.target.label_column, "score": like.target.score.column}
    wanted["by"] = wanted.get("by") or "group"
    titles = unique_names([str(wanted.get(role) or role) for role in columns])
    names = dict(zip(columns, titles, strict=True))
    target = Target(
        label_column=names["label"],
        negative_label=classes[0],
        positive_label=classes[1],
        score=Score(column=names["score"], flip=curve.is_flipped),
    )
    options = Options(
        label=names["label"],
        scores=(names["score"],),
        weight=names.get("weight"),
        count=names.get("count"),
        cluster=names.get("cluster"),
        date=names.get("date"),
        fold=names.get("fold", "none"),
        split="none",
    )
    dataset = Dataset(
        open_source(dict(zip(titles, columns.values(), strict=True))),
        Roles(target, Message("from arrays")),
        options,
        rows=None,
        units=UnitColumn(names["cluster"], columns["cluster"]) if "cluster" in names else None,
        date_column=names.get("date"),
    )
    vars(dataset)["curve"] = curve.unscaled  # which spares sorting it again
    return dataset, names

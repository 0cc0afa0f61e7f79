"""From a dataset to the sample that a plan or a rule needs."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from threshold_tuner.metrics import Array, InputError, Scored, Seeking
from threshold_tuner.model import ALL, PER_ROW, Grouping, Membership, Plan, Rule, Sample, Target

from .dataset import Dataset
from .grouping import grouping_for
from .rows import assign, merged, respelled

_UNSCORED = ("no score", "no predicted class", "off scale", "coded score")


def _scored(
    dataset: Dataset, targets: dict[str, Target], groups: Membership | None
) -> dict[str, Scored]:
    """For each segment that lost labelled rows for want of a score."""
    lost = [rows for why, rows in dataset.left_out.items() if why.kind in _UNSCORED]
    if not lost:
        return {}
    unscored = replace(dataset, rows=np.concatenate(lost), split_counts=None)
    counts = dataset.sizes(np.concatenate(lost)) * dataset.drawn_share, dataset.counts
    sizes = tuple(
        size if part.has_label is None else part.has_label * (1.0 if size is None else size)
        for part, size in zip((unscored, dataset), counts, strict=True)
    )
    if not np.any(sizes[0]):
        return {}
    found = {}
    for question, target in targets.items():
        names = groups.names if groups else [question]
        without, scored = (
            np.bincount(
                part.is_positive(target)
                + (2 * part.take(groups.codes).astype(int) if groups else 0),
                size,
                2 * len(names),
            ).reshape(-1, 2)
            for part, size in zip((unscored, dataset), sizes, strict=True)
        )
        pairs = {n: pair for n, *pair in zip(names, without, scored, strict=True) if pair[0].any()}
        pairs[question] = [without.sum(axis=0), scored.sum(axis=0)]
        for name, (gone, kept) in pairs.items():
            negatives, positives = (gone + kept).tolist()
            found[name] = Scored(positives, kept[1].item(), negatives, kept[0].item())
    return found


def _amounts(dataset: Dataset, price: str) -> Array:
    if price == PER_ROW:
        raise InputError("amounts need a column")
    amounts = dataset.numbers(price.removeprefix("-"))
    return -amounts if price.startswith("-") else amounts


def _sample(
    dataset: Dataset,
    per_class: bool,
    prices: dict[str, str],
    grouping: Grouping | None,
    *known: Collection[str],
) -> Sample:
    found, names = None, []
    if by := grouping:
        found = dataset.memo.get(by, lambda: assign(by, dataset.table[by.column]))
        names = respelled(by, found.names, *known) if known else found.names

    def build() -> Sample:
        targets = dict(dataset.roles.classes) if per_class else {ALL: dataset.target}
        groups = merged(grouping, found, names) if grouping and found else None
        return Sample(
            dataset.class_curves if per_class else {ALL: dataset.curve},
            targets,
            {cell: _amounts(dataset, price) for cell, price in prices.items()},
            replace(groups, codes=dataset.take(groups.codes)) if groups else None,
            _scored(dataset, targets, groups),
            dataset.cluster_column,
            dataset.labelling if isinstance(dataset.labelling, Seeking) else None,
        )

    return dataset.memo.get((per_class, grouping, tuple(names), *prices.items()), build)


def sample_of(dataset: Dataset, plan: Plan) -> Sample:
    """For choosing a rule."""
    by = plan.by
    grouping = dataset.memo.get(by, lambda: grouping_for(dataset, by)) if by else None
    return _sample(dataset, plan.per_class, plan.amounts, grouping)


def sample_for(dataset: Dataset, rule: Rule, plan: Plan, seen: Collection[str] = ()) -> Sample:
    """For a rule that exists: in its groups, and without costs if the rows lack their amounts.

    `seen` are further groups to recognise, beside those with thresholds of their own.
    """
    has_amounts = all(dataset.table.has(p.removeprefix("-")) for p in plan.amounts.values())
    prices = plan.amounts if has_amounts else {}
    return _sample(dataset, rule.is_per_class, prices, rule.grouping, rule.own, seen)

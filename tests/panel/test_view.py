import json

import numpy as np
import plotly.graph_objects as go
import pytest
from samples import predictions

import threshold_tuner as tt
from threshold_tuner.charts.picture import halves
from threshold_tuner.charts.scale import Scale
from threshold_tuner.metrics import Ledger
from threshold_tuner.panel import AbstainPanel, CostsPanel, Panel, Subject
from threshold_tuner.panel.models import ModelsPanel
from threshold_tuner.panel.rates import CheckPanel, GroupsPanel, Part, Rate

BASE = predictions()


CURVE, NAMES = tt.Curve(BASE.label, BASE.score), ("no", "yes")
SUBJECT, PARTS = Subject(CURVE, Ledger(CURVE, tt.Costs(fp=1, fn=3))), [Part("=a, b", CURVE, CURVE)]


@pytest.mark.parametrize(
    ("kind", "more"),
    [
        (Panel, ()),
        (CostsPanel, (0.3,)),
        (AbstainPanel, ()),
        (CheckPanel, (PARTS, [Rate("recall", 0.9)], PARTS, "week")),
        (GroupsPanel, (PARTS, "shop", False)),
        (ModelsPanel, ({"a": CURVE, "b": CURVE}, "a", "recall", True)),
    ],
)
def test_each_chart_is_valid_plotly_and_has_the_columns_that_it_names(kind, more):
    table = json.loads(kind(SUBJECT, NAMES, *more).table)
    for name, chart in table["charts"].items():
        assert go.Figure(chart["figure"]).data or chart["markers"]
        cells = [cell for row in chart["rows"] for cell in row]
        terms = cells if chart["isByStop"] else [c["term"] for c in cells if isinstance(c, dict)]
        assert set(terms) <= set(table["stops"]) and f'data-save="{name}"' in table["markup"]
        assert not any(isinstance(cell, str) and cell.startswith(("=", '"=')) for cell in cells)


def test_every_cut_is_a_stop_and_the_curve_is_drawn_as_steps():
    curve = tt.Curve(BASE.label, BASE.score)
    panel = Panel(Subject(curve))
    assert len(np.unique(curve.counts(panel.stops).flagged)) == BASE.score.nunique() + 1
    model = next(t for t in panel.charts()["main"].figure["data"] if t["name"] == "Model")
    assert model["line"]["shape"] == "vh"
    assert np.diff(model["x"]) @ model["y"][1:] == pytest.approx(curve.average_precision, abs=1e-4)


def test_crowded_scores_get_room_on_the_slider():
    scale = Panel(Subject(tt.Curve(BASE.label, BASE.score / 1000))).scale
    low, high = scale.position(np.quantile(BASE.score / 1000, [0.1, 0.9]))
    assert high - low > 0.4


def pictured(y, scores):
    curve = tt.Curve(y, scores)
    return halves(curve, Scale(curve)).values()


def test_few_rows_are_a_dot_each_and_tied_scores_a_stem_each():
    for label, half in enumerate(pictured(BASE.label, BASE.score)):
        assert half.is_dotted
        assert [score for score, *_ in half.marks] == sorted(BASE.score[BASE.label == label])
    many = predictions(5000)
    for label, half in enumerate(pictured(many.label, rounded := many.score.round(1))):
        assert not half.is_dotted
        assert [score for score, *_ in half.marks] == sorted(set(rounded[many.label == label]))


def test_a_rare_class_shows_and_so_does_a_single_false_alarm():
    random = np.random.default_rng(0)
    y = random.random(200_000) < 0.002
    upper, lower = pictured(y, random.normal(size=len(y)) + 3 * y)
    assert (upper.amounts.sum(), lower.amounts.sum()) == (np.sum(~y), y.sum())
    assert lower.heights.max() > 0.6 and upper.heights[upper.amounts > 0].min() > 0.05

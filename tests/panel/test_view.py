import json

import numpy as np
import plotly.graph_objects as go
import pytest
from samples import predictions

import threshold_tuner as tt
from threshold_tuner.metrics import Ledger
from threshold_tuner.panel import Panel, Subject

BASE = predictions()


@pytest.mark.parametrize("kind", ["tune", "costs", "band", "abstain"])
def test_panel_figures_are_valid_plotly(kind):
    curve = tt.Curve(BASE.label, BASE.score)
    charts = json.loads(Panel(Subject(curve, Ledger(curve, tt.Costs(fp=1, fn=3))), kind).table)[
        "charts"
    ]
    assert all(go.Figure(chart["figure"]).data for chart in charts.values())


def test_every_cut_is_a_stop_and_the_curve_is_drawn_as_steps():
    curve = tt.Curve(BASE.label, BASE.score)
    panel = Panel(Subject(curve))
    assert len(np.unique(curve.counts(panel.stops).flagged)) == BASE.score.nunique() + 1
    model = next(t for t in panel.charts()["main"]["figure"]["data"] if t["name"] == "Model")
    assert model["line"]["shape"] == "vh"
    assert np.diff(model["x"]) @ model["y"][1:] == pytest.approx(curve.average_precision, abs=1e-4)


def test_crowded_scores_get_room_on_the_slider():
    scale = Panel(Subject(tt.Curve(BASE.label, BASE.score / 1000))).scale
    low, high = scale.position(np.quantile(BASE.score / 1000, [0.1, 0.9]))
    assert high - low > 0.4


def test_the_goal_is_marked_only_on_the_slider_that_it_is_for():
    curve = tt.Curve(BASE.label, BASE.score)
    panel = Panel(Subject(curve, Ledger(curve, tt.Costs(fp=1, fn=3))), "band")
    _, review, block = json.loads(panel.table)["markup"].split('class="tt-slider"')
    assert 'data-mark="goal"' in block and 'data-mark="goal"' not in review

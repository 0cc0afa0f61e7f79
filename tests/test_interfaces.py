"""The command line, the Python API and the dashboard build the same plan, and so the same rule."""

import pytest
from samples import predictions
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from walking import shops

import threshold_tuner as tt
from threshold_tuner.dashboard import actions, loading
from threshold_tuner.dashboard.visit import Visit
from threshold_tuner.dashboard.work import Request
from threshold_tuner.jobs.planning import READERS
from threshold_tuner.reading.tables.numbers import typed_number

TABLE = shops(2500).drop(columns="old_score")
COSTS = {"cost_fp": "2,5", "cost_fn": "amount"}
PRICED = {"fp": 2.5, "fn": "amount"}
# As typed, and as keywords.
PLANS = [
    ({"maximize": "mcc", "steady": True}, {"maximize": "mcc", "steady": True}),
    ({"beta": "2"}, {"beta": 2}),
    ({"min_precision": "85%", "confidence": "0,9"}, {"min_precision": 0.85, "confidence": 0.9}),
    ({"min_recall": "0.8", "confidence": None}, {"min_recall": 0.8, "confidence": None}),
    ({"max_flagged": "0.2"}, {"max_flagged": "20%"}),
    (
        {"volume": "50,000", "prevalence": "1%", "max_flagged": "200"},
        {"volume": 5e4, "prevalence": 0.01, "max_flagged": 200},
    ),
    (COSTS, {"costs": tt.Costs(**PRICED)}),
    (COSTS | {"cost_review": "0"}, {"costs": tt.Costs(**PRICED, review=0)}),
    (
        COSTS | {"max_review": "5%", "min_recall": "0.7"},
        {"costs": tt.Costs(**PRICED), "max_review": 0.05, "min_recall": 0.7},
    ),
    (
        COSTS | {"cost_review": "1", "by": "shop", "cost_tp": "0"},
        {"costs": tt.Costs(**PRICED, review=1), "by": "shop"},
    ),
    ({"by": "shop", "max_flagged": "300"}, {"by": "shop", "max_flagged": 300}),
]


def as_words(typed):
    special = {("steady", True): "--steady", ("confidence", None): "--observed"}
    return [
        special.get(pair) or f"--{pair[0].replace('_', '-')}={pair[1]}" for pair in typed.items()
    ]


def in_the_dashboard(typed):
    visit = Visit({}, loading.Loader())
    readers = READERS | {"maximize": str, "by": str}
    entered = {
        n: readers.get(n, typed_number)(v) if isinstance(v, str) else v for n, v in typed.items()
    }
    visit.do(actions.set_plan, by_hand=False, **entered)
    visit.settle()
    return visit


@pytest.mark.parametrize(("typed", "keywords"), PLANS)
def test_one_plan_in_every_interface(typed, keywords, write, cli, monkeypatch, tmp_path):
    file = write(TABLE)
    monkeypatch.setitem(loading.offered, loading.SERVED, Request(file, loading.SERVED))
    assert cli("tune", file, *as_words(typed), "--output", tmp_path / "d.json").status == 0
    visit = in_the_dashboard(typed)
    (linked := Visit(visit.address, loading.Loader())).settle()
    command = tt.Decision.load(tmp_path / "d.json")
    for other in (tt.tune(tt.read(file), **keywords), visit.view.decision, linked.view.decision):
        assert (other.plan, other.rule, other.evaluation) == (
            command.plan,
            command.rule,
            command.evaluation,
        )


@pytest.mark.parametrize(
    ("words", "keywords"),
    [
        (["--beta", 2, "--threshold", 0.4], {"beta": 2, "threshold": 0.4}),
        (["--min-recall", 0.999], {"min_recall": 0.999}),
        (
            ["--cost-fp", 1, "--cost-fn", 4, "--maximize", "f1"],
            {"costs": tt.Costs(fp=1, fn=4), "maximize": "f1"},
        ),
    ],
)
def test_compare_returns_what_the_command_prints(words, keywords, write, result):
    table = shops().drop(columns="split")
    printed = result("compare", write(table), "--score", "score", "--score", "old_score", *words)
    scores = {name: table[name] for name in ("score", "old_score")}
    found = tt.compare(table.label, scores, clusters=table.user_id, dates=table.date, **keywords)
    assert found.keys() == printed.keys()
    about_the_file = {"lines", "reading", *(key for key in found if key.endswith("_column"))}
    assert {key for key in found if found[key] != printed[key]} == about_the_file


def test_evaluate_and_check_return_what_the_commands_print(write, result, tmp_path):
    file, costs = write(TABLE), ("--cost-fp", 1, "--cost-fn", "amount")
    found = tt.evaluate(tt.read(file), 0.4, by="shop", costs=tt.Costs(fp=1, fn="amount"))
    assert found == result("evaluate", file, "--threshold", 0.4, "--by", "shop", *costs)
    tt.tune(tt.read(file), min_recall=0.7).save(path := tmp_path / "d.json")
    assert tt.check(path, file) == result("check", path, file)


def test_an_error_names_the_remedy_as_each_interface_has_it(write, refusal):
    with pytest.raises(tt.InputError, match="costs="):
        tt.tune(tt.read(predictions()), max_review=5)
    assert "--cost-fp and --cost-fn" in refusal("tune", write(predictions()), "--max-review", 5)


@pytest.mark.parametrize("positive", [0, 1])
@pytest.mark.parametrize("order", [1, -1])
def test_the_scorer_is_the_same_beside_others(positive, order):
    x, y = make_classification(300, weights=[0.7], random_state=0)
    ours = tt.scorer(min_precision=0.8, pos_label=positive)

    def scores(**scoring):
        listed = dict(list(scoring.items())[::order])
        search = GridSearchCV(
            LogisticRegression(), {"alpha": [1]}, scoring=listed, refit=False, cv=2
        )
        found = search.fit(x, y, sample_weight=1 + y).cv_results_
        return {name: found[f"mean_test_{name}"][0] for name in scoring}

    assert scores(ours=ours, loss="neg_log_loss") == scores(ours=ours) | scores(loss="neg_log_loss")

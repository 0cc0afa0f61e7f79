import numpy as np
import pandas as pd
import pytest
from pytest import approx
from samples import repeated

import threshold_tuner as tt

Y, SCORES, IDS = repeated(60)
PLAIN = pd.DataFrame({"label": Y.astype(int), "score": SCORES.round(4)})


def found(frame, **options):
    return tt.evaluate(tt.read(frame, label="label", score="score", **options), 1.2)


@pytest.mark.parametrize(
    "name",
    "patient_id,Patient,customer,source_image,user_id,userId,PatientID,patientid,subject,id,MRN,"
    "Customer No,account_number,card_id,machine_id,session_id,Клиент,ID пациента,nhs_number,"
    "hospital_patient_id,target_user_id,card_token,policy_number".split(","),
)
@pytest.mark.parametrize("spelled", [lambda ids: ids, lambda ids: [f"X{i:03}" for i in ids]])
def test_a_repeating_unit_is_recognised(name, spelled):
    result = found(PLAIN.assign(**{name: spelled(IDS)}))
    assert result["cluster_column"] == name and 55 <= result["effective_rows"] < len(Y) / 3
    assert result["intervals"] == tt.Curve(Y, PLAIN.score, clusters=IDS).at(1.2).intervals


@pytest.mark.parametrize(
    "name",
    "region,region_id,site_id,fold,fold_id,store_id,hospital_id,model_id,class_id,customer_age,"
    "patient_site,user_type,num_customers,customer_count,age,zip,customer_segment_id,"
    "province_id,facility_id,hour_id,mcc_id,reviewer_user_id,widget_id".split(","),
)
def test_other_columns_are_no_units(name):
    result = found(PLAIN.assign(**{name: IDS}))
    assert (result["cluster_column"], result["effective_rows"]) == (None, len(Y))


@pytest.mark.parametrize(
    "column",
    [
        {"customer": np.array(["new", "returning", "staff"])[IDS % 3]},
        {"card": np.array(["visa", "amex", "mir", "jcb"])[IDS % 4]},
        {"id": [f"Fold{each % 10:02}" for each in IDS]},
        {"user": IDS / 7},
        {"customer": np.where(IDS % 2, "member", "guest")},
        {"loan": np.array(["no", "yes", "unknown"])[IDS % 3]},
        {"subject": np.array(["math", "art", "law", "music"])[IDS % 4]},
        {"patient": np.array(["inpatient", "outpatient", "emergency", ""])[IDS % 4]},
        {"household": IDS % 6 + 1},
        {"patient_id": np.arange(len(Y))},
        {"index": np.arange(len(Y)) % 90},
    ],
    ids=lambda column: next(iter(column)),
)
def test_values_have_the_last_word(column):
    assert found(PLAIN.assign(**column))["cluster_column"] is None


def test_the_person_is_taken_over_what_lies_within_or_across_them():
    frame = PLAIN.assign(user_id=np.arange(len(Y)) % 10, image_id=np.arange(len(Y)) // 2)
    assert found(frame.assign(patient_id=IDS))["cluster_column"] == "patient_id"


def test_the_user_has_the_last_word():
    frame = PLAIN.assign(patient_id=IDS, ward=IDS // 4)
    assert found(frame, cluster="WARD")["cluster_column"] == "ward"
    assert found(frame, cluster="none")["intervals"] == found(PLAIN)["intervals"]
    with pytest.raises(tt.InputError, match="no column"):
        found(frame, cluster="room")


def test_case_and_spaces_do_not_split_a_unit_and_blanks_do_not_make_one():
    ids = pd.Series([f"p{each}" for each in IDS])
    messy = ids.where(ids.index % 2 == 0, " " + ids.str.upper())
    assert (
        found(PLAIN.assign(user_id=messy))["intervals"]
        == found(PLAIN.assign(user_id=ids))["intervals"]
    )
    own = found(PLAIN.assign(user_id=ids.where(IDS > 20, ids.index.astype(str))))
    for nobody in (None, "", "unknown", "N/A"):
        assert (
            found(PLAIN.assign(user_id=ids.where(IDS > 20, nobody)))["intervals"]
            == own["intervals"]
        )


def test_long_ids_do_not_run_together(write, result):
    file = write(PLAIN.assign(user_id=[f"{10**20 + each}" for each in IDS.tolist()]))
    assert " 60 users" in result("evaluate", file)["reading"]


def test_repeats_that_lie_far_apart_in_a_large_file_are_found():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"label": np.arange(120_000) % 2, "score": random.random(120_000)})
    assert found(frame.assign(id=np.arange(120_000) % 40_000))["cluster_column"] == "id"
    assert found(frame.assign(id=np.arange(120_000)))["cluster_column"] is None


@pytest.mark.parametrize("with_ids", [False, True])
def test_repeated_cross_validation_counts_its_rows_once(with_ids):
    random, rows = np.random.default_rng(0), PLAIN.rename_axis("row_id").reset_index()
    repeats = [
        rows.assign(repeat=k, score=rows.score + random.normal(0, 0.1, len(Y))).sample(
            frac=1, random_state=k
        )
        for k in range(5)
    ]
    stacked = pd.concat(repeats, ignore_index=True)
    result = found(stacked if with_ids else stacked.drop(columns="row_id"))
    assert result["rows"] == 5 * len(Y) and result["effective_rows"] == approx(len(Y), rel=0.12)
    assert found(stacked[1:].drop(columns="row_id"))["effective_rows"] < 1.15 * len(Y)
    assert found(stacked, where={"repeat": 2})["effective_rows"] == len(Y)


def test_the_reading_says_what_follows(write, cli):
    said = cli("evaluate", write(PLAIN.assign(Patient=IDS))).out
    assert f"{len(Y)} rows are 60 patients ('Patient'), and count as about" in said


def copies(is_shuffled):
    random = np.random.default_rng(0)
    rows = PLAIN.assign(rival=PLAIN.score + random.normal(0, 1, len(Y)))
    noisy = [rows.assign(run=k, score=rows.score + random.normal(0, 0.1, len(Y))) for k in range(6)]
    return rows, pd.concat(
        each.sample(frac=1, random_state=random) if is_shuffled else each for each in noisy
    )


def test_a_vague_name_makes_copies_only_of_rows_that_are_in_step():
    assert found(copies(False)[1])["effective_rows"] < 1.15 * len(Y)
    assert found(copies(True)[1])["effective_rows"] == 6 * len(Y)


@pytest.mark.parametrize("is_shuffled", [False, True])
def test_copies_do_not_sharpen_a_comparison(is_shuffled, write, result):
    once, stacked = copies(is_shuffled)
    files = write(once), write(stacked.rename(columns={"run": "repeat"}), "stacked.csv")
    pairs = [
        result("compare", f, "--score", "score", "--score", "rival")["pairs"][0] for f in files
    ]
    widths = [np.ptp(pair["roc_auc_difference_interval"]) for pair in pairs]
    assert widths[1] == approx(widths[0], rel=0.15)


def test_a_counted_row_with_an_id_is_one_unit():
    frame = pd.DataFrame({"patient_id": range(24), "label": [0, 1] * 12, "row_count": 10})
    result = found(frame.assign(score=frame.label + np.arange(24) / 50))
    assert (result["rows"], result["effective_rows"]) == (240, 24)

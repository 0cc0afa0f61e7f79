"""The tables, figures and paragraphs for a paper."""

import io
import re
import zipfile
from pathlib import Path

import docx
import numpy as np
import pandas as pd
import pytest
from markdown_it import MarkdownIt
from PIL import Image
from samples import class_predictions, count, dated, predictions, repeated
from statsmodels.stats.proportion import proportion_confint

import threshold_tuner as tt

TABLE = predictions(600)


def tables(markdown):
    html = MarkdownIt("commonmark").enable("table").render(markdown)
    rows = (re.findall(r"<tr>(.*?)</tr>", table, re.S) for table in html.split("<table>")[1:])
    return [
        {first: rest for first, *rest in (re.findall(r">([^<]*)</t[dh]>", row) for row in table)}
        for table in rows
    ]


def methods(*given, **settings):
    return tt.paper(*given, **settings).split("\n\n")[2]


def test_the_tables_hold_the_counts_their_intervals_and_the_rows_left_out(write, cli):
    table = TABLE.astype(object)
    table.loc[:4, "score"], table.loc[5:7, "label"] = None, None
    table.loc[4, "score"] = "<0.01"
    table["site"] = np.where(np.arange(600) < 580, "A", "B")
    done = cli("paper", write(table), "--threshold", 0.4, "--where", "site=A")
    cross, measures, _, flow = tables(done.out)
    tn, fp, fn, tp = map(int, count(TABLE.label[8:580], TABLE.score[8:580] >= 0.4))
    assert cross["Positive (score ≥ 0.4)"] == [str(tp), str(fp), str(tp + fp)]
    assert cross["Total"] == [str(tp + fn), str(tn + fp), "572"]
    low, high = proportion_confint(tp, tp + fn, method="wilson")
    assert measures["Sensitivity"] == [
        f"{tp}/{tp + fn}",
        f"{tp / (tp + fn):.1%} ({100 * low:.1f} to {100 * high:.1f})",
    ]
    assert [size for (size,) in flow.values()] == ["n", "600", "20", "4", "1", "3", "572"]
    assert (
        "4 with no result in 'score'; 1 with no finite number in 'score', such as "
        "'\\<0.01'; 3 with no label" in done.out
    )
    assert "site is A" in done.out and "specified by the analyst" in done.out


def test_a_chosen_cut_off_is_said_to_be_so_and_is_corrected(write, cli, result):
    file = write(TABLE)
    expected = result("tune", file, "--maximize", "youden")["expected"]["metrics"]
    text = cli("paper", file, "--maximize", "youden").out
    assert "chosen on these same data, as the one that maximised Youden's J." in text
    assert (
        f"sensitivity was {expected['recall']:.1%} and specificity {expected['specificity']:.1%}"
        in text
    )
    assert tables(text)[1]["Negative predictive value"][2] == f"{expected['npv']:.1%}"


def test_the_methods_state_what_was_done_and_nothing_else():
    curve, (y, scores, ids) = tt.Curve(TABLE.label, TABLE.score), repeated(200)
    drifting = dated(path=lambda way: 1.0 * (way > 0.6))
    papers = {
        "cluster": methods(tt.Curve(y, scores, clusters=ids)),
        "sums of weights": methods(tt.Curve(y, scores, None, 1 + ids % 2)),
        "assumed prevalence of 2%": methods(curve, prevalence=0.02),
        "exact binomial": methods(curve, min_sensitivity=0.8),
        "applied to the observed rates": methods(curve, min_npv=0.9, confidence=None),
        "earlier analysis": methods(curve, decision=tt.tune(y, 1 / (1 + np.exp(-scores)))),
        "test set (a random draw from each class, with seed 3)": methods(
            curve, test_share=0.3, seed=3
        ),
        "smoothed": methods(curve, steady=True),
        "A miss costs 5": methods(curve, costs=tt.Costs(fp=1, fn=5)),
        "its own cut-off": methods(curve, by=np.arange(600) % 2),
        "changed over time": methods(drifting, min_precision=0.9),
        "closest together": methods(curve, equal_error=True),
        "2 cut-offs did equally well": methods(tt.Curve([1, 0, 0, 1], [9, 7, 5, 3])),
    }
    for phrase in papers:
        assert [name for name, text in papers.items() if phrase in text] == [phrase]
    uncorrected = [name for name, text in papers.items() if "optimism-corrected" not in text]
    assert uncorrected == ["earlier analysis", "its own cut-off", "changed over time"]
    assert methods(curve, decision=tt.tune(curve)) == methods(curve)


def test_the_methods_say_when_delongs_interval_was_changed():
    assert "logit scale" in methods(tt.Curve(np.arange(40) > 19, np.r_[:19, 21.5, 20:40]))
    assert "logit scale" not in methods(tt.Curve(TABLE.label, TABLE.score))


def test_a_grey_zone_has_three_rows_and_a_table_for_each_cut():
    curve = tt.Curve(TABLE.label, -TABLE.score.rename("albumin") + 4, flip=True)
    decision = tt.tune(curve, rule_out=0.95, rule_in=0.95)
    cross, out, into, *_ = tables(tt.paper(curve, decision=decision))
    rows = list(cross.items())[1:4]
    assert [title.split(" (")[0] for title, _ in rows] == ["Ruled in", "Indeterminate", "Ruled out"]
    assert rows[0][0] == f"Ruled in (albumin ≤ {-decision.threshold})"
    assert sum(int(row[2]) for _, row in rows) == 600
    assert out["Sensitivity"][0] == f"{int(rows[0][1][0]) + int(rows[1][1][0])}/{cross['Total'][0]}"
    assert into["Positive predictive value"][0] == f"{rows[0][1][0]}/{rows[0][1][2]}"


def test_one_command_writes_every_format_and_names_stay_text(write, result, tmp_path):
    name = r"![x](y) <b>$a_1$ & 5% | \input{z} #"
    file = write(TABLE.rename(columns={"score": name}))
    result("paper", file, "--score", name, "--output", tmp_path / "p.zip")
    files = zipfile.ZipFile(tmp_path / "p.zip")
    markdown, latex = (files.read(f"paper.{kind}").decode() for kind in ("md", "tex"))
    html = MarkdownIt("commonmark").enable("table").render(markdown)
    assert (
        re.findall('src="(.*?)"', html) == ["roc.png", "precision-recall.png"] and "<b>" not in html
    )
    assert (
        r"\input" not in latex
        and r"\$a\_1\$ \& 5\% \textbar{} \textbackslash{}input\{z\} \#" in latex
    )
    document = docx.Document(io.BytesIO(files.read("paper.docx")))
    assert name in document.paragraphs[0].text and len(document.inline_shapes) == 2
    in_word = [[cell.text for cell in row.cells][1:] for row in document.tables[1].rows]
    assert in_word == list(tables(markdown)[1].values())
    for figure in ("roc", "precision-recall"):
        assert Image.open(io.BytesIO(files.read(f"{figure}.png"))).width == 2100
        assert b"/Type3" not in files.read(f"{figure}.pdf") and b"95% CI" in files.read(
            f"{figure}.svg"
        )
    files.close()


@pytest.mark.parametrize("name", ["my paper.md", "paper.tex", "paper.docx"])
def test_a_document_is_replaced_only_until_it_is_edited(name, write, result, refusal, tmp_path):
    words, output = ("paper", write(TABLE), "--output", tmp_path / name), tmp_path / name
    result(*words)
    assert len(result(*words, "--maximize", "mcc")["files"]) == (1 if "docx" in name else 3)
    if name.endswith("docx"):
        (document := docx.Document(output)).add_paragraph("Mine")
        document.save(output)
    else:
        pictures = re.findall(r"[\w-]+\.p[dn][fg]", output.read_text(encoding="utf-8"))
        assert [(tmp_path / each).exists() for each in pictures] == [True, True]
        output.write_bytes(output.read_bytes().replace(b"index test", b"assay"))
    edited = output.read_bytes()
    assert "has been edited" in refusal(*words) and output.read_bytes() == edited


def test_refusals(write, refusal, tmp_path):
    labels, chances, _ = class_predictions()
    classes = pd.DataFrame(chances, columns=["bird", "cat", "dog"]).assign(label=labels)
    assert "--positive" in refusal("paper", write(classes))
    assert "both classes" in refusal("paper", write(TABLE.assign(label=1)), "--threshold", 0.5)
    assert ".docx" in refusal("paper", write(TABLE), "--output", tmp_path / "paper.pdf")


def test_figures_are_each_documents_own_and_are_kept_once_edited(write, result, refusal, tmp_path):
    file = write(TABLE)
    first, second = (
        result("paper", file, "--output", tmp_path / n)["files"] for n in ("один.tex", "два.md")
    )
    assert not {name[:-4] for name in first} & {name[:-4] for name in second}
    for document, figure, _ in (first, second):
        Path(figure).write_bytes(Path(figure).read_bytes() + b"a note")
        assert "has been edited" in refusal("paper", file, "--output", document)


def test_a_saved_decision_gives_the_paper_of_its_goal(write, result, cli, tmp_path):
    file, saved = write(TABLE), tmp_path / "d.json"
    result("tune", file, "--equal-error", "--steady", "--output", saved)
    text = cli("paper", file, "--decision", saved).out
    assert text == cli("paper", file, "--equal-error").out and "closest together" in text

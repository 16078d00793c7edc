"""Hard inputs, from a file to its predictions. " / " separates rows."""

import csv
import shutil
import subprocess
from datetime import date

import numpy as np
import openpyxl
import pytest
from click.testing import CliRunner

from msgl_core.cli import main

RANDOM = np.random.default_rng(0)
WIDE = [",".join(f"{v:.2f}" for v in RANDOM.normal(8 * (i % 2), 1, 20)) for i in range(6)]
PAIR = "x,y / 0,a / 1000,b / 100, / 900,"
CLUSTERS = "x,y / 0,a / 0.2,a / 0.4,a / 5,b / 5.2,b / 5.4,b / 0.1, / 5.1,"


@pytest.fixture
def predict(tmp_path):
    def run(rows, *options, encoding="utf-8", out="out.csv"):
        (tmp_path / "in.csv").write_bytes(rows.replace(" / ", "\n").encode(encoding))
        arguments = ["predict", str(tmp_path / "in.csv"), "--out", str(tmp_path / out), *options]
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        if not result.exit_code and out.endswith(".csv"):
            with (tmp_path / out).open(encoding="utf-8-sig", newline="") as file:
                result.rows = list(csv.reader(file, delimiter=";" if ";" in rows else ","))
        return result

    return run


HARD = {
    "far apart": (PAIR, "ab"),
    "millions": ("x,y / 0,a / 1e9,b / 1e8, / 9e8,", "ab"),
    "a far outlier": (CLUSTERS + " / 1e6,", "abb"),
    "a far cluster": (CLUSTERS + " / 900, / 900.1, / 900.2,", "abbbb"),
    "minus one": ("x,y / 0,-1 / 1,+1 / 0.1, / 0.9,?", ["-1", "+1"]),
    "None": ("x,severity / 0,None / 1,Mild / 0.1,", ["None"]),
    "copies": ("1,1,a / " * 20 + "5,5,b / 1,1, / 5,5,", "ab"),
    "constant and proportional": ("c,x,w,y / 7,0,0,a / 7,5,10,b / 7,1,2, / 7,4,8,", "ab"),
    "constant where labelled": ("c,x,y / 7,0,a / 7,5,b / 9,1, / 3,4,", "ab"),
    "wide": (" / ".join(map(",".join, zip(WIDE, [*"abab", "", ""], strict=True))), "ab"),
    "a class of one": ("x,y / 0,a / 0.1,a / 0.2,a / 5,b / 5.1,b / 20,c / 19.9,", "c"),
    "markup": ("x,y / 0,a*b*c / 5,<b>x</b> / 10,![](x) / 0.1, / 9.9,", ["a*b*c", "![](x)"]),
}


@pytest.mark.parametrize("method", ["auto", "msgl", "pgml"])
@pytest.mark.parametrize("case", HARD)
def test_hard_inputs_get_the_right_predictions(case, method, predict):
    rows, expected = HARD[case]
    _, *written = predict(rows, "--method", method).rows
    assert [row[-2] for row in written[-len(expected) :]] == list(expected)
    assert all(0 < float(row[-1]) <= 1 for row in written)


def test_a_row_at_the_mean_is_finite_under_paper_scaling(predict):
    rows = predict("x,w,y / 0,0,a / 2,4,b / 1,2,", "--method", "msgl", "--scaling", "paper").rows
    assert float(rows[-1][-1]) == pytest.approx(0.5)


def test_constant_columns_are_named(predict):
    assert "(constant): 'c'" in predict(HARD["constant and proportional"][0]).stdout
    assert "no use in learning: 'c'" in predict(HARD["constant where labelled"][0]).stdout


def test_windows_text_keeps_its_spelling(predict):
    text = "Länge;Art / 0,5;groß / 9,5;klein / 0,7;"
    header, *rows = predict(text, encoding="cp1252").rows
    assert (header, rows[2][:3]) == (
        ["Länge", "Art", "predicted", "confidence"],
        ["0,7", "", "groß"],
    )
    assert rows[0] == ["0,5", "groß", "groß", "1,0"]
    assert predict(text, "--out-separator", "tab").rows[1] == ["0,5\tgroß\tgroß\t1,0"]


def test_every_cell_comes_back_and_formulas_stay_text(predict):
    rows = predict("id,=1+1,confidence,y / 007,-1.50,1,=A1 / 008,+9,9,b / 009,-1,NA,").rows
    assert rows[0] == ["id", "'=1+1", "confidence", "y", "predicted", "confidence_2"]
    assert [row[:5] for row in rows[1:]] == [
        ["007", "-1.50", "1", "'=A1", "'=A1"],
        ["008", "+9", "9", "b", "b"],
        ["009", "-1", "NA", "", "'=A1"],
    ]


def test_the_estimate_is_printed_or_its_absence_explained(predict):
    output = predict(HARD["a class of one"][0], "--estimate", "--method", "msgl").stdout
    assert "Error on 5 held-out rows: 0.0% (majority class: 40.0%). Balanced" in output
    assert "never tested: class 'c'" in output
    assert "No class has two labelled rows" in predict(PAIR, "--estimate").stdout


def test_the_input_is_never_replaced(predict, tmp_path):
    (tmp_path / "link.csv").symlink_to(tmp_path / "in.csv")
    for out in "in.csv", "link.csv":
        assert "is the input file" in predict(PAIR, out=out).stderr
        assert (tmp_path / "in.csv").read_text() == PAIR.replace(" / ", "\n")


def test_a_refusal_leaves_the_old_output(predict, tmp_path):
    (tmp_path / "out.csv").write_text("old")
    result = predict("x,y / 0,a / 1,a / 2,")
    assert (result.exit_code, (tmp_path / "out.csv").read_text()) == (1, "old")
    assert "only one class" in result.stderr
    assert "no folder" in predict(PAIR, out="nowhere/out.csv").stderr
    assert "Name it out.csv or out.xlsx" in predict(PAIR, out="out.ods").stderr


def test_names_go_back_with_their_padding_and_line_breaks(predict):
    header = predict('How long? ,"Weight\n(g)",class / 1,2,a / 8,9,b / 2,3,').rows[0]
    assert header == ["How long? ", "Weight\n(g)", "class", "predicted", "confidence"]


def test_having_predicted_nothing_is_no_success(predict, tmp_path):
    result = predict("x,y / 0,a / 1,a / 5,b / 6,b", "--estimate")
    assert (result.exit_code, (tmp_path / "out.csv").exists()) == (1, False)
    assert "Nothing was predicted" in result.stderr
    assert "Error on 4 held-out rows" in result.stdout


def test_counts_probabilities_and_a_threshold(predict):
    rows = "x,y / 0,a / 1,a / 2,a / 3,a / 5,b / 6,b / 0.5, / 3.6, / 5.5,"
    plain = predict(rows, "--probabilities")
    assert plain.rows[0][-2:] == ["probability of a", "probability of b"]
    assert "Predicted: 'a' 2, 'b' 1" in plain.stdout
    low, middle = (float(row[-1]) for row in plain.rows[-3:-1])
    eager = predict(rows, "--threshold", str((low + middle) / 2))
    assert [row[2] for row in eager.rows[-3:]] == ["a", "b", "b"]
    assert float(eager.rows[-2][3]) == middle
    assert "Finding 'b'" in eager.stdout


def test_labels_that_cannot_be_learned_are_called_so(predict):
    random = np.random.default_rng(0)
    rows = [f"{random.normal():.3f},{'b' if i % 7 == 0 else 'a'}" for i in range(70)]
    output = predict(" / ".join(["x,y", *rows, "0.1,"]), "--estimate").stdout
    assert "no better than always answering 'a', the commonest class" in output


def test_numbers_are_predicted_and_measured_against_the_mean(predict):
    sizes = np.random.default_rng(0).uniform(30, 120, 60).round(1)
    rows = [f"{size},{i % 2},{size * 20 + 300 * (i % 2):.1f}" for i, size in enumerate(sizes)]
    result = predict(
        " / ".join(["size,lift,rent", *rows, "50,0,", "100,1,"]), "--estimate", "--method", "msgl"
    )
    assert [float(row[3]) for row in result.rows[-2:]] == pytest.approx([1000, 2300], rel=0.1)
    assert "RMSE on 60 held-out rows" in result.stdout


TRAINING = "id,x,hue,y / " + " / ".join(
    f"{i},{i % 2 * 5 + i / 20},{['red', 'blue', 'green'][i % 3]},{'ab'[i % 2]}" for i in range(12)
)


def test_a_second_file_is_matched_by_name(predict, tmp_path):
    (new := tmp_path / "new.csv").write_text("HUE;extra;x\nRed;u;5,2\npink;v;0,1\n")
    result = predict(TRAINING, "--apply", str(new), "--out-separator", ",")
    assert [row[:4] for row in result.rows] == [
        ["HUE", "extra", "x", "predicted"],
        ["Red", "u", "5,2", "b"],
        ["pink", "v", "0,1", "a"],
    ]
    assert "New in 'hue', and taken as missing: 'pink'" in result.stdout
    new.write_text("x,y\n1,a\n")
    assert "new.csv: It has no column 'hue'" in predict(TRAINING, "--apply", str(new)).stderr
    assert "is the input file" in predict(TRAINING, "--apply", str(new), out="new.csv").stderr


def test_a_second_files_own_labels_are_only_compared(predict, tmp_path):
    (new := tmp_path / "new.csv").write_text("x,hue,y\n5.2,red,a\n0.1,red,a\n")
    result = predict(TRAINING, "--apply", str(new))
    assert [row[3] for row in result.rows[1:]] == ["b", "a"]
    assert "Against them, the error is 50 %" in result.stdout


def test_a_second_file_without_names_is_matched_by_place(predict, tmp_path):
    (new := tmp_path / "new.csv").write_text("5.1,4.2\n0.2,1.1\n")
    rows = predict("a,0.5,1 / a,0.1,2 / b,5,4 / b,6,5", "--apply", str(new)).rows
    assert [row[2] for row in rows[1:]] == ["b", "a"]


def test_rows_that_are_no_cases_come_back_in_their_place(predict):
    result = predict("x,y / 0,a / ,c / 99,b / 5,b / 1,", "--ignore-row", "4")
    assert [row[:3] for row in result.rows[1:]] == [
        ["0", "a", "a"],
        ["", "c", ""],
        ["99", "b", ""],
        ["5", "b", "b"],
        ["1", "", "a"],
    ]


def test_cases_in_columns_come_back_in_columns(predict):
    rows = "gene,s1,s2,s3,s4,s5 / g1,0,1,8,9,7.5 / g2,1,2,5,6,5.5 / g3,3,2,1,0,0.5 / class,u,u,v,v,"
    written = predict(rows).rows
    assert [",".join(row) for row in written[:5]] == rows.split(" / ")
    assert written[5] == ["predicted", *"uuvvv"]


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not on the PATH")
def test_libreoffice_shows_downloads_as_they_were_written(predict, tmp_path):
    sheet = (book := openpyxl.Workbook()).active
    sheet.append(["id", "seen", "x", "note", "result"])
    for i, label in enumerate(["-ve", "-ve", "+ve", "+ve", None]):
        sheet.append([f"00{i}", date(2024, 1, i + 1), [0, 0.5, 5, 5.5, 0.25][i], "=1+1", label])
        sheet.cell(i + 2, 4).data_type = "s"
    book.save(tmp_path / "in.xlsx")
    arguments = ["predict", str(tmp_path / "in.xlsx"), "--out", str(tmp_path / "book.xlsx")]
    assert CliRunner().invoke(main, arguments).exit_code == 0
    predict("x,note,y / 0,=1+1,-ve / 5,=1+1,+ve / 0.25,=1+1,", out="text.csv")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    convert = ["--headless", "--convert-to", "xlsx", "--outdir", "shown", "book.xlsx", "text.csv"]
    subprocess.run(["soffice", profile, *convert], cwd=tmp_path, check=True, capture_output=True)
    book, text = (
        [*openpyxl.load_workbook(tmp_path / "shown" / name).active.rows][-1]
        for name in ("book.xlsx", "text.xlsx")
    )
    assert [cell.data_type for cell in book] == [*"sdnsnsn"]
    assert [book[i].value for i in (0, 2, 3, 5)] == ["004", 0.25, "=1+1", "-ve"]
    assert [(cell.data_type, cell.value) for cell in (text[1], text[3])] == [
        ("s", "'=1+1"),
        ("s", "-ve"),
    ]


def clusters(flipped=()):
    """Three far groups of twenty, of which the third has no label."""
    points = np.random.default_rng(0).normal(size=(60, 2)) + np.repeat(
        [[0, 0], [9, 0], [0, 9]], 20, 0
    )
    labels = [
        "ab"[(i // 20 + (i in flipped)) % 2] if i < 40 and i % 20 < 17 else "" for i in range(60)
    ]
    return " / ".join(
        ["x,w,y", *(f"{x:.2f},{w:.2f},{y}" for (x, w), y in zip(points, labels, strict=True))]
    )


def listed_rows(output, heading):
    lines = output.partition(heading)[2].split("\n\n")[0].splitlines()[2:]
    return [line.split() for line in lines]


@pytest.mark.parametrize("method", ["auto", "msgl"])
def test_reasons_suspects_and_rows_to_label_go_by_the_files_row_numbers(predict, method):
    asked = ["--explain", "40", "--suspects", "2", "--suggest", "2", "--method", method]
    output = predict(clusters(flipped=[0, 25]), *asked).stdout
    reasons = listed_rows(output, "Row 40 is predicted as 'b'")
    assert "as 'b'. On balance, the labels weigh" in output
    assert all(22 <= int(row[0]) <= 38 for row in reasons[:3])
    suspects = sorted(row[:3] for row in listed_rows(output, "speak against"))
    assert suspects == [["2", "b", "a"], ["27", "a", "b"]]
    assert int(listed_rows(output, "would help most")[0][0]) >= 42


def test_a_plainly_wrong_label_is_named_unasked_and_only_predictions_are_explained(predict):
    assert "Worth checking: the label in row 2 " in predict(clusters(flipped=[0])).stdout
    assert "has a label of its own" in predict(clusters(), "--explain", "3").stderr


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,283.36", "800.16", "NA"], [1283.36, 800.16, "NA"]),
        (["+5.3", "-2.4", "0.5"], [5.3, -2.4, 0.5]),
        (["+1", "-1", "0"], ["+1", "-1", "0"]),
        (["(1.5)", "2", "3"], ["(1.5)", "2", "3"]),
        (["2E10", "3A12", "17"], ["2E10", "3A12", "17"]),
        (["1e-05", "0.5", "17"], [1e-5, 0.5, 17]),
        (["03921", "17", "3"], ["03921", "17", "3"]),
        (["5730900397281932", "17", "3"], ["5730900397281932", "17", "3"]),
    ],
)
def test_a_workbook_has_all_of_a_columns_numbers_or_none(predict, tmp_path, cells, values):
    rows = 'v,x,y / "{}",0.5,a / "{}",9,b / "{}",1,'.format(*cells)
    predict(rows, "--ignore", "v", "--method", "knn", out="out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [row[0] for row in sheet.values][1:] == values


def test_predicted_classes_have_the_type_of_a_workbooks_labels(tmp_path):
    sheet = (book := openpyxl.Workbook()).active
    for row in ["x", "paid"], [0.5, True], [9, False], [1, None]:
        sheet.append(row)
    book.save(tmp_path / "in.xlsx")
    CliRunner().invoke(main, ["predict", f"{tmp_path}/in.xlsx", "--out", f"{tmp_path}/out.xlsx"])
    _, *rows = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
    assert [repr(row[2]) for row in rows] == ["True", "False", "True"]


def test_skewed_amounts_have_few_suspects_and_no_negative_bounds(predict):
    random = np.random.default_rng(0)
    x = random.uniform(size=220)
    amounts = np.exp(10 + 4 * x + random.normal(0, 0.3, 220)).round()
    amounts[x.argmin()] *= 30
    rows = [f"{x[i]:.3f},{amounts[i] if i < 200 else ''}" for i in range(220)]
    result = predict(" / ".join(["x,revenue", *rows]), "--suspects", "20")
    suspects = [int(row[0]) for row in listed_rows(result.stdout, "speak against")]
    assert x.argmin() + 2 in suspects and len(suspects) <= 8
    assert min(float(row[3]) for row in result.rows[1:]) == 0

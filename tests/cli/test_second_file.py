"""A second file that differs from the first, and estimates that mirror the rows to predict."""

import re

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from msgl_core.cli import main


def customers(rows, seed):
    random = np.random.default_rng(seed)
    usage = random.integers(5, 100, rows)
    return pd.DataFrame(
        {
            "plan": random.choice(["basic", "plus", "pro"], rows),
            "usage": usage,
            "spend": random.normal(80, 20, rows).round(2),
            "churned": np.where(usage + random.normal(0, 15, rows) < 45, "yes", "no"),
        }
    )


JANUARY, FEBRUARY = customers(120, 0), customers(40, 1)


@pytest.fixture
def predict(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(first, second=None, *options):
        first.to_csv("first.csv", index=False)
        if second is not None:
            second.to_csv("second.csv", index=False)
            options = "--apply", "second.csv", *options
        arguments = ["predict", "first.csv", "--out", "out.csv", "--method", "knn", *options]
        return CliRunner().invoke(main, arguments, catch_exceptions=False).output

    return run


def estimate(output):
    return float(re.search(r"held-out rows: ([\d.]+)%", output)[1])


def written(table, form, factor=1):
    return table.assign(usage=(table.usage * factor).map(form.format))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (written(JANUARY, "{}%"), FEBRUARY),
        (written(JANUARY, "{}%"), FEBRUARY[:1]),
        (written(JANUARY, "{} kg"), written(FEBRUARY, "{} lb", 2)),
        (written(JANUARY, "{:.2f}", 0.01), FEBRUARY),
        (JANUARY, written(FEBRUARY, "{:.2f}", 0.01)),
    ],
)
def test_a_column_in_other_units_is_refused(predict, first, second):
    assert re.search("'usage' holds .* the same units", predict(first, second))


def test_another_notation_of_the_same_numbers_changes_nothing(predict):
    predict(JANUARY, FEBRUARY)
    plain = pd.read_csv("out.csv").predicted
    for first, second in ("{}%", written(FEBRUARY, "{:.2f}", 0.01)), ("{} GB", FEBRUARY):
        assert "unlike the first" not in predict(written(JANUARY, first), second)
        assert pd.read_csv("out.csv").predicted.equals(plain)


def test_numbers_beyond_the_first_files_are_pointed_out(predict):
    output = predict(JANUARY, FEBRUARY.assign(spend=FEBRUARY.spend + 100))
    assert "In 'spend', second.csv has numbers unlike the first file's" in output


@pytest.mark.parametrize("second", [FEBRUARY.drop(columns="churned"), FEBRUARY.assign(churned="")])
def test_the_column_that_the_second_file_leaves_open_is_the_label(predict, second):
    gappy = JANUARY.assign(plan=JANUARY.plan.mask(JANUARY.index % 8 == 0))
    assert "Label:   'plan'" in predict(gappy)
    assert "Label:   'churned'" in predict(gappy, second)
    assert set(pd.read_csv("out.csv").predicted) == {"yes", "no"}
    assert "Label:   'churned'" not in predict(gappy, second, "--label", "plan")


def test_an_optional_column_that_is_empty_in_the_second_file_is_no_label(predict):
    first = JANUARY.assign(
        plan=JANUARY.plan.mask(JANUARY.index % 3 > 0),
        churned=JANUARY.churned.mask(JANUARY.index % 9 == 0),
    )
    assert "and not 'plan'" in predict(first)
    assert "Label:   'churned'" in predict(first, FEBRUARY.assign(plan=""))


def test_a_tick_that_comes_only_afterwards_does_not_flatter(predict):
    called = np.where((JANUARY.churned == "yes") & (JANUARY.index % 10 > 0), "x", "")
    first = pd.concat([pd.Series(called, name="call"), JANUARY], axis=1)
    output = predict(first, FEBRUARY.assign(call=""), "--estimate")
    assert "'call' is blank in every row" in output
    assert estimate(output) == estimate(predict(JANUARY, FEBRUARY, "--estimate"))
    assert "blank in every row" not in predict(first, FEBRUARY[:2].assign(call=""))
    assert "New in 'call', and taken as missing: 'no'" in predict(first, FEBRUARY.assign(call="no"))


def test_a_new_class_counts_against_the_predictions(predict):
    output = predict(JANUARY, FEBRUARY.assign(churned="paused"))
    assert "never predicted: 'paused'" in output
    assert (
        "40 labels of its own, which were not learned from. Against them, the error is 100"
        in output
    )


def test_copies_of_labelled_rows_are_scored_apart(predict):
    alone = re.search(r"Against them, (the error is .*)", predict(JANUARY, FEBRUARY))[1]
    output = predict(JANUARY, pd.concat([JANUARY[:60], FEBRUARY]))
    assert f"60 have the features of a labelled row. On the others, {alone}" in output


def test_the_second_files_sheet_is_named_and_can_be_chosen(predict):
    with pd.ExcelWriter("book.xlsx") as book:
        JANUARY.to_excel(book, sheet_name="History", index=False)
        FEBRUARY.to_excel(book, sheet_name="New", index=False)
    assert "the rows of 'History' are read" in predict(JANUARY, None, "--apply", "book.xlsx")
    assert "Predicted 40 labels" in predict(JANUARY, None, "--apply=book.xlsx", "--apply-sheet=New")


@pytest.mark.parametrize("column", ["sample_id", "tube"])
def test_replicates_are_held_out_together_if_those_to_predict_are_of_new_samples(predict, column):
    random = np.random.default_rng(0)
    sample = np.repeat(np.arange(90), 3)
    table = pd.DataFrame(random.normal(size=(90, 4))[sample], columns=[*"abcd"])
    table = (table + random.normal(0, 0.02, table.shape)).round(2)
    table.insert(0, column, [f"S{number}" for number in sample])
    table["class"] = random.choice(["ill", "well"], 90)[sample]

    def blank(rows):
        return table.assign(**{"class": table["class"].mask(rows)})

    new = predict(blank(sample >= 70), None, "--estimate", "--k", "1")
    assert estimate(new) > 35 and f"the same {column!r}" in new
    assert estimate(predict(blank(table.index % 9 == 0), None, "--estimate", "--k", "1")) < 20
    second = table[sample >= 70].drop(columns="class")
    assert estimate(predict(table[sample < 70], second, "--estimate", "--k", "1")) == estimate(new)

"""The roles that columns get, and how their values are encoded."""

import numpy as np
import pandas as pd
import pytest

from msgl_core.data.reading import read_bytes
from msgl_core.errors import InputError

ROWS = 120
RANDOM = np.random.default_rng(0)


def real():
    return RANDOM.normal(size=ROWS).round(3)


def among(*values):
    return RANDOM.choice(np.array(values, object), ROWS)


def gappy(values, blanks=20):
    values = values.astype(object)
    values[1 : blanks + 1] = ""
    return values


def read(columns, header=True, **options):
    content = pd.DataFrame(columns).to_csv(index=False, header=header).encode()
    return read_bytes(content, "t.csv", **options)


def labelled(*labels, **options):
    return read({"x": np.arange(len(labels)) / 2, "label": labels}, **options)


@pytest.mark.parametrize(
    ("columns", "label"),
    [
        ({"Survived": among(0, 1), "Pclass": among(1, 2, 3), "Port": among("S", "C")}, 0),
        ({"Survived": among(0, 1), "Age": gappy(real(), 24), "Port": gappy(among(*"SC"), 2)}, 0),
        ({"Class": among("eco", "plus"), "a": real(), "happy": gappy(among("y", "n"))}, 2),
        ({"a": real(), "happy": gappy(among("y", "n")), "Class": among("eco", "plus")}, 1),
        ({"target": gappy(among(0, 1)), "a": real(), "deck": gappy(among(*"AB"), 90)}, 0),
        ({"city": among("u", "v"), "a": real(), "price": gappy(real())}, 2),
        ({"a": real(), "price": gappy(real()), "b": real()}, 1),
        ({"price": gappy(real()), "a": real(), "mode": among("u", "v")}, 0),
        ({"a": real(), "price": gappy(real()), "city": among(*"uvw")}, 1),
        ({"a": real(), "b": real(), "letter": [*"ABCDEFGHIJKLMNO", *[""] * 105]}, 2),
        ({"a": real(), "sick": among(0, 1), "seen": [*"ABCDEFGHIJKLMNO", *[""] * 105]}, 1),
        ({"a": real(), "age": gappy(real()), "sick": among(0, 1)}, 2),
        ({"a": real(), "root": among("b", "c", "?"), "edible": among("e", "p")}, 2),
        ({"rooms": among(1, 2, 3), "a": real(), "price": real()}, 2),
        ({"a": real(), "is_fraud": among(0, 1), "b": real()}, 1),
        ({"class": among("u", "v"), "a": real(), "y": among(1, 2, 3)}, 0),
        ({"team": among("u", "v"), "x": real(), "y": real()}, 0),
        ({"y": among(0, 1), "x1": real(), "x2": among(1, 2, 3)}, 0),
        ({"sex": among("m", "f"), "a": real(), "disease": among(0, 1)}, 2),
        ({"type": among("u", "v"), "a": real(), "target": among(0, 1)}, 2),
        ({"a": real(), "quality": among(4, 5, 6), "Id": range(ROWS)}, 1),
        ({"a": real(), "b": [*among("u", "v")[:-9], *[""] * 9], "c": among(0, 1)}, 1),
        ({"a": real(), "b": among("u", "v"), "c": real()}, 1),
        ({"gender": among("m", "f"), "b": real(), "stroke": among(0, 1)}, 2),
        ({"a": among(1, 2), "b": among(1, 2), "c": among(1, 2)}, 2),
        ({"a": among(*"ABCD"), "b": among(*range(16)), "c": among(*range(16))}, 0),
        ({"party": among("d", "r"), **{f"v{i}": among("y", "n", "?") for i in range(4)}}, 0),
        ({"a": real(), "b": among(0, 1), "comment": [""] * ROWS}, 1),
        ({"a": real(), "b": among(0, 1), "predicted": among(0, 1), "confidence": real()}, 1),
    ],
)
def test_the_label_is_proposed(columns, label):
    assert read(columns).label_index == label


def test_a_copy_of_the_label_is_no_feature():
    codes = among(0, 1, 2)
    columns = {"a": real(), "species": np.take([*"uvw"], codes.astype(int)), "species_id": codes}
    reading = read(columns)
    assert (reading.label_index, reading.columns[2].detail) == (1, "repeats the label")


@pytest.mark.parametrize(
    "copies",
    [
        lambda codes: {"plays": np.where(codes, "yes", "no"), "plays_encoded": np.sign(codes)},
        lambda codes: {f"class_{name}": 1 * (codes == i) for i, name in enumerate("uvw")},
    ],
)
def test_columns_that_give_the_label_away_are_no_features(copies):
    columns = {"a": real(), "b": real()} | copies(np.arange(ROWS) % 3)
    assert read(columns).dataset.feature_names == ("a", "b")


@pytest.mark.parametrize(
    "last",
    [
        {"set": ["train", "test"] * 60},
        {"fold": [*range(5)] * 24},
        {"comment": ["ok", "redo", *[""] * 118]},
    ],
)
def test_bookkeeping_is_neither_label_nor_feature(last):
    reading = read({"a": real(), "sick": among(0, 1)} | last)
    assert (reading.label_index, reading.ignored_indexes) == (1, [2])


@pytest.mark.parametrize("label", [0, 12])
def test_without_names_the_label_is_the_end_that_the_features_tell_of(label):
    random = np.random.default_rng(1)
    classes = random.integers(0, 2, (ROWS, 1))
    table = classes ^ (random.random((ROWS, 13)) < 0.25)
    table[:, [label]] = classes
    reading = read(table, header=False)
    assert reading.label_index == label
    assert any("is a guess" in note for note in reading.notes)


def test_the_first_factor_of_a_designed_experiment_is_not_its_label():
    design = np.indices((2, 3, 3, 4)).reshape(4, -1).T
    assert read(np.c_[design, design.sum(axis=1) > 4], header=False).label_index == 4


@pytest.mark.parametrize(
    ("columns", "doubt"),
    [
        (
            {"sex": ["m", "f"] * 60, "height": np.arange(ROWS) / 7},
            "guess: it could also be 'height'",
        ),
        ({"a": np.arange(ROWS) / 7, "label": [0, 1, -1] * 40}, "'-1' is taken for a class"),
        ({"a": [1.5, 2, -999] * 40, "label": [0, 1] * 60}, "-999 is taken for a number in 'a'"),
    ],
)
def test_a_doubt_is_said(columns, doubt):
    assert any(doubt in note for note in read(columns).notes)


def test_a_close_call_is_said():
    notes = read({"a": among("u", "v"), "b": real(), "c": among("s", "t")}).notes
    assert any("could also be 'a'" in note for note in notes)


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"x": real(), "y": ["a"] * ROWS}, "only one class, 'a'"),
        ({"a": real(), "b": among("a", "")}, "only one class"),
        ({"x": real(), "y": [""] * ROWS}, "no labels"),
        ({"x": [0, 1], "y": ["", ""]}, "no labels"),
        (
            {"city": among("u", "v"), "a": real(), "passed": ["pass"] * ROWS},
            "'passed' has only one",
        ),
        ({"city": among("u", "v"), "a": real(), "passed": among("pass", "")}, "'passed' has only"),
        ({"city": among("u", "v"), "a": real(), "passed": [""] * ROWS}, "'passed' has no labels"),
        ({"city": among("u", "v"), "to": gappy(real().astype(str) + "x!")}, "'to' has.*too many"),
        ({"id": range(ROWS), "label": among(0, 1)}, "No column is left.*'id'"),
    ],
)
def test_a_table_without_classes_is_refused(columns, cause):
    with pytest.raises(InputError, match=cause):
        read(columns)


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("PassengerId", RANDOM.permutation(ROWS), "identifier"),
        ("subject_id", np.arange(ROWS) // 3, "identifier"),
        ("Sr. No.", range(ROWS), "identifier"),
        ("n", range(1, ROWS + 1), "row number"),
        ("site", ["north"] * ROWS, "constant"),
        ("dose", [2.5] * ROWS, "constant"),
        ("later", [""] * ROWS, "empty"),
        ("seen", among("2024-01-05 10:30:00", "2024-02-06 11:00:00"), "date"),
        ("seen", among("31/01/2024", "1/2/2024"), "date"),
        ("seen", among("31 Jan 2024", "Feb 2, 2024"), "date"),
        ("visit_date", among(45000, 45003, 45100), "date"),
        ("name", [f"Smith, No. {i}" for i in range(ROWS)], "free text or names"),
        ("ticket", [f"PC {i}" if i % 4 == 0 else 7 * i for i in range(ROWS)], "free text or names"),
        ("Matrikel", [f"{7 * i:05}" for i in RANDOM.permutation(ROWS)], "identifier"),
        ("Dossier", 4_100_000 + 13 * RANDOM.permutation(ROWS), "identifier"),
        ("NO", real(), None),
        ("income", RANDOM.permutation(ROWS) * 1009, None),
        ("type_id", among(1, 2, 3), None),
        ("time", among(4, 30, 200), None),
        ("age", among("10-19", "20-29"), None),
        ("month", among("jan", "feb", "may"), None),
        ("doors", among(2, 3, 4, "5more"), None),
    ],
)
def test_columns_are_left_out_with_a_reason(name, values, reason):
    reading = read({name: values, "a": real(), "class": among("u", "v")})
    column = reading.columns[0]
    assert (column.detail if column.role == "ignored" else None) == reason
    assert any(f"Left out ({reason}): {name!r}" in note for note in reading.notes) == bool(reason)


def test_every_role_can_be_overridden():
    columns = {
        "id": range(ROWS),
        "a": real(),
        "b": among(1, 2, 3),
        "c": among(0, 1),
        "class": real(),
    }
    reading = read(columns, label="3", keep=["ID"], ignore=[1, "class"], as_text=["b"])
    assert reading.dataset.feature_names == ("id", "b = 1", "b = 2", "b = 3")
    assert (reading.label_index, reading.ignored_indexes) == (3, [1, 4])
    with pytest.raises(InputError, match=r"no column 'clas'.*'class'"):
        read(columns, label="clas")
    with pytest.raises(InputError, match="both used and left out"):
        read(columns, label="c", ignore=["c"])


def test_text_features_are_encoded_and_gaps_stay_missing():
    columns = {"two": ["no", "yes", "?", "Yes"], "three": ["None", "b", "c", "NA"], "y": [*"uvuv"]}
    dataset = read(columns).dataset
    assert dataset.feature_names == ("two = yes", "three = b", "three = c", "three = None")
    expected = [[0, 0, 0, 1], [1, 1, 0, 0], [np.nan, 0, 1, 0], [1, np.nan, np.nan, np.nan]]
    np.testing.assert_array_equal(dataset.features, expected)


@pytest.mark.parametrize(
    ("labels", "classes", "codes"),
    [
        (["-1", "+1", "", "?"], ("-1", "+1"), [0, 1, -1, -1]),
        (["None", "Mild", ""], ("Mild", "None"), [1, 0, -1]),
        (["10", "9", "9.0", "-", "NaN"], ("9", "10"), [1, 0, 0, -1, -1]),
        (["+", "-", "?"], ("+", "-"), [0, 1, -1]),
        ([">50K", "<=50K", ">50K."], ("<=50K", ">50K"), [1, 0, 1]),
        (["EU", "NA", "AS", ""], ("AS", "EU", "NA"), [1, 2, 0, -1]),
        (["null", "harm", "null", "gain", ""], ("gain", "harm", "null"), [2, 1, 2, 0, -1]),
        (["null", "harm", "null ", "gain", ""], ("gain", "harm", "null"), [2, 1, 2, 0, -1]),
        (["NA", "harm", "NA", "gain", ""], ("gain", "harm"), [-1, 1, -1, 0, -1]),
        (["M", "NA", "B"], ("B", "M"), [1, -1, 0]),
        (["AA", "Aa", "aa"], ("AA", "Aa", "aa"), [0, 1, 2]),
        (["01", "02", "01"], ("01", "02"), [0, 1, 0]),
    ],
)
def test_classes_keep_their_spelling(labels, classes, codes):
    dataset = labelled(*labels).dataset
    assert (dataset.class_names, dataset.labels.tolist()) == (classes, codes)


def test_merged_spellings_are_reported_and_can_be_kept_apart():
    reading = labelled("Yes", "yes ", "YES", "Yes", "No", "NA")
    assert reading.class_counts == {"No": 1, "Yes": 4}
    assert "Merged into 'Yes' in 'label': 'yes ', 'YES'." in reading.notes
    assert any("'NA' are taken as blank" in note for note in reading.notes)
    exact = labelled("Yes", "YES", "NA", "?", as_text=["label"])
    assert exact.class_counts == {"NA": 1, "YES": 1, "Yes": 1}


CODES = np.arange(ROWS) % 3
KNOWN = np.arange(ROWS) < 100


@pytest.mark.parametrize(
    ("columns", "reason"),
    [
        ({"renewed": np.take([*"pqr"], CODES)}, "repeats the label"),
        ({name: 1 * (i == CODES) for i, name in enumerate("ABC")}, "repeats the label"),
        ({name: 1 * (i == CODES) for i, name in enumerate("AB")}, "repeats the label"),
        ({"refund": np.where(KNOWN, real().astype(str), "")}, "blank wherever the label is"),
        ({"confidence": real(), "predicted": among(*"uvw")}, "earlier prediction"),
        ({"feathers": 1 * (CODES == 0)}, None),
        ({"weight": CODES + RANDOM.random(ROWS) / 2}, None),
    ],
)
def test_give_aways_are_found_from_their_values(columns, reason):
    label = np.where(KNOWN, np.take([*"uvw"], CODES), "")
    reading = read(columns | {"a": real(), "end": label})
    found = {c.detail if c.role == "ignored" else None for c in reading.columns[: len(columns)]}
    assert (reading.label.column.name, found) == ("end", {reason})


def test_a_numeric_target_is_read_and_its_copy_in_other_units_is_not():
    price = RANDOM.uniform(10, 900, ROWS).round(2)
    reading = read({"a": real(), "cents": (100 * price).round(), "price": gappy(price)})
    np.testing.assert_array_equal(
        reading.dataset.labels, np.where(gappy(price) == "", np.nan, price)
    )
    assert (reading.task, reading.blank_labels, reading.dataset.feature_names) == (
        "numbers",
        20,
        ("a",),
    )


def test_grades_are_classes_or_numbers_as_the_user_says():
    columns = {"a": real(), "grade": among(1, 2, 3, 4)}
    assert "'grade' is read as classes. It could also be numbers (--task)." in read(columns).notes
    assert read(columns, task="numbers").dataset.labels.tolist() == columns["grade"].tolist()
    with pytest.raises(InputError, match="holds words"):
        read({"a": real(), "grade": among("u", "v")}, task="numbers")


def test_a_few_labelled_amounts_are_numbers_and_one_label_a_class_is_classes():
    for labels, task in ([120, 455, 310, 987, 640, 223], "numbers"), (range(10), "classes"):
        assert labelled(*labels, *[""] * 50).task == task


def test_for_clusters_every_column_is_a_feature_but_a_plain_label():
    columns = {"a": real(), "b": gappy(real())}
    for more in {}, {"species": among("u", "v")}, {"label": [""] * ROWS}:
        dataset = read(columns | more, task="clusters").dataset
        assert (dataset.feature_names, set(dataset.labels)) == (("a", "b"), {-1})


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["4:28", "1:00:05", "0:59.5", "1 day, 2:00:00"], [[268], [3605], [59.5], [93600]]),
        (["1h 20m", "45 min", "2h", "30s"], [[4800], [2700], [7200], [30]]),
        (["<0.5", "1.25", ">9", "3.5"], [[0.25], [1.25], [9], [3.5]]),
        (["SPRING", "", "", "SPRING"], [[1], [0], [0], [1]]),
        (["1,2", "1", "2", "3", "1,3"], [[1, 1, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 0, 1]]),
        (
            ["a; b", "a", "b", "b;c", "?"],
            [[1, 1, 0], [1, 0, 0], [0, 1, 0], [0, 1, 1], [np.nan] * 3],
        ),
        (["1,5", "1", "2", "5", "2,5"], [[1.5], [1], [2], [5], [2.5]]),
    ],
)
def test_durations_limits_marks_and_lists_of_choices(cells, values):
    reading = read({"x": cells, "class": np.resize([*"uv"], len(cells))})
    np.testing.assert_array_equal(reading.dataset.features, values)


def test_answers_are_written_into_the_label_column_and_change_no_role():
    label = np.where(KNOWN, np.take([*"uvw"], CODES), "")
    columns = {"a": real(), "copy": np.take([*"pqr"], CODES), "end": label}
    reading = read(columns, answers={2: "V", 3: "", 102: "new"})
    assert reading.class_counts == {"new": 1, "u": 33, "v": 33, "w": 33}
    assert reading.table.frame()["end"][[0, 1, 100]].tolist() == ["V", "", "new"]
    assert (reading.blank_labels, reading.dataset.feature_names) == (20, ("a",))


def test_naming_rows_of_an_unlabelled_table_gives_it_classes():
    reading = read({"a": real(), "b": real()}, task="clusters", answers={2: "p", 4: "q"})
    assert (reading.table.names[-1], reading.dataset.labels[:4].tolist()) == (
        "label",
        [0, -1, 1, -1],
    )


@pytest.mark.parametrize(
    ("cells", "note"),
    [
        (["<0.5", "1.25", "7.5", ""], "In 'label', '<0.5' is beyond a limit"),
        (["4:28", "1:05", "9:59", ""], "In 'label', durations are counted in seconds"),
    ],
)
def test_a_convention_for_the_labels_numbers_is_reported(cells, note):
    assert any(note in found for found in labelled(*cells, task="numbers").notes)


def test_an_optional_column_does_not_outbid_the_labels_blanks():
    optional = gappy(among("spring", "vip"), 80)
    columns = {"a": real(), "b": real(), "promo": optional, "left": gappy(among("y", "n"))}
    assert read(columns).label.column.name == "left"
    at_foot = np.r_[among("y", "n")[:100], [""] * 20]
    assert read({"a": real(), "left": at_foot, "promo": optional}).label.column.name == "left"


def test_counts_are_numbers_and_uneven_codes_are_classes():
    random = np.random.default_rng(0)
    counts, codes = random.poisson(12, 300), np.repeat(np.arange(15), [1, 40, 9, 55, 2] * 3)
    for name, values, task in (
        ("sold", counts, "numbers"),
        ("sold", codes, "classes"),
        ("class", counts, "classes"),
    ):
        assert read({"x": random.normal(size=len(values)), name: values}, label=name).task == task


def test_points_that_may_group_thousands_are_not_guessed():
    content = b"m2;Preis\n109;238.800\n57;98.720\n63;149.880\n45;"
    with pytest.raises(InputError, match="decimals or thousands"):
        read_bytes(content, "t")
    assert read_bytes(content, "t", decimal=",", task="numbers").dataset.labels[0] == 238_800

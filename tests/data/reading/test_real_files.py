"""Public files, byte for byte."""

import json

import numpy as np
import pytest
from sklearn.datasets import load_svmlight_file

from msgl_core.cli.inspect import summary
from msgl_core.data.reading import read_file


def test_downloads_are_read_rightly_with_no_options(shared):
    expected = json.loads((shared / "user-files" / "expected.json").read_text())
    assert len(expected) == 9
    for right in expected:
        found = summary(read_file(shared / "user-files" / right["file"]))
        found |= {"classes": len(found["classes"]), "id_indexes": found["ignored_indexes"]}
        for key in "rows", "label_index", "classes", "id_indexes", "missing_cells":
            assert found[key] == right[key], (right["file"], key)


def test_libsvm_values_agree_with_scikit_learn(shared):
    path = shared / "user-files" / "heart_scale"
    features, labels = load_svmlight_file(str(path))
    dataset = read_file(path).dataset
    np.testing.assert_array_equal(dataset.features, features.toarray())
    np.testing.assert_array_equal(dataset.labels, labels > 0)
    assert dataset.class_names == ("-1", "+1")


@pytest.mark.parametrize("name", ["breast-cancer", "colon-cancer", "madelon", "iris", "wine"])
def test_named_feature_columns_are_all_kept(name, shared):
    path = shared / "datasets" / f"{name}.csv"
    table, dataset = np.loadtxt(path, delimiter=",", skiprows=1), read_file(path).dataset
    np.testing.assert_array_equal(dataset.features, table[:, :-1])
    np.testing.assert_array_equal(dataset.labels, table[:, -1] - 1)


CASES = {
    "label-copy.csv": {"label": "target", "features": 2},
    "label-one-hot.csv": {"label": "class", "features": 2},
    "own-output.csv": {"label": "outcome", "ignored_indexes": [0, 7, 8, 9]},
    "feature-named-class.csv": {"label": "satisfaction", "blank_labels": 12},
    "blank-prices.csv": {"label": "price", "task": "numbers"},
    "class-named-null.csv": {"classes": ["effect", "harm", "null"], "blank_labels": 2},
    "value-or-blank.csv": {"label": "class", "features": 2},
    "multi-select.csv": {"features": 4},
    "durations.csv": {"features": 2},
    "below-limit.csv": {"features": 2},
    "student-numbers.csv": {"label": "Ergebnis", "ignored_indexes": [0]},
    "totals-in-italian.csv": {"rows": 120, "classes": ["pass", "très bien", "échec"]},
    "totals-and-means.csv": {"rows": 120},
    "cases-in-columns.csv": {"rows": 20, "features": 50, "label": "class"},
    "rows.jsonl": {"rows": 60, "label": "class"},
    "train-and-test.zip": {"blank_labels": 10},
}
REFUSALS = {"one-class.csv": "'passed' has only one class", "last-row-absent.csv": "'absent'"}


@pytest.mark.parametrize("name", CASES)
def test_hard_cases_are_read_rightly(name, shared):
    found = summary(read_file(shared / "user-files" / "cases" / name))
    assert {key: found[key] for key in CASES[name]} == CASES[name]


@pytest.mark.parametrize("name", REFUSALS)
def test_hard_cases_are_refused_for_their_cause(name, shared):
    with pytest.raises(ValueError, match=REFUSALS[name]):
        read_file(shared / "user-files" / "cases" / name)

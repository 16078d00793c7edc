"""A table written in any supported form reads back the same."""

import bz2
import gzip
import io
import lzma
import pickle
import tarfile
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.io import savemat
from sklearn.datasets import dump_svmlight_file

from msgl_core.data.reading import read_bytes
from msgl_core.errors import InputError

CLASSES = ["cat", "None", "groß", "New York", "a,b", "x;y", 'say "hi"', "-1", "+1", "=1+1", "7"]


@st.composite
def tables(draw, numeric=False):
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    rows, width = draw(st.integers(6, 30)), draw(st.integers(1, 5))
    scales = 10.0 ** random.integers(-2, 6, width)
    frame = pd.DataFrame((random.normal(size=(rows, width)) * scales).round(4) + 0.00005)
    frame = frame.round(5).add_prefix("v")
    classes = draw(st.lists(st.sampled_from(CLASSES), min_size=2, max_size=3, unique=True))
    labels = np.resize([-1, 1, 4] if numeric else np.array(classes, object), rows)
    if not numeric:
        if width > 1:
            frame.iloc[draw(st.integers(0, 2)), 0] = np.nan
        labels[draw(st.lists(st.integers(3, rows - 1), max_size=2))] = None
    frame.insert(width if numeric else draw(st.integers(0, width)), "class", labels)
    return frame


def saved(write):
    write(file := io.BytesIO())
    return file.getvalue()


def assert_same(content, frame):
    dataset = read_bytes(content, "table").dataset
    np.testing.assert_allclose(dataset.features, frame.drop(columns="class"), rtol=1e-14)
    labels = [dataset.class_names[code] if code >= 0 else "" for code in dataset.labels]
    assert labels == frame["class"].fillna("").astype(str).tolist()


@settings(max_examples=150)
@given(
    frame=tables(),
    marks=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", "|.", " .", " ,", ",,"]),
    missing=st.sampled_from(["", "?", "NA", "NaN", "#N/A"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    end=st.sampled_from(["\n", "\r\n", "\n\n"]),
    title=st.sampled_from(["", "Survey\n", "Survey of 2024, final\n\n"]),
    index=st.booleans(),
)
def test_delimited_text(frame, marks, missing, encoding, end, title, index):
    separator, decimal = marks
    missing = missing or "?" * (separator == " ")
    style = {"sep": separator, "decimal": decimal, "na_rep": missing, "lineterminator": end}
    text = frame.to_csv(index=index, **style)
    assert_same((title + text).encode(encoding), frame)


@given(frame=tables(numeric=True), separator=st.sampled_from(",;\t "))
def test_text_without_a_header(frame, separator):
    assert_same(frame.to_csv(sep=separator, header=False, index=False).encode(), frame)


def xls(frame):
    sheet = (book := xlwt.Workbook()).add_sheet("data")
    for (i, j), value in np.ndenumerate(np.vstack([frame.columns, frame])):
        if not pd.isna(value):
            sheet.write(i, j, value)
    return saved(book.save)


def xlsx(frame):
    sheet = (book := openpyxl.Workbook()).active
    sheet["A1"] = "A title"
    for (i, j), value in np.ndenumerate(np.vstack([frame.columns, frame])):
        if not pd.isna(value):
            sheet.cell(i + 3, j + 2, value).data_type = "s" if isinstance(value, str) else "n"
    return saved(book.save)


def arff(frame):
    def cell(value):
        return "?" if pd.isna(value) else repr(value)

    classes = "{" + ",".join(map(cell, frame["class"].dropna().unique())) + "}"
    head = [f"@ATTRIBUTE {name} {classes if name == 'class' else 'REAL'}" for name in frame]
    rows = [",".join(map(cell, row)) for row in frame.to_numpy(object)]
    return "\n".join(["% about", "@RELATION t", *head, "@DATA", *rows]).encode()


def zipped(**files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def tarred(content):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w:gz") as archive:
        (member := tarfile.TarInfo("folder/data.csv")).size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return file.getvalue()


def csv(frame):
    return frame.to_csv(index=False).encode()


ANY_TABLE = {
    "xlsx": xlsx,
    "xls": xls,
    "ods": lambda frame: saved(lambda file: frame.to_excel(file, engine="odf", index=False)),
    "arff": arff,
    "parquet": lambda frame: frame.astype({"class": "category"}).to_parquet(),
    "json": lambda frame: frame.to_json(orient="records", indent=1).encode(),
    "json lines": lambda frame: frame.to_json(orient="records", lines=True).encode(),
    "json by columns": lambda frame: frame.to_json().encode(),
    "json split": lambda frame: frame.to_json(orient="split").encode(),
    "tar.gz": lambda frame: tarred(csv(frame)),
    "gzip": lambda frame: gzip.compress(csv(frame)),
    "bzip2": lambda frame: bz2.compress(csv(frame)),
    "xz": lambda frame: lzma.compress(csv(frame)),
    "zip": lambda frame: zipped(README="x" * 9999, data=csv(frame)),
}
MATRIX_AND_LABELS = {
    "libsvm": lambda file, X, y: dump_svmlight_file(X, y, file, zero_based=False, comment="hi"),
    "libsvm from 0": lambda file, X, y: dump_svmlight_file(X, y, file),
    "npz": lambda file, X, y: np.savez_compressed(file, X=X, y=y),
    "npz without names": lambda file, X, y: np.savez(file, X, y.astype(str)),
    "npy": lambda file, X, y: np.save(file, np.column_stack([X, y])),
    "mat": lambda file, X, y: savemat(file, {"fea": X, "gnd": y[:, None]}),
    "mat by columns": lambda file, X, y: savemat(file, {"X": X.T, "Y": y}),
    "sparse mat": lambda file, X, y: savemat(file, {"X": sparse.csc_array(X), "y": y}),
    "sparse labels": lambda file, X, y: savemat(file, {"X": X, "y": sparse.csc_array(y[:, None])}),
    "mat struct": lambda file, X, y: savemat(file, {"s": {"data": X, "labels": y}}),
}


@pytest.mark.parametrize("form", ANY_TABLE)
@settings(max_examples=6)
@given(frame=tables())
def test_workbooks_and_other_formats(form, frame):
    if form == "ods":
        frame = frame.replace("=1+1", "sum")  # pandas would write a formula
    assert_same(ANY_TABLE[form](frame), frame)


@pytest.mark.parametrize("form", MATRIX_AND_LABELS)
@settings(max_examples=6)
@given(frame=tables(numeric=True))
def test_matrices(form, frame):
    X, y = frame.iloc[:, :-1].to_numpy().copy(), frame["class"].to_numpy()
    assert_same(saved(lambda file: MATRIX_AND_LABELS[form](file, X, y)), frame)


def test_a_workbook_with_notes_merged_classes_formulas_and_several_sheets():
    book = openpyxl.Workbook()
    book.active.title = "About"
    for _ in range(30):
        book.active.append(["A line of description"])
    sheet = book.create_sheet("Data")
    rows = [["Trial"], [], ["kind", "x", "w"], ["a", 1.5, 2], [None, "2,5", 3, None, "check!"]]
    rows += [["b", 3.5, "=1+1"], ["b", 4, 1], ["b", 5, 1], ["b", 6, 1], [], ["Mean", 3.75, 2]]
    for row in rows:
        sheet.append(row)
    sheet.merge_cells("A4:A5")
    reading = read_bytes(content := saved(book.save), "t.xlsx")
    assert (reading.table.sheet, reading.class_counts) == ("Data", {"a": 2, "b": 4})
    expected = [[1.5, 2], [2.5, 3], [3.5, np.nan], [4, 1], [5, 1], [6, 1]]
    np.testing.assert_array_equal(reading.dataset.features, expected)
    with pytest.raises(InputError, match="one column"):
        read_bytes(content, "t.xlsx", sheet="about")


def test_an_empty_sheet_is_named():
    with pytest.raises(InputError, match="'Sheet' has no rows"):
        read_bytes(saved(openpyxl.Workbook().save), "t.xlsx")


def test_sparse_arff_with_dates_integers_and_numeric_categories():
    head = "@relation a b\n@attribute 'n 1' integer [0,9]\n@attribute d date 'yyyy-MM-dd'\n"
    head += "@attribute c {1,2,3}\n@attribute class {u,v}\n@data\n"
    rows = "{0 1.5, 1 2024-01-02}\n{1 2024-01-03, 2 2, 3 v}\n{1 2024-01-04, 2 3, 3 ?}"
    dataset = read_bytes((head + rows).encode(), "t").dataset
    assert dataset.features.tolist() == [[1.5, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]
    assert dataset.labels.tolist() == [0, 1, -1]


def test_all_of_wekas_arff_and_keels_outputs():
    head = "@relation r\n@attribute\tend\t{'a b','5%'} % which\n@attribute x real [0, 9]\n"
    head += "@attribute w {p,q}\n@inputs x, w\n@outputs end\n@data\n"
    reading = read_bytes((head + "'a b'\t1\tp % one\n'5%', 2, q, {3}\n'a b' 4 q").encode(), "t")
    assert reading.dataset.features.tolist() == [[1, 0], [2, 1], [4, 1]]
    assert reading.class_counts == {"5%": 1, "a b": 2}
    assert "weights are not used" in reading.notes[0]


@pytest.mark.parametrize("program", ["sav", "dta", "xport"])
def test_spss_stata_and_sas(program, tmp_path):
    frame = pd.DataFrame(
        {"x": [0.5, np.nan, 2, 3], "likes": [1.0, 2, 3, 5], "y": [1, 2, 1, np.nan]}
    )
    labels = {"y": {1: "yes", 2: "no"}, "likes": {1: "least", 5: "most"}}
    options = {} if program == "xport" else {"variable_value_labels": labels}
    getattr(pyreadstat, f"write_{program}")(frame, tmp_path / "t", **options)
    reading = read_bytes((tmp_path / "t").read_bytes(), "t")
    np.testing.assert_array_equal(reading.dataset.features, frame[["x", "likes"]])
    assert reading.class_counts == ({"no": 1, "yes": 2} if options else {"1": 2, "2": 1})


def test_nested_json_records_with_gaps():
    rows = '{"m": {"x": 1}, "class": "u"}, {"m": {"x": 2.5}, "class": "v"}, {"m": {"x": NaN}}'
    dataset = read_bytes(f'{{"count": 3, "rows": [{rows}]}}'.encode(), "t").dataset
    np.testing.assert_array_equal(dataset.features, [[1], [2.5], [np.nan]])
    assert (dataset.feature_names, dataset.labels.tolist()) == (("m.x",), [0, 1, -1])


def test_an_archives_test_file_holds_the_rows_to_predict():
    files = {"train.csv": "a,end,b\n1,u,2\n3,v,5\n", "test.csv": "b,a\n7,8\n"}
    dataset = read_bytes(zipped(**files), "t").dataset
    assert dataset.features.tolist() == [[1, 2], [3, 5], [8, 7]]
    assert dataset.labels.tolist() == [0, 1, -1]


def test_libsvm_rows_may_lack_a_label_or_features():
    dataset = read_bytes(b"+1 1:2 3:1 # note\n-1\n\n? 2:5\n1:7 2:1\n", "t").dataset
    assert dataset.features.tolist() == [[2, 0, 1], [0, 0, 0], [0, 5, 0], [7, 1, 0]]
    assert dataset.labels.tolist() == [1, 0, -1, -1]


def test_each_matrix_goes_with_its_own_labels():
    X = np.arange(12.0).reshape(4, 3) ** 2
    arrays = {
        "X_train": X,
        "X_test": X[:, :2],
        "y_test": [5, 5, 6, 6],
        "y_train": np.eye(2)[[0, 1, 0, 1]],
    }
    content = saved(lambda file: np.savez(file, **arrays))
    assert read_bytes(content, "t").dataset.labels.tolist() == [0, 1, 0, 1]
    assert read_bytes(content, "t", sheet="X_test").class_counts == {"5": 2, "6": 2}


def test_embeddings_in_parquet_become_columns():
    content = pd.DataFrame({"e": [[0.5, 2], [1.5, 4]], "label": [True, False]}).to_parquet()
    assert read_bytes(content, "t").dataset.features.tolist() == [[0.5, 2], [1.5, 4]]


class Toucher:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


def test_pickles_are_never_loaded(tmp_path):
    mark = Toucher(tmp_path / "loaded")
    inside = saved(lambda file: np.savez(file, X=np.eye(2), y=np.array([mark, mark])))
    for content in pickle.dumps(mark), inside:
        with pytest.raises(InputError, match="pickle"):
            read_bytes(content, "t.npz")
    assert not mark.path.exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "a picture"),
        (b"\xff\xd8\xff\xe0" + bytes(range(256)), "a picture"),
        (b"\x07" + np.random.default_rng(0).bytes(5000), "binary"),
        (b"MATLAB 7.3 MAT-file", "save -v7"),
        (b"1 1:2\n1,3 1:3\n", "Row 2 has several labels"),
        (b"1 1:2\n2 1:3\n1 1:oops\n", "Row 3 holds '1:oops'"),
        (b"@relation t\n@attribute x real\n@attribute y {a}\n@data\n1,b\n", "line 5"),
    ],
    ids=range(7),
)
def test_what_is_no_table_is_named(content, cause):
    with pytest.raises(InputError, match=cause):
        read_bytes(content, "t.csv")


@pytest.mark.parametrize("form", ["xlsx", "xls", "ods", "parquet", "gzip", "zip"])
def test_a_download_that_was_cut_short_is_refused(form):
    content = ANY_TABLE[form](pd.DataFrame({"x": [1.5, 2.5], "class": ["a", "b"]}))
    with pytest.raises(InputError, match="incomplete"):
        read_bytes(content[: len(content) // 2], "t")


@settings(max_examples=200)
@given(st.text('ab12,,;\t  \n\n\n".:-#?%|', max_size=50))
def test_any_text_is_read_or_refused_plainly(text):
    try:
        reading = read_bytes(text.encode(), "t")
    except InputError:
        return
    assert len(reading.dataset.features) == len(reading.table.frame()) <= text.count("\n") + 1

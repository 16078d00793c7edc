"""One small table, saved and typed in many ways. " / " separates rows."""

# ruff: noqa: E501

import numpy as np
import pytest

from msgl_core.data.reading import read_bytes
from msgl_core.errors import InputError

FEATURES = [[-1.5, 1200], [2.25, 950], [0.5, np.nan], [4, 3100]]
CLEAN = "x,w,kind / -1.5,1200,a / 2.25,950,b / 0.5,,a / 4,3100,"
BODY = CLEAN.split(" / ", 1)[1]


def read(rows, **options):
    return read_bytes(rows.replace(" / ", "\n").encode(), "table.csv", **options)


SAME = {
    "clean": CLEAN,
    "title": "Results of the trial /  / " + CLEAN,
    "title with commas": "Trial 4, spring, north field, by hand / " + CLEAN,
    "padded title": "Trial,, / ,, / " + CLEAN,
    "export details": "Exported:,2024-01-05 / Rows,4 / Author,Kim /  / " + CLEAN,
    "comments": "# a, b and c\n" * 300 + CLEAN.replace("2.25", "# checked / 2.25"),
    "group names": "Sizes,, / " + CLEAN,
    "repeated group names": "size,size,truth / " + CLEAN,
    "units": "x,w,kind / mm,g, / " + BODY,
    "no units": "x,w,kind / -,-, / " + BODY,
    "blank rows": " / " + CLEAN.replace("2.25", " /    / ,, / 2.25") + " / ,, / ,, / ",
    "header again": CLEAN.replace("0.5", "x,w,kind / 0.5"),
    "totals": CLEAN + " / Total,5250,",
    "footnotes": CLEAN + " /  / Source: the north field, spring 2024, plots a, b, c / * estimated",
    "trailing separators": CLEAN.replace(" / ", ", / ") + ",",
    "only the header ends in one": "x,w,kind, / " + BODY,
    "only the rows end in one": "x,w,kind / " + BODY.replace(" / ", ", / ") + ",",
    "no separator before a blank label": CLEAN.removesuffix(","),
    "spaces after commas": 'x, w, "kind" / -1.5, 1200, "a" / 2.25, 950, b / 0.5, ?, a / 4, 3100, ?',
    "separator hint": "sep=; / " + CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "thousands points": "x;w;kind / -1,5;1.200;a / 2,25;950;b / 0,5;;a / 4;3.100;",
    "thousands commas": CLEAN.replace("1200", '"1,200"').replace("3100", '"3,100"'),
    "thousands spaces": CLEAN.replace("1200", "1\u00a0200").replace("3100", "3'100"),
    "quoted decimal commas": 'x,w,kind / "-1,5",1200,a / "2,25",950,b / "0,5",,a / 4,3100,',
    "money": "x,w,kind / (1.5),$1200,a / 2.25,$950,b / .5,N/A,a / +4,$3100.00,",
    "units in cells": "x,w,kind / −1.5,1200 g,a / 225%,950 g,b / 5e-1,#N/A,a / ４,3100g,",
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "markdown": "|x|w|kind| / |--:|---|---| / |-1.5|1200|a| / |2.25|950|b| / |0.5||a| / |4|3100||",
    "drawn box": "+---+---+ / |x|w|kind| / +---+---+ / |-1.5|1200|a| / |2.25|950|b| / |0.5||a| / |4|3100|| / +---+---+",
    "drawn grid": "|x|w|kind| / +===+ / |-1.5|1200|a| / +---+ / |2.25|950|b| / +---+ / |0.5||a| / +---+ / |4|3100||",
    "fenced": "```csv / id,x,w,kind / p,-1.5,1200,a / q,2.25,950,b / r,0.5,,a / s,4,3100, / ```",
    "question marks": CLEAN + "???",
    "doubled tabs": "x\tw\tkind / -1.5\t\t1200\ta / 2.25\t950\tb / 0.5\tNA\ta / 4\t3100\t?",
    "aligned": "    x     w kind /  -1.5  1200 a /  2.25   950 b /   0.5   NaN a /     4  3100",
    "spaces, decimal commas": "x w kind / -1,5 1200 a / 2,25 950 b / 0,5 - a / 4 3100 ?",
    "spaces, title": "The trial of spring 2024 / x w kind / -1.5 1200 a / 2.25 950 b / .5 . a / 4 3100",
    "NumPy": "# x w kind / -1.5e+00 1.2e+03 a / 2.25 950 b / 0.5 nan a / 4 3100 nan",
    "write.csv": '"","x","w","kind" / "1",-1.5,1200,"a" / "2",2.25,950,"b" / "3",0.5,NA,"a" / "4",4,3100,NA',
    "write.table": '"x" "w" "kind" / "1" -1.5 1200 "a" / "2" 2.25 950 "b" / "3" 0.5 NA "a" / "4" 4 3100 NA',
    "pandas": ",x,w,kind / 0,-1.5,1200.0,a / 1,2.25,950.0,b / 2,0.5,,a / 3,4.0,3100.0,",
    "Markdown": "``` / | x | w | kind | / |--:|---|---| / | -1.5 | 1200 | a | / | 2.25 | 950 | b | / | 0.5 | | a | / | 4 | 3100 | | / ```",
    "line break in a name": CLEAN.replace("kind", '"kind\n"'),
}  # fmt: skip


@pytest.mark.parametrize("form", SAME)
def test_each_form_reads_like_the_clean_file(form):
    dataset = read(SAME[form]).dataset
    np.testing.assert_array_equal(dataset.features, FEATURES)
    assert (dataset.feature_names, dataset.class_names) == (("x", "w"), ("a", "b"))
    assert dataset.labels.tolist() == [0, 1, 0, -1]


@pytest.mark.parametrize("above", ["", "My data / ", "|1x3 Cross validator / "])
def test_without_a_header_the_first_row_is_data(above):
    np.testing.assert_array_equal(read(above + BODY).dataset.features, FEATURES)


@pytest.mark.parametrize(
    ("rows", "names"),
    [
        ("2019,2020,class / 1.5,2.5,a / 2.5,1.5,b", ("2019", "2020")),
        ("0,1,2,3 / 1.5,2.5,0.1,0 / 2.5,1.5,0.2,1", ("0", "1", "2")),
        ("1,2,3,4 / 3,2,2,1 / 2,1,5,4 / 2,2,5,1", ("column 0", "column 1", "column 2")),
        ("cap,odour / x,p / x,n / b,p / b,n", ("cap = x",)),
        ("x,p / x,n / b,p / b,n", ("column 0 = x",)),
        ("x,x,y / 1,5,a / 2,3,b", ("x", "x_2")),
        ("Größe, cm;Art / 1,5;a / 2,5;b", ("Größe, cm",)),
        ("tags,n,y / a;b,1,u / a;c,2,v / a;b,3,v", ("tags = a;c", "n")),
        (
            "petal length  petal width  kind / 1.5  2  a b / 2.5  3  c",
            ("petal length", "petal width"),
        ),
    ],
)
def test_headers_are_told_from_data(rows, names):
    assert read(rows).dataset.feature_names == names


@pytest.mark.parametrize(
    "rows",
    [
        "x,w,y / ?,?,rare / 1,2,a / 3,4,b / 5,6,b",
        "x,w,y / 7,, / 1,2,a / 3,4,b / 5,6,b",
        "x,w,y / 1,2,a / 3,4,b / 5,6,b / ?,?,?",
        "1,,rare / 1,2,a / 3,4,b / 5,6,b",
        "y,x,w / Poor,1,2 / Good,3,4 / Good,5,6 / Average,2,3",
        "colour,y / red,a / blue,b / red,a / green,",
        "name,x,y / Ann,1,a / Bo,2,b / Cy,3,b / Max,,",
        'note,x,y / "two\nlines",1,a / 5" nail,2,b / ok,3,b / #1,4,',
    ],
)
def test_odd_rows_at_either_end_are_still_data(rows):
    assert len(read(rows).dataset.labels) == 4


@pytest.mark.parametrize(
    "rows",
    [
        "size,fit / s,tight / m, / l,loose / s,loose / m,tight",
        "hue,,shape / teal,rare,oval / red,,round / red,,flat / blue,,round / blue,,flat",
        "hue,kind / -,- / red,a / blue,b / red,b / blue,a",
        "1.0,2.0,3.0, / 1.5,2.5,3.1,1 / 0.5,1.5,2.2,0 / 2.5,0.5,3.3,1 / 1.2,2.2,2.9,0",
        "5,2,response / 3,4,a / 5,6,b / 1,2,a / 2,2,b",
    ],
    ids=["like Orange's", "fuller than the names", "like units", "evenly spaced", "like a name"],
)  # fmt: skip
def test_first_rows_that_resemble_a_header_are_still_data(rows):
    assert len(read(rows).table) == 5


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(encoding, end):
    text = end.join(["Länge;Art", "0,5;groß", "9,5;klein", "0,7;"])
    dataset = read_bytes(text.encode(encoding), "t.csv").dataset
    assert (dataset.feature_names, dataset.class_names) == (("Länge",), ("groß", "klein"))
    assert dataset.features.ravel().tolist() == [0.5, 9.5, 0.7]


def test_what_was_left_out_is_reported():
    notes = " ".join(read("Trial / " + SAME["header again"] + " /  / Total,5250,").notes)
    assert all(part in notes for part in ["'Trial'", "row 5", "'Total 5250'", "1 missing cell"])


def test_padding_tabs_far_down_a_file_are_not_missing_cells():
    dataset = read("1\t2\ta / 3\t1\tb / " * 200 + "5\t\t6\ta").dataset
    assert dataset.features[-1].tolist() == [5, 6]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("", "empty"),
        ("  /  ", "empty"),
        ("x,y", "no rows"),
        ("x / 1 / 2", "one column"),
        ("x,y / 0,a / inf,b / 1,", "Row 3, column 'x' holds 'inf'"),
        ("x,y / 0,a / 1e999,b / 1,", "Row 3, column 'x'"),
        ("x,y / oops,a / 2,b / 1,a", "Row 2, column 'x' holds 'oops'"),
        ("x,y / 0,a / 2,b / oops,", "Row 4, column 'x' holds 'oops'"),
        ("Title /  / x,y / 0,a /  / <0.1,b / 1,", "Row 6, column 'x' holds '<0.1'"),
        ("1,oops,3,a / 4,5,6,b / 7,8,9,a", "Row 1, column 'column 1' holds 'oops'"),
        ("x;y / 1,200;a / 950;b", "'1,200'.*decimals or thousands"),
        ("x;y / 950;a / 1.200;b", "'1.200'.*decimals or thousands"),
        ("x,w,y / 1,2,a / 3,4,5,b / 6,7,a", "Row 3 has 4 values"),
        ("x,y / 0,5,a / 9,5,b", "Row 2 has 3 values"),
        ("x,w,v,y / 1,2,3,a / 3,4 / 6,7,8,b", "Row 3 has 2 values"),
        ("class x w / 1 2 3 / 2 4 5 / 6 7", "Row 4 has 2 values"),
        ('x,y / 1,a / 2,"b / 3,a / 4,b', "Row 3 opens a quote"),
        ('x,y / 1,a / 2,"b / 3,a / 4,"b / 5,a', "Row 3 opens a quote"),
        ('[{"x": 1, "y": "a"}, / {"x": }]', "JSON is faulty in line 2"),
        ("x\0,\0y\0 / \0", "UTF-16.*--encoding"),
        (
            "id,x,w,y / s1,1,2,a / s2,3,4,b / s3,5,6,a / s9,absent,,",
            "Row 5, column 'x' holds 'absent'",
        ),
        ("<!DOCTYPE html> / <p>a,b", "web page"),
    ],
)
def test_a_refusal_names_the_cause(rows, cause):
    with pytest.raises(InputError, match=cause):
        read(rows)


@pytest.mark.parametrize(
    ("rows", "options", "values"),
    [
        ("x;y / 1,200;a / 950;b", {"decimal": ","}, [1.2, 950]),
        ("x;y / 1,200;a / 950;b", {"decimal": "."}, [1200, 950]),
        (
            "x,y / -999.0,a / oops,b / 2,a / 3,a",
            {"missing": ["-999", "Oops"]},
            [np.nan] * 2 + [2, 3],
        ),
        ("x:y / 1:a / 3:b", {"separator": ":"}, [1, 3]),
        ("7,8 / 1,0 / 3,1", {"header": True}, [1, 3]),
        ("1,class / 1,a / 3,b", {"header": False}, [1, 1, 3]),
        ("150,4 / 1,a / 3,b", {"skip": 1}, [1, 3]),
    ],
)
def test_overrides(rows, options, values):
    np.testing.assert_array_equal(read(rows, **options).dataset.features.ravel(), values)


@pytest.mark.parametrize("options", [{"decimal": ";"}, {"task": "ranks"}, {"header": "no"}])
def test_a_choice_that_is_not_on_offer_is_refused(options):
    with pytest.raises(InputError, match=f"option {next(iter(options))} takes"):
        read(CLEAN, **options)


def test_another_encoding_can_be_named():
    content = "x,y\n1,кот\n3,пёс".encode("cp1251")
    assert read_bytes(content, "t", encoding="cp1251").dataset.class_names == ("кот", "пёс")

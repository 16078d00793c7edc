"""Tables as people type and save them, each checked against the frame that it came from."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

from msgl_core.data.reading import read_bytes
from msgl_core.errors import InputError

RANDOM = np.random.default_rng(0)
FRAME = pd.DataFrame(
    {
        "len": RANDOM.normal(6, 1, 30).round(2),
        "mass": RANDOM.integers(2000, 3000, 30),
        "age": RANDOM.integers(20, 70, 30),
        "class": ["red", "blue"] * 14 + ["", ""],
    }
)
NUMBERS = FRAME.iloc[:, :3]
NAMED = FRAME.set_axis([f"s{i}" for i in range(30)]).rename_axis("name").reset_index()


def csv(frame=FRAME, **options):
    return frame.to_csv(index=False, **options)


def read(content, **options):
    return read_bytes(content if isinstance(content, bytes) else content.encode(), "t", **options)


def assert_reads(content, frame=FRAME, **options):
    reading = read(content, **options)
    dataset = reading.dataset
    np.testing.assert_allclose(dataset.features, frame.drop(columns="class").astype(float))
    assert np.take([*dataset.class_names, ""], dataset.labels).tolist() == [*frame["class"]]
    return reading


def said(reading, words):
    return any(words in note for note in reading.notes)


def line(numbers):
    return ",".join(f"{number:.2f}" for number in numbers)


@pytest.mark.parametrize(
    "content",
    [
        csv() + f"{line(NUMBERS.sum())},",
        csv() + f",{NUMBERS['mass'].sum()},,",
        csv() + f"{line(NUMBERS.sum())},Total",
        csv() + f"{line(NUMBERS.mean())},Average",
        csv() + f",,,\n{line(NUMBERS.sum())},\n{line(NUMBERS.mean())},",
        csv(NAMED[:9]) + f"North Total,{line(NUMBERS[:9].sum())},\n" + csv(NAMED[9:], header=False),
        csv(NAMED) + NUMBERS.describe()[1:].round(1).assign(n="").to_csv(header=False),
        csv(NAMED) + f"Totale,{line(NUMBERS.sum())},28",
        csv(NAMED) + f"Yhteensä,{line([*NUMBERS.sum()[:1], *NUMBERS.mean()[1:]])},",
        csv(NAMED[:9])
        + f"小计,{line(NUMBERS[:9].sum())},\n"
        + csv(NAMED[9:], header=False)
        + f"小计,{line(NUMBERS[9:].sum())},\n合计,{line(NUMBERS.sum())},",
        csv(NAMED).replace("s0,", f"All,{line(NUMBERS.sum())},\ns0,"),
        csv(NAMED[:9]) + "s99,,,,green\n" + csv(NAMED[9:], header=False),
        csv() + "\nSource: lab book, 2020\n* estimated",
        csv(NAMED) + "Source: the lab book,,,,\n* estimated,,,,",
        csv() + ",,,\nKey:,,,\nred,sick animals,,\nblue,healthy animals,,",
        csv(NAMED) + "Some remarks,,,,\n,typed across,two cells,,",
        csv(NAMED.assign(name=pd.date_range("2020-01-01", periods=30))) + "unchecked,,,,",
    ],
    ids=range(17),
)
def test_totals_and_notes_are_no_cases(content):
    assert said(assert_reads(content), "left out")


@pytest.mark.parametrize(
    "last",
    ["Max,5,2500,30,", "SD,5,2500,30,", "Total Recall,5,2500,30,", f",{line(NUMBERS.mean())},"],
)
def test_a_case_that_resembles_a_total_stays(last):
    assert read(csv(NAMED) + last).blank_labels == 3


@pytest.mark.parametrize("gaps", [False, True])
def test_counters_that_start_1_2_3_hold_no_subtotal(gaps):
    counts = np.arange(1, 31)
    frame = FRAME.assign(len=counts, mass=counts % 12, age=counts % 7, year=1988.0)
    frame.loc[:2, "year"] = np.nan if gaps else 1988
    frame["level"] = 350 + counts**2 / 8
    assert len(read(csv(frame), label="class").table) == 30


def test_rows_of_zeros_and_ones_above_a_total_are_cases():
    ticks = pd.DataFrame(1 * (np.random.default_rng(0).random((60, 8)) < 0.1)).add_prefix("q")
    reading = read(csv(ticks) + "\n" + line(ticks.sum()), label="q7")
    assert reading.aside == {63: "a total"}


def test_named_rows_of_numbers_may_have_a_blank_line_and_a_note_below():
    content = csv(NAMED.assign(**{"class": [0, 1] * 15})) + "\nSource: the lab book"
    assert read(content).aside == {33: "a note"}


def test_a_first_row_that_starts_a_trend_is_no_header():
    trend = np.arange(60.0)[:, None] * [3.1, 1.3, 0.7] + [267.6, 110.2, 56.1]
    assert len(read(csv(pd.DataFrame(trend), header=False)).table) == 60


def test_a_header_shows_which_lined_up_words_are_one_value():
    frame = FRAME.assign(**{"class": ["Type 1", "Type 2"] * 15}).rename(
        columns={"class": "disease"}
    )
    assert read(frame.to_string(index=False)).class_counts == {"Type 1": 15, "Type 2": 15}


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("Size,,Age,Class\nlen,mass,,", ("Size len", "mass", "Age", "Class")),
        ("Size,,,Class\nlen,mass,age,", ("Size len", "mass", "age", "Class")),
        ("Left,,Right,\nlen,mass,len,class", ("Left len", "mass", "Right len", "class")),
        ("400.5,401,403.5,Sorte", ("400.5", "401", "403.5", "Sorte")),
    ],
)
def test_headers_of_two_rows_or_of_numbers(header, names):
    assert assert_reads(f"{header}\n{csv(header=False)}").table.names == names


def test_any_row_can_be_marked_as_data_or_not():
    content = csv(NAMED) + f"Sum,{line(NUMBERS.sum())},"
    assert read(content).aside == {32: "a total"}
    assert len(read(content, keep_row=[32]).table) == 31
    assert_reads(content.replace("s0,", "s,9,9,9,red\ns0,"), ignore_row=[2])
    with pytest.raises(InputError, match="Row 99 is not one of the table's, 2 to 32"):
        read(content, ignore_row=[99])


@pytest.mark.parametrize("order", [[0, 4, 1, 2, 3], [0, 1, 2, 3, 4]])
def test_cases_in_columns_are_read_the_other_way_round(order):
    turned = NAMED.iloc[:, order].T
    turned.to_excel(book := io.BytesIO(), header=False)
    assert_reads(book.getvalue())
    assert_reads("A title\n" + turned.to_csv(header=False))
    assert_reads(turned.to_csv(header=False).replace("class", "hue"), transpose=True)


def test_years_head_columns_after_several_names():
    years = pd.DataFrame(RANDOM.normal(2000, 50, (30, 9)).round(1), columns=range(1990, 1999))
    frame = NAMED[["name"]].assign(code=NAMED["name"], unit="t").join(years)
    reading = read(csv(frame.assign(region=FRAME["class"])).replace("name", "Country"))
    np.testing.assert_array_equal(reading.dataset.features, years)


def test_oranges_header_gives_the_label():
    content = "len,mass,age,hue\nc,c,c,d\n,,,class\n" + csv(header=False)
    assert not said(assert_reads(content.replace(",", "\t")), "guess")


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("order", [[0, 1, 2, 3], [3, 0, 1, 2]])
@pytest.mark.parametrize("classes", [("1", "2"), ("dark red", "blue")])
def test_lined_up_values_are_placed_by_position(header, order, classes):
    frame = FRAME.assign(
        age=FRAME["age"].mask(FRAME.index == 4), **{"class": [*classes] * 14 + ["", ""]}
    )
    frame = frame.iloc[:, order].rename(columns={"mass": "body mass"})
    text = frame.to_string(index=False, header=header, na_rep="")
    reading = assert_reads(text, frame, label=order.index(3))
    assert not header or reading.table.names == tuple(frame)


def test_rows_that_each_sit_in_one_cell_are_split():
    lines = csv().splitlines()
    pd.DataFrame(lines).to_excel(book := io.BytesIO(), index=False, header=False)
    assert_reads(book.getvalue())
    assert_reads("\n".join(f'"{row}"' for row in lines))


@pytest.mark.parametrize(
    ("usual", "odd"),
    [("R$ {}", "R$ {}"), ("CHF {}", "{} CHF"), ("{} g", "{}"), ("{} Years", "{} years")],
)
def test_currencies_and_units(usual, odd):
    cells = [(usual if i % 5 else odd).format(x) for i, x in enumerate(FRAME["mass"])]
    assert_reads(csv(FRAME.assign(mass=cells)))


def test_an_accountants_dash_is_zero():
    content = csv(FRAME.assign(mass=[" $-   ", *(f" ${x:,.2f} " for x in FRAME["mass"][1:])]))
    assert_reads(content, FRAME.assign(mass=[0, *FRAME["mass"][1:]]))


@pytest.mark.parametrize("divisor", [1, 100])
def test_a_number_among_percentages_is_on_their_scale(divisor):
    cells = [f"{x}%" if i % 5 else x / divisor for i, x in enumerate(FRAME["age"])]
    assert_reads(csv(FRAME.assign(age=cells)), FRAME.assign(age=FRAME["age"] / 100))


def test_different_units_are_named_as_the_reason():
    cells = [f"{x} {'g' if x % 2 else 'kg'}" for x in FRAME["mass"]]
    assert read(csv(FRAME.assign(mass=cells))).columns[1].detail == "numbers in different units"


@pytest.mark.parametrize("tick", ["x", "1", "Yes"])
def test_a_blank_among_ticks_means_no(tick):
    ticked = FRAME["age"] > 40
    assert_reads(csv(FRAME.assign(age=np.where(ticked, tick, ""))), FRAME.assign(age=ticked))


@pytest.mark.parametrize("name", ["Patient", "PATIENTID", "Student Number", "zip"])
def test_numbers_that_name_a_case_are_no_feature(name):
    assert_reads(csv(FRAME.assign(**{name: RANDOM.permutation(900)[:30] + 1000})))


def test_a_summary_beside_the_table_is_no_feature():
    side = pd.DataFrame({"": ["", ""], "Summary": ["red", "blue"], "Count": [14, 15]})
    assert_reads(csv(FRAME.join(side)))


@pytest.mark.parametrize(("classes", "blank"), [(["CD", "UC"], 2), (["EU", "AS"], 0)])
def test_na_is_a_class_only_among_regions(classes, blank):
    reading = read(csv(FRAME.assign(**{"class": classes * 14 + ["NA"] * 2})))
    assert reading.blank_labels == blank
    assert said(reading, "'NA'")


@pytest.mark.parametrize("slip", ["b", "bluue"])
def test_a_likely_slip_in_a_label_is_pointed_out(slip):
    assert said(read(csv().replace("blue", slip, 1)), f"{slip!r} is a class of its own")


@pytest.mark.parametrize("classes", [["1.1", "1.10"], ["K", "Na"]])
def test_a_second_class_that_was_lost_is_named(classes):
    content = csv(FRAME.assign(**{"class": classes * 15}))
    with pytest.raises(InputError, match=f"'{classes[1]}'.*--as-text"):
        read(content)
    assert len(read(content, as_text=["class"]).class_counts) == 2


@pytest.mark.parametrize(("word", "encoding"), [("синий", "cp1251"), ("蓝色", "gbk")])
def test_text_that_is_not_unicode_points_to_its_encoding(word, encoding):
    content = csv().replace("blue", word).encode(encoding)
    assert said(read(content), "--encoding")
    assert not said(read(csv().replace("blue", word).encode()), "--encoding")
    assert word in read(content, encoding=encoding).class_counts


def test_arff_attributes_may_have_comments():
    head = "@relation r\n@attribute x real\n@attribute class {a, b} % a < 100\n@data\n"
    assert read(head + "1,a\n2,b\n3,?").class_counts == {"a": 1, "b": 1}


def saved(matlab, **arrays):
    file = io.BytesIO()
    if matlab:
        savemat(file, arrays)
    else:
        np.savez(file, **arrays)
    return file.getvalue()


@pytest.mark.parametrize("matlab", [True, False])
def test_arrays_as_people_save_them(matlab):
    x, y = NUMBERS.to_numpy(), FRAME["class"].to_numpy(object if matlab else str)
    assert_reads(saved(matlab, X=x, y=y))
    assert_reads(saved(matlab, len=x[:, 0], mass=x[:, 1], age=x[:, 2], label=y))
    assert_reads(saved(matlab, Xtrain=x[:28], ytrain=y[:28], Xtest=x[28:]))
    reading = read(saved(matlab, data=np.c_[x, np.arange(30) % 2], columns=[*FRAME]))
    assert (len(reading.table), reading.table.names) == (30, tuple(FRAME))


def test_a_lone_matrix_beside_a_pickled_vector_is_refused():
    with pytest.raises(InputError, match="'z' would need pickle"):
        read(saved(False, X=NUMBERS, n=30, z=FRAME["class"].to_numpy(object)))


def test_pickled_labels_are_not_replaced_by_another_vector():
    content = saved(False, X=NUMBERS, y=FRAME["class"].to_numpy(object), names=[*NUMBERS])
    with pytest.raises(InputError, match="'y' would need pickle"):
        read(content)

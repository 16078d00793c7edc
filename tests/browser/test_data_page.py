import csv
import io
import re

import numpy as np
import openpyxl
from playwright.sync_api import expect

from tests.browser.driving import choose, download, solved

SMALL = [f"{i + 1};0,{i + 1};rot;groß" for i in range(9)]
LARGE = [f"{i + 10};9,{i + 1};{'blau' if i % 2 else 'rot'};klein" for i in range(8)]
HEAD = ["Messung vom Mai", "", "Nr;Länge;Farbe;Art;"]
TAIL = ["18;9,9;NA;KLEIN ", "19;0,45;rot;", "20;9,35;blau;?", ";;;"]
MESSY = "\r\n".join([*HEAD, *SMALL, "", *LARGE, *TAIL])


def upload(page, text, name="table.csv"):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode("cp1252")}
    page.locator("input[type=file]").first.set_input_files(file)


def predictions(page, method, separator=","):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.get_by_text(f"filled in by {method}")).to_be_visible()
    expect(page.get_by_test_id("stProgress")).to_have_count(0)
    content = download(page, "Download predictions").decode("utf-8-sig")
    return list(csv.reader(io.StringIO(content), delimiter=separator))


def go_to(page, title):
    page.get_by_test_id("stTopNavLink").filter(has_text=title).click()


def test_a_messy_file_comes_back_with_the_right_predictions(visit):
    page = visit("/data")
    upload(page, MESSY, "Messung.csv")
    expect(page.get_by_text("Merged into 'klein' in 'Art': 'KLEIN '")).to_be_visible()
    expect(page.get_by_text("Left out (identifier): 'Nr'")).to_be_visible()
    for method in "MSGL", "PGML":
        choose(page, "Method", method)
        header, *rows = predictions(page, method, ";")
        assert header == ["Nr", "Länge", "Farbe", "Art", "predicted", "confidence"]
        assert [row[0] for row in rows] == [str(i + 1) for i in range(20)]
        assert [row[1:5] for row in rows[-2:]] == [
            ["0,45", "rot", "", "groß"],
            ["9,35", "blau", "?", "klein"],
        ]
    expect(page.get_by_test_id("stMetricValue")).to_have_text(["0.0 %", "50.0 %"])
    assert download(page, "As a workbook").startswith(b"PK")

    page.get_by_role("link", name="Watch it learn").click()
    solved(page)
    assert "method=pgml" in page.url
    expect(page.get_by_text("on Messung")).to_be_visible()
    go_to(page, "Data")
    expect(page.get_by_role("combobox", name="Label column")).to_have_value("Art")
    assert predictions(page, "PGML", ";")[1:] == rows

    upload(
        page, MESSY.replace("20;9,35;blau", "20;0,35;rot").replace("klein", "Klein"), "Messung.csv"
    )
    merged = re.compile("Merged into 'Klein' in 'Art'")  # a plain string would ignore the case
    expect(page.get_by_text(merged)).to_be_visible()
    assert predictions(page, "PGML", ";")[-1][4] == "groß"

    choose(page, "Label column", "Farbe")
    expect(page.get_by_text("1 label filled in")).to_be_visible()


def test_a_refusal_can_be_mended_on_the_page_and_markup_stays_text(visit):
    page = visit("/data")
    page.get_by_role("button", name="Paste a table").click()
    classes = ["=1+1", "a*b*c", "<b>x</b>", "![](x)"]
    rows = [f"{-10 * i - j}\t{name}" for i, name in enumerate(classes) for j in range(3)]
    page.get_by_role("textbox").fill("\n".join(["**w**\t=y", *rows, "oops\ta*b*c", "-1.5\t"]))
    page.get_by_role("button", name="Read it").click()
    expect(page.get_by_test_id("stAlert")).to_contain_text("Row 14, column '**w**' holds 'oops'")

    page.get_by_role("button", name="More").click()
    page.get_by_role("combobox", name="Also read as missing").fill("oops")
    page.get_by_role("option", name="oops").click()
    for name in classes:
        expect(page.get_by_text(f"{name} ·")).to_be_visible()
    page.keyboard.press("Escape")
    page.mouse.click(700, 30)
    header, *rows = predictions(page, "Auto", "\t")
    assert (header[:2], rows[-1][:3]) == (["**w**", "'=y"], ["-1.5", "", "'=1+1"])

    page.get_by_role("tab", name="Accuracy").click()
    expect(page.locator(".ytick text")).to_have_text(sorted(classes))
    assert not page.get_by_test_id("stMain").locator("img").count()


def test_compare_follows_an_upload_as_it_comes_and_goes(visit):
    page = visit("/data")
    for name in "first", "second":
        upload(page, MESSY, f"{name}.csv")
        predictions(page, "Auto")
        go_to(page, "Compare")
        expect(page.get_by_text(f"methods on {name}")).to_be_visible()
        go_to(page, "Data")
        page.get_by_test_id("stMain").get_by_test_id("stButton").get_by_text("Remove").click()
        expect(page.get_by_text("Bring your own table")).to_be_visible()
        go_to(page, "Compare")
        expect(page.get_by_text("methods on 3 datasets")).to_be_visible()
        go_to(page, "Data")


def test_a_large_table_waits_to_be_asked_and_marks_stale_results(visit):
    page = visit("/data")
    rows = [f"{i % 2 * 10 + i / 4000},{'ab'[i % 2]}" for i in range(3200)]
    upload(page, "\n".join(["x,y", *rows, "10.1,"]))
    choose(page, "Method", "kNN")
    page.get_by_role("button", name=re.compile("Predict$")).click()
    assert predictions(page, "kNN")[-1][2] == "b"
    choose(page, "Method", "MSGL")
    expect(page.get_by_text("These results are stale")).to_be_visible()
    assert predictions(page, "kNN")[-1][2] == "b"

    upload(page, "\n".join(["x,y", *rows, "0.1,", "0.2,"]))
    expect(page.get_by_text("3,202 rows")).to_be_visible()
    expect(page.get_by_text("starts when you ask")).to_be_visible()
    expect(page.get_by_role("button", name="Download predictions")).to_have_count(0)


def test_rows_above_the_table_can_be_emptied_and_stay_with_their_file(visit, tmp_path):
    page = visit("/data")
    rows = [f"{i / 8},{i % 3 / 2},{'ab'[i // 10]}" for i in range(20)]
    upload(page, "\n".join(["Trial", "by Kim", "x,w,kind", *rows]))
    expect(page.get_by_text("Estimated error")).to_be_visible()
    expect(page.get_by_test_id("stProgress")).to_have_count(0)
    choose(page, "Left out", "w")
    page.keyboard.press("Escape")
    expect(page.get_by_text("1 feature,")).to_be_visible()
    page.get_by_role("button", name="More").click()
    skip = page.get_by_role("textbox", name="Rows above the table")
    for typed, shown in ("5", "18 rows, 2"), ("", "Above the data"), ("2", "20 rows, 1"):
        skip.fill(typed)
        skip.press("Enter")
        expect(page.get_by_text(shown)).to_be_visible()
    upload(page, "\n".join(["x,w,kind", *rows, "0.1,0,"]))
    expect(page.get_by_text("21 rows, 2 features")).to_be_visible()

    with (huge := tmp_path / "huge.csv").open("wb") as file:
        file.truncate(113 * 2**20)
    page.locator("input[type=file]").first.set_input_files(huge)
    said = "box => getComputedStyle(box, '::after').content.includes('The limit is 100 MB')"
    page.wait_for_function(said, arg=page.get_by_test_id("stFileUploader").first.element_handle())


def month(first, rows, labelled=0):
    """Customers who leave if they call often, and what each of them does."""
    random = np.random.default_rng(first)
    calls = random.normal(size=rows) + 5 * (np.arange(rows) % 3 == 0)
    truth = np.where(np.arange(rows) % 3 == 0, "yes", "no")
    cells = zip(calls, random.normal(size=rows), random.choice([*"NSE"], rows), strict=True)
    lines = [f"{first + i},{a:.2f},{b:.2f},{region}" for i, (a, b, region) in enumerate(cells)]
    if not labelled:
        return "\n".join(["id,calls,spend,region", *lines]), truth
    lines = [f"{line},{truth[i] if i < labelled else ''}" for i, line in enumerate(lines)]
    return "\n".join(["id,calls,spend,region,left", *lines]), truth


def open_tab(page, name):
    expect(page.get_by_test_id("stProgress")).to_have_count(0)
    page.get_by_role("tab", name=name).click()


def answer_batch(page, truth, button):
    """Gives the true label of each row on offer, and returns their numbers."""
    expect(page.get_by_role("button", name=button)).to_be_visible()
    expect(page.get_by_test_id("stProgress")).to_have_count(0)
    numbers = []
    for group in page.get_by_test_id("stForm").get_by_role("radiogroup").all():
        numbers.append(int(group.get_attribute("aria-label").split()[1]))
        group.get_by_role("radio", name=truth[numbers[-1] - 2], exact=True).click()
    page.get_by_role("button", name=button).click()
    return numbers


def test_from_januarys_file_through_labelling_to_februarys_predictions(visit):
    (january, truth), (february, coming) = month(1, 120, labelled=30), month(500, 40)
    lines = january.split("\n")
    lines[6] = lines[6].replace(",no", ",yes")
    page = visit("/data")
    upload(page, "\n".join(lines), "january.csv")
    expect(page.get_by_text("90 labels filled in by Auto")).to_be_visible()
    open_tab(page, "Why this row")
    expect(page.get_by_text("is predicted as")).to_be_visible()

    open_tab(page, "Check labels")
    assert answer_batch(page, truth, "Correct these")[0] == 7
    expect(page.get_by_text("no · 20")).to_be_visible()

    open_tab(page, "Label next")
    asked = answer_batch(page, truth, "Learn from these")
    expect(page.get_by_text("84 labels filled in")).to_be_visible()
    assert not set(answer_batch(page, truth, "Learn from these")) & set(asked)
    expect(page.get_by_text("78 labels filled in")).to_be_visible()
    page.get_by_role("button", name="Undo 6 labels").click()
    expect(page.get_by_text("84 labels filled in")).to_be_visible()

    with page.expect_event("dialog") as warning:
        page.evaluate("setTimeout(() => location.reload())")
    assert warning.value.type == "beforeunload"
    warning.value.dismiss()
    upload(page, MESSY)
    page.get_by_role("button", name="Go back to it").click()
    expect(page.get_by_text("84 labels filled in")).to_be_visible()

    _, *rows = predictions(page, "Auto")
    given = {number: row[4] for number, row in enumerate(rows, 2) if row[4]}
    assert given == {number: truth[number - 2] for number in [*range(2, 32), *asked]}
    page.wait_for_function("window.onbeforeunload === null")

    page.get_by_role("button", name="Predict another file").click()
    file = {"name": "february.csv", "mimeType": "text/csv", "buffer": february.encode()}
    page.get_by_test_id("stPopoverBody").locator("input[type=file]").set_input_files(file)
    expect(page.get_by_text("40 labels in february.csv filled in")).to_be_visible()
    header, *rows = predictions(page, "Auto")
    assert header == ["id", "calls", "spend", "region", "predicted", "confidence"]
    assert np.mean([row[4] for row in rows] == coming) >= 0.95


def test_numbers_are_predicted_and_can_be_taken_for_classes(visit):
    hours = np.random.default_rng(0).uniform(0, 10, 60).round(1)
    rows = [f"{x},{i % 2},{int(x / 2) if i < 55 else ''}" for i, x in enumerate(hours)]
    page = visit("/data")
    upload(page, "\n".join(["hours,shift,stars", *rows]))
    expect(page.get_by_text("It could also be numbers")).to_be_visible()
    page.get_by_role("radio", name="numbers").click()
    expect(page.get_by_text("RMSE of the mean")).to_be_visible()
    open_tab(page, "Accuracy")
    expect(page.get_by_text("Predicted against true")).to_be_visible()
    sheet = openpyxl.load_workbook(io.BytesIO(download(page, "As a workbook"))).active
    header, *rows = sheet.values
    assert header[3:] == ("predicted", "predicted low", "predicted high")
    assert all(abs(row[3] - (row[0] / 2 - 0.5)) < 1 and row[4] < row[5] for row in rows[-5:])

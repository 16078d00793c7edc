import pytest

from msgl_core.experiments.predict.notation import written
from pages.ui.upload import state
from pages.ui.upload.state import Upload


@pytest.fixture
def uploaded(monkeypatch):
    monkeypatch.setattr(Upload, "share", lambda self: None)

    def read(text, **options):
        (upload := Upload("table.csv", text.encode(), options)).read()
        return upload

    return read


def test_an_upload_too_large_for_the_memory_is_refused(monkeypatch):
    monkeypatch.setattr("pages.ui.upload.state.load_table", lambda *_, **__: bytes(2**62))
    upload = Upload("table.csv", b"x,y\n1,a\n2,b")
    upload.read()
    assert "more memory than is free" in upload.refusal


@pytest.mark.parametrize(
    ("cells", "typed", "values"),
    [
        (["47:26", "50:25"], [600, 90_000.5, 5], [600, 90_000.5, 5]),
        (["63.9%", "70%"], [0.45, 45, 52], [0.45, 0.45, 0.52]),
        (["3 kg", "4.5 kg"], [1, 2.5, 7], [1, 2.5, 7]),
        (["1.200,5", "3,25"], [1234.5, 0.125, 7], [1234.5, 0.125, 7]),
    ],
)
def test_a_number_given_on_the_page_keeps_its_value(uploaded, cells, typed, values):
    upload = uploaded("x;result\n5;{}\n8;{}\n2;\n7;\n3;".format(*cells), task="numbers")
    given = upload.reading.dataset.labels[:2].tolist()
    for row, number in enumerate(typed, 2):
        upload.answer({row: written(number, upload.reading.label.column)})
    assert upload.reading.dataset.labels.tolist() == pytest.approx([*given, *values])


def test_a_refused_label_redraws_the_page(uploaded):
    upload = uploaded("x,y\n1,0.5\n2,1.5\n4,2.25\n3,")
    version = upload.version
    upload.answer({3: "many"})
    assert "'many'" in upload.trouble
    assert upload.version != version and not upload.labelling.answers


def test_a_second_file_settles_a_label_in_doubt(uploaded):
    rows = [f"{'' if i % 5 == 0 else 'uv'[i % 3 > 0]},{i % 7},{'ab'[i % 2]}" for i in range(30)]
    upload = uploaded("\n".join(["plan,x,left", *rows]))
    assert upload.reading.label.column.name == "plan"
    upload.apply_to(("new.csv", b"plan,x\nu,1\nv,2"))
    assert (upload.reading.label.column.name, len(upload.question.wanted)) == ("left", 2)


def test_every_replaced_table_with_unsaved_labels_can_be_gone_back_to(uploaded, monkeypatch):
    monkeypatch.setattr(state.st, "session_state", {})
    monkeypatch.setattr(state, "drop_results", lambda: None)
    first, second, third = (uploaded("x,y\n1,a\n5,b\n3,") for _ in range(3))
    for upload in first, second, third:
        state.replace_by(upload)
        upload.answer({2: "a"})
    assert state.replaced() == [first, second]
    state.replace_by(first)
    assert state.replaced() == [second, third]
    second.labellings.clear()
    assert state.replaced() == state.st.session_state[state.REPLACED] == [third]

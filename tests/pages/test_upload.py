from pages.ui.upload.state import Upload


def test_an_upload_too_large_for_the_memory_is_refused(monkeypatch):
    monkeypatch.setattr("pages.ui.upload.state.load_table", lambda *_, **__: bytes(2**62))
    upload = Upload("table.csv", b"x,y\n1,a\n2,b")
    upload.read()
    assert "more memory than is free" in upload.refusal

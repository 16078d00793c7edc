import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from msgl_core.cli import main


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "my table.txt"
    path.write_text("Trial\nid;kind;x;site\n1;Yes;0,5;n\n2;no;9,5;s\n3;YES;;n\n4;;0,7;s\n")
    return str(path)


def inspect(*arguments):
    return CliRunner().invoke(main, ["inspect", *arguments])


def test_too_little_memory_is_one_plain_message(file, monkeypatch):
    monkeypatch.setattr("msgl_core.data.reading.load_table", lambda *_: bytes(2**62))
    assert "Error: This needs more memory than is free." in inspect(file).output


def test_json_has_the_reading(file):
    found = json.loads(inspect(file, "--json").stdout)
    assert (found["rows"], found["label_index"], found["ignored_indexes"]) == (4, 1, [0])
    assert (found["classes"], found["blank_labels"], found["missing_cells"]) == (
        ["no", "Yes"],
        1,
        1,
    )


def test_the_account_names_all_that_was_changed(file):
    output = inspect(file).stdout
    for part in (
        "'Yes' 2",
        "'Trial'",
        "Merged",
        "(identifier): 'id'",
        "1 missing cell",
        "0.5 to 9.5",
    ):
        assert part in output


def test_options_override_the_proposal(file):
    options = ["--label", "3", "--ignore", "kind", "--keep", "id", "--skip", "1", "--header", "yes"]
    found = json.loads(inspect(file, "--json", *options).stdout)
    assert (found["label"], found["ignored_indexes"], found["features"]) == ("site", [1], 2)


def test_a_refusal_is_one_line(file, tmp_path):
    for arguments in [file, "--label", "x2"], [file + "x"], [str(tmp_path)], [file, "--sheet", "0"]:
        result = inspect(*arguments)
        assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
        assert result.stderr.startswith("Error: ")


def test_it_starts_without_the_slow_libraries(file):
    command = [sys.executable, "-X", "importtime", "-m", "msgl_core", "inspect", file]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "pyarrow" in imports
    assert not [name for name in ("sklearn", "streamlit") if f" {name}\n" in imports]

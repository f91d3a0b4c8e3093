import io
import sys

import pytest

from main import main
from resources import FOLDER

PUMPS, WINE = (str(FOLDER / "examples" / name) for name in ("pumps.csv", "wine.csv"))


@pytest.fixture
def start(monkeypatch):
    def start(*words, streams):
        for name, value in (("argv", ["reducta", *words]), ("stdout", streams), ("stderr", streams)):
            monkeypatch.setattr(sys, name, value)
        return main()

    return start


def test_a_command_needs_no_console(start, tmp_path):
    words = "compare", PUMPS, "--method", "entropy", "--classifiers", "none", "--folds", "2"
    assert start(*words, "--out", str(tmp_path / "out.tex"), streams=None) == 0
    assert "tabular" in (tmp_path / "out.tex").read_text("utf-8")


def test_without_a_console_the_first_of_several_files_opens(start, monkeypatch):
    monkeypatch.setattr("gui.app.start", lambda file: file)
    assert start(PUMPS, WINE, streams=None) == PUMPS


def test_a_narrow_code_page_does_not_lose_a_message(start):
    console = io.TextIOWrapper(io.BytesIO(), "cp437", write_through=True)
    with pytest.raises(SystemExit):
        start("--表", "methods", streams=console)
    assert rb"--\u8868" in console.buffer.getvalue()

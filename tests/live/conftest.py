import io
import sys

import pytest

from ohio_lab.cli.app import main
from ohio_lab.live import coach


@pytest.fixture(autouse=True)
def private_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("COLUMNS", "80")
    for name in ("FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def quick_coach(monkeypatch):
    monkeypatch.setattr(coach, "SAMPLES", 40)


@pytest.fixture
def command(monkeypatch, capsys):
    """Run `ohio-lab` in this process, and return its status, output and errors."""

    def run(*arguments, typed=""):
        data = typed if isinstance(typed, bytes) else typed.encode()
        monkeypatch.setattr(sys, "argv", ["ohio-lab", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        with pytest.raises(SystemExit) as leaving:
            main()
        return (leaving.value.code, *capsys.readouterr())

    return run

from importlib.util import find_spec

from ohio_lab.base import progress
from ohio_lab.cli import startup


def test_every_library_that_is_named_exists():
    assert [library for library in startup.LIBRARIES if not find_spec(library)] == []


def test_a_new_library_is_compiled_once(tmp_path, monkeypatch):
    (tmp_path / "new_library.py").write_text("", encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.setattr(startup, "LIBRARIES", ["new_library"])
    started = []

    monkeypatch.setattr(progress, "in_background", lambda call: started.append(call().returncode))
    for _ in range(2):
        startup.speed_up.__wrapped__()
    assert started == [0] and list(tmp_path.glob("__pycache__/new_library.*.pyc"))

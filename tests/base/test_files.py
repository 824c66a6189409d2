"""Paths that users give, and replacing files."""

from pathlib import Path

import pytest

import ohio_lab as ol
from ohio_lab.base import files

USES = {
    "out": lambda path: ol.simulate(bots="random", games=1, out=path),
    "record": lambda path: ol.simulate(bots="random", games=1, record=path),
    "load": lambda path: ol.load(path),
    "report": lambda path: ol.simulate(bots="random", games=1).report(path),
    "rules": lambda path: ol.rules(f"{path}.toml"),
    "bot": lambda path: ol.simulate(bots=[f"{path}.py:mine"], games=1),
    "weights": lambda path: ol.simulate(bots=[f"{path}.npz"], games=1),
    "study": lambda path: ol.reference("bids").save(f"{path}.csv"),
    "train": lambda path: ol.train(path, steps=1),
    "start": lambda path: ol.train("new", start=f"{path}.npz", steps=1),
    "play": lambda path: ol.play("ohio", ["Ana", "random", "random", "random"], record=path),
    "review": lambda path: ol.review(path),
}


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize(
    ("path", "cause"),
    [("~no-such-user/x", "no home folder"), ("x" * 300, "too long"), ("a\0b", "null")],
    ids=["home", "long", "null"],
)
def test_an_impossible_path_is_refused_everywhere(tmp_path, monkeypatch, use, path, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ol.InputError, match=cause):
        USES[use](path)
    assert not any(tmp_path.iterdir())


def test_a_tilde_is_home_unless_it_starts_a_files_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("~draft.toml").touch()
    assert files.user_path("~/x") == Path.home() / "x"
    assert files.user_path("~draft.toml") == Path("~draft.toml")


def test_a_file_of_the_longest_name_can_be_replaced(tmp_path):
    files.write_file(path := tmp_path / ("x" * 255), "new", is_claimed=True)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "new"


@pytest.mark.parametrize(("refusals", "text"), [(2, "new"), (99, "old")])
def test_replacing_waits_for_a_reader_as_windows_needs(tmp_path, monkeypatch, refusals, text):
    def replace_unless_open(old, new):
        if next(attempts) < refusals:
            raise PermissionError(13, "Access is denied")
        replace(old, new)

    replace, attempts, path = Path.replace, iter(range(100)), tmp_path / "file"
    monkeypatch.setattr(Path, "replace", replace_unless_open)
    monkeypatch.setattr(files, "RENAME_PAUSES", (0, 0, 0))
    path.write_text("old")
    try:
        files.write_file(path, "new", is_claimed=True)
    except ol.InputError as error:
        assert text == "old" and "Access is denied" in str(error)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == text

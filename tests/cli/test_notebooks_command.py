"""Copying the notebooks to a folder."""

import errno
import re

import pytest

import ohio_lab as ol
from ohio_lab.cli.notebooks import notebooks


@pytest.fixture(autouse=True)
def _no_waiting_for_the_disk(monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: None)


def test_every_link_in_the_copy_leads_somewhere(tmp_path):
    notebooks(tmp_path)
    links = [
        page.parent / link
        for page in [*tmp_path.rglob("*.ipynb"), *tmp_path.rglob("*.md")]
        for link in re.findall(r"\]\((?!http)([\w./-]+\.\w+)[#)]", page.read_text("utf-8"))
    ]
    assert len(links) > 20 and [link for link in links if not link.exists()] == []


def test_a_full_disk_leaves_no_cut_file_and_a_users_changes_stay(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(ol.InputError, match="No space"):
        patch.setattr("os.fsync", full)
        notebooks(tmp_path)
    assert not any(tmp_path.iterdir())
    notebooks(tmp_path)
    (mine := next(tmp_path.glob("*.ipynb"))).write_text("my work")
    notebooks(tmp_path)
    assert mine.read_text() == "my work"

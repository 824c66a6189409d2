import pytest

import ohio_lab as ol
from ohio_lab.games.ohio.sheets import fit


@pytest.fixture(autouse=True)
def _fewer_trials(monkeypatch):
    """A fifth of the deals must do, which makes the fit's tests harder to pass, and quick."""
    for name, value in {"SEATS": 40, "TABLE_DEALS": 400, "PEER_DEALS": 600}.items():
        monkeypatch.setattr(fit, name, value)


@pytest.fixture
def read(tmp_path):
    """Read text as the score sheet `club.csv`."""

    def read(text, **options):
        (tmp_path / "club.csv").write_text(text, encoding="utf-8")
        return ol.sheet(tmp_path / "club.csv", **options)

    return read

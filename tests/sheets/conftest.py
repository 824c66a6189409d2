import pytest

import ohio_lab as ol
from ohio_lab.sheets import fit


@pytest.fixture(autouse=True)
def _fewer_trials(monkeypatch):
    """Fewer simulated deals make the fit's tests quicker, and no easier to pass."""
    monkeypatch.setattr(fit, "SEATS", 40)
    monkeypatch.setattr(fit, "PEER_DEALS", 600)


@pytest.fixture
def read(tmp_path):
    """Read text as the score sheet `club.csv`."""

    def read(text, **options):
        (tmp_path / "club.csv").write_text(text, encoding="utf-8")
        return ol.sheet(tmp_path / "club.csv", **options)

    return read

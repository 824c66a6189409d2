"""What an object needs to show itself as a card table in a notebook."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ohio_lab.base.progress import in_notebook
from ohio_lab.live.display import Screen
from ohio_lab.live.session import SaveFile

if TYPE_CHECKING:
    from ohio_lab.ui.notebook.widget import TableWidget

KEYS = "Keys: ← → or a rank to choose, Enter to play"


def where_saved(file: SaveFile | None) -> str:
    return f"Saved in {file.path}." if file and file.is_current else "Not saved."


class ShownAsTable:
    _widget: TableWidget | None = None

    def _open_screen(self) -> Screen:
        raise NotImplementedError

    def _way_on(self) -> str:
        """Say how to go on once the kernel is gone."""
        raise NotImplementedError

    def _footnote(self) -> str:
        return ""

    def _as_widget(self) -> TableWidget:
        from ohio_lab.ui.notebook.widget import TableWidget  # ipywidgets is slow to import

        if self._widget is None:
            self._widget = TableWidget(self._open_screen, self._way_on, self._footnote)
        return self._widget

    def _refresh(self) -> None:
        if self._widget:
            self._widget.refresh()

    def _ipython_display_(self) -> None:
        if in_notebook():
            self._as_widget().show()
        else:
            print(self)

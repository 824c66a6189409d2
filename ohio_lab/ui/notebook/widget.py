"""A game, a drill or a review in a notebook."""

import base64
import uuid
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from threading import RLock

import anywidget
import traitlets
from IPython.display import display

from ohio_lab.base.text import printable
from ohio_lab.live.display import Action, Display, Screen
from ohio_lab.render.markup import render
from ohio_lab.ui.html.pages import SCRIPT, STYLE, page_of, picture_of

MOST_VIEWS = 16  # remembered at once; one that is forgotten is as if reloaded


class TableWidget(anywidget.AnyWidget):
    """Each view in a browser has a screen of its own, whose pages only answer that view's actions.

    A notebook may be saved with its widgets' state, so that holds only `public_page`: what a new
    screen shows. `way_on` says how to go on once the kernel is gone.
    """

    _esm, _css = SCRIPT + Path(__file__).with_name("widget.js").read_text("utf-8"), STYLE
    public_page = traitlets.Dict().tag(sync=True)
    still = traitlets.Unicode().tag(sync=True)
    way_on = traitlets.Unicode().tag(sync=True)

    def __init__(
        self,
        open_screen: Callable[[], Screen],
        way_on: Callable[[], str],
        footnote: Callable[[], str] = str,
    ) -> None:
        super().__init__(still=f"ohio-still-{uuid.uuid4().hex}")
        self._open_screen, self._way_on, self._footnote = open_screen, way_on, footnote
        self._screen_of = lru_cache(MOST_VIEWS)(lambda view: open_screen())
        self._is_shown, self._publishing = False, RLock()
        self.on_msg(self._on_message)
        self.refresh()

    def _on_message(self, _: object, message: dict, buffers: object) -> None:
        view = message["view"]
        self.send({"view": view})
        screen = self._screen_of(view)
        try:
            shown = screen.act(Action(**message["action"]))
        except (Exception, KeyboardInterrupt) as failure:  # or nobody would ever see it
            complaint = printable(f"{type(failure).__name__}: {failure}")
            shown = screen.show()._replace(complaint=complaint, due=None)
        self.send({"view": view, "page": page_of(shown, self._footnote())})
        if shown.version > self.public_page["version"]:
            self.refresh()

    def refresh(self) -> None:
        """Catch up with a change. It must not be called under the lock of what is shown."""
        with self._publishing:
            shown = self._open_screen().show()
            self.way_on, self.public_page = self._way_on(), {**page_of(shown, self._footnote())}
            if self._is_shown:
                display(self.still_of(shown), raw=True, display_id=self.still, update=True)

    def still_of(self, shown: Display) -> dict[str, str]:
        """Return the output that stands for the table in a notebook with no kernel."""
        svg, words = picture_of(shown), f"{shown.scene.title}. {shown.scene.terms}. {shown.prompt}"
        # JupyterLab shows no SVG output in a notebook that is not trusted, but it does show this.
        html = render(
            "ui/templates/still.html", name=self.still, way_on=self.way_on, words=words,
            picture=base64.b64encode(svg.encode()).decode(),
        )  # fmt: skip
        return {"text/html": str(html), "image/svg+xml": svg, "text/plain": words}

    def show(self) -> None:
        """Display the widget, and under it the picture, which the widget hides while it lives."""
        display(self)
        display(self.still_of(self._open_screen().show()), raw=True, display_id=self.still)
        self._is_shown = True

    def __repr__(self) -> str:
        return "Run this cell to use the table."

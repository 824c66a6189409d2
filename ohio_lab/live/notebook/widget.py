"""A page that Python draws and the browser clicks on, with a still picture for saved notebooks."""

import base64
import uuid
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

import anywidget
import traitlets
from IPython.display import display

from ohio_lab.base.errors import BotError, InputError
from ohio_lab.live.players import printable

# JupyterLab writes "model not found" where a widget was. The caption below it says more.
HIDE_MODEL_NOT_FOUND = (
    ".jp-OutputArea-child:has(+ * [class^=ohio-still]) "
    ".jp-OutputArea-output.jupyter-widgets:not(:has(*)) { display: none; }"
)


class Page(NamedTuple):
    html: str
    phase: str
    step: int  # a card slides in when this goes up by one
    due: tuple[str, float] | None = None  # an action for the browser to ask for, and after how long


class Widget(anywidget.AnyWidget):
    """Every page has a number, and a click counts only if it was made on the latest page.

    A notebook may be saved with its widgets' state, so pages travel as messages. The state holds
    only `stored_page`, which a browser starts from, and which everyone at the table may see.
    """

    _esm = Path(__file__).with_name("widget.js").read_text("utf-8")
    _css = Path(__file__).with_name("widget.css").read_text("utf-8")
    stored_page = traitlets.Dict().tag(sync=True)

    def __init__(self) -> None:
        super().__init__()
        self.page: dict[str, Any] = {}
        self.error, self._turn = "", 0
        self._still, self._is_shown = f"ohio-still-{uuid.uuid4().hex}", False
        self.on_msg(self._on_message)

    def draw(self, is_stored: bool = False) -> Page:
        raise NotImplementedError

    def picture(self) -> tuple[str, str]:
        """Return the SVG for a notebook with no kernel, and the same in words."""
        raise NotImplementedError

    def way_on(self) -> str:
        """Say how to go on once the kernel is gone."""
        raise NotImplementedError

    def act(self, action: str, value: Any) -> None:
        raise NotImplementedError

    def _on_message(self, _: object, message: dict[str, Any], buffers: object) -> None:
        self.send({"heard": True})
        if message.get("turn") != self._turn:
            return
        error = ""
        try:
            self.act(message["action"], message.get("value"))
        except (InputError, BotError) as refusal:
            error = str(refusal)
        except (Exception, KeyboardInterrupt) as failure:  # or nobody would ever see it
            error = f"{type(failure).__name__}: {failure}"
        self.refresh(error)

    def refresh(self, error: str = "") -> None:
        self.error = printable(error)
        page, stored = self.draw(), self.draw(is_stored=True)
        self._turn += 1
        shared = {"turn": self._turn, "still": self._still, "way_on": self.way_on()}
        self.page, self.stored_page = page._asdict() | shared, stored._asdict() | shared
        self.send(self.page)
        if self._is_shown:
            display(self._still_bundle(), raw=True, display_id=self._still, update=True)

    def _still_bundle(self) -> dict[str, str]:
        svg, words = self.picture()
        # JupyterLab shows no SVG output in a notebook that is not trusted, but it does show this.
        source = f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
        caption = escape(f"This is a picture, and Python is not running it. {self.way_on()}")
        html = (
            f"<style>{HIDE_MODEL_NOT_FOUND}</style>"
            f'<div class="{self._still} tex2jax_ignore mathjax_ignore"><p><b>{caption}</b></p>'
            f'<img src="{source}" alt="{escape(words)}"></div>'
        )
        return {"text/html": html, "image/svg+xml": svg, "text/plain": words}

    def show(self) -> None:
        """Display the widget, and under it the picture, which the widget hides while it lives."""
        self.refresh()
        display(self)
        display(self._still_bundle(), raw=True, display_id=self._still)
        self._is_shown = True

    def __repr__(self) -> str:
        return "Run this cell to use the table."

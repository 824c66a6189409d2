"""What every request must pass, and the headers of every answer."""

import time
from collections import Counter, defaultdict
from collections.abc import Collection

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ohio_lab.web.links import Links, Visitor

MAX_BYTES = 8_192  # of a request's body
RATE, BURST = 30, 300  # requests with one link: a second, and at once
MAX_AT_WORK = 12  # actions of one link that have not been answered yet

HEADERS = {
    # The table's layout is in `style` attributes, and QR codes are `data:` pictures.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "style-src-attr 'unsafe-inline'; img-src data:; connect-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Allowance:
    """Requests that may still be made. It fills up again at `RATE`."""

    def __init__(self) -> None:
        self._left, self._at = float(BURST), time.monotonic()

    def take(self) -> bool:
        now = time.monotonic()
        self._left, self._at = min(self._left + RATE * (now - self._at), BURST), now
        if self._left < 1:
            return False
        self._left -= 1
        return True


class Guard:
    """Lets through a request whose path starts with a token, and notes its `visitor`.

    `hosts` are this computer's names, with the port. Checking them stops another site that has
    pointed its own name here.
    """

    def __init__(self, app: ASGIApp, links: Links, hosts: Collection[str]) -> None:
        self._app, self._links, self._hosts = app, links, hosts
        self._allowances: dict[Visitor | None, Allowance] = defaultdict(Allowance)
        self._at_work: Counter[Visitor | None] = Counter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        visitor = self._links.holder_of(scope["path"].removeprefix("/").partition("/")[0])
        is_action = scope["method"] not in ("GET", "HEAD")
        if refusal := self._refusal(visitor, Headers(scope=scope), is_action):
            status, words = refusal
            return await PlainTextResponse(words, status)(scope, receive, send_with_headers)
        self._at_work[visitor] += is_action
        try:
            await self._app({**scope, "visitor": visitor}, receive, send_with_headers)
        finally:
            self._at_work[visitor] -= is_action

    def _refusal(
        self, visitor: Visitor | None, headers: Headers, is_action: bool
    ) -> tuple[int, str] | None:
        host = headers.get("host", "").lower()
        if host not in self._hosts:
            return 403, "Open the table by the address that it printed."
        if headers.get("origin") not in (f"http://{host}", *[None] * (not is_action)):
            return 403, "Only the table's own pages may do that."
        if not self._allowances[visitor].take():
            return 429, f"Too many requests. The limit is {RATE} a second."
        if visitor is None:
            return 403, "This link does not open the table. Ask the host for yours."
        if is_action and self._at_work[visitor] >= MAX_AT_WORK:
            return 429, f"Still working. The limit is {MAX_AT_WORK} requests at a time."
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > MAX_BYTES:
            return 413, f"A request must state its size, and the limit is {MAX_BYTES:,} bytes."
        return None

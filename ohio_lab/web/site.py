"""The addresses that the server answers. Each begins with a link's token."""

from pathlib import Path

import uvicorn
from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import (
    HTMLResponse,
    JSONResponse,
    PlainTextResponse,
    RedirectResponse,
    Response,
    StreamingResponse,
)
from starlette.routing import Route

from ohio_lab.analysis.advice import SAMPLES
from ohio_lab.base.progress import in_background, result_of
from ohio_lab.live import opening
from ohio_lab.render.markup import render
from ohio_lab.ui.html.pages import SCRIPT, STYLE
from ohio_lab.web.asking import Asked, AskPage
from ohio_lab.web.evening import Evening
from ohio_lab.web.guard import Guard
from ohio_lab.web.links import GUEST, HOST, Visitor
from ohio_lab.web.network import LOOPBACK, Listener
from ohio_lab.web.playing import HostScreen, SeatScreen
from ohio_lab.web.scoring import ScoreKeeper, ScoreScreen
from ohio_lab.web.streams import PhoneScreen, Streams, Tap, on_own_thread

PAGES = {"play": "Play", "score": "Keep score", "ask": "Ask"}
STATIC = {"table.js": SCRIPT, "table.css": STYLE} | {
    path.name: path.read_text("utf-8") for path in Path(__file__).with_name("static").glob("*.*s")
}
MAX_CONNECTIONS = 500


class Site:
    """A table, a scorecard and advice, served on `listener`."""

    def __init__(
        self, listener: Listener, request: opening.Request, record: Path | None, scores: Path,
        pace: float,
    ) -> None:  # fmt: skip
        self.listener, self._streams = listener, Streams()
        self.evening = Evening(request, record, pace, self._streams.wake)
        self.keeper = ScoreKeeper(scores, self.evening.table.session.rules, self._streams.wake)
        self._ask_page = AskPage(self.keeper, request.samples or SAMPLES)
        routes = [
            Route("/{token}", self._home),
            Route("/{token}/", self._home),
            Route("/{token}/static/{name}", self._static),
            Route("/{token}/scores.csv", self._scores),
            Route("/{token}/{page}", self._page),
            Route("/{token}/{page}/events", self._events),
            Route("/{token}/tap", self._tap, methods=["POST"]),
            Route("/{token}/ask", self._ask, methods=["POST"]),
        ]
        handlers = {ValidationError: _not_understood, ClientDisconnect: _not_understood}
        app = Starlette(routes=routes, exception_handlers=handlers)
        # An access log would hold the tokens.
        config = uvicorn.Config(
            Guard(app, self.evening.links, listener.hosts), interface="asgi3", lifespan="off",
            ws="none", log_config=None, log_level="error", access_log=False, proxy_headers=False,
            server_header=False, limit_concurrency=MAX_CONNECTIONS, timeout_graceful_shutdown=1,
        )  # fmt: skip
        self.server = uvicorn.Server(config)

    def link_for(self, visitor: Visitor) -> str:
        return f"{self.listener.origins[0]}/{self.evening.links.tokens[visitor]}/"

    def run(self) -> None:
        """Serve until Ctrl-C. All is on disk already, so that need not wait for any open page."""
        result_of(in_background(lambda: self.server.run([self.listener.socket])))

    def _pages_for(self, visitor: Visitor) -> dict[str, str]:
        return {page: title for page, title in PAGES.items() if (page, visitor) != ("play", GUEST)}

    def _wanted_page(self, request: Request) -> str:
        if (page := request.path_params["page"]) not in self._pages_for(request["visitor"]):
            raise HTTPException(404, "There is no such page.")
        return page

    def _shell(self, request: Request, page: str) -> Response:
        visitor = request["visitor"]
        html = render(
            "web/templates/shell.html", page=page, pages=self._pages_for(visitor), visitor=visitor
        )
        return HTMLResponse(html)

    async def _home(self, request: Request) -> Response:
        if not request.url.path.endswith("/"):
            return RedirectResponse(f"{request.url.path}/")
        return self._shell(request, next(iter(self._pages_for(request["visitor"]))))

    async def _page(self, request: Request) -> Response:
        return self._shell(request, self._wanted_page(request))

    async def _static(self, request: Request) -> Response:
        if (name := request.path_params["name"]) not in STATIC:
            raise HTTPException(404)
        kind = "text/css" if name.endswith(".css") else "text/javascript"
        return Response(STATIC[name], media_type=kind)

    async def _scores(self, request: Request) -> Response:
        if not self.keeper.path.is_file():
            raise HTTPException(404, "No score has been kept yet.")
        return Response(await on_own_thread(self.keeper.path.read_bytes), media_type="text/csv")

    def _screen_for(self, visitor: Visitor, page: str) -> PhoneScreen:
        if page == "score":
            return ScoreScreen(self.keeper, self.evening.people)
        if page != "play":
            raise HTTPException(404)
        if visitor == HOST:
            on_lan = self.listener.addresses != [LOOPBACK]
            return HostScreen(self.evening, self.listener.origins[0], on_lan)
        return SeatScreen(self.evening, visitor.name)

    async def _events(self, request: Request) -> Response:
        visitor, page = request["visitor"], self._wanted_page(request)
        screen = await on_own_thread(lambda: self._screen_for(visitor, page))
        events = self._streams.events(visitor, screen)
        return StreamingResponse(events, media_type="text/event-stream")

    async def _tap(self, request: Request) -> Response:
        tap = Tap.model_validate_json(await request.body())
        if not (stream := self._streams.find(request["visitor"], tap.stream)):
            raise HTTPException(409, "That page is no longer open.")
        await stream.act(tap)
        return Response(status_code=204)

    async def _ask(self, request: Request) -> Response:
        asked, visitor = Asked.model_validate_json(await request.body()), request["visitor"]
        session = self.evening.table.session
        if visitor.role == "player" and not (session.has_coach or session.is_over):
            raise HTTPException(403, "This game has no coach, so Ask is shut until it is over.")
        return JSONResponse(await on_own_thread(lambda: self._ask_page.reply(asked)))


async def _not_understood(request: Request, error: Exception) -> Response:
    return PlainTextResponse("The table did not understand that. Reload the page.", 400)

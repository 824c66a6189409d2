"""Keeping each open page up to date, as server-sent events."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Mapping
from typing import Protocol, TypeVar

from pydantic import BaseModel, ConfigDict

from ohio_lab.base.progress import in_background
from ohio_lab.web.links import Visitor, new_token

MAX_PAGES = 16  # open at once with one link, which all the guests may share
HEARTBEAT = 10  # seconds of silence, after which a page is told that the line is still up

T = TypeVar("T")


class Tap(BaseModel):
    """What a page sends. `version` is that of the page tapped, and `number` counts its taps."""

    model_config = ConfigDict(strict=True, extra="forbid")

    stream: str
    name: str
    value: str = ""
    text: str = ""
    version: int
    number: int


class PhoneScreen(Protocol):
    """The server's side of one open page. Either method may be slow, and run on any thread."""

    def show(self) -> Mapping[str, object]: ...

    def act(self, tap: Tap) -> None: ...


async def on_own_thread(call: Callable[[], T]) -> T:
    """Run slow work. A pool would let one person's advice keep another's move waiting."""
    return await asyncio.wrap_future(in_background(call))


def _event(name: str, data: object = None) -> str:
    return f"event: {name}\ndata: {json.dumps(data)}\n\n"


class Stream:
    def __init__(self, visitor: Visitor, screen: PhoneScreen) -> None:
        self.visitor, self.screen, self.changed = visitor, screen, asyncio.Event()
        self._last_number, self._is_owed = -1, False

    async def act(self, tap: Tap) -> None:
        if tap.number <= self._last_number:
            return
        self._last_number = tap.number
        try:
            await on_own_thread(lambda: self.screen.act(tap))
        finally:
            self._is_owed = True  # the page waits for an answer, even one that changes nothing
            self.changed.set()

    async def pages(self) -> AsyncIterator[str]:
        sent = None
        while True:
            self.changed.clear()
            is_owed, self._is_owed = self._is_owed, False
            page = await on_own_thread(self.screen.show)
            yield _event("page", page) if is_owed or page != sent else _event("alive")
            sent = page
            while not await self._changes_soon():
                yield _event("alive")

    async def _changes_soon(self) -> bool:
        try:
            return await asyncio.wait_for(self.changed.wait(), HEARTBEAT)
        except TimeoutError:
            return False


class Streams:
    """All the open pages. Only `wake` may be called from outside the server's own thread."""

    def __init__(self) -> None:
        self._open: dict[str, Stream] = {}
        self._loop: asyncio.AbstractEventLoop | None = None

    def wake(self) -> None:
        if self._loop and self._open:
            self._loop.call_soon_threadsafe(self._wake_all)

    def _wake_all(self) -> None:
        for stream in self._open.values():
            stream.changed.set()

    def find(self, visitor: Visitor, key: str) -> Stream | None:
        stream = self._open.get(key)
        return stream if stream and stream.visitor == visitor else None

    async def events(self, visitor: Visitor, screen: PhoneScreen) -> AsyncIterator[str]:
        """Follow one page. One too many puts out the oldest, which may be a phone long gone."""
        self._loop, key = asyncio.get_running_loop(), new_token()
        own = [other for other, stream in self._open.items() if stream.visitor == visitor]
        if len(own) >= MAX_PAGES:
            self._open.pop(own[0]).changed.set()
        stream = self._open[key] = Stream(visitor, screen)
        try:
            yield _event("stream", key)
            async for event in stream.pages():
                if key not in self._open:
                    break
                yield event
            yield _event("replaced")
        finally:
            self._open.pop(key, None)

"""One table's games, one after another, and the links that lead to it."""

import time
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path
from threading import RLock

from filelock import BaseFileLock, FileLock, Timeout

from ohio_lab.base.errors import InputError
from ohio_lab.base.files import hidden_beside, user_path, writing
from ohio_lab.core import presets
from ohio_lab.live.opening import Request, open_session
from ohio_lab.live.session import SaveFile, Session, usual_folder
from ohio_lab.live.table import LiveTable
from ohio_lab.web.links import Links, new_token


class Evening:
    """Takes up the table of `record`, or with no record that of the same request, if there is one.

    `on_change` is called, on any thread, after every change.
    """

    def __init__(
        self, request: Request, record: Path | None, pace: float, on_change: Callable[[], None]
    ) -> None:
        self._request, self._pace, self._on_change = request, pace, on_change
        self._record = None if record is None else user_path(record)
        self._lock = RLock()
        self.games = 1  # begun since the server started
        self.eager: set[str] = set()  # the people who have asked to play again
        self._links_file, self._claim = self._claim_links()
        saved = Links.read(self._links_file)
        self.path, session, self.is_resumed = self._open(saved)
        self.table = self._table_for(session)
        if not (saved and self.is_resumed and list(saved.seats) == self.people):
            saved = Links(game="", seats={name: new_token() for name in self.people})
        self.links = saved
        self._save_links(self.path)

    @property
    def people(self) -> list[str]:
        session = self.table.session
        return [session.labels[seat] for seat in session.people]

    def _places_for_links(self) -> Iterator[Path]:
        if self._record:
            yield hidden_beside(self._record, ".links")
            return
        request = self._request
        rules = presets.rules() if request.rules is None else presets.rules(request.rules)
        asked = zlib.crc32(ascii([str(rules), request.players, request.seed]).encode())
        yield from (usual_folder() / f".table-{asked:08x}-{n}.links" for n in count(1))

    def _claim_links(self) -> tuple[Path, BaseFileLock]:
        """Find this table's file of links, and keep any other server from it."""
        for path in self._places_for_links():
            with writing(self._record or path):
                path.parent.mkdir(parents=True, exist_ok=True)
                try:
                    (claim := FileLock(f"{path}.lock", thread_local=False)).acquire(blocking=False)
                except Timeout:
                    continue
            return path, claim
        raise InputError(f"{self._record} is being served already. Stop that server first.")

    def close(self) -> None:
        self._claim.release()

    def _open(self, saved: Links | None) -> tuple[Path, Session, bool]:
        latest = self._links_file.with_name(Path(saved.game).name) if saved else None
        if self._record and SaveFile(self._record).is_blank:
            latest = self._record
        elif not (latest and latest.exists()):
            latest = self._record or self._unused_path()
        is_resumed, request = not SaveFile(latest).is_blank, self._request
        if is_resumed and latest != self._record:
            if self._record:
                open_session(request, self._record)  # refuses a request for another game
            request = replace(request, seed=None)  # which dealt only the first game
        return latest, open_session(request, latest), is_resumed

    def _unused_path(self) -> Path:
        first = self._record or usual_folder() / f"{time.strftime('%Y-%m-%d-%H%M%S')}.jsonl"
        paths = (first.with_stem(f"{first.stem}-{n}") if n > 1 else first for n in count(1))
        return next(path for path in paths if not path.exists())

    def _table_for(self, session: Session) -> LiveTable:
        table = LiveTable(session, self._pace)
        table.watchers.append(self._on_change)
        return table

    def _save_links(self, game: Path) -> None:
        self.links.game = game.name
        self.links.save(self._links_file)

    def set_coach(self, has_coach: bool) -> None:
        with self.table.changing() as session:
            session.set_coach(has_coach)

    def ask_for_another(self, name: str) -> None:
        """Play again once everyone has asked to, so that nobody's review is cut short."""
        with self._lock:
            if self.table.session.is_over:
                self.eager.add(name)
                if self.eager.issuperset(self.people):
                    self.deal_again(self.games)
        self._on_change()

    def deal_again(self, after: int) -> None:
        """Begin a game in a new file, unless one has followed game number `after` already."""
        with self._lock, self.table.lock:
            if after != self.games:
                return
            old, path = self.table, self._unused_path()
            session = old.session
            specs = zip(session.names, session.bot_specs, strict=True)
            players = self._request.players or [spec or name for name, spec in specs]
            request = replace(
                self._request, rules=session.rules, players=players, seed=None,
                coach=session.has_coach,
            )  # fmt: skip
            table = self._table_for(open_session(request, path))
            table.version = table.chosen_at = old.version + 1  # so the last game's taps are stale
            self._save_links(path)
            self.table, self.path, self.games, self.eager = table, path, after + 1, set()
        self._on_change()

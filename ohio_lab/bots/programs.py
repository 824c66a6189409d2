"""Other programs as bots: `exec:COMMAND` starts one, and asks it through the engine protocol."""

import json
import queue
import shlex
import subprocess
import sys
import threading
import weakref
from contextlib import suppress
from dataclasses import dataclass
from shutil import which
from typing import IO, cast

from ohio_lab.base.errors import InputError, brief, finite_number
from ohio_lab.bots.policy import CompiledPolicy, Policy
from ohio_lab.bots.user_bots import python_policy
from ohio_lab.cards import notation
from ohio_lab.compiler.bits import members
from ohio_lab.core.game import CardGame
from ohio_lab.core.match import as_points, has_standings
from ohio_lab.core.view import SeatView

TIMEOUT = 20.0  # seconds for a move
STARTING = 3  # times as long for the first
MAX_ANSWER_BYTES = 10_000


class ProgramFailure(InputError):
    """A program ended, hung or gave no move."""


def _read_lines(source: IO[bytes], lines: queue.Queue[bytes]) -> None:
    """Pass on each line, and then an empty one. A thread reads, since a pipe has no timeout."""
    with source:
        while line := source.readline(MAX_ANSWER_BYTES):
            if line.strip():
                lines.put(line)
    lines.put(b"")


def _end(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError):
        cast(IO[bytes], process.stdin).close()  # which is how a program knows to stop
    try:
        process.wait(1)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


class _Program:
    """A running program. It ends when nothing refers to it, or when Python does."""

    def __init__(self, words: list[str]) -> None:
        try:
            self.process = subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        except OSError as error:
            raise ProgramFailure(f"It could not be started: {error.strerror}.") from None
        self.end = weakref.finalize(self, _end, self.process)
        self.lines: queue.Queue[bytes] = queue.Queue(1)
        self.allowance = STARTING
        threading.Thread(
            target=_read_lines, args=(self.process.stdout, self.lines), daemon=True
        ).start()

    def ask(self, question: str, timeout: float) -> bytes:
        seconds, self.allowance = timeout * self.allowance, 1
        with suppress(OSError):  # if it has ended, then so has its output
            cast(IO[bytes], self.process.stdin).write(question.encode() + b"\n")
            cast(IO[bytes], self.process.stdin).flush()
        try:
            line = self.lines.get(timeout=seconds)
        except queue.Empty:
            raise ProgramFailure(
                f"It gave no answer in {seconds:g} seconds. It must flush each line that it "
                "prints. To wait longer, name it as exec(timeout=120):COMMAND."
            ) from None
        if not line:
            self.end()
            raise ProgramFailure(f"It ended, with status {self.process.returncode}.")
        return line


def _question(game: CardGame, view: SeatView) -> str:
    legal = members(view.legal)
    asked = game.position_of(view) | {
        "legal": legal if view.bidding else list(map(notation.code, legal))
    }
    if has_standings(match := view.table_.match):
        first = game.first_position(view)
        totals = (match.totals[(first + step) % view.players] for step in range(view.players))
        asked |= {"round": int(view.round), "scores": [as_points(int(total)) for total in totals]}
    return json.dumps(asked)


def _move_in(line: bytes, view: SeatView) -> int:
    text = line.decode("utf-8-sig", "replace").strip()
    with suppress(ValueError, RecursionError):
        match json.loads(text):
            case {"move": int(bid)} if view.bidding and not isinstance(bid, bool):
                move = bid
            case {"move": str(card)} if not view.bidding:
                move = notation.card(card.removeprefix(">"))
            case _:
                move = -1
        if move in members(view.legal):
            return move
    allowed = ", ".join(map(str if view.bidding else notation.code, members(view.legal)))
    example = json.dumps({"move": 0 if view.bidding else "KS"})
    raise ProgramFailure(
        f"It answered {text[:200]!r}, where a line such as {example} was wanted, "
        f"with one of {allowed}."
    )


@dataclass(frozen=True)
class _ProgramBuilder:
    words: tuple[str, ...]

    def __call__(self, game: CardGame, /, timeout: object) -> CompiledPolicy:
        if not (seconds := finite_number("timeout", timeout, 86_400)) > 0:
            raise InputError(f"timeout must be above 0 seconds, not {seconds:g}.")
        running: list[_Program] = []  # from the first question until a failure
        turn = threading.Lock()

        def choose(view: SeatView) -> int:
            with turn:
                program = running.pop() if running else _Program(list(self.words))
                try:
                    move = _move_in(program.ask(_question(game, view), seconds), view)
                except BaseException:  # a late answer would pass for that to the next question
                    program.end()
                    raise
                running.append(program)
                return move

        policy = python_policy(game, choose, lambda: json.dumps(self.words).encode())
        policy.is_program = True
        return policy


def program_policy(command: str) -> Policy:
    """Read a command as a shell would split it. No shell runs it, and nothing starts yet."""
    try:
        # On Windows a backslash is part of a path.
        words = shlex.split(command.replace("\\", "\\\\") if sys.platform == "win32" else command)
    except ValueError as error:
        raise InputError(
            f"Cannot read the command {brief(command)}: {str(error).lower()}."
        ) from None
    if not words:
        raise InputError('Give the command too, as in "exec:python my_bot.py".')
    if "\0" in command or not which(words[0]):
        raise InputError(f"There is no program {brief(words[0])} to run.")
    return Policy(f"exec:{command}", _ProgramBuilder(tuple(words)), (("timeout", TIMEOUT),))

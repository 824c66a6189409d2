"""One person's decisions in a folder of saved games and drills, and how they change over time."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import TypeAdapter

from ohio_lab.analysis.study import Layout, Study
from ohio_lab.base.errors import InputError
from ohio_lab.base.files import PathSource, hidden_beside, user_path, write_file
from ohio_lab.base.progress import progress_bar
from ohio_lab.base.text import choose, printable
from ohio_lab.bots.bot import compiled_policies
from ohio_lab.bots.built_in import rollout_bot
from ohio_lab.bots.naming import find_bots
from ohio_lab.bots.winning import GOALS
from ohio_lab.core.round import Round
from ohio_lab.engine.interrupts import stop_with_result
from ohio_lab.live.coach import HINT_SEED, Coach, Decision
from ohio_lab.live.players import USUAL_PERSON, PlayersSource, bot_specs_in, checked_name
from ohio_lab.live.presenter import presenter_of
from ohio_lab.live.review import coach_of
from ohio_lab.live.session import started_at, usual_folder
from ohio_lab.render.chart import Chart, Stacks
from ohio_lab.render.result import Column, counted
from ohio_lab.stats.intervals import Estimate, game_mean, with_ends
from ohio_lab.stats.tables import frame
from ohio_lab.store.records import RecordedGame, read_drill, read_game

SAMPLES = 400  # fewer than the coach's, since a folder holds thousands of decisions
GRADES = TypeAdapter(dict[str, list[tuple[str, float]]])  # by a digest of all that they follow from
# The code that a grade follows from, beside the bots' weights. GAME is the game's folder.
GRADERS = (
    "bots/*.py", "games/GAME/bots/*.py", "analysis/estimates.py", "analysis/chances.py",
    "live/coach.py",
)  # fmt: skip
LOSS = Column("mean_loss", "Points lost a decision", ".2f")
COLUMNS = (
    Column("date", "Date"), Column("kind", "Kind"), Column("n", "Decisions"), LOSS,
    Column("costliest", "Costliest"), Column("file", "File"),
)  # fmt: skip


class Choice(NamedTuple):
    """A decision that was saved, with the round as it then stood."""

    game: RecordedGame
    before: Round
    decision: Decision
    coach: Coach

    @property
    def points_lost(self) -> float:
        """Of margin, or of one's own score if that is the goal. Only a clear loss counts."""
        return max(self.decision.option.loss, 0.0) if self.decision.is_flagged else 0.0

    @property
    def topic(self) -> str:
        moves = (self.decision.move.value, self.decision.best)
        return presenter_of(self.before).topics_of(moves)[0]


class Saved(NamedTuple):
    """A file that has the player in it."""

    path: Path
    started: datetime
    kind: str  # game or drill
    games: list[RecordedGame]  # a drill has one for each answer
    seat: int

    @property
    def place(self) -> tuple[datetime, str]:
        """What to sort by. Among names, drill 10 comes after drill 9."""
        return self.started, re.sub(r"\d+", lambda number: number[0].zfill(12), self.path.name)


@cache
def _graders_digest(game: str) -> bytes:
    package = Path(__file__).parents[1]
    files = [file for each in GRADERS for file in sorted(package.glob(each.replace("GAME", game)))]
    return sha256("".join(file.read_text("utf-8") for file in files).encode()).digest()


@dataclass
class PlayerHistory:
    """A folder, whose decisions to look for in it, and how to grade them."""

    folder: PathSource | None
    player: str | None
    goal: str
    opponents: PlayersSource | None
    samples: int
    left_out: list[str] = field(default_factory=list)  # why, for each file

    def __post_init__(self) -> None:
        self.player = None if self.player is None else checked_name(str(self.player).strip())
        # The folder is fixed now, so that a later change of directory moves nothing.
        self.path = usual_folder() if self.folder is None else user_path(self.folder).absolute()
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.folder} is a file. Name the folder that your games are in.")

    def _saved(self) -> list[Saved]:
        """Read the records, oldest first."""
        if not self.path.is_dir():
            raise InputError(f"There is no folder {self.path} of saved games and drills.")
        found = [p for p in self.path.iterdir() if p.suffix.lower() == ".jsonl" and p.is_file()]
        return sorted(filter(None, map(self._read, sorted(found))), key=lambda saved: saved.place)

    def _own_seat(self, path: Path, game: RecordedGame, people: list[int]) -> int:
        """A lone person is taken to be the player, unless both have names and they differ."""
        names = {game.names[seat].casefold(): seat for seat in people}
        wanted = USUAL_PERSON if self.player is None else self.player
        if len(people) == 1 and (self.player is None or USUAL_PERSON.casefold() in names):
            return people[0]
        if wanted.casefold() in names:
            return names[wanted.casefold()]
        if people and self.player is None:
            raise InputError(f"{path} has several people: name the player.")
        raise InputError(f"{path} has no {'person' if self.player is None else wanted} in it.")

    def _read(self, path: Path) -> Saved | None:
        try:
            answers = read_drill(path)
            games = answers or [read_game(path, None)[0]]
            people = [seat for seat, bot in enumerate(bot_specs_in(games[0])) if bot is None]
            people = [games[0].rounds[0].moves[-1].seat] if answers else people
            kind, seat = "drill" if answers else "game", self._own_seat(path, games[0], people)
            return Saved(path, started_at(path, games[0]), kind, games, seat)
        except InputError as refusal:
            self.left_out.append(printable(str(refusal)))
            return None

    def _choices_in(self, saved: Saved) -> Iterator[list[Choice]]:
        """Grade the player's decisions a round at a time, from the last round back."""
        for game in reversed(saved.games):
            coach = coach_of(game, self.goal, self.opponents, self.samples)
            for round in reversed(game.rounds):
                if saved.kind == "drill":
                    decisions = [coach.judge(round.rewound(-1), round.moves[-1].value)]
                else:  # an unfinished round is still secret
                    decisions = coach.decisions(round, saved.seat) if round.is_over else []
                yield [Choice(game, round.rewound(d.step), d, coach) for d in decisions]

    def mistakes(self) -> Iterator[Choice]:
        """Give the flagged decisions from the latest round back, each round's costliest first."""
        for saved in reversed(self._saved()):
            for choices in self._choices_in(saved):
                flagged = [choice for choice in choices if choice.decision.is_flagged]
                yield from sorted(flagged, key=lambda choice: -choice.points_lost)

    def _losses_in(self, saved: Saved) -> list[tuple[str, float]]:
        """Return each decision's topic and loss. A game is slow to grade, so they are kept."""
        path, game = saved.path, saved.games[0].rounds[0].game
        coach = coach_of(saved.games[0], self.goal, self.opponents, self.samples)
        bots = filter(None, [rollout_bot(game, None, coach.goal), *coach.opponents])
        policies = [policy for bot in bots for policy in compiled_policies(bot, game)]
        asked = (_graders_digest(game.name), saved.seat, coach.goal, coach.samples, coach.opponents)
        parts = [repr(asked).encode(), path.read_bytes(), *(each.identity for each in policies)]
        key, kept = sha256(b"".join(parts)).hexdigest(), hidden_beside(path, ".grades")
        with suppress(OSError, ValueError, KeyError):
            return GRADES.validate_json(kept.read_bytes())[key]
        losses = [(c.topic, c.points_lost) for each in self._choices_in(saved) for c in each]
        with suppress(InputError):
            write_file(kept, GRADES.dump_json({key: losses}), is_claimed=True)
        return losses

    def nothing_found(self, wanted: str) -> InputError:
        return InputError(" ".join([f"{self.path} holds no {wanted}.", *self.left_out[:3]]))

    def progress(self) -> Study:
        """Give a row to each file, with a column for the points lost on each topic."""
        files, rows, partial = self._saved(), [], False
        lost: Counter[str] = Counter()
        try:
            with progress_bar(len(files), "files graded") as report:
                for done, saved in enumerate(files, 1):
                    if losses := self._losses_in(saved):
                        row, by_topic = _row_of(saved, losses)
                        rows.append(row)
                        lost.update(by_topic)
                    report(done)
        except KeyboardInterrupt:
            if not (partial := bool(rows) and stop_with_result()):
                raise
        if not rows:
            raise self.nothing_found("decisions to grade")
        table, topics = frame(rows), [topic for topic, _ in lost.most_common()]
        table = table.drop(columns=topics).join(table[topics].fillna(0.0))
        lead = "You made no slip or mistake."
        if lost:
            share = lost[topics[0]] / lost.total()
            lead = f"You lose most on {topics[0].replace('-', ' ')}: {share:.0%} of all you lost."
        others = "the bots at each table, and a mix for people"
        if self.opponents is not None:
            others = ", ".join(bot.name for bot in find_bots(self.opponents))
        cut_short = ", cut short" if partial else ""
        note = f"{counted(table.n.sum(), 'decision')}{cut_short}, assuming {others}"
        is_own = choose("goal", self.goal, GOALS) == "points"
        explanation = [
            "Points are your own."
            if is_own
            else "Points are of margin: yours less the others' average.",
            "A drill deals only hard decisions, so compare drills with drills.",
            *(f"Left out: {why}" for why in self.left_out),
        ]
        layout = Layout(LOSS.label, COLUMNS, LOSS, _chart, " ".join(explanation))
        return Study(table, note, HINT_SEED, layout, field=others, partial=partial, lead=lead)


def _row_of(
    saved: Saved, losses: list[tuple[str, float]]
) -> tuple[dict[str, object], dict[str, float]]:
    by_topic = {topic: sum(n for t, n in losses if t == topic) for topic, lost in losses if lost}
    with np.errstate(all="ignore"):
        estimate = game_mean(np.array([lost for _, lost in losses]))
    row = {
        "date": saved.started.date().isoformat(),
        "file": printable(saved.path.name),
        "kind": saved.kind,
        "n": len(losses),
        **with_ends(LOSS.name, Estimate(*np.maximum(estimate, 0))),
        "costliest": max(by_topic, key=by_topic.__getitem__, default=""),
    }
    return row | {topic: lost / len(losses) for topic, lost in by_topic.items()}, by_topic


def _chart(study: Study, measure: Column) -> Chart:
    """Stack each file's losses by topic, with the costliest at the bottom."""
    table = study.table
    topics = list(table.columns[table.columns.get_loc("costliest") + 1 :])
    days = zip(map(date.fromisoformat, table.date), table.kind, strict=True)
    when = [f"{day.day} {day:%b}" + "\n(drill)" * (kind == "drill") for day, kind in days]
    key = Column("when", "Games and drills, in order")
    return study.chart(Stacks, key, measure, table.assign(when=when), layers=topics)

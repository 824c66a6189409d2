"""Drills: one decision after another, each graded at once with the reason."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from itertools import count, islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ohio_lab.base.errors import InputError, seed_or_fresh, whole_number
from ohio_lab.base.files import PathSource, user_path
from ohio_lab.base.progress import in_notebook
from ohio_lab.base.text import choose, labels_for
from ohio_lab.bots.naming import find_bot
from ohio_lab.bots.part import bots_of
from ohio_lab.core import presets
from ohio_lab.core.game import CardGame, game_of, games
from ohio_lab.core.round import Round, new_round
from ohio_lab.core.rules import GameRules
from ohio_lab.live import history
from ohio_lab.live.coach import SAMPLES, Coach, Decision, Verdict, losses_in
from ohio_lab.live.history import Practice
from ohio_lab.live.players import (
    USUAL_PERSON,
    PlayersSource,
    checked_name,
    recipe_of,
    recipes_in,
    seated,
    usual_bot,
)
from ohio_lab.live.presenter import Presenter, Scene, presenter_of
from ohio_lab.live.review import decisions_table
from ohio_lab.live.screen import move_in
from ohio_lab.live.session import SaveFile
from ohio_lab.render.result import counted
from ohio_lab.store.records import saved_line
from ohio_lab.ui.game import AtTheTable

if TYPE_CHECKING:
    import pandas as pd

    from ohio_lab.analysis.study import Study
    from ohio_lab.ui.notebook.widgets import DrillTable

MISTAKES = "mistakes"
MOST_QUESTIONS = 500
MOST_DEALS = 200  # tried in a row for one question
MATTERS = 1.0  # points that a tempting move must clearly lose
TEMPTERS = ("novice", "counter")  # whose moves are the tempting ones


class Question(NamedTuple):
    round: Round  # a lone one, as it stands before the choice
    names: list[str]
    recipes: list[str | None]
    coach: Coach


def topics_of(game: CardGame) -> dict[str, str]:
    """Return a game's topics, each with the preset that suits it."""
    looks = [Presenter.class_for(game, kind) for kind in game.kinds]
    return {topic: preset for look in looks for topic, preset in look.topics.items()}


def _dealt(
    rules: GameRules, topic: str | None, seed: int, practice: Practice
) -> Iterator[Question]:
    """Let bots play fresh deals, and stop where a simpler bot would clearly go wrong."""
    game, players, random = game_of(rules), rules.players, np.random.default_rng(seed)
    usual = find_bot(usual_bot(game))
    coach = Coach(game, [usual] * players, practice.goal, practice.opponents, practice.samples)
    bots = [usual, *(bot or usual for bot in coach.opponents_of(0, players)[1:])]
    # Among bots that are all alike, the person can take any seat.
    open_seats = range(players if all(bot == usual for bot in bots) else 1)
    simple = [name for name in TEMPTERS if name in bots_of(game).kernels] or ["random"]
    asks, tempters = ([seated(find_bot(bot), game) for bot in each] for each in (bots, simple))
    alone = [rules.round_alone(index) for index in range(len(rules.hand_sizes))]

    def is_about(round: Round, *moves: int) -> bool:
        return topic is None or topic in presenter_of(round).topics_of(moves)

    last_found = 0
    for number in count():
        if number - last_found > MOST_DEALS:
            about = f" about {topic}" if topic else ""
            raise InputError(
                f"In {MOST_DEALS} deals of these rules, no decision{about} clearly mattered."
            )
        dealer, doubtful = (number - 1) % players, []
        round = new_round(alone[random.integers(len(alone))], seed, dealer, game=number)
        tempter = tempters[random.integers(len(tempters))]
        while not round.is_over:
            move, legal = asks[round.turn](round), round.legal
            is_open = round.turn in open_seats and len(legal) > 1 and is_about(round, *legal)
            if is_open and (tempting := tempter(round)) != move and is_about(round, move, tempting):
                doubtful.append((len(round.moves), tempting))
            round.apply(move)
        if doubtful:
            step, tempting = doubtful[random.integers(len(doubtful))]
            wrong = coach.judge(before := round.rewound(step), tempting)
            if (
                wrong.is_flagged
                and wrong.loss >= MATTERS
                and is_about(before, wrong.best, tempting)
            ):
                names, recipes = [bot.name for bot in bots], list(map(recipe_of, bots))
                names[before.turn], recipes[before.turn] = practice.player or USUAL_PERSON, None
                last_found = number
                yield Question(before, names, recipes, coach)


def _own_mistakes(practice: Practice) -> Iterator[Question]:
    """Ask each mistake once, as a lone round, if it is a mistake without the standings too."""
    asked = set()
    for game, before, decision, coach in practice.mistakes():
        lone, position = before.in_game(None, None), (before.deal.hands, *before.moves)
        if position not in asked and coach.judge(lone, decision.move.value).is_flagged:
            asked.add(position)
            yield Question(lone, game.names, recipes_in(game), coach)
    if not asked:
        raise practice.nothing_found("clear mistakes")


class Quiz:
    """A drill's questions and answers. The notebook and the terminal draw it."""

    def __init__(self, questions: Iterator[Question], most: int, seed: int, folder: Path | None):
        self._questions, self._most = islice(questions, most), most
        self.seed, self._folder = seed, folder
        self.file: SaveFile | None = None
        self.answers: list[tuple[Question, Decision]] = []
        self.question, self.is_over = next(self._questions), False

    @property
    def answer(self) -> Decision | None:
        """The grade of the question on the table, once it is answered."""
        is_answered = self.answers and self.answers[-1][0] is self.question
        return self.answers[-1][1] if is_answered else None

    @property
    def labels(self) -> list[str]:
        return labels_for(self.question.names)

    @property
    def scene(self) -> Scene:
        look, number = presenter_of(self.question.round), len(self.answers) + (not self.answer)
        scene = look.scene(self.labels, look.round.turn, face_up=True)
        return scene._replace(title=f"Question {number} of {self._most} · {look.name}")

    @property
    def news(self) -> str:
        return presenter_of(self.question.round).news(self.labels, [self.question.round.turn])

    @property
    def prompt(self) -> str:
        if (answer := self.answer) is None:
            return presenter_of(self.question.round).prompt(self.labels)
        return f"{answer.grade.title()}: {answer.comment}"

    @property
    def verdict(self) -> Verdict:
        decisions = [d._replace(when=f"Question {n}") for n, (_, d) in enumerate(self.answers, 1)]
        clean = f"No clear loss on {counted(len(decisions), 'decision')}."
        ran_out = (
            " There is no more to ask." if self.is_over and len(decisions) < self._most else ""
        )
        return Verdict((losses_in(decisions) or clean) + ran_out, decisions)

    def move(self, typed: object) -> None:
        if self.answer:
            raise InputError("The drill is over." if self.is_over else "This one is answered.")
        round = self.question.round
        round.rewound(len(round.moves)).make(move := move_in(round, typed))
        self.answers.append((self.question, self.question.coach.judge(round, move)))
        self.is_over = len(self.answers) == self._most
        if self._folder:
            self._save(self._folder)

    def _save(self, folder: Path) -> None:
        paths = (folder / f"drill-{date.today()}-{number}.jsonl" for number in count(1))
        self.file = self.file or SaveFile(next(path for path in paths if not path.exists()))
        self.file.write(
            "".join(
                saved_line(type(round)(round.deal, [*round.moves, answer.move]), names, bots, None)
                for (round, names, bots, _), answer in self.answers
            )
        )

    def go_on(self) -> None:
        """After an answer, put the next question if there is one."""
        if self.answer and not self.is_over:
            self.is_over = True  # and so it stays, if the search for one fails
            self.question = next(self._questions, self.question)
            self.is_over = self.answer is not None


class Drill(AtTheTable):
    """Decisions to practise. Make one with `ohio_lab.drill`. In a notebook it is a card table."""

    def __init__(self, quiz: Quiz, practice: Practice) -> None:
        self._quiz, self._practice = quiz, practice
        self._table: DrillTable | None = None

    @property
    def _round(self) -> Round:
        return self._quiz.question.round

    @property
    def _labels(self) -> list[str]:
        return self._quiz.labels

    @property
    def _is_waiting(self) -> bool:
        return self._quiz.answer is None

    @property
    def seed(self) -> int:
        return self._quiz.seed

    @property
    def over(self) -> bool:
        return self._quiz.is_over

    def move(self, move: int | str) -> Verdict:
        """Answer with a bid or a card, and return its grade and the reason. The next is dealt."""
        quiz = self._quiz
        try:
            quiz.go_on()  # the table may have stopped at a grade
            quiz.move(move)
            last = quiz.verdict.decisions[-1]
            graded = Verdict(quiz.prompt, [last], last.why)
            quiz.go_on()
            return graded
        finally:
            if self._table:
                self._table.refresh()

    @property
    def decisions(self) -> pd.DataFrame:
        """The answers so far, as in `Review.decisions` but numbered by `question`."""
        answers = [(asked.round, answer) for asked, answer in self._quiz.answers]
        table = decisions_table(answers).drop(columns="round")
        table.insert(0, "question", range(1, len(table) + 1))
        return table

    def progress(self, samples: int = history.SAMPLES) -> Study:
        """Grade the folder's games and drills. `plot()` shows the points lost over time."""
        return replace(self._practice, samples=samples, left_out=[]).progress()

    def __repr__(self) -> str:
        from ohio_lab.ui.terminal.drawing import as_plain_text

        quiz = self._quiz
        return repr(quiz.verdict) if self.over else as_plain_text(quiz.scene, None, quiz.prompt)

    def _ipython_display_(self) -> None:
        if not in_notebook():
            return print(self)
        from ohio_lab.ui.notebook.widgets import DrillTable

        self._table = self._table or DrillTable(self._quiz)
        self._table.show()


def drill(
    topic: str | None = None,
    *,
    rules: presets.RulesSource | None = None,
    questions: int = 10,
    folder: PathSource | None = None,
    player: str | None = None,
    seed: int | None = None,
    samples: int = SAMPLES,
    goal: str = "win",
    opponents: PlayersSource | None = None,
) -> Drill:
    """Deal decisions in which the choice clearly matters. In a notebook it shows as a card table.

    `topic` is `"nils"`, `"small-hands"`, `"hook"`, `"bids"`, `"cards"`, `"minuses"`, `"sevens"` or
    `"gifts"`, under `rules` that suit it unless they are given. The answers are saved in `folder`,
    and the topic `"mistakes"` asks `player`'s own again, from the games and drills there.

    Each question is a lone round, graded by the margin over the others, or with `goal="points"` by
    one's own points. `opponents` take the other seats, and are `expert` unless given.
    """
    suited = {topic: preset for g in games().values() for topic, preset in topics_of(g).items()}
    topic = None if topic is None else choose("topic", topic, [*suited, MISTAKES])
    most, seed = whole_number("questions", questions, 1, MOST_QUESTIONS), seed_or_fresh(seed)
    name = None if player is None else checked_name(str(player).strip())
    # The folder is fixed now, so that a later change of directory moves nothing.
    place = None if folder is None else user_path(folder).absolute()
    if place and place.exists() and not place.is_dir():
        raise InputError(f"{folder} is a file. Name the folder that your games are in.")
    practice = Practice(place, name, goal, opponents, samples)
    if topic == MISTAKES:
        if rules is not None:
            raise InputError("Your mistakes keep the rules of their own games. Leave out rules.")
        return Drill(Quiz(_own_mistakes(practice), most, seed, place), practice)
    house_rules = presets.rules(suited.get(topic or "", "ohio") if rules is None else rules)
    if topic not in (None, *(own := topics_of(game_of(house_rules)))):
        raise InputError(f"The topics of {house_rules.name} are {', '.join(own)}; not {topic}.")
    return Drill(Quiz(_dealt(house_rules, topic, seed, practice), most, seed, place), practice)

"""Drills: one decision after another, each graded at once with the reason."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial
from itertools import count, islice
from pathlib import Path
from threading import RLock
from typing import NamedTuple

import numpy as np

from ohio_lab.base.errors import InputError, seed_or_fresh, whole_number
from ohio_lab.base.text import choose, labels_for, printable
from ohio_lab.bots.naming import find_bot
from ohio_lab.bots.part import bots_of
from ohio_lab.core import presets
from ohio_lab.core.game import CardGame, game_of, games
from ohio_lab.core.round import Round, new_round
from ohio_lab.core.rules import GameRules
from ohio_lab.live.coach import Coach, Decision, Verdict, losses_in
from ohio_lab.live.display import Action, Button, Display, Grades, Phase
from ohio_lab.live.hint import hint_of
from ohio_lab.live.history import PlayerHistory
from ohio_lab.live.moves import move_in
from ohio_lab.live.players import (
    USUAL_PERSON,
    bot_spec_of,
    bot_specs_in,
    seated,
    usual_bot,
)
from ohio_lab.live.presenter import Presenter, presenter_of
from ohio_lab.live.session import SaveFile
from ohio_lab.render.result import counted
from ohio_lab.store.records import saved_line

MISTAKES = "mistakes"
MOST_QUESTIONS = 500
MOST_DEALS = 200  # tried in a row for one question
MATTERS = 1.0  # points that a tempting move must clearly lose
TEMPTERS = ("novice", "counter")  # whose moves are the tempting ones


class DrillQuestion(NamedTuple):
    round: Round  # a lone one, as it stands before the choice
    names: list[str]
    bot_specs: list[str | None]
    coach: Coach


def topics_of(game: CardGame) -> dict[str, str]:
    """Return a game's topics, each with the preset that suits it."""
    presenters = [Presenter.class_for(game, kind) for kind in game.kinds]
    return {topic: preset for each in presenters for topic, preset in each.topics.items()}


def _dealt(
    rules: GameRules, topic: str | None, seed: int, practice: PlayerHistory
) -> Iterator[DrillQuestion]:
    """Let bots play fresh deals, and stop where a simpler bot would clearly go wrong."""
    game, players, random = game_of(rules), rules.players, np.random.default_rng(seed)
    usual = find_bot(usual_bot(game))
    new_coach = partial(
        Coach, game, [usual] * players, practice.goal, practice.opponents, practice.samples
    )
    bots = [usual, *(bot or usual for bot in new_coach().opponents_of(0, players)[1:])]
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
            before = round.rewound(step)
            names, bot_specs = [bot.name for bot in bots], list(map(bot_spec_of, bots))
            names[before.turn], bot_specs[before.turn] = practice.player or USUAL_PERSON, None
            wrong = (coach := new_coach(labels_for(names))).judge(before, tempting)
            if (
                wrong.is_flagged
                and wrong.loss >= MATTERS
                and is_about(before, wrong.best, tempting)
            ):
                last_found = number
                yield DrillQuestion(before, names, bot_specs, coach)


def _own_mistakes(practice: PlayerHistory) -> Iterator[DrillQuestion]:
    """Ask each mistake once, as a lone round, if it is a mistake without the standings too."""
    asked = set()
    for game, before, decision, coach in practice.mistakes():
        lone, position = before.in_game(None, None), (before.deal.hands, *before.moves)
        if position not in asked and coach.judge(lone, decision.move.value).is_flagged:
            asked.add(position)
            yield DrillQuestion(lone, game.names, bot_specs_in(game), coach)
    if not asked:
        raise practice.nothing_found("clear mistakes")


class Quiz:
    """A drill's questions and answers, and its screen. Hold `lock` to change it directly."""

    def __init__(
        self, questions: Iterator[DrillQuestion], most: int, seed: int, folder: Path
    ) -> None:
        self._questions, self._most = islice(questions, most), most
        self.seed, self._folder, self.lock = seed, folder, RLock()
        self._started = datetime.now().astimezone()
        self.file: SaveFile | None = None
        self.answers: list[tuple[DrillQuestion, Decision]] = []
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
    def _version(self) -> int:
        return 2 * len(self.answers) + (not self.answer) + self.is_over

    def act(self, action: Action) -> Display:
        with self.lock:
            try:
                is_current = action.version in (None, self._version)
                if is_current and action.name == "move":
                    self.move(action.value)
                elif is_current and action.name == "go":
                    self.go_on()
            except InputError as refusal:
                return self.show()._replace(complaint=printable(str(refusal)))
            return self.show()

    def show(self) -> Display:
        with self.lock:
            round, answer = self.question.round, self.answer
            presenter, number = presenter_of(round), len(self.answers) + (not answer)
            scene = presenter.scene(self.labels, round.turn, face_up=True)
            phase = Phase.GAME_OVER if self.is_over else Phase.ROUND_OVER if answer else Phase.MOVE
            return Display(
                self._version,
                phase,
                0,
                scene._replace(title=f"Question {number} of {self._most} · {presenter.name}"),
                presenter.news(self.labels, [round.turn]),
                self.prompt,
                [Button("Next", "go", "Enter", is_main=True)] * (phase is Phase.ROUND_OVER),
                hint=hint_of(answer.advice, answer.move.value) if answer else None,
                grades=[Grades("Coach", self.verdict)] if self.answers else [],
                history=presenter.history([round.turn]) if scene.last_trick else None,
                is_new_kind=not self.answers,
            )

    @property
    def prompt(self) -> str:
        if (answer := self.answer) is None:
            return presenter_of(self.question.round).prompt(self.labels)
        return f"{answer.grade.title()}: {answer.comment}"

    @property
    def verdict(self) -> Verdict:
        decisions = [d._replace(when=f"Question {n}") for n, (_, d) in enumerate(self.answers, 1)]
        clean = f"No slip or mistake in {counted(len(decisions), 'decision')}."
        ran_out = (
            " There is no more to ask." if self.is_over and len(decisions) < self._most else ""
        )
        return Verdict((losses_in(decisions) or clean) + ran_out, decisions)

    def move(self, typed: object) -> None:
        if self.answer:
            raise InputError("The drill is over." if self.is_over else "This one is answered.")
        round = self.question.round
        round.copy().make(move := move_in(round, typed))
        self.answers.append((self.question, self.question.coach.judge(round, move)))
        self.is_over = len(self.answers) == self._most
        self._save()

    def _save(self) -> None:
        paths = (self._folder / f"drill-{self._started.date()}-{n}.jsonl" for n in count(1))
        self.file = self.file or SaveFile(next(path for path in paths if not path.exists()))
        lines = []
        for (before, names, bots, _), answer in self.answers:
            (answered := before.copy()).apply(answer.move.value)
            lines.append(saved_line(answered, names, bots, None, self._started))
        self.file.write("".join(lines))

    def go_on(self) -> None:
        """After an answer, put the next question if there is one."""
        if self.answer and not self.is_over:
            self.is_over = True  # and so it stays, if the search for one fails
            self.question = next(self._questions, self.question)
            self.is_over = self.answer is not None


def open_quiz(
    topic: str | None,
    rules: presets.RulesSource | None,
    questions: int,
    seed: int | None,
    practice: PlayerHistory,
) -> Quiz:
    """Deal a drill's first question. Its answers go in the practice's folder."""
    suited = {topic: preset for g in games().values() for topic, preset in topics_of(g).items()}
    topic = None if topic is None else choose("topic", topic, [*suited, MISTAKES])
    most, seed = whole_number("questions", questions, 1, MOST_QUESTIONS), seed_or_fresh(seed)
    if topic == MISTAKES:
        if rules is not None:
            raise InputError("Your mistakes keep the rules of their own games. Leave out rules.")
        return Quiz(_own_mistakes(practice), most, seed, practice.path)
    house_rules = presets.rules(suited.get(topic or "", "ohio") if rules is None else rules)
    if topic not in (None, *(own := topics_of(game_of(house_rules)))):
        raise InputError(f"The topics of {house_rules.name} are {', '.join(own)}; not {topic}.")
    return Quiz(_dealt(house_rules, topic, seed, practice), most, seed, practice.path)

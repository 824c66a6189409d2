"""Starting a game, or taking up a saved one."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ohio_lab.base.errors import InputError, seed_or_fresh
from ohio_lab.base.files import PathSource
from ohio_lab.base.text import labels_for
from ohio_lab.bots.naming import find_bot, is_built_in
from ohio_lab.cards.notation import Cards, parse_cards, read_trump
from ohio_lab.core import presets
from ohio_lab.core.game import game_of
from ohio_lab.core.round import Round, new_round
from ohio_lab.core.rules import GameRules, rounds_of
from ohio_lab.live.coach import Coach
from ohio_lab.live.players import (
    Player,
    PlayersSource,
    bot_spec_of,
    bot_specs_in,
    find_seat,
    read_players,
)
from ohio_lab.live.session import SaveFile, Session, started_at
from ohio_lab.store.records import RecordedGame, read_saved_game

HandSource = Cards | Mapping[int | str, Cards]


@dataclass(frozen=True)
class Request:
    """What the user asked for. What was left out is None."""

    rules: presets.RulesSource | None = None
    players: PlayersSource | None = None
    cards: int | None = None
    hand: HandSource | None = None
    trump: str | None = None
    dealer: int | str | None = None
    seed: int | None = None
    goal: str = "win"
    opponents: PlayersSource | None = None
    coach: bool | None = None
    samples: int | None = None

    def coach_for(self, rules: GameRules, players: list[Player]) -> Coach:
        names, bots = zip(*players, strict=True)
        labels = labels_for(names)
        return Coach(game_of(rules), bots, self.goal, self.opponents, self.samples, labels)


def open_session(request: Request, record: PathSource | None) -> Session:
    """Resume the game in `record` if there is one, and otherwise start afresh."""
    file = None if record is None else SaveFile(record)
    if file and not file.is_blank:
        return _resumed(request, file)
    base = presets.rules() if request.rules is None else presets.rules(request.rules)
    players = read_players(request.players, base)
    seed = seed_or_fresh(request.seed)
    rules, round = _first_round(request, base, players, seed, base.dealer_position)
    coach = request.coach_for(rules, players)
    session = Session(rules, players, [round], file, coach, request.coach is not False)
    session.save()
    return session


def _placed_hands(hand: HandSource | None, players: list[Player]) -> dict[int, list[int]]:
    if hand is None:
        return {}
    first_person = next((seat for seat, p in enumerate(players) if p.bot is None), 0)
    given = list(hand.items()) if isinstance(hand, Mapping) else [(first_person, hand)]
    labels = labels_for([player.name for player in players])
    hands = {find_seat("A key of hand", key, labels): parse_cards(cards) for key, cards in given}
    if len(hands) < len(given):
        raise InputError("One player is given two hands.")
    if not hands or not all(hands.values()):
        raise InputError("The hand has no cards.")
    return hands


def _rules_to_play(request: Request, rules: GameRules, hands: dict[int, list[int]]) -> GameRules:
    """Return the rules of the whole game, or of the one round that is set up."""
    cards = request.cards
    for option in ("cards", "trump", "dealer"):
        if getattr(request, option) is not None and option not in rules.set_up_options:
            raise InputError(f"The option {option} cannot be used with {rules.name}.")
    if hands and cards is None:
        cards = len(next(iter(hands.values())))
    if cards is None and request.trump is not None:
        raise InputError(
            "trump sets up one round, so it needs cards or a hand too. "
            "For a whole game, set the house rule trump."
        )
    return rules if cards is None else rules.set_up_round(cards, request.trump)


def _first_round(
    request: Request, base: GameRules, players: list[Player], seed: int, dealer: int
) -> tuple[GameRules, Round]:
    hands = _placed_hands(request.hand, players)
    rules = _rules_to_play(request, base, hands)
    if request.dealer is not None:
        dealer = find_seat("dealer", request.dealer, labels_for([p.name for p in players]))
    _, turned = read_trump(request.trump)
    return rules, new_round(rules, seed, dealer, hands=hands, turned=turned)


def _resumed(request: Request, file: SaveFile) -> Session:
    game, rules = read_saved_game(file.path)
    saved = game.rounds[0].deal

    def require(agrees: bool, difference: str) -> None:
        if not agrees:
            raise InputError(
                f"{file.path} holds a game with {difference}, and is left alone. To resume it, "
                "give only the file. For a new game, name another file."
            )

    base = rules if request.rules is None else presets.rules(request.rules)
    require(base.players == rules.players, "other rules")
    if request.players is None:
        players = _players_in(game, file.path)
    else:
        players = read_players(request.players, rules)
        seated = [(player.name, bot_spec_of(player.bot)) for player in players]
        expected = list(zip(game.names, bot_specs_in(game), strict=True))
        require(seated == expected, f"other players ({', '.join(labels_for(game.names))})")
    require(request.seed in (None, saved.seed), f"the seed {saved.seed}")
    wanted_rules, round = _first_round(request, base, players, saved.seed, saved.dealer)
    wanted, placed = round.deal, _placed_hands(request.hand, players)
    require(rounds_of(wanted_rules).tobytes() == rounds_of(rules).tobytes(), "other rules")
    require(wanted.dealer == saved.dealer, "another dealer")
    require(all(wanted.hands[seat] == saved.hands[seat] for seat in placed), "other cards")
    require(request.trump is None or wanted.turned == saved.turned, "another trump")
    coach = request.coach_for(rules, players)
    has_coach = game.has_coach if request.coach is None else request.coach
    return Session(rules, players, game.rounds, file, coach, has_coach, started_at(file.path, game))


def _players_in(game: RecordedGame, path: Path) -> list[Player]:
    players, labels = [], labels_for(game.names)
    for name, label, bot_spec in zip(game.names, labels, bot_specs_in(game), strict=True):
        if bot_spec is not None and not is_built_in(bot_spec):
            raise InputError(
                f"{path} has a bot of your own, {label}, and a record holds no code. "
                "To resume, give the same players again."
            )
        players.append(Player(name, None if bot_spec is None else find_bot(bot_spec)))
    return players

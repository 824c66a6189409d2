"""Starting a game, or taking up a saved one."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ohio_lab.ai.naming import find_bot, is_built_in
from ohio_lab.base.errors import InputError, seed_or_fresh
from ohio_lab.base.files import PathSource
from ohio_lab.cards.notation import Cards, parse_cards
from ohio_lab.cards.sets import NO_CARD
from ohio_lab.games.ohio.positions import read_trump
from ohio_lab.games.ohio.rules import ohio_only, single_round
from ohio_lab.games.peskac.rules import PeskacRules
from ohio_lab.live.dealing import begin, round_with_trump, shuffled, stacked
from ohio_lab.live.lines import at_line, read_lines
from ohio_lab.live.players import (
    Player,
    PlayersSource,
    find_seat,
    labels_for,
    read_players,
    recipe_of,
)
from ohio_lab.live.records import Entry, filled_in, read_entry
from ohio_lab.live.rounds import Deal
from ohio_lab.live.saving import SaveFile
from ohio_lab.live.session import Session
from ohio_lab.model import presets
from ohio_lab.model.rules import GameRules, round_alone, rounds_of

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


def open_session(request: Request, record: PathSource | None) -> Session:
    """Resume the game in `record` if there is one, and otherwise start afresh."""
    file = None if record is None else SaveFile(record)
    if file and not file.is_blank:
        return _resumed(request, file)
    base = presets.rules("ohio" if request.rules is None else request.rules)
    players = read_players(request.players, base.players)
    rules, deal = _first_deal(request, base, players, seed_or_fresh(request.seed), base.players - 1)
    session = Session(rules, players, [begin(deal)], file)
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
    for option in ("cards", "trump", "dealer"):
        if getattr(request, option) is not None:
            ohio_only(rules, f"The option {option}")
    if isinstance(rules, PeskacRules):
        if hands and len(set(rules.schedule)) > 1:
            raise InputError("hand sets up one deal, so the rules must be minuses or sevens.")
        return round_alone(rules, 0) if hands else rules
    ohio, cards = ohio_only(rules, "A hand size"), request.cards
    if hands and cards is None:
        cards = len(next(iter(hands.values())))
    if request.trump is None:
        return ohio if cards is None else single_round(ohio, cards)
    if cards is None:
        raise InputError(
            "trump sets up one round, so it needs cards or a hand too. "
            "For a whole game, set the house rule trump."
        )
    return round_with_trump(ohio, cards, request.trump)


def _first_deal(
    request: Request, base: GameRules, players: list[Player], seed: int, dealer: int
) -> tuple[GameRules, Deal]:
    hands = _placed_hands(request.hand, players)
    rules = _rules_to_play(request, base, hands)
    turned = NO_CARD if request.trump is None else read_trump(request.trump)[1]
    if request.dealer is not None:
        dealer = find_seat("dealer", request.dealer, labels_for([p.name for p in players]))
    return rules, stacked(shuffled(rules, 0, seed, dealer), hands, turned)


def _resumed(request: Request, file: SaveFile) -> Session:
    rules, entries = _read_saved_game(file.path)
    first, saved = entries[0], entries[0].round.deal

    def require(agrees: bool, difference: str) -> None:
        if not agrees:
            raise InputError(
                f"{file.path} holds a game with {difference}, and is left alone. To resume it, "
                "give only the file. For a new game, name another file."
            )

    base = rules if request.rules is None else presets.rules(request.rules)
    require(base.players == rules.players, "other rules")
    if request.players is None:
        players = _players_from(first, file.path)
    else:
        players = read_players(request.players, rules.players)
        seated = [(player.name, recipe_of(player.bot)) for player in players]
        expected = list(zip(first.names, first.recipes, strict=True))
        require(seated == expected, f"other players ({', '.join(labels_for(first.names))})")
    require(request.seed in (None, saved.seed), f"the seed {saved.seed}")
    wanted_rules, wanted = _first_deal(request, base, players, saved.seed, saved.dealer)
    require(rounds_of(wanted_rules).tobytes() == rounds_of(rules).tobytes(), "other rules")
    require(wanted.dealer == saved.dealer, "another dealer")
    placed = _placed_hands(request.hand, players)
    require(all(wanted.hands[seat] == saved.hands[seat] for seat in placed), "other cards")
    require(request.trump is None or wanted.turned == saved.turned, "another trump")
    return Session(rules, players, [entry.round for entry in entries], file)


def _players_from(entry: Entry, path: Path) -> list[Player]:
    players = []
    for name, label, recipe in zip(
        entry.names, labels_for(entry.names), entry.recipes, strict=True
    ):
        if recipe is not None and not is_built_in(recipe):
            raise InputError(
                f"{path} has a bot of your own, {label}, and a record holds no code. "
                "To resume, give the same players again."
            )
        players.append(Player(name, None if recipe is None else find_bot(recipe)))
    return players


def _read_saved_game(path: Path) -> tuple[GameRules, list[Entry]]:
    entries: list[Entry] = []
    rules = None
    for number, fields in read_lines(path):
        with at_line(path, number):
            entry = read_entry(filled_in(fields, len(entries)))
            rules = rules or entry.game_rules
            if rules is None:
                raise InputError(
                    "It is a deal, but not the start of a saved game. "
                    "Open it with review, or name another file to play in."
                )
            _check_follows(entry, entries, rules)
        entries.append(entry)
    if rules is None:
        raise InputError(f"{path} holds no deals.")
    return rules, entries


def _check_follows(entry: Entry, earlier: list[Entry], rules: GameRules) -> None:
    deal, index = entry.round.deal, len(earlier)
    if index == len(rules.hand_sizes):
        raise InputError(f"The game ended with round {index}.")
    if deal.number != index + 1:
        raise InputError(f"Round {index + 1} should come next, not round {deal.number}.")
    if rounds_of(deal.rules).tobytes() != rounds_of(rules)[index : index + 1].tobytes():
        raise InputError(f"Its rules are not those of this game's round {deal.number}.")
    if not earlier:
        return
    last = earlier[-1]
    if not last.round.is_over:
        raise InputError(f"Round {index} is unfinished, so no round can follow it.")
    if (entry.names, entry.recipes, deal.seed) != (last.names, last.recipes, last.round.deal.seed):
        raise InputError("Its players or its seed differ from those of the round before.")
    if deal.dealer != last.round.deal.seat_at(0):
        raise InputError(f"The dealer should be seat {last.round.deal.seat_at(0)}.")

"""Has bots play on from a position: for some rounds, or until the dice are next thrown."""

from collections.abc import Callable, Sequence

from arena.engine import referee
from arena.engine.errors import ActionError, SetupError
from arena.engine.registry.actions import Action
from arena.play.bot import Bot, new_bot, seat_seed
from arena.play.game import Game, View

Decide = Callable[[View], object]
Forced = tuple[str, Action]  # a seat's move that begins every rollout, such as a roll from jail


def seat_bots(game: Game, bots: Sequence[type[Bot]], seed: int | str) -> dict[str, Decide]:
    """Make a bot for each seat, in order, and return their `decide` methods by seat."""
    seated: dict[str, Decide] = {}
    for seat, kind in zip(game.seats, bots, strict=True):
        seated[seat] = new_bot(kind, seat_seed(seed, seat)).decide
    return seated


def ask(game: Game, seat: str, decide: Decide) -> Action:
    """Return a bot's move for the seat."""
    action = decide(game.view(seat))
    if not isinstance(action, Action):
        raise SetupError(
            f"In a rollout, decide must return an Action and cannot be async: got {action!r:.60}."
        )
    return action


def play(game: Game, seat: str, action: Action) -> Action:
    """Apply a bot's move, or the seat's default if that is refused. Return the one applied."""
    try:
        referee.apply(game.table, seat, action.type, action.payload)
    except ActionError:
        action = game.view(seat).default_action()
        referee.apply(game.table, seat, action.type, action.payload)
    return action


def play_until(game: Game, seated: dict[str, Decide], round: int) -> None:
    """Play until the game ends or this round begins."""
    table = game.table
    state = table.state
    table.logs_routine = bool(table.rules.event_readers)
    while state.ending is None and state.round < round:
        seat = referee.first_to_act(table)
        play(game, seat, ask(game, seat, seated[seat]))


def play_to_dice(game: Game, seated: dict[str, Decide]) -> list[tuple[str, Action]]:
    """Play until a bot chooses to roll, or the game ends. Return the moves made, by seat."""
    moves: list[tuple[str, Action]] = []
    while not game.over:
        seat = game.to_act()[0]
        action = ask(game, seat, seated[seat])
        if not referee.allows(game.table, seat, action.type, action.payload):
            action = game.view(seat).default_action()
        if action.type == "roll_dice":
            break
        moves.append((seat, play(game, seat, action)))
    return moves

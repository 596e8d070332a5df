"""A game in progress, as every rule is handed it."""

from collections.abc import Mapping
from typing import Any

from arena.engine.errors import Message, Wording
from arena.engine.model.chance import Chance, SealedChance
from arena.engine.model.definition import Json, Tile
from arena.engine.model.parties import BANK, Party, Player
from arena.engine.model.pending import Choice
from arena.engine.model.state import Secrets, State
from arena.engine.registry.rules import Rules


class Table:
    """Holds a game's rules, position, secrets and chance, and the events of the current action."""

    def __init__(self, rules: Rules, state: State, secrets: Secrets, chance: Chance) -> None:
        self.rules = rules
        self.board = rules.board
        self.options = rules.values
        self.state = state
        self.deeds = state.deeds
        self.bank = state.parties[BANK]
        self.secrets = secrets
        self.chance = chance
        self.events: list[Json] = []
        # False leaves out the events that every turn has: its start, rolls, moves and payments.
        self.logs_routine = True
        self.warnings: tuple[Message, ...] = ()  # for whoever made the current action

    def copy(self) -> "Table":
        return Table(self.rules, self.state.copy(), self.secrets.copy(), self.chance.copy())

    def public_copy(self, chance: Chance | None = None) -> "Table":
        """Return a copy with no secret. Without `chance`, it cannot roll or draw."""
        return Table(self.rules, self.state.copy(), Secrets(), chance or SealedChance())

    def party(self, id: str) -> Party:
        return self.state.parties[id]

    def add_party(self, party: Party) -> None:
        """Bring a party into the game, holding none of each kind of asset."""
        party.holdings = {kind: {} for kind in self.rules.assets}
        self.state.parties[party.id] = party

    def solvent(self) -> list[Player]:
        """Return the players who are not bankrupt, in seat order."""
        return [player for player in self.state.players if not player.out]

    def rivals(self, player: Party) -> list[Player]:
        """Return the other solvent players."""
        return [other for other in self.state.players if not other.out and other is not player]

    def run_by(self, player: Player) -> list[Party]:
        """Return the player, then the other parties that they decide for."""
        return [party for party in self.state.parties.values() if party.controller == player.id]

    def tile_of(self, player: Player) -> Tile:
        return self.board.tiles[player.at]

    def data(self, name: str) -> Any:
        """Return a module's own state, to read and change: see `Rules.module_state`."""
        return self.state.modules[name]

    def emit(self, type: str, **fields: Any) -> None:
        """Record an event declared by `Rules.event`. Its fields are JSON: dollars and ids."""
        self.events.append({"type": type, **fields})

    def warn(self, cause: str | Wording, fix: str | Wording = "", **facts: Any) -> None:
        """Tell whoever acts that part of their payload had no effect. It is worded as a refusal is.

        The warning goes in the reply and the preview, and in no record.
        """
        self.warnings += (Message(cause, fix, facts),)

    def later(self, step: str, player: Player, *args: Any) -> None:
        """Run a registered step once any open choice or auction has closed."""
        self.state.agenda.append((step, player.id, args))

    def after_sale(self, step: str, player: Player, *args: Any) -> None:
        """Run a registered step once the deed for sale, if any, is dealt with."""
        self.state.turn.after_sale += ((step, player.id, args),)

    def ask(
        self,
        player: Player,
        question: str,
        options: Mapping[str, str],
        default: str,
        then: str,
        *args: Any,
    ) -> None:
        """Put a question, with options as id to label. The step `then` gets the chosen id."""
        if default not in options or then not in self.rules.steps:
            raise ValueError(f"{question!r} needs a default among its options and a known step.")
        choice = Choice(player.id, question, tuple(options.items()), default, then, args)
        self.state.choices.append(choice)

    def fire(self, hook: str, *args: Any) -> list[Any]:
        """Call everything registered by `Rules.on` and gather the answers that are not None."""
        answers = []
        for listener in self.rules.hooks[hook]:
            # Compiled code unpacks arguments slowly, and most hooks have one or none.
            if len(args) > 1:
                answer = listener(self, *args)
            else:
                answer = listener(self, args[0]) if args else listener(self)
            if answer is not None:
                answers.append(answer)
        return answers

"""Table talk."""

from typing import Final

from arena.engine.errors import bad_payload, not_allowed
from arena.engine.model.messages import send
from arena.engine.model.parties import Player
from arena.engine.payloads import MAX_TEXT, TEXT
from arena.engine.registry.actions import ActionKind, Effect
from arena.engine.registry.rules import Rules
from arena.engine.table import Table

SAYS_PER_TURN: Final = 5


def _say(table: Table, player: Player, text: str) -> Effect:
    turn = table.state.turn
    if not table.options["table_talk"]:
        raise not_allowed("Table talk is off in this game.")
    if not text:
        raise bad_payload("There is nothing to say.", send("some words.")).in_field("text")
    if turn.says.count(player.id) >= SAYS_PER_TURN:
        raise not_allowed(f"You may speak {SAYS_PER_TURN} times a turn.", "Wait for the next.")

    def say() -> None:
        turn.says += (player.id,)
        table.emit("said", seat=player.id, text=text)

    return say


def register(rules: Rules) -> None:
    if not rules.option("table_talk", "flag", True, "Players may talk to the table"):
        rules.leave_untold("say")
    rules.action(
        ActionKind(
            "say",
            f"Talk to the table: {MAX_TEXT} characters, {SAYS_PER_TURN} times a turn.",
            _say,
            {"text": TEXT},
            lambda table, player: [{"text": "Good luck."}],
            when="always",
            listed=False,
        )
    )
    rules.event("said", "{seat:party}: {text}", "{seat:party} will say: {text}")

"""Answering a question that a tile, card or module asked."""

from collections.abc import Iterator
from typing import Any, Final

from arena.engine.errors import bad_payload, did_you_mean, quoted
from arena.engine.model.definition import Json
from arena.engine.model.messages import WAIT_FOR_TURN, refusal
from arena.engine.model.parties import Player
from arena.engine.registry.actions import ActionKind, Effect
from arena.engine.registry.fields import Field, read_word
from arena.engine.registry.rules import Rules
from arena.engine.table import Table


def _read_option(table: Table, value: Any) -> str:
    options = dict(table.state.choices[0].options)
    if isinstance(value, str) and value in options:
        return value
    word = read_word(value.get("id") if isinstance(value, dict) else value)
    if word in options:
        return word
    tile = table.board.find(word)
    meant = [
        id
        for id, label in options.items()
        if word.lower() in (id.lower(), label.lower()) or (tile is not None and tile.id == id)
    ]
    by_id = [id for id in meant if id.lower() == word.lower()]
    if len(by_id or meant) > 1:
        raise bad_payload(f"{quoted(value)} could be {' or '.join(meant)}.", "Use one.")
    if meant:
        return (by_id or meant)[0]
    raise bad_payload(f"{quoted(value)} is not on offer.", did_you_mean(word, options))


def answer_choice(table: Table, option: str, label: str | None = None) -> None:
    """Close the open choice with this option, and run the step that was waiting for it.

    A caller that has the option's `label` saves looking for it among what may be every tile.
    """
    state = table.state
    seat, _, options, _, then, args = state.choices.pop(0)
    if label is None:
        label = dict(options)[option]
    table.events.append({"type": "chose", "seat": seat, "option": option, "label": label})
    run, player = table.rules.steps[then], state.seats[seat]
    run(table, player, option, *args) if args else run(table, player, option)


def _choose(table: Table, player: Player, option: str) -> Effect:
    seat = table.state.choices[0].seat
    if seat != player.id:
        raise refusal("That choice is {seat:party}'s.", WAIT_FOR_TURN, "not_your_turn", seat=seat)
    return lambda: answer_choice(table, option)


def _options(table: Table, player: Player) -> Iterator[Json]:
    choice = table.state.choices[0]
    if choice.seat == player.id:
        yield {"option": choice.default}
        for id, _ in choice.options:
            if id != choice.default:
                yield {"option": id}


CHOOSE: Final = ActionKind(
    "choose",
    "Answer the open choice with one of its options.",
    _choose,
    {"option": Field("option", _read_option)},
    _options,
    when="choice",
    role="answer",
    shown=1,
)


def register(rules: Rules) -> None:
    rules.action(CHOOSE)
    rules.event("chose", "{seat:party} chose: {label}", "{seat:party} will choose: {label}")

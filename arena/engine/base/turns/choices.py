"""Answering a question that a tile, card or module asked."""

from collections.abc import Iterator
from typing import Any

from arena.engine.errors import bad_payload, did_you_mean, quoted
from arena.engine.model.definition import Json
from arena.engine.model.messages import WAIT_FOR_TURN, refusal
from arena.engine.model.parties import Player
from arena.engine.model.pending import Choice
from arena.engine.registry.actions import ActionKind, Effect
from arena.engine.registry.fields import Field, read_word
from arena.engine.registry.rules import Rules
from arena.engine.table import Table


def _label_of(choice: Choice, option: str) -> str | None:
    for id, label in choice.options:
        if id == option:
            return label
    return None


def _read_option(table: Table, value: Any) -> str:
    choice = table.state.choices[0]
    if isinstance(value, str) and _label_of(choice, value) is not None:
        return value
    options = dict(choice.options)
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


def answer_choice(table: Table, option: str) -> None:
    """Close the open choice with this option, and run the step that was waiting for it."""
    choice = table.state.choices.pop(0)
    label = _label_of(choice, option)
    table.events.append({"type": "chose", "seat": choice.seat, "option": option, "label": label})
    table.rules.steps[choice.then](table, table.state.seats[choice.seat], option, *choice.args)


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


def register(rules: Rules) -> None:
    rules.action(
        ActionKind(
            "choose",
            "Answer the open choice with one of its options.",
            _choose,
            {"option": Field("option", _read_option)},
            _options,
            when="choice",
            role="answer",
            shown=1,
        )
    )
    rules.event("chose", "{seat:party} chose: {label}", "{seat:party} will choose: {label}")

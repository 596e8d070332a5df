"""What a model is told, and what it remembers."""

import json

from arena.engine.model.definition import Json
from arena.engine.text import clean_text
from arena.tools.catalog import INSTRUCTIONS, TOOLS, without_key

MEMORY_CHARACTERS = 1500
NOTE_CHARACTERS = 500
STANDING_ORDERS = {"auto_roll": True, "auto_end_turn": True}
KEYLESS_TOOLS = [without_key(tool) for tool in TOOLS]

_PROGRAM = (
    "A program has already joined for you, holds your key, and does all the waiting. The rules "
    "are below. Each time you are needed you get the state: answer with a take_action call, "
    "since text alone does nothing. A refused move may be corrected twice; then the default "
    "is played for you.\n"
)
HARNESS = _PROGRAM + (
    "Standing orders roll and end routine turns for you, and wake you for real decisions and "
    "every few turns. With set_orders, leave them buying, bidding, poor offers, jail and debts "
    "too. Put further moves in take_action's then.\n"
    "Each turn starts with an empty context. All that you keep is your latest notes, so put "
    "your plan, promises and what you have learnt of rivals in take_action's note "
    f"(at most {NOTE_CHARACTERS} characters) whenever they change."
)
EXAM_HARNESS = _PROGRAM + (
    "This is an exam: you answer one position, and keep nothing for the next. Standing orders do "
    "nothing here. Put further moves in take_action's then."
)


def system_prompt(rules: list[str], extra: str | None, harness: str = HARNESS) -> str:
    """Return the system prompt.

    It holds nothing about the seat or the position, so every turn of a game shares one cache.
    """
    return "\n\n".join([INSTRUCTIONS, harness, *rules, *([extra] if extra else [])])


def as_text(reply: Json) -> str:
    """Return compact JSON."""
    return json.dumps(reply, separators=(",", ":"), ensure_ascii=False)


def state_message(memory: str, state: Json) -> str:
    """Return the message that asks for a decision, with the model's notes if there are any."""
    notes = f"Your notes, oldest first:\n{memory}\n\n" if memory else ""
    return f"{notes}You are needed. The state:\n{as_text(state)}"


def with_note(memory: str, round: int, note: str) -> str:
    """Return the memory with a note added, and as many of the oldest dropped as it takes to fit."""
    line = f"Round {round}: {clean_text(note)[:NOTE_CHARACTERS]}"
    lines = [*(old for old in memory.splitlines() if old != line), line]
    while len("\n".join(lines)) > MEMORY_CHARACTERS:
        del lines[0]
    return "\n".join(lines)

"""Turns a bot's measured calls into a model's, by what is assumed of models."""

from dataclasses import dataclass

from arena.players.prices import BYTES_PER_TOKEN, tokens_in
from arena.players.spec import PlayerSpec
from arena.players.usage import SeatUsage
from arena.tournament.estimate.sample import SeatSize

PROSE_TOKENS = 60  # of a reply, beside its move: a note or a remark
# Tokens of thinking a call, by `reasoning`. These are guesses: providers publish no such figures.
THINKING_TOKENS = {
    None: 200,
    "none": 0,
    "minimal": 50,
    "low": 300,
    "medium": 1000,
    "high": 2500,
    "xhigh": 5000,
    "max": 5000,
}


@dataclass(frozen=True, slots=True)
class Habits:
    """How a model plays, as far as that changes its bill."""

    calls: float  # for each of the bot's
    note_bytes: int  # of its memory, which opens each turn
    thinking: float  # times THINKING_TOKENS
    prefix_is_cached: bool


LOW = Habits(calls=0.5, note_bytes=0, thinking=0.25, prefix_is_cached=True)
LIKELY = Habits(calls=1, note_bytes=500, thinking=1, prefix_is_cached=True)
HIGH = Habits(calls=2, note_bytes=1500, thinking=4, prefix_is_cached=False)


def thinking_tokens(spec: PlayerSpec, habits: Habits) -> float:
    """Return the tokens that a model is taken to think for in one call."""
    if isinstance(spec.reasoning, int):
        return spec.reasoning * min(1, habits.thinking / 2)
    return THINKING_TOKENS[spec.reasoning] * habits.thinking


def model_usage(spec: PlayerSpec, games: dict[SeatSize, float], habits: Habits) -> SeatUsage:
    """Return a model's calls and tokens. `games` has each size of game, and how many there are."""
    calls = prefix = written = conversation = moves = 0.0
    for size, count in games.items():
        calls += count * habits.calls * size.calls
        prefix += count * habits.calls * size.prefix
        conversation += count * habits.calls * size.conversation
        moves += count * habits.calls * size.moves
        written += count * size.prefix / max(size.calls, 1)  # by a game's first call
    prefix += calls * tokens_in(spec.prompt or "")
    conversation += calls * habits.note_bytes / BYTES_PER_TOKEN
    output = moves + calls * (PROSE_TOKENS + thinking_tokens(spec, habits))
    written = min(written, prefix)
    cached = prefix - written if habits.prefix_is_cached else 0
    tokens = {
        "input": conversation + prefix - written - cached,
        "cached_input": cached,
        "cache_write": written,
        "output": min(output, calls * spec.max_output_tokens) if spec.max_output_tokens else output,
    }
    return SeatUsage(calls=round(calls), tokens={kind: round(n) for kind, n in tokens.items()})

"""Notices a server that drops part of a long request without saying so, as Ollama does."""

import json

from arena.engine.model.definition import Json
from arena.players.errors import SetAsideError
from arena.players.spec import PlayerSpec
from bots.llm.paid_calls import AnsweredCall, PaidCaller
from bots.llm.providers.errors import ProviderError

# A cut request is counted as the context's size or half of it, give or take a few tokens.
CUT_COUNTS = frozenset(2**power + off for power in range(11, 18) for off in range(-1, 4))
MOST_BYTES_PER_TOKEN = 8
PADDING = "x " * 4000
PADDING_TOKENS = 1500  # fewer than any tokenizer makes of it
ADVISED_CONTEXT_TOKENS = 32_768


class ContextCutDetector:
    """Watches the input counts of a compatible server.

    A count can look cut by chance, so a suspect request is sent again with padding. A server that
    reads it all then counts more.
    """

    def __init__(self, spec: PlayerSpec, caller: PaidCaller) -> None:
        self._spec = spec
        self._caller = caller
        self._opening_count = 0  # of this conversation's first request
        self._size_that_fits = 0

    async def check(self, system: str, history: list[Json], call: AnsweredCall) -> None:
        """Raise SetAsideError if the model saw only a part of this request."""
        count = call.usage.input_tokens if call.usage else 0
        if len(history) == 1:
            self._opening_count = count
        if not (self._spec.base_url and self._looks_cut(history, count)):
            return
        size = len(json.dumps(history))
        if size <= self._size_that_fits:
            return
        try:
            padded = (await self._caller.ask(PADDING + system, history)).usage
        except ProviderError:
            return  # a server that complains does not cut in silence
        if padded is None:
            return
        if padded.input_tokens >= count + PADDING_TOKENS:
            self._size_that_fits = size
            return
        context = max(ADVISED_CONTEXT_TOKENS, 2 ** (count.bit_length() + 1))
        raise SetAsideError(
            f"The server of {self._spec.player} read only {count:,} tokens of a longer request, so "
            "the model cannot see the whole game. Give it a longer context: for Ollama, start it "
            f"with OLLAMA_CONTEXT_LENGTH={context}."
        )

    def _looks_cut(self, history: list[Json], count: int) -> bool:
        """Return whether a count is at a usual limit, or too low for what the turn has added."""
        # The model's own messages are left out, since servers drop old thinking from them.
        told = [
            item for item in history[1:] if item.get("role") in ("user", "tool") or "output" in item
        ]
        least = self._opening_count + len(json.dumps(told)) // MOST_BYTES_PER_TOKEN
        return count in CUT_COUNTS or (
            count != self._opening_count and min(CUT_COUNTS) < count < least
        )

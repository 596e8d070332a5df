"""Plays a seat with a language model."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext

import anyio.to_thread

from arena.players.protocol import SeatContext
from arena.players.spec import PlayerSpec
from arena.players.spending_cap import SpendingCap
from arena.players.usage import SeatUsage
from bots.llm.api_keys import api_key
from bots.llm.checks import check_model, check_settings
from bots.llm.decider import LlmDecider
from bots.llm.paid_calls import PaidCaller
from bots.llm.providers.provider import Provider
from bots.llm.providers.vendors import vendor_of
from bots.llm.unread_log import LogKeepingClient
from bots.runtime.seat_loop import play_seat


class LlmPlayer:
    """The SeatPlayer for a model. Making one checks its settings, without using the network."""

    def __init__(self, spec: PlayerSpec) -> None:
        check_settings(spec)
        api_key(spec)
        self.spec = spec

    async def play(self, context: SeatContext) -> None:
        seat = LogKeepingClient(context)
        async with self._provider(context) as provider:
            with context.off_the_clock():
                await provider.prepare()
            await play_seat(seat, LlmDecider(seat, provider))

    async def check(self, spending_cap: SpendingCap | None = None) -> SeatUsage:
        """Raise ArenaError unless the provider takes the key, the model and the settings.

        Return what finding out used.
        """
        usage = SeatUsage()
        async with self._provider(None) as provider:
            await check_model(provider, PaidCaller(provider, usage, spending_cap))
        return usage

    @asynccontextmanager
    async def _provider(self, context: SeatContext | None) -> AsyncIterator[Provider]:
        connect = vendor_of(self.spec).connect
        with context.off_the_clock() if context else nullcontext():  # the import is slow
            provider = await anyio.to_thread.run_sync(connect, self.spec, api_key(self.spec))
        try:
            yield provider
        finally:
            await provider.close()

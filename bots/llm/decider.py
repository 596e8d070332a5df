"""The conversation with a model: ask it for each decision, or play the default if it fails."""

import json

import anyio

from arena.engine.errors import ActionError
from arena.engine.model.definition import Json
from arena.players.errors import SetAsideError
from arena.rooms.state.clocks import TURN_ALLOWANCE
from bots.llm import prompt
from bots.llm.paid_calls import PaidCaller
from bots.llm.providers.provider import ModelReply, Provider, ProviderError
from bots.llm.tool_calls import OpenDecision, ToolRunner, legal_types
from bots.runtime.seat_client import (
    OVERTAKEN,
    SeatClient,
)

RETRIES = 2
REPLIES_PER_DECISION = 8
CONTEXT_CHARACTERS = 100_000
PREFIX_TOPICS = ("actions", "board")
# How compatible servers report a call that their own model wrote badly.
GARBLED = ("failed to call a function", "tool call validation failed", "tool_use_failed")
REQUEST_REFUSED = (400, 413, 422)


class LlmDecider:
    """Makes a seat's moves by asking a model, in a conversation that lasts one turn."""

    detail = "standard"

    def __init__(self, seat: SeatClient, provider: Provider) -> None:
        self._seat = seat
        self._provider = provider
        self._caller = PaidCaller(provider, seat.context)
        self._runner = ToolRunner(seat, self.detail)
        self._usage = seat.context.usage
        self._system = ""
        self._history: list[Json] = []  # only ever added to, or dropped whole
        self._turn: object = None
        self._seconds_this_turn = 0.0

    async def move(self, state: Json) -> Json:
        if not self._system:
            return await self._set_up()
        seconds = self._seat.seconds_allowed(state)
        seconds = float("inf") if seconds is None else seconds
        deadline = anyio.current_time() + seconds
        self._show_state(state)
        if self._seat.context.tools.in_process:  # the room's clock stops while the model thinks
            seconds = max(0, min(seconds, TURN_ALLOWANCE * seconds - self._seconds_this_turn))
        decision = OpenDecision(state, deadline, seconds)
        for _ in range(REPLIES_PER_DECISION):
            reply = await self._ask(decision) if decision.seconds > 0 else None
            if reply is None or decision.seconds < 0:
                self._seat.count_fault(
                    "late", f"The model took more than its {seconds:.3g} seconds."
                )
                break
            await self._run_calls(reply, decision)
            if decision.settled:
                return decision.state
            if decision.mistakes > RETRIES:
                break
        else:
            self._seat.count_fault("malformed", f"No move in {REPLIES_PER_DECISION} replies.")
        self._history = []
        return await self._seat.play_default(decision.state["state_version"], self.detail)

    async def _set_up(self) -> Json:
        """Build the system prompt and set standing orders, and return the state after that."""
        first, *more = [await self._seat.rules(topic) for topic in (None, *PREFIX_TOPICS)]
        rules = [first, *(page for page in more if page not in first)]
        if not self._usage.calls:  # a resumed model keeps the orders that it chose
            try:
                await self._seat.act("set_orders", prompt.STANDING_ORDERS)
            except ActionError as refusal:
                if refusal.code not in OVERTAKEN:
                    raise
                return await self._seat.get_state(self.detail)
        self._system = prompt.system_prompt(rules, self._provider.spec.prompt)
        return await self._seat.get_state(self.detail)

    def _show_state(self, state: Json) -> None:
        """Add a state to the conversation, starting afresh on a new turn or when it is long."""
        turn = state.get("round"), state.get("turn")
        if turn != self._turn:
            self._turn, self._history, self._seconds_this_turn = turn, [], 0.0
        elif len(json.dumps(self._history)) > CONTEXT_CHARACTERS:
            self._history = []
        if not self._history:
            self._add_user_message(prompt.state_message(self._usage.memory, state))
        elif state is not self._runner.last_shown:
            self._add_user_message(prompt.state_message("", state))

    def _add_user_message(self, text: str) -> None:
        self._history.append({"role": "user", "content": text})

    async def _ask(self, decision: OpenDecision) -> ModelReply:
        request = self._provider.request(self._system, prompt.KEYLESS_TOOLS, self._history)
        try:
            reply, seconds = await self._caller.ask(request)
        except ProviderError as error:
            if any(sign in error.why.lower() for sign in GARBLED):
                return ModelReply([], [])
            if error.status not in REQUEST_REFUSED or len(self._history) == 1:
                player = self._provider.spec.player
                raise SetAsideError(f"The provider of {player} refused a call: {error}") from None
            # The turn may have outgrown a small model's context.
            self._history = []
            self._show_state(decision.state)
            return await self._ask(decision)
        decision.seconds -= seconds
        self._seconds_this_turn += seconds
        return reply

    async def _run_calls(self, reply: ModelReply, decision: OpenDecision) -> None:
        """Run a reply's tool calls in order, and add their results to the conversation."""
        self._history += reply.history
        if not reply.calls:
            why = "Your reply ran out of tokens." if reply.cut_short else "You called no tool."
            self._runner.count_mistake(decision, "malformed", why)
            self._add_user_message(
                f"{why} Call take_action with one of: {', '.join(legal_types(decision.state))}."
            )
            return
        self._history += self._provider.results(await self._runner.run(reply.calls, decision))

"""The conversation with a model: ask it for each decision, or play the default if it fails."""

import json

import anyio

from arena.engine.errors import ActionError
from arena.engine.model.definition import Json
from arena.players.errors import SetAsideError
from arena.rooms.state.clocks import TURN_ALLOWANCE
from bots.llm import prompt
from bots.llm.api_keys import NO_KEY
from bots.llm.context_cuts import ContextCutDetector
from bots.llm.paid_calls import AnsweredCall, PaidCaller
from bots.llm.providers.errors import Meaning, ProviderError
from bots.llm.providers.provider import OUTPUT_TOKENS, ModelReply, Provider
from bots.llm.recorder import Recorder
from bots.llm.tool_calls import OpenDecision, ToolRunner, legal_types
from bots.llm.unread_log import LogKeepingClient
from bots.runtime.seat_client import OVERTAKEN

RETRIES = 2
REPLIES_PER_DECISION = 8
CONTEXT_CHARACTERS = 100_000
PREFIX_TOPICS = ("actions", "board")
# What the host can do about an error that stops the seat.
ADVICE = {
    Meaning.TOO_LONG: " Give the model a longer context, or lower max_output_tokens.",
    Meaning.NO_CREDIT: " Add credit there, or wait for the quota to renew.",
}


class LlmDecider:
    """Makes a seat's moves by asking a model, in a conversation that lasts one turn."""

    detail = "standard"

    def __init__(self, seat: LogKeepingClient, provider: Provider) -> None:
        self._seat = seat
        self._provider = provider
        context = seat.context
        self._recorder = Recorder(provider, context.transcript)
        seat.on_fault = self._recorder.fault
        self._caller = PaidCaller(
            provider, context.usage, context.spending_cap, context.usage_changed, self._recorder
        )
        self._cuts = ContextCutDetector(provider.spec, self._caller)
        self._runner = ToolRunner(seat, self.detail, self._recorder)
        self._usage = seat.context.usage
        self._system = ""
        self._history: list[Json] = []  # only ever added to, or dropped whole
        self._turn: object = None
        self._seconds_this_turn = 0.0

    async def move(self, state: Json) -> Json:
        if not self._system:
            return await self._set_up(is_exam="exam" in state)
        seconds = self._seat.seconds_allowed(state)
        seconds = float("inf") if seconds is None else seconds
        deadline = anyio.current_time() + seconds
        self._show_state(state)
        self._recorder.saw(state)
        if self._seat.context.tools.in_process:  # the room's clock stops while the model thinks
            seconds = max(0, min(seconds, TURN_ALLOWANCE * seconds - self._seconds_this_turn))
        decision = OpenDecision(state, deadline, seconds)
        for _ in range(REPLIES_PER_DECISION):
            try:
                reply = await self._ask(decision) if decision.seconds > 0 else None
            except ProviderError as refusal:
                self._seat.count_fault("refused", f"The provider declined to answer: {refusal}")
                break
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
        with self._seat.context.off_the_clock():
            await self._recorder.flush()
        return await self._seat.play_default(decision.state["state_version"], self.detail)

    async def _set_up(self, is_exam: bool) -> Json:
        """Build the system prompt and set standing orders, and return the state after that."""
        first, *more = [await self._seat.rules(topic) for topic in (None, *PREFIX_TOPICS)]
        rules = [first, *(page for page in more if page not in first)]
        if not (self._usage.calls or is_exam):  # a resumed model keeps the orders that it chose
            try:
                await self._seat.act("set_orders", prompt.STANDING_ORDERS)
            except ActionError as refusal:
                if refusal.code not in OVERTAKEN:
                    raise
                return await self._seat.get_state(self.detail)
        harness = prompt.EXAM_HARNESS if is_exam else prompt.HARNESS
        self._system = prompt.system_prompt(rules, self._provider.spec.prompt, harness)
        state = await self._seat.get_state(self.detail)
        names = [each.get("name", "") for each in (state["you"], *state.get("rivals", ()))]
        common = [
            prompt.system_prompt(rules, None, harness),
            json.dumps(prompt.KEYLESS_TOOLS),
            *names,
        ]
        common += [self._provider.spec.player, NO_KEY]
        secrets = self._provider.secrets.recognisable(" ".join(common))
        self._recorder.start(state, secrets)
        self._runner.hide(secrets)
        return state

    def _show_state(self, state: Json) -> None:
        """Add a state to the conversation, starting afresh on a new turn or when it is long."""
        turn = state.get("round"), state.get("turn"), state.get("exam", {}).get("position")
        if turn != self._turn:
            self._turn, self._history, self._seconds_this_turn = turn, [], 0.0
        elif len(json.dumps(self._history)) > CONTEXT_CHARACTERS:
            self._history = []
        if not self._history:
            whole = self._seat.with_unread(state)
            self._add_user_message(prompt.state_message(self._usage.memory, whole))
        elif state is not self._runner.last_shown:
            self._add_user_message(prompt.state_message("", state))

    def _add_user_message(self, text: str) -> None:
        self._history.append({"role": "user", "content": text})

    async def _ask(self, decision: OpenDecision) -> ModelReply:
        """Return the model's reply, and charge it for that reply's time alone."""
        with self._seat.context.off_the_clock():
            call = await self._answered_call(decision)
            if _cut_while_thinking(call.reply) and self._provider.make_room_to_think():
                call = await self._answered_call(decision)
        self._seat.mark_read()
        decision.seconds -= call.seconds
        self._seconds_this_turn += call.seconds
        return call.reply

    async def _answered_call(self, decision: OpenDecision) -> AnsweredCall:
        """Call the model, starting the conversation afresh if that may get round an error.

        Raise ProviderError if a filter keeps blocking it, and SetAsideError for any other cause.
        """
        blocked = 0
        while True:
            try:
                call = await self._caller.ask(self._system, self._history)
            except ProviderError as error:
                has_grown = len(self._history) > 1
                if error.meaning is Meaning.FILTERED:
                    if (blocked := blocked + 1) > RETRIES:
                        raise
                elif not (has_grown and error.meaning in (Meaning.TOO_LONG, Meaning.BAD_REQUEST)):
                    raise SetAsideError(
                        f"The provider of {self._provider.spec.player} refused a call: "
                        f"{error}{ADVICE.get(error.meaning, '')}"
                    ) from None
                self._history = []
                self._show_state(decision.state)
            else:
                await self._cuts.check(self._system, self._history, call)
                return call

    async def _run_calls(self, reply: ModelReply, decision: OpenDecision) -> None:
        """Run a reply's tool calls in order, and add their results to the conversation."""
        self._history += reply.history
        if reply.calls:
            self._history += self._provider.results(await self._runner.run(reply.calls, decision))
            return
        why = "You called no tool."
        if reply.garbled:
            why = f"The server could not read your tool call: {reply.garbled}"
        elif reply.cut_short:
            limit = self._provider.output_tokens
            why = f"Your reply ran out of tokens: max_output_tokens is {limit:,}."
        self._runner.count_mistake(decision, "malformed", why)
        self._add_user_message(
            f"{why} Call take_action with one of: {', '.join(legal_types(decision.state))}."
        )


def _cut_while_thinking(reply: ModelReply) -> bool:
    """Return whether a reply's tokens ran out on thinking, and not on endless prose."""
    thought = len(reply.text) < OUTPUT_TOKENS or "<think>" in reply.text  # under a letter a token
    return reply.cut_short and not reply.calls and thought

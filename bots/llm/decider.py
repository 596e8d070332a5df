"""One decision of a model: ask, run its tool calls, answer its mistakes, or play the default."""

import json
from dataclasses import dataclass

import anyio

from arena.engine.errors import ActionError, bad_payload
from arena.engine.model.definition import Json
from arena.players.protocol import OWED, SetAsideError
from arena.rooms.state.clocks import NOT_DECISIONS, TURN_ALLOWANCE
from arena.tools.arguments import read_arguments
from bots.llm import prompt
from bots.llm.paid_calls import PaidCaller
from bots.llm.providers.provider import ModelReply, Provider, ProviderError, ToolCall, ToolResult
from bots.runtime.seat_client import (
    OVERTAKEN,
    Fault,
    SeatClient,
    check_sendable,
    fault_of,
    state_in,
)

RETRIES = 2
REPLIES_A_DECISION = 8
CALLS_A_REPLY = 8
CONTEXT_CHARACTERS = 100_000
PREFIX_TOPICS = ("actions", "board")
# How compatible servers report a call that their own model wrote badly.
GARBLED = ("failed to call a function", "tool call validation failed", "tool_use_failed")
REQUEST_REFUSED = (400, 413, 422)


@dataclass(slots=True)
class OpenDecision:
    """The progress of the decision that the model is being asked for."""

    state: Json  # the latest that the model has seen
    deadline: float  # when the room's clock runs out, if it is not stopped
    seconds: float  # what is left for the model's own thinking
    mistakes: int = 0
    settled: bool = False


class LlmDecider:
    """Makes a seat's moves by asking a model, in a conversation that lasts one turn."""

    detail = "standard"

    def __init__(self, seat: SeatClient, provider: Provider) -> None:
        self._seat = seat
        self._provider = provider
        self._caller = PaidCaller(provider, seat.context)
        self._usage = seat.context.tally
        self._system = ""
        self._history: list[Json] = []  # only ever added to, or dropped whole
        self._turn: object = None
        self._seconds_this_turn = 0.0
        self._shown: Json | None = None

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
        for _ in range(REPLIES_A_DECISION):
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
            self._seat.count_fault("malformed", f"No move in {REPLIES_A_DECISION} replies.")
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
        elif state is not self._shown:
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
            self._mistake(decision, "malformed", why)
            self._add_user_message(
                f"{why} Call take_action with one of: {', '.join(_legal(decision.state))}."
            )
            return
        results: list[ToolResult] = []
        stop = ""
        for call in reply.calls:
            if stop:
                results.append(ToolResult(call, f"Not run: {stop}", is_error=True))
                continue
            before = decision.state
            results.append(await self._result(call, decision))
            if results[-1].is_error:
                stop = "an earlier call was refused."
            elif _turn_status(decision.state) != _turn_status(before):
                stop = "the game has moved on."
            elif len(results) == CALLS_A_REPLY:
                stop = f"at most {CALLS_A_REPLY} calls are run from one reply."
        self._history += self._provider.results(results)

    async def _result(self, call: ToolCall, decision: OpenDecision) -> ToolResult:
        try:
            arguments = read_arguments(call.name, _parsed(call.arguments), keyed=False)
        except ActionError as refusal:
            self._mistake(decision, "malformed", refusal.message)
            return _refused(call, refusal, decision.state)
        try:
            return ToolResult(call, await self._run(call.name, arguments, decision))
        except ActionError as refusal:
            if refusal.code == "invalid_key":
                raise
            if arguments.get("dry_run") or call.name != "take_action":
                return _refused(call, refusal, decision.state)  # asking is no fault
            now = await self._seat.get_state(self.detail)
            moved = now["state_version"] != decision.state["state_version"]
            if moved or now["status"] not in OWED:
                decision.state, decision.settled = now, True
            else:
                self._mistake(decision, fault_of(refusal), refusal.message)
            return _refused(call, refusal, now)

    async def _run(self, tool: str, arguments: Json, decision: OpenDecision) -> str:
        if tool == "get_rules":
            return await self._seat.rules(arguments.get("topic"))
        if tool == "take_action":
            return prompt.as_text(await self._act(arguments, decision))
        # The seat has joined and is needed now, so joining or waiting is only another look.
        state = await self._seat.get_state(arguments.get("detail", self.detail))
        return prompt.as_text(state if tool == "get_game_state" else {"state": state})

    async def _act(self, arguments: Json, decision: OpenDecision) -> Json:
        kind, payload, note = arguments["type"], arguments.get("payload"), arguments.get("note")
        if arguments.get("dry_run"):
            return await self._seat.act(kind, payload, dry_run=True)
        # Once a remote room's clock has run out, this move must not land on a later decision.
        overdue = anyio.current_time() > decision.deadline
        seen = decision.state["state_version"]
        reply = await self._seat.act(
            kind,
            payload,
            expected_version=seen if overdue else arguments.get("expected_version"),
            wait=True,
            note=note and note[: prompt.NOTE_CHARACTERS],
            detail=self.detail,
        )
        if note:
            round = decision.state.get("round", 0)
            self._usage.memory = prompt.with_note(self._usage.memory, round, note)
            self._seat.context.tally_changed()
        state = state_in(reply)
        decision.settled |= kind not in NOT_DECISIONS or _turn_status(state) != _turn_status(
            decision.state
        )
        decision.state = self._shown = state
        return reply

    def _mistake(self, decision: OpenDecision, fault: Fault, why: str) -> None:
        self._seat.count_fault(fault, why)
        decision.mistakes += 1


def _turn_status(state: Json) -> object:
    return state["status"], state.get("round"), state.get("turn")


def _legal(state: Json) -> list[str]:
    return [action["type"] for action in state.get("legal_actions", [])]


def _refused(call: ToolCall, refusal: ActionError, state: Json) -> ToolResult:
    error = {"error": refusal.code, "message": refusal.message, "legal_actions": _legal(state)}
    return ToolResult(call, prompt.as_text(error), is_error=True)


def _parsed(arguments: object) -> object:
    try:
        parsed = json.loads(arguments or "{}") if isinstance(arguments, str) else arguments
    except (ValueError, RecursionError):
        raise bad_payload('The arguments are not valid JSON, as {"type":"end_turn"} is.') from None
    check_sendable(parsed)
    if isinstance(parsed, dict):  # the instructions speak of a key, so a model may invent one
        return {name: value for name, value in parsed.items() if name != "agent_key"}
    return parsed

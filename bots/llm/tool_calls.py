"""Runs the tool calls in a model's reply, and words each result or refusal for it."""

import json
import re
import sys
from dataclasses import dataclass

import anyio

from arena.engine.errors import ActionError, bad_payload
from arena.engine.model.definition import Json
from arena.play.presentation.advice import advice_json
from arena.players.protocol import OWED
from arena.rooms.api.seat.unused_arguments import (
    rules_with_warnings,
    unknown_ignored,
    with_warnings,
)
from arena.rooms.state.clocks import NOT_DECISIONS
from arena.tools.arguments import read_arguments
from arena.tools.client_habits import tool_name
from arena.transcripts.cleaning import Cleaner
from bots.llm import prompt
from bots.llm.providers.provider import ToolCall, ToolResult
from bots.llm.recorder import Recorder
from bots.runtime.seat_client import Fault, SeatClient, check_sendable, fault_of, state_in

CALLS_PER_REPLY = 8
_PLAIN_WORD = re.compile(r"[A-Za-z]{1,15}|[\d.]{1,15}")


@dataclass(slots=True)
class OpenDecision:
    """The progress of the decision that the model is being asked for."""

    state: Json  # the latest that the model has seen
    deadline: float  # when the room's clock runs out, if it is not stopped
    seconds: float  # what is left for the model's own thinking
    mistakes: int = 0
    settled: bool = False


class ToolRunner:
    """Makes a model's tool calls for its seat, and keeps the OpenDecision up to date."""

    def __init__(self, seat: SeatClient, detail: str, recorder: Recorder) -> None:
        self.last_shown: Json | None = None  # the state in the result of the latest move
        self._seat = seat
        self._detail = detail
        self._recorder = recorder
        self._usage = seat.context.usage
        self._cleaner = Cleaner()

    def hide(self, secrets: list[str]) -> None:
        """Keep echoes of these out of moves, notes and faults, which other people read.

        A plain word or number is left: a model may well write "priority" and mean it.
        """
        self._cleaner = Cleaner(each for each in secrets if not _PLAIN_WORD.fullmatch(each))

    async def run(self, calls: list[ToolCall], decision: OpenDecision) -> list[ToolResult]:
        """Run calls in order until one is refused or the game moves on. Each gets a result."""
        results: list[ToolResult] = []
        stop = ""
        for call in calls:
            if stop:
                results.append(ToolResult(call, f"Not run: {stop}", is_error=True))
                self._recorder.tool(results[-1])
                continue
            before = decision.state
            results.append(await self._result(call, decision))
            self._recorder.tool(results[-1])
            self._recorder.saw(decision.state)
            if results[-1].is_error:
                stop = "an earlier call was refused."
            elif _turn_status(decision.state) != _turn_status(before):
                stop = "the game has moved on."
            elif len(results) == CALLS_PER_REPLY:
                stop = f"at most {CALLS_PER_REPLY} calls are run from one reply."
        return results

    async def _result(self, call: ToolCall, decision: OpenDecision) -> ToolResult:
        tool = tool_name(self._cleaner.clean(call.name, sys.maxsize))
        try:
            given = self._cleaner.clean(_parsed(call.arguments), sys.maxsize)
            arguments = read_arguments(tool, given, keyed=False)
        except ActionError as refusal:
            self.count_mistake(decision, "malformed", refusal.message)
            return _refused(call, refusal, decision.state)
        try:
            return ToolResult(call, await self._call_tool(tool, arguments, decision))
        except ActionError as refusal:
            if refusal.code == "invalid_key":
                raise
            if arguments.get("dry_run") or tool != "take_action":
                return _refused(call, refusal, decision.state)  # asking is no fault
            done = refusal.progress.get("done", 0)
            if done:
                self._keep_note(arguments.get("note"), decision)
            now = await self._seat.get_state(self._detail)
            moved = now["state_version"] != decision.state["state_version"] + done
            if moved or now["status"] not in OWED:
                decision.state, decision.settled = now, True
            else:
                decision.state = now
                self.count_mistake(decision, fault_of(refusal), refusal.message)
            return _refused(call, refusal, now)

    async def _call_tool(self, tool: str, arguments: Json, decision: OpenDecision) -> str:
        if tool == "take_action":
            return prompt.as_text(await self._act(arguments, decision))
        ignored = unknown_ignored(arguments.get("extra", ()))
        if tool == "get_rules":
            return rules_with_warnings(await self._seat.rules(arguments.get("topic")), ignored)
        # The seat has joined and is needed now, so joining or waiting is only another look.
        state = await self._seat.get_state(arguments.get("detail", self._detail))
        reply = state if tool == "get_game_state" else {"state": state}
        return prompt.as_text(with_warnings(reply, ignored))

    async def _act(self, arguments: Json, decision: OpenDecision) -> Json:
        kind, payload, note = arguments["type"], arguments.get("payload"), arguments.get("note")
        more = {name: arguments[name] for name in ("then", "extra") if name in arguments}
        if arguments.get("dry_run"):
            return await self._seat.act(kind, payload, dry_run=True, note=note, **more)
        # Once a remote room's clock has run out, this move must not land on a later decision.
        overdue = anyio.current_time() > decision.deadline
        seen = decision.state["state_version"]
        reply = await self._seat.act(
            kind,
            payload,
            # The harness's own orders come first, so a model's 0 can only be a filler.
            expected_version=seen if overdue else arguments.get("expected_version") or None,
            wait=True,
            note=note and note[: prompt.NOTE_CHARACTERS],
            detail=self._detail,
            **more,
        )
        self._keep_note(note, decision)
        state = state_in(reply)
        moved_on = _turn_status(state) != _turn_status(decision.state)
        decision.settled |= kind not in NOT_DECISIONS or reply.get("done", 1) > 1 or moved_on
        decision.state = self.last_shown = state
        return reply

    def _keep_note(self, note: str | None, decision: OpenDecision) -> None:
        if note:
            round = decision.state.get("round", 0)
            self._usage.memory = prompt.with_note(self._usage.memory, round, note)
            self._seat.context.usage_changed()

    def count_mistake(self, decision: OpenDecision, fault: Fault, why: str) -> None:
        """Count a fault against the seat, and against this decision's retries."""
        self._seat.count_fault(fault, why)
        decision.mistakes += 1


def _turn_status(state: Json) -> object:
    return state["status"], state.get("round"), state.get("turn")


def legal_types(state: Json) -> list[str]:
    return [action["type"] for action in state.get("legal_actions", [])]


def _refused(call: ToolCall, refusal: ActionError, state: Json) -> ToolResult:
    error: Json = {
        "error": refusal.code,
        "message": refusal.message,
        "legal_actions": legal_types(state),
    }
    if refusal.advice is not None:  # a remote seat's is in `progress`
        error["advice"] = advice_json(refusal.advice)
    return ToolResult(call, prompt.as_text(error | refusal.progress), is_error=True)


def _parsed(arguments: object) -> object:
    try:
        parsed = json.loads(arguments or "{}") if isinstance(arguments, str) else arguments
    except (ValueError, RecursionError):
        raise bad_payload('The arguments are not valid JSON, as {"type":"end_turn"} is.') from None
    check_sendable(parsed)
    return parsed

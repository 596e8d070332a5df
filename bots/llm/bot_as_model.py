"""Has a bot answer in a model's place, to count what the model would be sent. No call is made."""

from dataclasses import dataclass

from arena import Action, Bot, Game, View
from arena.engine.model.definition import Json
from arena.players.prices import Price, tokens_in
from arena.players.protocol import SeatContext
from arena.players.spec import PlayerSpec
from bots.llm import prompt
from bots.llm.decider import LlmDecider
from bots.llm.providers.call_usage import CallUsage
from bots.llm.providers.provider import ModelReply, Provider, ToolCall, ToolResult
from bots.llm.unread_log import LogKeepingClient
from bots.runtime.bot_calls import new_bot
from bots.runtime.bot_player import require_action
from bots.runtime.seat_client import SeatClient
from bots.runtime.seat_loop import play_seat

# With a price of its own, it is never looked up.
_SPEC = PlayerSpec(player="openai:bot", price=Price(input=0, output=0))


@dataclass(frozen=True, slots=True)
class BotAsModel:
    """A SeatPlayer that goes through the models' harness, with a trusted bot's moves as replies.

    Its usage counts the prefix as `cached_input`, and the turn's conversation as `input`.
    """

    kind: type[Bot]

    async def play(self, context: SeatContext) -> None:
        seat = LogKeepingClient(context)
        await play_seat(
            seat, LlmDecider(seat, _BotProvider(seat, new_bot(self.kind, context.seed)))
        )


def under_orders(kind: type[Bot], game: Game, seat: str) -> type[Bot]:
    """Set the harness's standing orders in a game with no room, and return a bot that obeys them.

    They cost a bot chances to build and trade, so it wins less often with them.
    """
    game.apply(seat, "set_orders", prompt.STANDING_ORDERS)

    class UnderOrders(kind):  # type: ignore[misc, valid-type]
        def decide(self, view: View) -> object:
            return game.ordered_action(seat) or super().decide(view)

    return UnderOrders


class _BotProvider(Provider):
    def __init__(self, seat: SeatClient, bot: Bot) -> None:
        super().__init__(_SPEC, key="")
        self._seat, self._bot = seat, bot
        self._prefix_tokens = 0

    def request(self, system: str, tools: list[Json], history: list[Json]) -> Json:
        if not self._prefix_tokens:
            self._prefix_tokens = tokens_in(system + prompt.as_text({"tools": tools}))
        return {"messages": history}

    async def _create(self, request: Json) -> Json:
        view = await self._seat.view(await self._seat.get_state(self._seat.view_detail))
        # Another seat may have ended the decision. The harness then gets a refusal, as it would.
        action = require_action(self._bot.decide(view)) if view.decision else Action("end_turn")
        move = {"type": action.type, "payload": action.payload or {}}
        return {"move": prompt.as_text(move), "messages": request["messages"]}

    async def send(self, request: Json) -> Json:
        return await self._create(request)

    def _reply(self, body: Json) -> ModelReply:
        said = {"role": "assistant", "content": f"take_action {body['move']}"}
        return ModelReply([said], [ToolCall("call", "take_action", body["move"])])

    def _usage(self, body: Json) -> CallUsage:
        told = sum(tokens_in(message["content"]) for message in body["messages"])
        tokens = {"input": told, "cached_input": self._prefix_tokens}
        return CallUsage(tokens | {"output": tokens_in(body["move"])})

    def results(self, results: list[ToolResult]) -> list[Json]:
        return [{"role": "tool", "content": result.text} for result in results]

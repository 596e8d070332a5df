"""Where a corporation's rent goes, and the two ways of changing that."""

from collections.abc import Iterator
from typing import Final

from arena.engine.base.trades.offers import count_offer, need_offer_allowed
from arena.engine.errors import Wording, not_allowed
from arena.engine.finance.corporations.charters import (
    PAYOUT,
    REINVEST,
    Charter,
    Vote,
    charters,
    live_corporations,
    shareholdings,
    yet_to_vote,
)
from arena.engine.finance.corporations.party import CORP, need_a_chair, need_a_share
from arena.engine.ledger.net_worth import net_worth
from arena.engine.ledger.permissions import acting_for, need_in_play
from arena.engine.model.definition import Json
from arena.engine.model.messages import refusal
from arena.engine.model.parties import Party, Player
from arena.engine.model.pending import Decision
from arena.engine.registry.actions import Action, ActionKind, Effect
from arena.engine.registry.fields import FLAG, one_of
from arena.engine.registry.rules import Rules
from arena.engine.table import Table
from arena.engine.text import plural

LOCK_TURNS: Final = 5


def _rent_shares(table: Table, corp: Party) -> list[tuple[Party, int]] | None:
    paying_out = charters(table).of[corp.id].rent_policy == PAYOUT
    return shareholdings(table, corp) if paying_out and net_worth(table, corp) >= 0 else None


def _adopt(table: Table, ticker: str, policy: str) -> None:
    of = charters(table).of
    turn = table.state.turn.number
    of[ticker] = of[ticker]._replace(rent_policy=policy, locked_turns=LOCK_TURNS, locked_on=turn)
    close_votes_on(table, ticker, "passed")
    table.emit("policy_set", corp=ticker, policy=policy)


def _count_down_locks(table: Table, player: Player) -> None:
    of = charters(table).of
    for ticker, charter in of.items():
        chaired = charter.locked_turns and table.party(ticker).chairman == player.id
        if chaired and charter.locked_on != table.state.turn.number:
            founder, policy, turns, locked_on, backing = charter
            of[ticker] = Charter(founder, policy, turns - 1, locked_on, backing)


def _need_change(table: Table, corp: Party, policy: str) -> None:
    if charters(table).of[corp.id].rent_policy == policy:
        raise not_allowed(f"The rent policy of {corp.id} is already {policy}.")


def _set_rent_policy(table: Table, player: Player, corp: Party, policy: str) -> Effect:
    acting_for(player, corp)
    _need_change(table, corp, policy)
    locked = charters(table).of[corp.id].locked_turns
    way_out = Wording(
        "A unanimous vote changes it at any time: propose_rent_policy.",
        "A unanimous vote changes it at any time.",
    )
    if locked:
        turns = plural(locked, "more turn")
        raise not_allowed(f"The policy of {corp.id} is locked for {turns} of its chair.", way_out)
    if table.state.turn.rolls:
        raise not_allowed("The chairman sets the policy before rolling.", way_out)
    return lambda: _adopt(table, corp.id, policy)


def _vote_on(table: Table, ticker: str) -> Vote | None:
    return next((vote for vote in charters(table).votes if vote.corp == ticker), None)


def _propose_rent_policy(table: Table, player: Player, corp: Party, policy: str) -> Effect:
    need_in_play(corp)
    if corp.id not in player.shares:
        raise not_allowed(f"Only a holder of {corp.id} can call a vote.", "Get a share first.")
    _need_change(table, corp, policy)
    if _vote_on(table, corp.id) is not None:
        raise not_allowed(f"A vote on {corp.id} is already open.", "Wait for it to close.")
    need_offer_allowed(table, player, f"{corp.id} {policy}")

    def propose() -> None:
        state = table.state
        count_offer(table, player)
        vote = Vote(f"V{state.serial}", corp.id, policy, player.id, (player.id,), state.round)
        charters(table).votes.append(vote)
        table.emit("vote_called", seat=player.id, corp=corp.id, policy=policy)
        pass_unanimous_votes(table)

    return propose


def _vote(table: Table, player: Player, corp: Party, approve: bool) -> Effect:
    vote = _vote_on(table, corp.id)
    if vote is None:
        raise not_allowed(
            f"No vote on {corp.id} is open.",
            Wording("A holder calls one: propose_rent_policy.", "A holder can call one."),
        )
    waiting = yet_to_vote(table, vote)
    if player.id not in waiting:
        raise refusal(
            "The vote on {corp} waits for {seats:seats}, not for you.", corp=corp.id, seats=waiting
        )

    def cast() -> None:
        table.emit("voted", seat=player.id, corp=corp.id, way="for" if approve else "against")
        if approve:
            votes = charters(table).votes
            votes[votes.index(vote)] = vote._replace(agreed=(*vote.agreed, player.id))
            pass_unanimous_votes(table)
        else:
            table.state.turn.refused += (f"{corp.id} {vote.policy}",)
            close_votes_on(table, corp.id, "failed")

    return cast


def pass_unanimous_votes(table: Table) -> None:
    for vote in charters(table).votes:
        if not yet_to_vote(table, vote):
            _adopt(table, vote.corp, vote.policy)


def close_votes_on(table: Table, ticker: str, how: str) -> None:
    vote = _vote_on(table, ticker)
    if vote is not None:
        charters(table).votes = [other for other in charters(table).votes if other is not vote]
        table.emit("vote_closed", vote=vote.id, corp=ticker, how=how)


def _close_by_id(table: Table, id: str, how: str) -> None:
    for vote in charters(table).votes:
        if vote.id == id:
            close_votes_on(table, vote.corp, how)


def _expire_old_votes(table: Table) -> None:
    for vote in charters(table).votes:
        if vote.round < table.state.round:
            close_votes_on(table, vote.corp, "expired")


def _votes_owed(table: Table) -> list[Decision]:
    owed = []
    for vote in charters(table).votes:
        for seat in yet_to_vote(table, vote):
            owed.append(Decision(seat, "vote", vote.id, vote.by))
    return owed


def _refuse_by_default(table: Table, player: Player, decision: Decision) -> list[Action]:
    votes = [vote for vote in charters(table).votes if vote.id == decision.ref]
    return [Action("vote", {"corp": vote.corp, "approve": False}) for vote in votes]


def _other_policy(table: Table, corp: Party) -> str:
    return PAYOUT if charters(table).of[corp.id].rent_policy == REINVEST else REINVEST


def _changes(table: Table, player: Player) -> Iterator[Json]:
    for corp in live_corporations(table):
        if corp.id in player.shares or corp.chairman == player.id:
            yield {"corp": corp.id, "policy": _other_policy(table, corp)}


def _need_an_open_policy(table: Table, player: Player) -> None:
    need_a_chair(table, player)
    corp = table.run_by(player)[1]
    _set_rent_policy(table, player, corp, _other_policy(table, corp))


def _ballots(table: Table, player: Player) -> Iterator[Json]:
    for vote in charters(table).votes:
        yield {"corp": vote.corp, "approve": False}
        yield {"corp": vote.corp, "approve": True}


_POLICY = {"corp": CORP, "policy": one_of(REINVEST, PAYOUT)}

ACTIONS = (
    ActionKind(
        "set_rent_policy",
        "As chairman, before rolling: keep rent or pay it out. Locks it for 5 turns.",
        _set_rent_policy,
        _POLICY,
        _changes,
        needs=_need_an_open_policy,
    ),
    ActionKind(
        "propose_rent_policy",
        "As a holder, call a vote that passes if every holder agrees.",
        _propose_rent_policy,
        _POLICY,
        _changes,
        needs=need_a_share,
        when="any_time",
    ),
    ActionKind(
        "vote",
        "Answer such a vote.",
        _vote,
        {"corp": CORP, "approve": FLAG},
        _ballots,
        when="any_time",
        role="answer",
        shown=4,
    ),
)


def register(rules: Rules) -> None:
    rules.phase("policy_locks", _count_down_locks, before="claims")
    rules.on("rent_shares", _rent_shares)
    rules.on("requests", _votes_owed)
    rules.on("request_closed", _close_by_id)
    rules.on("round_ended", _expire_old_votes)
    rules.on("default", _refuse_by_default)
    rules.event(
        "policy_set",
        "The rent policy of {corp} is now {policy}",
        f"The rent policy of {{corp}} will be {{policy}}, locked for {LOCK_TURNS} turns",
    )
    rules.event(
        "vote_called",
        "{seat:party} called a vote on {policy} for {corp}",
        "{seat:party} will call a vote on {policy} for {corp}",
    )
    rules.event(
        "voted",
        "{seat:party} voted {way} the change at {corp}",
        "{seat:party} will vote {way} the change at {corp}",
    )
    rules.event("vote_closed", "Vote at {corp}: {how}", "The vote at {corp} will close as {how}")

"""Prints a gauntlet's results in the terminal."""

import shlex

from arena.cli.output.decisions import decision_lines
from arena.cli.output.standings import faults_text, interval_text, side_lines
from arena.cli.output.terminal import say
from arena.engine.model.definition import Json
from arena.engine.text import clean_text, plural
from arena.players.prices import cost_text
from arena.tournament.results.wording import (
    mixed_revisions,
    model_notes,
    percent,
    revision_text,
    revisions_line,
    wins_text,
)


def print_gauntlet(results: Json) -> None:
    protocol = results["protocol"]
    if protocol is None:
        return
    lines = [f"Protocol check: {'passed' if protocol['passed'] else 'FAILED'}"]
    for check in protocol["checks"]:
        lines.append(f"  {'ok ' if check['ok'] else 'NO '} {check['check']} ({check['detail']})")
        if check["first_fault"]:
            lines.append(f"      The first: {clean_text(check['first_fault'])}")
    if protocol["last_fault"] not in (None, *(each["first_fault"] for each in protocol["checks"])):
        lines.append(f"  The last fault: {clean_text(protocol['last_fault'])}")
    if not protocol["passed"]:
        if (failure := results["process_failure"]) and failure.rstrip(".") not in "".join(lines):
            lines.append(f"  Also: {failure}")
        lines.append(f"  See the game: arena replay {shlex.quote(protocol['record'])}")
    if results["rungs"]:
        adjusted = ", adjusted for luck" * results["luck_adjusted"]
        lines += ["", f"Ladder, one against three{adjusted} (an even share is 25%):"]
        lines += [f"  {rung_line(rung)}" for rung in results["rungs"]]
        lines += ["", f"Rung reached: {results['reached'] or 'none'}", *_revision_lines(results)]
        lines += [f"Faults in all: {faults_text(results)}"] * bool(results["faults"])
        lines += [
            line for rung in results["rungs"] for line in side_lines("The rival", rung["rival"])
        ]
    if results["tokens"]:
        lines.append(f"Tokens: {results['tokens']:,}. Cost: {cost_text(results['cost_usd'])}.")
        lines += model_notes(results)
    if losses := results["worst_losses"]:
        lines += ["", f"Worst losses, against {losses[0]['against']}:"]
        lines += [line for loss in losses for line in _loss_lines(loss)]
    say(*lines)


def rung_line(rung: Json) -> str:
    """Word one rung's verdict and win share."""
    if not rung["games"]:
        return f"{rung['bot']:<9} {rung['verdict']}, with no deal played"
    return (
        f"{rung['bot']:<9} {rung['verdict']:<9} won {percent(rung['win_share'])} "
        f"({interval_text(rung)}) of {plural(rung['games'], 'game')}; "
        f"games won: {wins_text(rung['wins'])}"
    )


def _revision_lines(results: Json) -> list[str]:
    rungs = results["rungs"]
    lines = [revisions_line(rungs)]
    lines += [line for rung in rungs for line in mixed_revisions(f"Against {rung['bot']}", rung)]
    if results["reference_bot"]:
        mixed = mixed_revisions("The player", results)
        lines += mixed or [f"The player is {revision_text(results)}."]
    return list(filter(None, lines))


def _loss_lines(loss: Json) -> list[str]:
    bankrupt_in = loss["bankrupt_in_round"]
    how = f"bankrupt in round {bankrupt_in}" if bankrupt_in else f"worth ${loss['net_worth']:,.0f}"
    replay = f"arena replay {shlex.quote(loss['record'])}"
    lines = [f"  {replay}   # as {loss['seat']}, place {loss['rank']}, {how}"]
    for decision in loss["decisions"] or ():
        lines += [f"  {line}" for line in decision_lines(decision, decision["replay"])]
    return lines + ["    The review found no costly decision."] * (loss["decisions"] == [])

"""Prints an exam's results in the terminal."""

from rich import box
from rich.table import Table

from arena.cli.output.standings import faults_text
from arena.cli.output.terminal import PlainConsole, say
from arena.engine.model.definition import Json
from arena.engine.text import clean_text, plural
from arena.players.prices import cost_text
from arena.tournament.results.wording import model_notes


def print_exam(results: Json) -> None:
    count, planned, drawn = results["positions"], results["positions_planned"], results["set"]
    if not count:
        return
    which = "the standard set" if drawn["standard"] else f"the set of seed {drawn['seed']}"
    so_far = f" so far, of {planned:,}," * (count < planned)
    say(
        f"Exam: {plural(count, 'position')}{so_far} from {clean_text(which)} ({drawn['game']}).",
        "Loss is the points of win probability given up in a position, against the coach's move.",
        "Calls are to a model or the tools, or a bot's moves. Reference bots are in brackets.",
        "",
    )
    PlainConsole().print(_table(results))
    labels = {player["name"]: clean_text(player["label"]) for player in results["players"]}
    lines = [_comparison_line(pair, labels) for pair in results["comparisons"]]
    lines = ["", *lines] if lines else []
    for player in results["players"]:
        lines += ["", *_player_lines(player)]
    if any(player["worst"] for player in results["players"]):
        rollouts = plural(drawn["rollouts"], "rollout")
        lines += [
            "",
            f"One position's figures come from {rollouts}, so a gap under 8 points may be chance.",
        ]
    say(*lines)


def _table(results: Json) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    table.add_column("Player", overflow="fold")
    for heading in ("Loss", "95% interval", "Calls"):
        table.add_column(heading, justify="right", no_wrap=True)
    rows = [
        (
            clean_text(each["label"]) + ", only defaults" * each["only_defaults"],
            each,
            f"{each['calls']:,}",
        )
        for each in results["players"]
    ]
    rows += [(f"  ({bot['bot']})", bot, "") for bot in results["reference"]]
    for name, row, calls in sorted(rows, key=lambda each: each[1]["loss"]):
        table.add_row(name, _points(row["loss"]), _range(row["loss_interval"]), calls)
    return table


def _comparison_line(pair: Json, labels: dict[str, str]) -> str:
    ahead, behind = labels[pair["ahead"]], labels[pair["behind"]]
    if not (pair["better_in"] or pair["worse_in"]):
        return f"{ahead} and {behind} are level in every position."
    gap = f"{_points(pair['gap'])} points ({_range(pair['gap_interval'])})"
    return (
        f"{ahead} leads {behind} by {gap}, "
        f"better in {plural(pair['better_in'], 'position')} and worse in {pair['worse_in']}: "
        + ("a clear lead." if pair["clear"] else "too close to call.")
    )


def _player_lines(player: Json) -> list[str]:
    kinds = ", ".join(f"{kind} {_points(loss)}" for kind, loss in player["by_kind"].items())
    lines = [f"{clean_text(player['label'])}: loss by kind: {kinds or 'none'}."]
    if timed_out := player["timed_out"]:
        lines.append(f"  The clock played the default in {plural(timed_out, 'position')}.")
    if player["faults"]:
        lines.append(f"  Faults: {faults_text(player)}")
    if player["tokens"]:
        lines.append(f"  Tokens: {player['tokens']:,}. Cost: {cost_text(player['cost_usd'])}.")
        lines += [f"  {note}" for note in model_notes(player)]
    for answer in player["worst"]:
        lines.append(f"  Position {answer['position']}: {clean_text(answer['sentence'])}")
        lines.append(f"    {answer['open']}")
    return lines


def _points(chance: float) -> str:
    return f"{100 * chance:z.1f}"


def _range(interval: list[float]) -> str:
    return " to ".join(map(_points, interval))

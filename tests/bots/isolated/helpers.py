"""Bots' files written for one test, and short simulations of them."""

from textwrap import dedent

from bots.simulator.batch import Batch, simulate


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(dedent(text))


def bot_text(decide="pass", top="", constructor="pass"):
    """A bot called Mine, which runs these lines and then plays the default."""
    return (
        f"from arena import Action, Bot\n{top}\n"
        f"class Mine(Bot):\n    def __init__(self):\n        {constructor}\n"
        f"    def decide(self, view):\n        {decide}\n        return view.default_action()\n"
    )


def simulated(*bots, games=1, rounds=2, jobs=1, game="mortgage", **more):
    batch = Batch(str(game), tuple(map(str, bots)), games, "1", {"round_limit": rounds}, **more)
    return simulate(batch, jobs).to_json(len(bots))

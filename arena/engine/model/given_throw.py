"""Chance whose first throw is given, for going through the throws of a move one at a time."""

from arena.engine.model.chance import Chance, Dice, Faces


class GivenThrow(Chance):
    """Gives `faces` at the first throw, or else the dice's first. All else comes from `rest`."""

    def __init__(self, faces: Faces | None, rest: Chance) -> None:
        super().__init__("")
        self.faces = faces
        self.rest = rest
        self.thrown: tuple[str, Dice] | None = None  # that throw's stream and dice

    def throw(self, stream: str, dice: Dice) -> Faces:
        if self.thrown is not None:
            return self.rest.throw(stream, dice)
        self.thrown = stream, dice
        return self.faces or dice.throws[0]

    def draw(self, stream: str, pile: list[str]) -> str:
        return self.rest.draw(stream, pile)

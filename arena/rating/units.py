"""A unit says how ratings are written: as Elo, or as points in a game that its score decides."""

from typing import NamedTuple


class Unit(NamedTuple):
    title: str
    """This heads a column."""
    name: str
    """This follows a number."""
    decimals: int

    def number(self, value: float, sign: str = "", more_decimals: int = 0) -> str:
        decimals = self.decimals + more_decimals
        return f"{round(value, decimals) + 0.0:{sign}.{decimals}f}"

    def amount(self, value: float) -> str:
        return f"{self.number(value)} {self.name}"

    def interval(self, low: float, high: float) -> str:
        return f"{self.number(low)} to {self.number(high)}"

    def lead(self, value: float, low: float, high: float, over: str = "") -> str:
        """Return a difference with its interval. `over` may name what it is a lead over."""
        lead, least, most = (self.number(x, "+", more_decimals=1) for x in (value, low, high))
        amount = f"{lead} {self.name} over {over}" if over else f"{lead} {self.name}"
        return f"{amount} (95% interval {least} to {most})"


ELO = Unit("Elo", "Elo", 0)
POINTS = Unit("Mean score", "points a game", 2)

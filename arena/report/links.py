"""This module makes the links between pages. Within one file, they lead to URL fragments."""

from collections.abc import Container
from urllib.parse import quote

from arena.report.summary import ListedBot


def in_game(step: int | None, reader: int | None) -> list[str]:
    """Return the parts of a fragment that name a game's step, and the seat that it is read for."""
    return [f"{name}={at}" for name, at in (("step", step), ("seat", reader)) if at is not None]


class Links:
    """Links makes the links of one file. A link to something that the file lacks is empty.

    `pairings` has the keys of each two bots that have a game in the file, in both orders.
    """

    is_served = False
    home, show = "#", "#show"

    def __init__(
        self,
        games: Container[str] = (),
        bots: Container[str] = (),
        pairings: Container[tuple[str, str]] = (),
    ) -> None:
        self._games, self._bots, self._pairings = games, bots, pairings

    def projector(self, section: int) -> str:
        return f"#projector={section}"

    def rules(self, game: str, section: int | None = None) -> str:
        """Return the link to a game's rules, under the options of the tournament so numbered."""
        return f"#rules={section or quote(game)}"

    def bot(self, bot: ListedBot) -> str:
        return f"#bot={bot.key}" if bot.key in self._bots else ""

    def pairing(self, bot: ListedBot, other: ListedBot) -> str:
        return f"#pair={bot.key}-{other.key}" if (bot.key, other.key) in self._pairings else ""

    def game(self, id: str, step: int | None = None, reader: int | None = None) -> str:
        """Return the link to a game, whose review is about the seat `reader`."""
        return "&".join([f"#game={id}", *in_game(step, reader)]) if id in self._games else ""

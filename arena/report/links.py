"""This module makes the links between pages. Within one file, they lead to URL fragments."""

from collections.abc import Container

from arena.report.summary import ListedBot


class Links:
    """Links makes the links of one file. A link to a game or bot that the file lacks is empty."""

    is_served = False
    home = "#"

    def __init__(self, games: Container[str] = (), bots: Container[str] = ()) -> None:
        self._games, self._bots = games, bots

    def projector(self, section: int) -> str:
        return f"#projector={section}"

    def rules(self, game: str, section: int | None = None) -> str:
        """Return the link to a game's rules, under the options of the tournament so numbered."""
        return f"#rules={section or game}"

    def bot(self, bot: ListedBot) -> str:
        return f"#bot={bot.key}" if bot.key in self._bots else ""

    def pairing(self, bot: ListedBot, other: ListedBot, show: str = "") -> str:
        return f"#pair={bot.key}-{other.key}" + f"&show={show}" * bool(show)

    def game(self, id: str, step: int | None = None) -> str:
        at = "" if step is None else f"&step={step}"
        return f"#game={id}{at}" if id in self._games else ""

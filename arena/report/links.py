"""Where the pages lead. Within one file, that is to a fragment."""

from collections.abc import Container

from arena.report.digest import Bot


class Links:
    """For one file, which has these games and these bots' pages. A link to another is empty."""

    is_served = False
    home = "#"

    def __init__(self, games: Container[str] = (), bots: Container[str] = ()) -> None:
        self._games, self._bots = games, bots

    def projector(self, section: int) -> str:
        return f"#projector={section}"

    def bot(self, bot: Bot) -> str:
        return f"#bot={bot.key}" if bot.key in self._bots else ""

    def pairing(self, bot: Bot, other: Bot, show: str = "") -> str:
        return f"#pair={bot.key}-{other.key}" + f"&show={show}" * bool(show)

    def game(self, id: str, step: int | None = None) -> str:
        at = "" if step is None else f"&step={step}"
        return f"#game={id}{at}" if id in self._games else ""

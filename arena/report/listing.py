"""This module has what the lists of games share, whether they are served or in report.html."""

import numpy as np

from arena.report.links import Links
from arena.report.summary import ListedBot, RunSummary, Section
from arena.standings.pairings import Games
from arena.store.games import StoredGame


class Meeting:
    """A Meeting holds the games between two bots, by how they went for the first."""

    def __init__(self, section: Section, bot: ListedBot, other: ListedBot) -> None:
        self.games = games = section.pairings.of(bot.number, other.number)
        self._masks = {
            "wins": games.results > 0,
            "losses": games.results < 0,
            "ties": games.results == 0,
            "faults": games.has_fault,
        }

    @staticmethod
    def words(section: Section) -> dict[str, str]:
        """Return each list's title. With more than two players, to be ahead is not to win."""
        duel = section.table.players == 2
        wins, losses, ties = ("Wins", "Losses", "Ties") if duel else ("Ahead", "Behind", "Level")
        return {"all": "All", "wins": wins, "losses": losses, "ties": ties, "faults": "Faults"}

    def counts(self) -> dict[str, int]:
        counted = {name: int(np.count_nonzero(mask)) for name, mask in self._masks.items()}
        return {"all": len(self.games.results)} | counted

    def listed(self, name: str) -> Games:
        """Return the games of a list that `counts` names."""
        return self.games if name == "all" else self.games.where(self._masks[name])


def links_of(summary: RunSummary, game: StoredGame, links: Links) -> dict[str, object]:
    """Return where a game's page leads: to its rules, and for each seat to a bot and a pairing.

    A seat's pairing is that with the best of the others.
    """
    section = next(
        (one for one in summary.sections if one.table.name == game.tournament.name), None
    )
    bots = [section.named.get(name) if section else None for name in game.players]
    by_place = sorted(range(len(bots)), key=game.ranks.__getitem__)
    rivals = [bots[by_place[seat == by_place[0]]] for seat in range(len(bots))]
    rules = None
    if section and section.stored.tournament.rules == game.tournament.rules:
        rules = links.rules(game.tournament.game, section.number)
    return {
        "bots": [bot and links.bot(bot) for bot in bots],
        "pairings": [
            links.pairing(bot, rival) if bot and rival and bot is not rival else None
            for bot, rival in zip(bots, rivals)
        ],
        "rules": rules,
    }

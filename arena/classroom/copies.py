"""This module finds likely copies for the organiser to look into. They change no result."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path

from arena.config.schema import Setting
from arena.execution.game_in_progress import start_again
from arena.players.player import BotSpec, Player
from arena.players.python_player import PythonPlayer
from arena.players.seated_bot import SeatedBot
from arena.store.games import StoredGame
from arena.store.reader import Reader
from arena.store.records import Entry, unpack_choices
from arena.store.tournaments import StoredTable, StoredTournament
from arena.submissions import likeness
from arena.submissions.loading import Plugin
from arena.submissions.sources import bundled_sources

FEWEST_DECISIONS, ENOUGH_DECISIONS = 30, 500
"""A decision is a move at which a bot had a choice."""
_MOST_GAMES = 100


def _code(run: Reader, entry: Entry) -> str | None:
    version = run.versions.of(entry)
    if not (version and version.name and entry.file):
        return None
    with tempfile.TemporaryDirectory(prefix="arena-") as folder:
        if not (root := run.versions.restore(version, Path(folder))):
            return None
        return likeness.of_bot(root, root / entry.file if root.is_dir() else root)


def _bundled_bots(stored: StoredTournament) -> dict[str, Player]:
    """Return by name the bundled bots of the tournament's game, which run in this process."""
    tournament = stored.tournament
    setting = Setting(tournament.game, tournament.players, tournament.rules)
    return {
        offer.name: PythonPlayer(BotSpec(offer.name, source, index), setting)
        for source in (source.sealed() for source in bundled_sources())
        for index, offer in enumerate(Plugin(source).offers)
        if offer.game == tournament.game
    }


def _equal_decisions(player: Player, name: str, games: Iterable[StoredGame]) -> int:
    """Return how often `player` decides as the bot `name` did, or 0 if it ever differs."""
    decisions = 0
    for stored in games:
        game, seat = start_again(stored), stored.players.index(name)
        choices = unpack_choices(stored.record.choices)
        with closing(SeatedBot(player, game.bot_seeds[seat])) as bot:
            for state in game.retrace(choices, stored.record.faults):
                if state.seat == seat:
                    if bot.choose(state.view()) != choices[len(game.choices)]:
                        return 0
                    decisions += len(state.moves) > 1
        if decisions >= ENOUGH_DECISIONS:
            break
    return decisions


def _notes_on_copied_play(stored: StoredTournament, suspects: dict[int, str]) -> Iterator[str]:
    tournament = stored.tournament
    bundled = _bundled_bots(stored) if suspects else {}
    tables: dict[int, list[StoredTable]] = {at: [] for at in suspects}
    for table in stored.tables() if bundled else ():
        for member in table.members:
            if member in tables and len(tables[member]) < _MOST_GAMES:
                tables[member].append(table)
    for at, who in suspects.items():
        for name, bot in bundled.items():
            numbers, suspect = range(tournament.games), tournament.entries[at].name
            games = (game for table in tables[at] for game in stored.games_at(table, numbers))
            decisions = _equal_decisions(bot, suspect, islice(games, _MOST_GAMES))
            if decisions >= FEWEST_DECISIONS:
                yield (
                    f"In {tournament.name}, {who} plays just like the bundled bot {name}, "
                    f"in all {decisions} decisions that were looked at."
                )


def likely_copies(run: Reader, starters: Sequence[dict[str, str]]) -> Iterator[str]:
    """Yield a note for each likely copy. `starters` is the code that entrants were given."""
    given = set(map(likeness.of_starter, starters))
    authors: dict[str, dict[int, str]] = {}
    for stored in run.tournaments:
        suspects = {}
        for at, entry in enumerate(stored.tournament.entries):
            if entry.entrant is None or not entry.kind:
                continue
            if (code := _code(run, entry)) not in given:
                suspects[at] = run.run.entrants[entry.entrant].name
                if code:
                    authors.setdefault(code, {})[entry.entrant] = suspects[at]
        yield from _notes_on_copied_play(stored, suspects)
    groups = ("; ".join(sorted(group.values())) for group in authors.values() if len(group) > 1)
    for names in dict.fromkeys(groups):
        yield f"These have the same code, apart from names, comments and layout: {names}"

"""This module keeps the games that report.html holds, and the lists that lead to them."""

from collections import ChainMap
from collections.abc import Container
from itertools import combinations, permutations
from operator import attrgetter
from typing import NamedTuple

from arena.coach.decisions import judge_of
from arena.errors import InputError
from arena.report.links import Links
from arena.report.listing import Meeting, links_of
from arena.report.packing import PackedReplays
from arena.report.replays import MOST_FRAMES, Replays, script_json
from arena.report.summary import ListedBot, RunSummary, Section
from arena.store.games import StoredGame
from arena.text import printable

FRAMES_IN_ALL, ANALYSED_FRAMES = 400_000, 40_000
"""These limit the time that a report takes. Analysis makes a frame several times as costly."""


class Candidate(NamedTuple):
    """A Candidate is a game to include if there is room, and the step to centre a cut on."""

    section: Section
    game: StoredGame | None
    around: int | None = None


_Bot = tuple[str, str, int, bool]
"""A listed bot has its key, its name, its tournament's index, and whether it has a page."""


class _Entry(NamedTuple):
    """An _Entry is what one game adds to the lists."""

    row: list[object]
    new_bots: list[_Bot]
    new_counts: dict[str, list[int]]
    pairings: set[tuple[str, str]]


class HeldGames:
    """HeldGames takes games until they and their lists fill `room` bytes."""

    def __init__(self, summary: RunSummary, with_page: Container[str], room: int) -> None:
        self.replays, self.frames, self.is_full = PackedReplays(), 0, False
        self.pairings: set[tuple[str, str]] = set()
        """This has the keys of each two bots that have a game here, in both orders."""
        self.links = Links(self.replays.games, with_page, self.pairings)
        self._summary, self._with_page, self._room = summary, with_page, room
        self._rows: list[list[object]] = []
        self._bots: list[_Bot] = []
        self._numbers: dict[str, int] = {}
        """The lists name a bot by its index in `_bots`, which is shorter than its key."""
        self._meetings: dict[tuple[str, str], Meeting] = {}
        self._counts: dict[str, list[int]] = {}
        self._analysed_frames = 0

    def __len__(self) -> int:
        return len(self._rows)

    def meeting(self, section: Section, bot: ListedBot, other: ListedBot) -> Meeting:
        if (bot.key, other.key) not in self._meetings:
            self._meetings[bot.key, other.key] = Meeting(section, bot, other)
        return self._meetings[bot.key, other.key]

    def add(self, candidate: Candidate, is_featured: bool, most: int = MOST_FRAMES) -> None:
        """Add at most `most` frames of a game. Analyse a featured one, while there is time."""
        section, game, around = candidate
        if not game or self.is_full or game.permanent_id in self.replays.games:
            return
        drawn, is_analysed = Replays(), is_featured and self._analysed_frames < ANALYSED_FRAMES
        try:
            drawn.add(game, around, most, analysed=is_analysed)
        except InputError:  # The game was played under other rules.
            return
        replay, swing = drawn.games[game.permanent_id], drawn.swings[game.permanent_id]
        entry = self._entry(
            section, game, swing and (round(swing.chance, 3), swing.seat, replay["aim"])
        )
        replay["links"] = links_of(self._summary, game, Links((), self._with_page, entry.pairings))
        if not is_analysed and judge_of(game):
            replay["unanalysed"] = True
        room = self._room - len(script_json([entry.row, entry.new_bots, entry.new_counts]))
        if not self.replays.add(replay, room):
            self.is_full = True
            return
        self._room = room
        self._rows.append(entry.row)
        for bot in entry.new_bots:
            self._numbers[bot[0]] = len(self._bots)
            self._bots.append(bot)
        self._counts |= entry.new_counts
        self.pairings |= entry.pairings
        self.frames += drawn.frames
        self._analysed_frames += drawn.frames * is_analysed
        self.is_full = self.frames >= FRAMES_IN_ALL

    def _entry(self, section: Section, game: StoredGame, swing: object) -> _Entry:
        bots = [section.named[name] for name in game.players]
        # The games of a withdrawn bot count in no pairing.
        counts = not any(bot.entry.reason for bot in bots)
        pairs = list(combinations(sorted(bots, key=attrgetter("number")), 2)) if counts else []
        new_bots = [bot for bot in bots if bot.key not in self._numbers]
        number = ChainMap(
            {bot.key: at for at, bot in enumerate(new_bots, len(self._bots))}, self._numbers
        )
        row: list[object] = [
            game.permanent_id,
            [number[bot.key] for bot in bots],
            game.ranks,
            [f"{score:g}" for score in game.scores],
            [fault.seat for fault in game.record.faults],
            game.ordinal,
            swing,
            int(counts),
        ]
        listed = [
            (bot.key, printable(bot.name), section.number - 1, bot.key in self._with_page)
            for bot in new_bots
        ]
        new_counts = {
            f"{number[bot.key]}-{number[other.key]}": list(
                self.meeting(section, bot, other).counts().values()
            )
            for bot, other in pairs
            if (bot.key, other.key) not in self.pairings
        }
        pairings = set(permutations((bot.key for bot in bots if counts), 2))
        return _Entry(row, listed, new_counts, pairings)

    def lists(self) -> dict[str, object]:
        """Return what `game_rows.js` reads: the games here, and their pairings' true counts."""
        tournaments = [
            (printable(section.table.name), Meeting.words(section))
            for section in self._summary.sections
        ]
        return {
            "tournaments": tournaments,
            "bots": self._bots,
            "games": self._rows,
            "counts": self._counts,
        }

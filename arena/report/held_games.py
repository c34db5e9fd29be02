"""This module keeps the games that report.html holds, and the lists that lead to them."""

from collections.abc import Container
from itertools import combinations, permutations
from typing import Any, NamedTuple

from arena.coach.decisions import judge_of
from arena.errors import InputError
from arena.report.links import Links
from arena.report.listing import Meeting, links_of
from arena.report.packing import PackedReplays
from arena.report.replays import MOST_FRAMES, Replays, script_json
from arena.report.summary import ListedBot, RunSummary, Section
from arena.store.games import StoredGame
from arena.text import printable

FRAMES_IN_ALL, ANALYSED_FRAMES = 450_000, 40_000
"""These limit the time that a report takes. Analysis makes a frame several times as costly."""
_BYTES_A_PAIRING = 60


class Candidate(NamedTuple):
    """A Candidate is a game to include if there is room, and the step to centre a cut on."""

    section: Section
    game: StoredGame | None
    around: int | None = None


class HeldGames:
    """HeldGames takes games until they and their lists fill `room` bytes."""

    def __init__(self, summary: RunSummary, with_page: Container[str], room: int) -> None:
        self.replays, self.frames, self.is_full = PackedReplays(), 0, False
        self.pairings: set[tuple[str, str]] = set()
        """This has the keys of each two bots that have a game here, in both orders."""
        self.links = Links(self.replays.games, with_page, self.pairings)
        self._summary, self._with_page, self._room = summary, with_page, room
        self._rows: list[list[Any]] = []
        self._bots: dict[str, int] = {}
        self._meetings: dict[tuple[str, str], Meeting] = {}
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
        bots = [section.named[name] for name in game.players]
        new_bots = [bot for bot in bots if bot.key not in self._bots]
        # The games of a withdrawn bot count in no pairing.
        counts = not any(bot.entry.reason for bot in bots)
        pairs = set(permutations((bot.key for bot in bots if counts), 2))
        numbers = {bot.key: len(self._bots) + at for at, bot in enumerate(new_bots)}
        swing = drawn.swings.get(game.permanent_id)
        row = [
            game.permanent_id,
            [numbers.get(bot.key, self._bots.get(bot.key)) for bot in bots],
            game.ranks,
            [f"{score:g}" for score in game.scores],
            [fault.seat for fault in game.record.faults],
            game.record.number + 1,
            swing and round(swing.chance, 3),
            int(counts),
        ]
        listed = len(script_json([row, *map(self._listed, new_bots)]))
        listed += _BYTES_A_PAIRING * len(pairs - self.pairings) // 2
        links = links_of(self._summary, game, Links((), self._with_page, pairs))
        replay = drawn.games[game.permanent_id] | {"links": links}
        if not is_analysed and judge_of(game):
            replay["unanalysed"] = True
        if not self.replays.add(replay, self._room - listed):
            self.is_full = True
            return
        self._room -= listed
        self._rows.append(row)
        self._bots |= numbers
        self.pairings |= pairs
        self.frames += drawn.frames
        self._analysed_frames += drawn.frames * is_analysed
        self.is_full = self.frames >= FRAMES_IN_ALL

    def _listed(self, bot: ListedBot) -> list[object]:
        tournament = self._summary.bots[bot.key][0].number - 1
        return [bot.key, printable(bot.name), tournament, int(bot.key in self._with_page)]

    def lists(self) -> dict[str, object]:
        """Return what `game_lists.js` draws: the games here, and their pairings' true counts."""
        bots = [self._summary.bots[key] for key in self._bots]
        met = {pair for row in self._rows if row[-1] for pair in combinations(sorted(row[1]), 2)}
        counts = {}
        for one, other in sorted(met):
            meeting = self.meeting(*bots[one], bots[other][1])
            counts[f"{one}-{other}"] = list(meeting.counts().values())
        return {
            "tournaments": [
                (printable(section.table.name), Meeting.words(section))
                for section in self._summary.sections
            ],
            "bots": [self._listed(bot) for _, bot in bots],
            "games": self._rows,
            "counts": counts,
        }

"""This module chooses the games that report.html has room for, the most informative first."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, combinations, zip_longest
from typing import NamedTuple, TypeVar

from arena.errors import InputError
from arena.report.replays import MOST_FRAMES, Replays
from arena.report.sample import Study
from arena.report.summary import Highlight, ListedBot, Section
from arena.store.games import StoredGame

T = TypeVar("T")
LEADERS, OF_A_LEADING_PAIRING = 4, 4
FRAMES_IN_ALL, FRAMES_FOR_FAULTS = 45_000, 20_000
_BYTES_A_FRAME = 130
"""A frame takes at most about this many bytes, if it shares no drawing with another game."""


class BotPage(NamedTuple):
    """A BotPage is a bot that has a page in the report, with what that page shows."""

    section: Section
    bot: ListedBot
    highlights: list[Highlight]
    study: Study | None


class Candidate(NamedTuple):
    """A Candidate is a game to include if there is room, and the step to centre a cut on."""

    section: Section
    game: StoredGame | None
    around: int | None = None


def in_turn(queues: Iterable[Iterable[T]]) -> Iterator[T]:
    """Yield the first item of each queue, then the second of each, and so on."""
    return filter(None, chain.from_iterable(zip_longest(*queues)))


def _faults(section: Section, bot: ListedBot) -> Iterator[Candidate]:
    for cause in section.causes.get(bot.name, ()):
        yield Candidate(section, section.stored.game(cause.game), cause.step)


def _leading(section: Section, more: bool) -> Iterator[Candidate]:
    for bot, other in combinations(section.rated[:LEADERS], 2):
        if more:
            games = section.pairings.of(bot.number, other.number).where(slice(OF_A_LEADING_PAIRING))
            yield from (Candidate(section, game) for game in section.load(games))
        else:
            for result in (1, -1):
                yield Candidate(section, section.example(bot, other, result))


def fill(
    replays: Replays, sections: Sequence[Section], pages: Mapping[str, BotPage], room: int
) -> list[tuple[Section, StoredGame]]:
    """Add games while the replays take fewer bytes than `room`, and return those games."""
    sections = [section for section in sections if section.can_replay]
    replayable = [page for page in pages.values() if page.section.can_replay]
    causes = [len(page.section.causes.get(page.bot.name, ())) for page in replayable]
    for_faults = min(FRAMES_FOR_FAULTS, room // 2 // _BYTES_A_FRAME)
    faults = in_turn(_faults(page.section, page.bot) for page in replayable)
    window = max(8, min(MOST_FRAMES, for_faults // max(1, sum(causes))))
    highlights = (
        [Candidate(page.section, highlight.game) for highlight in page.highlights]
        for page in replayable
    )
    blunders = (
        [Candidate(page.section, game, blunder.step) for blunder, game in page.study.worst[:1]]
        for page in replayable
        if page.study
    )
    others = chain(
        in_turn(_leading(section, more=False) for section in sections),
        in_turn(highlights),
        in_turn(blunders),
        in_turn(_leading(section, more=True) for section in sections),
    )
    taken = []
    for wanted, most, frames in (
        (faults, window, for_faults),
        (others, MOST_FRAMES, FRAMES_IN_ALL),
    ):
        for section, game, around in wanted:
            if replays.frames > frames or replays.size > room:
                break
            if game and game.permanent_id not in replays.games:
                try:
                    replays.add(game, around, most)
                except InputError:  # The game was played under other rules.
                    continue
                taken.append((section, game))
    return taken

"""This module chooses the games that report.html has room for, the most informative first."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, combinations, takewhile, zip_longest
from operator import attrgetter
from typing import NamedTuple, TypeVar

from arena.report.held_games import FRAMES_IN_ALL, Candidate, HeldGames
from arena.report.replays import MOST_FRAMES
from arena.report.sample import Study
from arena.report.summary import Highlight, ListedBot, Section
from arena.standings.pairings import Games

T = TypeVar("T")
LEADERS = 4
FRAMES_FOR_FAULTS = 20_000
TIMES_THE_FEATURED, PART_OF_THE_RUN = 6, 4
"""Pairings get further games until the file has so many times the featured games, or one in so
many of the run's. That keeps the report quick beside the run.
"""

Pairing = tuple[Section, ListedBot, ListedBot]


class BotPage(NamedTuple):
    """A BotPage is a bot that has a page in the report, with what that page shows."""

    section: Section
    bot: ListedBot
    highlights: list[Highlight]
    study: Study | None


def in_turn(queues: Iterable[Iterable[T]]) -> Iterator[T]:
    """Yield the first item of each queue, then the second of each, and so on."""
    return filter(None, chain.from_iterable(zip_longest(*queues)))


def _faults(section: Section, bot: ListedBot) -> Iterator[Candidate]:
    for cause in section.causes.get(bot.name, ()):
        yield Candidate(section, section.stored.game(cause.game), cause.step)


def _first_game(section: Section, bot: ListedBot, page: BotPage | None) -> Candidate:
    """Return a bot's loss against the winner, or else another loss, a win or a fault."""
    candidates = []
    for highlight in page.highlights if page else section.highlights(bot):
        if highlight.game.ranks[highlight.seat] > 1:
            return Candidate(section, highlight.game)
        candidates.append(Candidate(section, highlight.game))
    return next(chain(candidates, _faults(section, bot)), Candidate(section, None))


def _leading(section: Section) -> Iterator[Candidate]:
    for bot, other in combinations(section.rated[:LEADERS], 2):
        for result in (1, -1):
            yield Candidate(section, section.example(bot, other, result))


def _featured(sections: Sequence[Section], pages: Sequence[BotPage]) -> Iterator[Candidate]:
    yield from in_turn(map(_leading, sections))
    # A link to a costly move needs the analysis more than a highlight does.
    for page in pages:
        for blunder, game in page.study.worst[:1] if page.study else ():
            yield Candidate(page.section, game, blunder.step)
    yield from in_turn(
        [Candidate(page.section, highlight.game) for highlight in page.highlights] for page in pages
    )


def _pairings(sections: Sequence[Section], pages: Sequence[BotPage], most: int) -> list[Pairing]:
    """Return the pairings that heat maps and bots' pages show, each once.

    A heat map grows from its best corner, and the bots' pages take turns.
    """
    cells = (
        [
            (section, bot, other)
            for at, other in enumerate(section.heat)
            for bot in section.heat[:at]
            if other.name in section.table.head_to_head[bot.name]
        ]
        for section in sections
    )
    rows = (
        [(section, bot, other.bot) for other in section.opponents(bot)[:most]]
        for section, bot, _, _ in pages
    )
    pairings: dict[tuple[str, str], Pairing] = {}
    for section, *bots in in_turn([in_turn(cells), in_turn(rows)]):
        bot, other = sorted(bots, key=attrgetter("number"))
        pairings[bot.key, other.key] = section, bot, other
    return list(pairings.values())


def _places_from(games: Games, start: int) -> Iterator[tuple[int, int]]:
    """Yield the table and the number of every game, going round from the index `start`."""
    for index in range(start, start + len(games.tables)):
        at = index % len(games.tables)
        yield int(games.tables[at]), int(games.numbers[at])


def _games_of(held: HeldGames, pairing: Pairing) -> Iterator[Candidate]:
    """Yield a pairing's games, taking its results in turn and the most common first.

    Each pairing begins at another game, so that the games differ in their luck and their tables.
    """
    section, bot, other = pairing
    meeting, start = held.meeting(*pairing), 31 * bot.number + 17 * other.number
    counts = meeting.counts()
    names = [*sorted(("wins", "losses", "ties"), key=counts.__getitem__, reverse=True), "faults"]
    queues = (_places_from(meeting.listed(name), start) for name in names if counts[name])
    for place in in_turn(queues):
        yield Candidate(section, section.stored.game_at(*place))


def fill(
    held: HeldGames, sections: Sequence[Section], pages: Mapping[str, BotPage], most_opponents: int
) -> None:
    """Add games until the file is full, or holds enough for a run of this size."""

    def take(candidates: Iterable[Candidate], is_featured: bool, most: int = MOST_FRAMES) -> None:
        for candidate in candidates:
            held.add(candidate, is_featured, max(8, min(most, MOST_FRAMES)))
            if held.is_full:
                return

    sections = [section for section in sections if section.can_replay]
    replayable = [page for page in pages.values() if page.section.can_replay]
    bots = [page[:2] for page in replayable]
    bots += in_turn([(s, bot) for bot in s.bots if bot.key not in pages] for s in sections)
    first_games = (_first_game(section, bot, pages.get(bot.key)) for section, bot in bots)
    take(first_games, True, FRAMES_IN_ALL // 2 // max(1, len(replayable)))

    causes = sum(len(page.section.causes.get(page.bot.name, ())) for page in replayable)
    faults = in_turn(_faults(page.section, page.bot) for page in replayable)
    take(faults, True, FRAMES_FOR_FAULTS // max(1, causes))
    take(_featured(sections, replayable), True)

    played = sum(section.table.games for section in sections)
    enough = min(TIMES_THE_FEATURED * len(held), played // PART_OF_THE_RUN)
    pairings = _pairings(sections, replayable, most_opponents)
    bare = (one for one in pairings if (one[1].key, one[2].key) not in held.pairings)
    take((next(_games_of(held, one), Candidate(one[0], None)) for one in bare), False)
    if len(held) < enough and not held.is_full:
        further = in_turn(_games_of(held, one) for one in pairings)
        take(takewhile(lambda _: len(held) < enough, further), False)

"""Which games one file has room for, the most telling first."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, combinations, zip_longest
from typing import NamedTuple

from arena.errors import InputError
from arena.report.digest import Bot, Highlight, Section
from arena.report.reel import MOST_FRAMES, Reel
from arena.report.sample import Study
from arena.store.games import StoredGame

LEADERS, OF_A_LEADING_PAIRING = 4, 4
FRAMES_IN_ALL, FRAMES_FOR_FAULTS = 45_000, 20_000
_BYTES_A_FRAME = 130
"""At most about so many, where no drawing is shared with another game."""


class Shown(NamedTuple):
    """A bot that has a page."""

    section: Section
    bot: Bot
    highlights: list[Highlight]
    study: Study | None


class Wish(NamedTuple):
    section: Section
    game: StoredGame | None
    around: int | None = None


def _in_turn(lines: Iterable[Iterable[Wish]]) -> Iterator[Wish]:
    return filter(None, chain.from_iterable(zip_longest(*lines)))


def _faults(section: Section, bot: Bot) -> Iterator[Wish]:
    for cause in section.causes.get(bot.name, ()):
        yield Wish(section, section.stored.game(cause.game), cause.step)


def _leading(section: Section, more: bool) -> Iterator[Wish]:
    for one, other in combinations(section.rated[:LEADERS], 2):
        if more:
            games = section.pairings.of(one.number, other.number).where(slice(OF_A_LEADING_PAIRING))
            yield from (Wish(section, game) for game in section.load(games))
        else:
            yield from (Wish(section, section.example(one, other, own)) for own in (1, -1))


def fill(
    reel: Reel, sections: Sequence[Section], pages: Mapping[str, Shown], room: int
) -> list[tuple[Section, StoredGame]]:
    """Add games while the reel has fewer bytes than `room`, and return them."""
    sections = [section for section in sections if section.can_replay]
    shown = [page for page in pages.values() if page.section.can_replay]
    causes = [len(page.section.causes.get(page.bot.name, ())) for page in shown]
    for_faults = min(FRAMES_FOR_FAULTS, room // 2 // _BYTES_A_FRAME)
    faults = _in_turn(_faults(page.section, page.bot) for page in shown)
    window = max(8, min(MOST_FRAMES, for_faults // max(1, sum(causes))))
    highlights = ([Wish(page.section, own.game) for own in page.highlights] for page in shown)
    blunders = (
        [Wish(page.section, game, blunder.step) for blunder, game in page.study.worst[:1]]
        for page in shown
        if page.study
    )
    others = chain(
        _in_turn(_leading(section, more=False) for section in sections),
        _in_turn(highlights),
        _in_turn(blunders),
        _in_turn(_leading(section, more=True) for section in sections),
    )
    taken = []
    for wishes, most, frames in (
        (faults, window, for_faults),
        (others, MOST_FRAMES, FRAMES_IN_ALL),
    ):
        for section, game, around in wishes:
            if reel.frames > frames or reel.size > room:
                break
            if game and game.permanent_id not in reel.games:
                try:
                    reel.add(game, around, most)
                except InputError:  # played under other rules
                    continue
                taken.append((section, game))
    return taken

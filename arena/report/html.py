"""This module writes RUN/report.html, which holds all pages and needs no other file."""

import sys
from pathlib import Path

from arena.report import sample, selection
from arena.report.held_games import Candidate, HeldGames
from arena.report.links import Links
from arena.report.pages import one_file, write_page
from arena.report.rulebooks import rulebooks
from arena.report.selection import BotPage, in_turn
from arena.report.show import Show
from arena.report.summary import ListedBot, RunSummary, Section
from arena.standings.tally import Tallies

PAGE_BYTES = 4_990_000
PART_FOR_PAGES = 0.7
"""The pages may take this part of the file, so that the rest is left for games."""
MOST_BOT_PAGES, MOST_ROWS, MOST_CAUSES = 400, 6000, 1000
"""These limits apply to the whole file. A row is a line of standings or an opponent's result."""
_SPARE_BYTES = 2000
"""This is kept for the words that only a file with games has."""


class _Everything:
    def __contains__(self, item: object) -> bool:
        return True


def _by_interest(section: Section) -> list[tuple[Section, ListedBot]]:
    """Return the bots, taking in turn the next in the standings and the next that has a problem."""
    troubled = [bot for bot in section.bots if bot.line.reason or bot.name in section.causes]
    return [(section, bot) for bot in in_turn([section.bots, troubled])]


def _pages(summary: RunSummary) -> dict[str, BotPage]:
    studies = {
        section: sample.study_all(section.stored) if section.can_replay else {}
        for section in summary.sections
    }
    pages: dict[str, BotPage] = {}
    for section, bot in in_turn(map(_by_interest, summary.sections)):
        if bot.key not in pages and len(pages) < MOST_BOT_PAGES:
            study = studies[section].get(bot.name)
            pages[bot.key] = BotPage(section, bot, list(section.highlights(bot)), study)
    return pages


def write_report(tallies: Tallies, with_seed: bool = False, private: bool = False) -> Path:
    summary = RunSummary(tallies, private)
    pages, rows, books = _pages(summary), MOST_ROWS, rulebooks(summary.run.tournaments)
    show = Show(summary)
    troubled = [bot for section, bot, _, _ in pages.values() if bot.name in section.causes]

    def most_opponents() -> int:
        return max(1, rows // max(1, len(pages)))

    def page(held: HeldGames, links: Links) -> bytes:
        return one_file(
            "report.html",
            {tournament.game for tournament in summary.run.tournaments},
            summary=summary,
            seed=summary.run.seed if with_seed else None,
            links=links,
            pages=pages.values(),
            books=books,
            show=show,
            most_lines=max(20, rows // 3 // len(summary.sections)),
            most_opponents=most_opponents(),
            most_causes=max(1, MOST_CAUSES * rows // MOST_ROWS // max(1, len(troubled))),
            has_heat_maps=rows > MOST_ROWS // 8,
            held=held,
            replays=held.replays,
        )

    def size_without_games() -> int:
        """Return the size with every link that games could add."""
        return len(page(HeldGames(summary, pages, 0), Links(_Everything(), pages, _Everything())))

    while (size := size_without_games()) > PAGE_BYTES * PART_FOR_PAGES and rows > 100:
        rows //= 2
        if rows < MOST_ROWS // 2:  # Shorter lists of opponents are a smaller loss than pages.
            pages = dict(list(pages.items())[: max(40, len(pages) * 2 // 3)])
    held = HeldGames(summary, pages, PAGE_BYTES - size - _SPARE_BYTES)
    for section, game in reversed(show.games):  # The final comes first, should room run out.
        held.add(Candidate(section, game, around=sys.maxsize), is_featured=True)
    selection.fill(held, summary.sections, pages, most_opponents())
    path = summary.reader.folder / "report.html"
    write_page(path, page(held, held.links), private=private or with_seed)
    return path

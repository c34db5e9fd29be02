"""This module writes RUN/report.html, which holds all pages and needs no other file."""

from itertools import permutations
from pathlib import Path

from arena.report import sample, selection
from arena.report.links import Links
from arena.report.pages import one_file, write_page
from arena.report.replays import Replays
from arena.report.rulebooks import rulebooks
from arena.report.selection import BotPage, in_turn
from arena.report.summary import ListedBot, RunSummary, Section
from arena.standings.tally import Tallies
from arena.store.games import StoredGame

PAGE_BYTES = 4_700_000
MOST_BOT_PAGES, MOST_ROWS, MOST_CAUSES = 400, 6000, 1000
"""These limits apply to the whole file. A row is a line of standings or an opponent's result."""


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


def _results(summary: RunSummary, pages: dict[str, BotPage], most: int) -> dict[str, object]:
    """Return, by each bot's key, its name and its percentage and games against each opponent."""
    results: dict[str, object] = {}
    for key, (section, bot) in summary.bots.items():
        opponents = section.opponents(bot)[: max(most, len(section.heat))] if key in pages else ()
        results[key] = bot.name, {o.bot.key: (round(100 * o.share), o.games) for o in opponents}
    return results


def write_report(tallies: Tallies, with_seed: bool = False, private: bool = False) -> Path:
    summary = RunSummary(tallies, private)
    pages, rows, replays = _pages(summary), MOST_ROWS, Replays()

    def met(games: list[tuple[Section, StoredGame]]) -> set[tuple[str, str]]:
        keys = ([section.named[name].key for name in game.players] for section, game in games)
        return {pair for of_game in keys for pair in permutations(of_game, 2)}

    def page(games: list[tuple[Section, StoredGame]]) -> bytes:
        opponents = max(1, rows // max(1, len(pages)))
        return one_file(
            "report.html",
            {tournament.game for tournament in summary.run.tournaments},
            summary=summary,
            seed=summary.run.seed if with_seed else None,
            links=Links(replays.games, pages, met(games)),
            pages=pages.values(),
            books=rulebooks(summary.run.tournaments),
            most_lines=max(20, rows // 3 // len(summary.sections)),
            most_opponents=opponents,
            most_causes=max(1, MOST_CAUSES * rows // MOST_ROWS // max(1, len(troubled))),
            has_heat_maps=rows > MOST_ROWS // 8,
            results=_results(summary, pages, opponents),
            games=games,
            replays=replays,
        )

    troubled = [bot for section, bot, _, _ in pages.values() if bot.name in section.causes]
    while (size := len(page([]))) > PAGE_BYTES * 0.55 and rows > 100:
        rows //= 2
        pages = dict(list(pages.items())[: max(40, len(pages) * 2 // 3)])
    # The share leaves room for each game's links, and for the last game going over the limit.
    for share in (0.8, 0.6, 0.3, 0):
        replays = Replays()
        room = int((PAGE_BYTES - size) * share)
        if len(whole := page(selection.fill(replays, summary.sections, pages, room))) <= PAGE_BYTES:
            break
    path = summary.reader.folder / "report.html"
    write_page(path, whole, private=private or with_seed)
    return path

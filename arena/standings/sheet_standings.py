"""This module rates the games of score sheets."""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from arena.errors import InputError, suggestion
from arena.rating.deals import Array, Deals
from arena.rating.elo import Fit
from arena.rating.places import place_ranges
from arena.rating.scale import Scale
from arena.rating.shares import FirstPlaces
from arena.rating.sides import SideFit, SideGame, SidePairs, inseparable
from arena.scoresheets.scoresheet import MOST_PLAYERS, Game, Scoresheet, lookalikes, members
from arena.spreadsheet import clean
from arena.standings import lead
from arena.standings.lines import Standing, Standings, TournamentStandings
from arena.standings.ranking import Ranking, listed
from arena.text import shorten
from arena.version import __version__

_PAIRS_AT_ONCE = 200_000


def read_anchors(options: Sequence[str]) -> dict[str, float]:
    anchors: dict[str, float] = {}
    for option in options:
        name, _, number = option.rpartition("=")
        try:
            elo = float(number)
        except ValueError:
            elo = math.nan
        if not (name and abs(elo) < 1e6):
            raise InputError(f'--anchor: "{option}" must be written as NAME=ELO, as in north=1600.')
        if anchors.setdefault(clean(name), elo) != elo:
            raise InputError(f'--anchor: "{name}" is given two ratings. Keep one.')
    return anchors


def _arrays(
    sheets: Sequence[Scoresheet], number: Mapping[str, int]
) -> Iterator[tuple[Array, Array, Array]]:
    """Yield the bots, the ranks and the faults of chunks of deals that have the same shape.

    Bots and faults are indexed by deal and member, and ranks by deal, game and member.
    """
    by_shape: dict[tuple[int, int], list[tuple[list[Game], Mapping[str, int]]]] = {}
    for sheet in sheets:
        for at, deal in enumerate(sheet.deals):
            alike = by_shape.setdefault((len(deal), len(deal[0])), [])
            alike.append((deal, sheet.faults.get(at, {})))
    for (games, players), alike in by_shape.items():
        step = 1 + _PAIRS_AT_ONCE // (games * players**2)
        for start in range(0, len(alike), step):
            some = alike[start : start + step]
            bots = [number[name] for deal, _ in some for name in deal[0]]
            ranks = [game[name] for deal, _ in some for game in deal for name in deal[0]]
            faults = [counts.get(name, 0) for deal, counts in some for name in deal[0]]
            yield (
                np.reshape(bots, (-1, players)),
                np.reshape(ranks, (-1, games, players)),
                np.reshape(faults, (-1, players)),
            )


def _fit_players(
    sheets: Sequence[Scoresheet], number: Mapping[str, int], anchors: Mapping[int, float]
) -> tuple[Fit, FirstPlaces]:
    deals, firsts = [], FirstPlaces(len(number))
    for bots, ranks, faults in _arrays(sheets, number):
        deals.append(Deals.from_ranks(bots, ranks, faults=faults if faults.any() else None))
        firsts.add(bots, ranks)
    return Fit(deals, len(number), anchors), firsts


def _fit_sides(
    games: Sequence[SideGame], players: int, anchors: Mapping[int, float]
) -> tuple[Fit, FirstPlaces]:
    """Return the fit and the first places, in which each player has the result of their side."""
    seated: list[int] = []
    parts, firsts = [], FirstPlaces(players)
    for game in games:
        ranks = [rank for _, rank in game]
        for side, rank in game:
            seated += side
            parts += [1 / ranks.count(rank) if rank == min(ranks) else 0] * len(side)
    firsts.add_parts(np.reshape(seated, (-1, 1)), np.reshape(parts, (-1, 1, 1)))
    return SideFit(SidePairs(games), players, anchors), firsts


def _about_partners(partners: Sequence[Sequence[str]]) -> Iterator[str]:
    if partners:
        sides = listed([" & ".join(names) for names in partners])
        yield (
            "These partners always play together, so the games cannot tell them apart, and "
            f"measure only their mean: {sides}."
        )


def _table(
    name: str, sheets: Sequence[Scoresheet], anchors: Mapping[str, float], min_games: int | None
) -> TournamentStandings:
    names = sorted({player for sheet in sheets for player in sheet.names})
    if len(names) > MOST_PLAYERS:
        raise InputError(f"These files have {len(names):,} players. The limit is {MOST_PLAYERS:,}.")
    number = {player: at for at, player in enumerate(names)}
    anchors = {player: elo for player, elo in anchors.items() if player in number}
    pinned, partners = {number[player]: elo for player, elo in anchors.items()}, []
    if any(sheet.has_sides for sheet in sheets):
        games: list[SideGame] = [
            [([number[player] for player in members(side)], rank) for side, rank in game.items()]
            for sheet in sheets
            for game in sheet.games
        ]
        fit, firsts = _fit_sides(games, len(names), pinned)
        partners = [[names[player] for player in side] for side in inseparable(games)]
    else:
        fit, firsts = _fit_players(sheets, number, pinned)
    scale = Scale(fit, firsts.games, min_games)
    ranking = Ranking([Standing(bot=n) for n in names], scale, firsts, place_ranges(scale))
    table = ranking.table(name, sum(len(deal) for sheet in sheets for deal in sheet.deals), anchors)
    table.notes += _about_partners(partners)
    table.notes += lookalikes(names, "players")
    for sheet in sheets:
        table.notes += (f"{sheet.path.name}: {n}" if len(sheets) > 1 else n for n in sheet.notes)
    leaders = {line.bot for line in table.standings[:2]}
    if all(leaders.isdisjoint(side) for side in partners):
        table.notes += [lead.statement(table), *ranking.about_leaders(table.games)]
    return table


def _known_name(name: str, names: Sequence[str]) -> str:
    alike = [other for other in names if other.casefold() == name.casefold()]
    if name not in names and len(alike) != 1:
        raise InputError(f'--anchor: nobody is named "{name}".{suggestion(name, names)}')
    return name if name in names else alike[0]


def standings(
    sheets: Sequence[Scoresheet], anchors: Mapping[str, float], min_games: int | None
) -> Standings:
    """Rate all the sheets together. Only the tournaments of an export are rated apart."""
    names = sorted({name for sheet in sheets for name in sheet.names})
    anchors = {_known_name(name, names): elo for name, elo in anchors.items()}
    are_apart = len({sheet.tournament for sheet in sheets} - {""}) > 1
    tables: dict[str, list[Scoresheet]] = {}
    for sheet in sheets:
        tables.setdefault(sheet.tournament if are_apart else "", []).append(sheet)
    rated = []
    for group in tables.values():
        title = ", ".join(dict.fromkeys(sheet.tournament or sheet.path.stem for sheet in group))
        rated.append(_table(shorten(title, 200), group, anchors, min_games))
    return Standings(None, __version__, rated)

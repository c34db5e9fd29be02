"""The bounded part of a run that the report looks at move by move."""

import json
import random
from collections import Counter, defaultdict
from collections.abc import Hashable
from itertools import islice
from typing import Any

from arena.report import frames
from arena.store.games import StoredGame
from arena.store.tournaments import StoredTournament

GAMES_FOR_A_BOT, GAMES_IN_ALL = 200, 4000
MOVES_IN_ALL = 120_000
"""Of the games that are replayed for their figures. Longer games mean fewer."""
MOST_FRAMES = 1500
"""That are drawn of one game."""


def spread_games(section: StoredTournament) -> list[StoredGame]:
    """The first deals of tables from all over the schedule, about equally many for each bot."""
    tournament = section.tournament
    tables = list(islice(section.tables(), 0, None, 1 + tournament.tables // 5000))
    random.Random(0).shuffle(tables)
    bots = max(1, len({bot for table in tables for bot in table.members}))
    quota = max(tournament.players, min(GAMES_FOR_A_BOT, GAMES_IN_ALL // bots))
    deals = -(-quota * bots // max(1, len(tables) * tournament.players**2))
    numbers = range(min(tournament.games, deals * tournament.players))
    taken: Counter[int] = Counter()
    games: list[StoredGame] = []
    moves = 0
    for table in tables:
        fewest = min(taken[bot] for bot in table.members)
        if moves < (MOVES_IN_ALL if fewest else 2 * MOVES_IN_ALL) and fewest < quota:
            found, share = [], MOVES_IN_ALL // min(len(tables), bots)
            for game in section.games_at(table, numbers):
                found.append(game)
                moves, share = moves + len(game.record.choices), share - len(game.record.choices)
                if share < 0:
                    break
            taken.update(dict.fromkeys(table.members, len(found)))
            games += found
    return games


def figures(games: list[StoredGame]) -> dict[str, dict[str, float]]:
    """By bot, the rate of each of the game's own figures. Games with faults are left out."""
    counts: defaultdict[str, dict[str, list[int]]] = defaultdict(dict)
    for stored in games:
        if stored.record.faults:
            continue
        for seat, figure, happened in stored.game.figures(
            islice(stored.history(), MOVES_IN_ALL // 4)
        ):
            counts[stored.players[seat]].setdefault(figure, [0, 0])[happened] += 1
    return {
        bot: {figure: yes / (no + yes) for figure, (no, yes) in own.items()}
        for bot, own in counts.items()
    }


def replay(stored: StoredGame, most_bytes: int, step: int | None = None) -> dict[str, Any]:
    """A game for the viewer. One that is too long is cut around `step`, or its first fault."""
    faults, last = stored.record.faults, sum(1 for _ in stored.steps(stored.start()))
    centre = step if step is not None else faults[0].step if faults else last
    reach = last if last < MOST_FRAMES else MOST_FRAMES // 2
    start = max(0, centre - reach)
    drawn = [
        (frame.seat, frame.caption, stored.game.draw(frame.state, None))
        for frame in islice(frames.frames(stored, start), centre + reach + 1 - start)
    ]
    while True:
        first = max(0, centre - reach)
        pieces: dict[Hashable, int] = {}
        rows: dict[Hashable, int] = {}
        shown = []
        for seat, caption, picture in drawn[first - start : centre + reach + 1 - start]:
            packed = [
                (row.label, row.seat, tuple(pieces.setdefault(p, len(pieces)) for p in row.pieces))
                for row in picture
            ]
            shown.append((seat, caption, [rows.setdefault(row, len(rows)) for row in packed]))
        data = {
            "id": stored.id,
            "permanent": stored.permanent_id,
            "tournament": stored.tournament.name,
            "players": stored.players,
            "result": frames.result(stored.players, stored.ranks, stored.scores),
            "faults": [(seat, step, fault.message) for seat, step, fault in faults],
            "steps": last,
            "first": first,
            "pieces": list(pieces),
            "rows": list(rows),
            "frames": shown,
        }
        if not reach or size(data) <= most_bytes:
            return data
        reach //= 2


def script_json(data: object) -> str:
    """JSON that cannot end the script element it stands in."""
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")


def size(data: object) -> int:
    return len(script_json(data))

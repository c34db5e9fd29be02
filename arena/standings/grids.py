"""This module lays standings out as grids of text, for the terminal and for Markdown."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from arena.standings.formats import Rows
from arena.standings.lines import Standing, Standings, TournamentStandings
from arena.text import count

WIDEST = 16
"""A head-to-head grid shows at most this many bots."""


class Grid(NamedTuple):
    """A Grid is a titled table of text, whose first `left` columns are aligned left."""

    title: str
    header: list[str]
    rows: list[list[str]]
    left: int = 2


def grid_of(rows: Rows) -> Grid:
    cells = [["" if value is None else str(value) for value in row.values()] for row in rows]
    return Grid("", list(rows[0]) if rows else [], cells, left=1)


def heading(table: TournamentStandings) -> str:
    kind = "knockout" if table.bracket is not None else table.players and f"{table.players} players"
    about = [table.game, kind, count(table.games, "game")]
    return f"{table.name}: {', '.join(part for part in about if part)}"


def chance(value: float | None) -> str:
    if value is None:
        return ""
    return ">99%" if value >= 0.995 else "<1%" if value <= 0.005 else f"{value:.0%}"


def chance_in_words(value: float | None) -> str:
    return chance(value).replace(">", "over ").replace("<", "under ")


def percent(share: float) -> int:
    """Return a whole percentage, which is 0 or 100 only if that is exact.

    A half is rounded to the even side, so the shares of two opponents add up to 100.
    """
    whole = round(round(100 * share, 2))
    return min(99, max(1, whole)) if 0 < share < 1 else whole


def duration(milliseconds: float | None) -> str:
    if milliseconds is None:
        return ""
    if milliseconds < 1:
        return f"{milliseconds * 1000:.{1 if milliseconds < 0.01 else 0}f} µs"
    return f"{milliseconds:.1f} ms" if milliseconds < 1000 else f"{milliseconds / 1000:.2f} s"


def _change(line: Standing) -> str:
    gain = line.change
    return f"{gain.elo:+.0f} ({gain.low:+.0f} to {gain.high:+.0f})" if gain else ""


def without_luck(line: Standing) -> str:
    rating = line.luck
    return f"{rating.elo:.0f} ({rating.low:.0f} to {rating.high:.0f})" if rating else ""


def first_places(line: Standing) -> str:
    if line.first_share is None or line.first_low is None or line.first_high is None:
        return ""
    return f"{line.first_share:.0%} ({100 * line.first_low:.0f}-{100 * line.first_high:.0f})"


def place(line: Standing) -> str:
    return str(line.place or "-")


def places_allowed(line: Standing) -> str:
    if line.place_low == line.place_high:
        return str(line.place_low or "")
    return f"{line.place_low}-{line.place_high}"


def overall_grid(standings: Standings) -> Grid:
    rows = [[str(line.place), line.entrant, f"{line.score:.1%}"] for line in standings.overall]
    so_far = "" if standings.finished else ", while the run is unfinished"
    title = f"Overall{so_far}: the weighted share of the other entrants whom each places ahead of"
    return Grid(title, ["#", "Entrant", "Score"], rows)


def _standings(table: TournamentStandings) -> Grid:
    lines, unit = table.standings, table.unit
    several = any((line.group or 0) > 1 for line in lines)
    all_provisional = all(line.provisional for line in lines if line.games)
    has_ties, has_capped = any(line.ties for line in lines), any(line.capped for line in lines)
    has_repeats = any(line.repeats for line in lines)
    columns: dict[str, Callable[[Standing], object]] = {
        "Bot": lambda line: (
            line.bot + " (provisional)" * (line.provisional and not all_provisional)
        ),
        "Group": lambda line: line.group if several else None,
        unit.title: lambda line: unit.number(line.rating.value) if line.rating else "unrated",
        "95% interval": lambda line: line.rating and unit.interval(*line.rating[1:]),
        "Nash weight": lambda line: line.nash and f"{line.nash.weight:.1%}",
        "Nash score": lambda line: line.nash and f"{line.nash.score:.1%}",
        "Luck taken out": without_luck,
        "Change": _change,
        "> next": lambda line: chance(line.above_next),
        "Best": lambda line: chance(line.best_chance),
        "Places": places_allowed,
        "Games": lambda line: f"{line.games:,}",
        "Repeats": lambda line: has_repeats and f"{line.repeats:,}",
        "Wins": lambda line: f"{line.wins - line.ties:,}",
        "Ties": lambda line: has_ties and f"{line.ties:,}",
        "Capped": lambda line: has_capped and f"{line.capped:,}",
        "First (95%)": first_places,
        "Score": lambda line: None if line.mean_score is None else f"{line.mean_score:z.1f}",
        "Faults": lambda line: table.game and f"{line.faults:,}",
        "Per move": lambda line: line.group and duration(table.ms_per_move.get(line.bot)),
    }
    if table.decided_by == "score":
        del columns["Score"]
    if table.bracket is not None:  # Ratings from a few matches would only mislead.
        kept = {name: columns[name] for name in ("Games", "Repeats", "Wins", "Ties", "Faults")}
        columns = {"Bot": columns["Bot"], "Seed": lambda line: line.seed, **kept}
    cells = {name: [str(cell(line) or "") for line in lines] for name, cell in columns.items()}
    shown = {"#": list(map(place, lines))}
    shown |= {name: column for name, column in cells.items() if any(column)}
    return Grid(heading(table), list(shown), [list(row) for row in zip(*shown.values())])


def grids(table: TournamentStandings) -> Iterator[Grid]:
    if table.standings or table.bracket is None:
        yield _standings(table)
    if table.bracket is not None:
        return
    names = list(table.head_to_head)[:WIDEST]
    if names:
        top = f", top {WIDEST}" if len(table.head_to_head) > WIDEST else ""
        shares = [[table.head_to_head[a].get(b) for b in names] for a in names]
        places = [place(line) for line in table.standings[: len(names)]]
        yield Grid(
            f"Head to head{top}: % of games in which the row finishes ahead of the column",
            ["#", "Bot", *places],
            [
                [places[i], name, *("." if s is None else str(percent(s)) for s in shares[i])]
                for i, name in enumerate(names)
            ],
        )
    if table.seats:
        yield Grid(
            "Seats: seat 0 starts, and 50% is no advantage",
            ["Seat", "Wins", "Finishes ahead", "95% interval"],
            [
                [str(s.seat), f"{s.wins:.1%}", f"{s.share:.1%}", f"{s.low:.1%} to {s.high:.1%}"]
                for s in table.seats
            ],
            left=1,
        )


def remarks(table: TournamentStandings) -> Iterator[str]:
    first = {cause.bot: cause for cause in reversed(table.causes)}
    for line in table.standings:
        cause = first.get(line.bot)
        if line.reason:
            where = f" (game {cause.first})" if cause else ""
            yield f"{line.bot} is unrated: {line.reason}{where}"
        elif cause:
            faults = count(line.faults, "fault")
            where = f"The first, in game {cause.first}"
            yield f"{line.bot} has {faults}. {where}: {cause.first_message}"
    if not table.standings and table.bracket is None:
        yield "No bot has entered yet."
    yield from table.notes

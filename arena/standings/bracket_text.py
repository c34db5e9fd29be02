"""This module draws a knockout's bracket in plain text."""

from rich.cells import cell_len

from arena.standings.lines import BracketMatch, TournamentStandings
from arena.text import printable, shorten
from arena.tournament.bracket import count_rounds, round_name

_LONGEST_NAME = 24
_UNKNOWN = BracketMatch(["?", "?"], [], None, [], False)


def _sides(match: BracketMatch, seeds: dict[str, int], with_seeds: bool) -> list[tuple[str, str]]:
    """Return the name and the wins of each side."""
    sides = [
        (
            f"({seeds[bot]}) " * with_seeds + printable(shorten(bot, _LONGEST_NAME)),
            match.score_of(at),
        )
        for at, bot in enumerate(match.bots)
    ]
    return [*sides, ("bye", "")][:2]


def _column(sides: list[tuple[str, str]], number: int, title: str, height: int) -> list[str]:
    """Return the lines of one round, in which each two sides are joined to the row between them."""
    width = max(len(title), *(cell_len(name) + len(wins) + 1 for name, wins in sides))
    lines, step = [" " * (width + 5)] * height, 2 ** (number + 1)
    for at, (name, wins) in enumerate(sides):
        row, text = (
            step // 2 - 1 + at * step,
            name + " " * (width - cell_len(name) - len(wins)) + wins,
        )
        lines[row] = f"{text} -+  "
        for between in range(row + 1, row + step) if at % 2 == 0 else ():
            lines[between] = " " * (width + 2) + ("+- " if between == row + step // 2 else "|  ")
    return [title.ljust(width + 5), *lines]


def drawn(table: TournamentStandings) -> str:
    """Return the bracket as a tree that grows to the right, or "" if it has not been seeded."""
    if not table.bracket:
        return ""
    seeds = {line.bot: line.seed for line in table.standings if line.seed}
    rounds, columns = count_rounds(len(seeds)), []
    height, winner = 2 ** (rounds + 1) - 1, None
    for number in range(rounds):
        begun = table.bracket[number] if number < len(table.bracket) else ()
        matches = [match for match in begun if not match.third_place]
        matches = matches or [_UNKNOWN] * 2 ** (rounds - number - 1)
        sides = [side for match in matches for side in _sides(match, seeds, number == 0)]
        columns.append(_column(sides, number, round_name(number, len(seeds)), height))
        winner = matches[0].through
    last = ["Winner", *[""] * height]
    last[1 + height // 2] = printable(winner or "?")
    lines = ["".join(parts).rstrip() for parts in zip(*columns, last)]
    for match in table.bracket[-1]:
        if match.third_place:
            (one, wins), (other, others_wins) = _sides(match, seeds, False)
            result = f", and {printable(match.through)} is third" if match.through else ""
            lines += "", f"For third place: {one} {wins or 0}, {other} {others_wins or 0}{result}."
    return "\n".join(lines)

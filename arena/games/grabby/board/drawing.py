"""This module draws Grabby's table for the terminal, and counts hits and dials."""

from collections.abc import Iterator

from arena.games.grabby.rules import Bets, GrabbyState
from arena.games.interface import History, Piece, Row
from arena.games.state import OVER


def _lid(bets: Bets, players_in: int, total: int | None) -> tuple[Piece, ...]:
    owner = {hole: seat for seat, holes in enumerate(bets) for hole in holes}
    return tuple(
        Piece("hole", str(hole), "sum" if hole == total else "", owner.get(hole))
        for hole in range(3 * players_in + 1)
    )


def _player(state: GrabbyState, seat: int, viewer: int | None) -> Row:
    if not state.buttons[seat]:
        return Row("out", (), seat)
    dial = state.dials[seat]
    hidden = viewer not in (None, seat) and state.phase != "remove"
    pieces = [Piece("dial", "" if dial is None else "?" if hidden else str(dial), seat=seat)]
    left, placed = state.buttons[seat], len(state.bets[seat])
    pieces += [Piece("button", "", "", seat, n >= left - placed) for n in range(min(left, 12))]
    if seat == state.token:
        pieces.append(Piece("text", "token"))
    return Row(f"{left} button{'s' * (left != 1)}", tuple(pieces), seat)


def draw(state: GrabbyState, viewer: int | None) -> list[Row]:
    rows = [_player(state, seat, viewer) for seat in range(len(state.buttons))]
    if state.seat != OVER:
        total = sum(filter(None, state.dials)) if state.phase == "remove" else None
        rows.insert(0, Row(f"Round {state.round + 1}", _lid(state.bets, len(state.order), total)))
    if state.last:
        dials = {seat: dial for seat, dial in enumerate(state.last.dials) if dial is not None}
        shown = tuple(Piece("dial", str(dial), seat=seat) for seat, dial in dials.items())
        rows.append(Row("Last dials", shown))
        rows.append(Row("Last bets", _lid(state.last.bets, len(dials), sum(dials.values()))))
    return rows


def figures(history: History) -> Iterator[tuple[int, str, bool]]:
    hitter: dict[int, int] = {}
    dials: list[tuple[int, int, int]] = []
    for state, step in history:
        if state.phase == "remove":
            hitter[state.round] = step.seat
        elif state.phase == "dial":
            dials.append((state.round, step.seat, step.move.number))
    for round, seat, dial in dials:
        yield seat, "Rounds hit", hitter.get(round) == seat
        for number in range(4):
            yield seat, f"Dial {number}", dial == number

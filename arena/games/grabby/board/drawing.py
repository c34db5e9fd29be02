"""This module draws Grabby's table, puts its steps into words, and counts hits and dials."""

from collections.abc import Iterator

from arena.games.grabby.moves import Move
from arena.games.grabby.rules import Bets, GrabbyState, View
from arena.games.interface import History, Piece, Row, Scene
from arena.games.state import OVER, Step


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


def _losers(before: GrabbyState, after: GrabbyState) -> list[int]:
    return [seat for seat in before.order if after.buttons[seat] < before.buttons[seat]]


def scene(before: GrabbyState, step: Step, after: GrabbyState, viewer: int | None) -> Scene:
    is_over = after.round > before.round
    if not after.last or not (is_over or after.phase == "remove"):
        return Scene(draw(after, viewer))
    shown = before.copy()
    shown.phase, shown.dials, shown.bets = "remove", list(after.last.dials), after.last.bets
    shown.token, shown.last = after.token, None
    rows, total = draw(shown, viewer), sum(filter(None, shown.dials))
    rows[0] = rows[0]._replace(label=f"{rows[0].label}: the sum is {total}")
    marked = [(0, total)]
    for seat in _losers(before, after):
        row, loss = rows[1 + seat], "loses a button" if after.buttons[seat] else "is out"
        buttons_left = _player(after, seat, viewer).label
        rows[1 + seat] = Row(buttons_left, (*row.pieces, Piece("text", loss)), seat)
        marked.append((1 + seat, len(row.pieces)))
    event = "Hit" if not is_over else "" if before.phase == "remove" else "Miss"
    return Scene(rows, is_over, event, marked)


def narrate(before: GrabbyState, step: Step, viewer: int | None) -> tuple[int, str]:
    if before.phase == "dial" and viewer not in (None, step.seat):
        return step.seat, "dials in secret"
    state = before.copy()
    state.apply(step.move)
    sentences = [f"plays {step.move}"]
    if state.last and state.last is not before.last:
        result = f"a hit for seat {state.token}" if state.phase == "remove" else "a miss"
        sentences.append(f"The dials add up to {sum(filter(None, state.last.dials))}: {result}")
    for seat in _losers(before, state):
        sentences.append(f"Seat {seat} loses {'a' if state.buttons[seat] else 'the last'} button")
    return step.seat, ". ".join(sentences)


def label(view: View, move: Move) -> str:
    return f"Take a button from seat {move.number}" if move.action == "remove" else move.title()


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

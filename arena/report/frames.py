"""This module turns a stored game into drawings and captions, as text."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from rich.cells import cell_len

from arena.games import Piece, Row, State
from arena.games.interface import Goal
from arena.store.games import StoredGame
from arena.store.records import SeatFault
from arena.text import printable


class Frame(NamedTuple):
    """A Frame is a game after `step` steps. Its state is valid only until the next frame."""

    step: int
    state: State
    seat: int | None
    caption: str
    faults: list[SeatFault]
    """These are the faults of the move that is due next."""
    by_stand_in: bool
    """This says whether a stand-in made the step, for a bot that had failed."""


def frames(stored: StoredGame, first: int = 0) -> Iterator[Frame]:
    """Yield a game's frames from step `first` on, without drawing the earlier steps."""
    state = stored.start()
    steps = stored.steps(state)
    deque(islice(steps, max(0, first - 1)), maxlen=0)
    before = state.copy()
    for number, step in enumerate(steps if first else chain([None], steps), first):
        seat, caption = stored.game.narrate(before, step, None) if step else (None, "Start")
        caption += " (at random)" * (seat is not None and number <= stored.opening_steps)
        faults = [fault for fault in stored.record.faults if fault.step == number]
        is_stand_in = seat is not None and stored.by_stand_in(seat, number - 1)
        yield Frame(number, state, seat, caption, faults, is_stand_in)
        before = state.copy()


def _piece(piece: Piece) -> str:
    text = piece.text + piece.note
    match piece.shape:
        case "tile" if not text:
            return " . "
        case "tile" | "die":
            return f"({text})" if piece.faint else f"[{text}]"
        case "hole":
            owner = "" if piece.seat is None else f":s{piece.seat}"
            mark = "*" if piece.note else ""
            return f"[{piece.text}{owner}{mark}]"
        case "cell":
            return text or "."
        case "button":
            return "." if piece.faint else "o"
        case "dial":
            return f"<{text or ' '}>"
    return text


def drawn(rows: Sequence[Row], names: Sequence[str], width: int = 79) -> str:
    """Return the rows of a drawing as lines of text."""
    labels = [
        printable(row.label if row.seat is None else f"s{row.seat} {names[row.seat]}: {row.label}")
        for row in rows
    ]
    indent = max(map(cell_len, labels), default=0) + 3
    lines = []
    for label, row in zip(labels, rows):
        lines.append(f"  {label}" + " " * (indent - 2 - cell_len(label)))
        for piece in row.pieces:
            if piece.shape == "lines":
                first, *rest = map(printable, piece.text.split("\n"))
                lines[-1] += f" {first}"
                lines += (" " * (indent + 1) + line for line in rest)
                continue
            text = printable(_piece(piece))
            if cell_len(lines[-1]) > max(indent + 30, width - len(text) - 1):
                lines.append(" " * indent)
            lines[-1] += f" {text}"
    return "\n".join(line.rstrip() for line in lines)


def position(stored: StoredGame, step: int, seat: int) -> str:
    """Return the position after `step` steps as text, as the seat saw it."""
    state = next(frames(stored, step)).state
    return drawn(stored.game.draw(state, seat), stored.players)


def told(seat: int | None, caption: str, names: Sequence[str], by_stand_in: bool = False) -> str:
    """Return a step's caption, with its player in front and with names in place of seats."""
    named = dict(enumerate(names))
    caption = re.sub(r"\b[Ss]eat (\d+)\b", lambda at: named.get(int(at[1]), at[0]), caption)
    who = "" if seat is None else f"{'A stand-in for ' * by_stand_in}{names[seat]} "
    return printable(who + caption)


def percentages(chances: Sequence[float], goal: Goal) -> list[int]:
    """Return chances in whole percent. Chances to win keep their sum, which is usually 100."""
    whole = [round(100 * chance) for chance in chances]
    if goal == "first" and (missing := round(100 * sum(chances)) - sum(whole)):
        sign = 1 if missing > 0 else -1
        seats = sorted(range(len(whole)), key=lambda at: sign * (whole[at] - 100 * chances[at]))
        for seat in seats[: abs(missing)]:
            whole[seat] += sign
    return whole


def result(names: Sequence[str], ranks: Sequence[int], scores: Sequence[float]) -> str:
    order = sorted(range(len(names)), key=ranks.__getitem__)
    return printable(", ".join(f"{ranks[s]}. {names[s]} ({scores[s]:g})" for s in order))

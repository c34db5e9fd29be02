"""This module puts Grabby's moves, steps and results into words."""

from arena.games.grabby.moves import Move
from arena.games.grabby.rules import GrabbyState, View
from arena.games.state import Step
from arena.games.wording import listed


def losers(before: GrabbyState, after: GrabbyState) -> list[int]:
    """Return the seats that lost a button between two states."""
    return [seat for seat, left in enumerate(after.buttons) if left < before.buttons[seat]]


def label(view: View, move: Move) -> str:
    match move.action, view.phase:
        case "dial", _:
            return f"Turn the dial to {move.number}"
        case "bet", "first":
            return f"Bet on {move.number}"
        case "bet", _:
            return f"Place a second bet on {move.number}"
        case "remove", _:
            return f"Take a button from seat {move.number}"
    return "Spare everyone" if view.phase == "remove" else "Place no second bet"


def _deed(before: GrabbyState, move: Move) -> str:
    match move.action:
        case "dial":
            return f"turns the dial to {move.number}"
        case "bet":
            return f"puts a button into hole {move.number}"
        case "remove":
            return f"takes a button from seat {move.number}"
    return "spares everyone" if before.phase == "remove" else "places no second bet"


def narrate(before: GrabbyState, step: Step, viewer: int | None) -> tuple[int, str]:
    if before.phase == "dial" and viewer not in (None, step.seat):
        return step.seat, "dials in secret"
    after = before.copy()
    after.apply(step.move)
    sentences, lost = [f"{_deed(before, step.move)} ({step.move})"], losers(before, after)
    if after.last and after.last is not before.last:
        dials = [dial for dial in after.last.dials if dial is not None]
        total = f"The dials show {' + '.join(map(str, dials))} = {sum(dials)}"
        if after.phase == "remove":
            sentences += total, f"Seat {after.token} hits the sum and gets the token"
        else:
            sentences += f"{total}, a miss", f"Seat {after.token} is nearest and gets the token"
            sentences += (f"Seat {seat} is too far and loses a button" for seat in lost)
    sentences += (f"Seat {seat} is out" for seat in lost if not after.buttons[seat])
    return step.seat, ". ".join(sentences)


def tie_break(state: GrabbyState) -> str:
    sentences = []
    if state.stopped_at_cap():
        sentences.append(f"Round {state.round} was the last, so the buttons that are left decide.")
    out = [(round, seat) for seat, round in enumerate(state.out_in) if round >= 0]
    if len({round for round, _ in out}) > 1:
        ends = [f"seat {seat} in round {round + 1}" for round, seat in sorted(out, reverse=True)]
        sentences.append(f"Whoever went out later ranks higher: {listed(ends)}.")
    elif len(out) > 1:
        seats = listed([f"seat {seat}" for _, seat in out]).capitalize()
        sentences.append(f"{seats} went out in the same round.")
    return " ".join(sentences)

"""`arena replay` prints a stored game move by move, and can ask its bots again."""

import bdb
from typing import Any

from arena.authoring.played_code import PlayedCode
from arena.coach.decisions import MISTAKE, chances, decisions, goal_of
from arena.errors import InputError, suggestion
from arena.execution.game_in_progress import start_again
from arena.games.interface import AIMS
from arena.players.seated_bot import SeatedBot
from arena.report import frames
from arena.store.games import StoredGame
from arena.text import printable, printable_lines


class SecondOpinion:
    """A SecondOpinion is a bot of a stored game that is asked again, with the seed that it had."""

    def __init__(self, stored: StoredGame, seat: int, code: PlayedCode) -> None:
        self._name = stored.players[seat]
        player = code.started_here(stored.entries[seat], stored.tournament)
        self._bot = SeatedBot(player, start_again(stored).bot_seeds[seat])
        self._explanations: dict[str, str] = {}
        """This keeps the words for each fault, since a player gives a traceback only once."""

    def ask(self, view: Any) -> str:
        """Return in words what the bot does at this view."""
        answer = self._bot.choose(view)
        if isinstance(answer, int):
            return printable(f"{self._name} now answers {view.moves[answer]!r}")
        if answer.exception == bdb.BdbQuit.__name__:  # The author has left the debugger.
            raise SystemExit
        words = self._explanations.setdefault(answer.summary, answer.traceback or answer.message)
        return printable_lines(f"{self._name} now fails:\n{words}")


def _to_ask(stored: StoredGame, name: str | None, code: PlayedCode) -> dict[int, SecondOpinion]:
    """Return the bots to ask again, by seat.

    Without a name, they are those that had a fault, or else those that are not bundled, or all.
    """
    if name is not None and name not in stored.players:
        raise InputError(f'--bot: "{name}" is not in this game.{suggestion(name, stored.players)}')
    python = [s for s, entry in enumerate(stored.entries) if entry.kind != "command"]
    seats = (
        [seat for seat, bot in enumerate(stored.players) if bot == name]
        or [fault.seat for fault in stored.record.faults]
        or [seat for seat in python if stored.entries[seat].submission != "bundled"]
        or python
    )
    return {seat: SecondOpinion(stored, seat, code) for seat in seats}


def review(stored: StoredGame, step: int | None, code: PlayedCode | None, bot: str | None) -> None:
    """Print a stored game, or only one `step` of it. With `code`, its bots are asked again."""
    names = stored.players
    last = sum(1 for _ in stored.steps(stored.start()))
    if step is not None and step > last:
        raise InputError(f"--step: this game has {last} steps. Choose one from 0 to {last}.")
    asked = _to_ask(stored, bot, code) if code else {}
    print(printable(f"Game {stored.id} of {stored.tournament.name}: {', '.join(names)}"))
    print(f"Permanent id: {stored.permanent_id}")
    moves, goal = decisions(stored), goal_of(stored)
    made, due = None, next(moves, None)
    for frame, by_seat in zip(frames.frames(stored), chances(stored)):
        if due and due.step < frame.step:
            made, due = due, next(moves, None)
        is_shown = step in (None, frame.step)
        if is_shown:
            words = frames.told(frame.seat, frame.caption, names, frame.by_stand_in)
            print(f"\n{frame.step}. {words}")
            if made and made.step == frame.step - 1 and made.price and made.price.cost >= MISTAKE:
                print(printable(f"Mistake: {made.price.words()}"))
            print(frames.drawn(stored.game.draw(frame.state, None), names))
            if by_seat and not any(fault.step <= frame.step for fault in stored.record.faults):
                whole = frames.percentages(by_seat, goal)
                told = ", ".join(f"{name} {chance}%" for name, chance in zip(names, whole))
                print(printable(f"Chance {AIMS[goal]}: {told}"))
        if due and due.step == frame.step == step:
            verdict = f": {due.price.words()}" if due.price and due.price.cost else "."
            print(printable(f"Next, {names[due.state.seat]} plays {due.move}{verdict}"))
        # Earlier moves are asked for too, so that the bot's memory and its rng are as they were.
        if frame.state.seat in asked:
            answer = asked[frame.state.seat].ask(frame.state.view())
            if is_shown:
                print(answer)
        for seat, _, fault in frame.faults:
            asked.pop(seat, None)
            if is_shown:
                print(printable(f"Fault of {names[seat]} ({fault.kind}):"), fault.explanation)
                if fault.traceback:
                    print(printable_lines(fault.traceback))
        if frame.step == step:
            return
    print(f"\nResult: {frames.result(names, stored.ranks, stored.scores)}")

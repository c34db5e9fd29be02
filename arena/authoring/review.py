"""A stored game move by move, and asking its bots again."""

import bdb
from typing import Any

from arena.authoring.played_code import PlayedCode
from arena.coach.decisions import MISTAKE, chances, decisions, goal_of
from arena.config.schema import Setting
from arena.errors import InputError
from arena.execution import seeds
from arena.games import State
from arena.games.interface import AIMS
from arena.players.loaded_bot import LoadedBot
from arena.report import frames
from arena.store.games import StoredGame
from arena.submissions.blame import explain
from arena.submissions.errors import LoadError
from arena.text import printable, printable_lines


class SecondOpinion:
    """A bot of the game, with the seed that it had then."""

    def __init__(self, stored: StoredGame, seat: int, code: PlayedCode) -> None:
        own = stored.tournament
        self._name = stored.players[seat]
        try:
            spec = code.of(stored.entries[seat], own.game)
            self._loaded = LoadedBot(spec, Setting(own.game, own.players, own.rules))
        except LoadError as error:
            raise InputError(str(error)) from None
        self._root = spec.source.path
        rotation = 0 if own.is_comparison else stored.record.number % own.players
        self._seed = seeds.bot_seed(stored.record.seed, rotation, seat)
        self._bot: Any = None

    def ask(self, state: State) -> str:
        try:
            with self._loaded.namespace:
                self._bot = self._bot or self._loaded.new_bot(self._seed)
                return printable(f"{self._name} now answers {self._bot.move(state.view())!r}")
        except bdb.BdbQuit:
            raise SystemExit from None
        except (Exception, SystemExit) as error:
            return printable_lines(
                f"{self._name} now fails:\n{explain(error, self._root).traceback}"
            )


def _to_ask(stored: StoredGame, name: str | None, code: PlayedCode) -> dict[int, SecondOpinion]:
    """The bot named, or else those with a fault, or else those that are not bundled, or all."""
    if name is not None and name not in stored.players:
        raise InputError(f'"{name}" is not in this game. Its bots: {", ".join(stored.players)}.')
    python = [s for s, entry in enumerate(stored.entries) if entry.kind != "command"]
    seats = (
        [seat for seat, bot in enumerate(stored.players) if bot == name]
        or [fault.seat for fault in stored.record.faults]
        or [seat for seat in python if stored.entries[seat].submission != "bundled"]
        or python
    )
    return {seat: SecondOpinion(stored, seat, code) for seat in seats}


def review(stored: StoredGame, step: int | None, code: PlayedCode | None, bot: str | None) -> None:
    """With `code`, its bots are asked again."""
    names = stored.players
    last = sum(1 for _ in stored.steps(stored.start()))
    if step is not None and step > last:
        raise InputError(f"--step: this game has {last} steps.")
    asked = _to_ask(stored, bot, code) if code else {}
    print(printable(f"Game {stored.id} of {stored.tournament.name}: {', '.join(names)}"))
    print(f"Permanent id: {stored.permanent_id}")
    moves, aim = decisions(stored), AIMS[goal_of(stored)]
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
            if by_seat and not any(own.step <= frame.step for own in stored.record.faults):
                told = ", ".join(f"{name} {chance:.0%}" for name, chance in zip(names, by_seat))
                print(printable(f"Chance {aim}: {told}"))
        if due and due.step == frame.step == step:
            verdict = f": {due.price.words()}" if due.price and due.price.cost else "."
            print(printable(f"Next, {names[due.state.seat]} plays {due.move}{verdict}"))
        # Earlier moves are asked for too, so that the bot's memory and its rng are as they were.
        if frame.state.seat in asked:
            answer = asked[frame.state.seat].ask(frame.state)
            if is_shown:
                print(answer)
        for seat, _, fault in frame.faults:
            asked.pop(seat, None)
            if is_shown:
                print(printable(f"Fault of {names[seat]} ({fault.kind}): {fault.message}"))
                if fault.traceback:
                    print(printable_lines(fault.traceback))
        if frame.step == step:
            return
    print(f"\nResult: {frames.result(names, stored.ranks, stored.scores)}")

"""A stored game move by move, and asking its bots again."""

import bdb
import sys
from pathlib import Path
from typing import Any

from arena.config.schema import Setting
from arena.entries.field import entry_of
from arena.errors import InputError
from arena.execution import seeds
from arena.games import State
from arena.players.loaded_bot import LoadedBot
from arena.players.player import BotSpec
from arena.report import frames
from arena.store.games import StoredGame
from arena.store.records import Entry
from arena.submissions.blame import explain
from arena.submissions.sources import LoadError, Source, installed_sources
from arena.text import printable, printable_lines


def _source(entry: Entry) -> Source:
    if entry.kind == "python" and Path(entry.place).exists():
        return Source("python", entry.submission, Path(entry.place)).sealed()
    for source in installed_sources():
        if entry.kind == "installed" and source.entry_point == entry.place:
            return source.sealed()
    if entry.kind == "command":
        raise InputError(
            f'"{entry.name}" is a program of its own, so it cannot run in this process.'
        )
    raise InputError(f'The code of "{entry.name}" is no longer where the run found it.')


class SecondOpinion:
    """A bot of the game, with the seed that it had then and its code as it is now."""

    def __init__(self, stored: StoredGame, seat: int, entry: Entry) -> None:
        own = stored.tournament
        self._name = entry.name
        try:
            spec = BotSpec(entry.name, _source(entry), entry.offer, entry.params)
            self._loaded = LoadedBot(spec, Setting(own.game, own.players, own.rules))
        except LoadError as error:
            raise InputError(str(error)) from None
        if entry_of(spec).fingerprint != entry.fingerprint:
            print(printable(f"{entry.name} has changed since this game."), file=sys.stderr)
        self._root = spec.source.path
        self._seed = seeds.bot_seed(stored.record.seed, stored.record.number % own.players, seat)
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


def _to_ask(stored: StoredGame, name: str | None) -> dict[int, SecondOpinion]:
    """The bot named, or else those with a fault, or else those that are not bundled, or all."""
    entries = {entry.name: entry for entry in stored.tournament.entries}
    if name is not None and name not in stored.players:
        raise InputError(f'"{name}" is not in this game. Its bots: {", ".join(stored.players)}.')
    python = [s for s, bot in enumerate(stored.players) if entries[bot].kind != "command"]
    seats = (
        [seat for seat, bot in enumerate(stored.players) if bot == name]
        or [fault.seat for fault in stored.record.faults]
        or [seat for seat in python if entries[stored.players[seat]].submission != "bundled"]
        or python
    )
    return {seat: SecondOpinion(stored, seat, entries[stored.players[seat]]) for seat in seats}


def review(stored: StoredGame, step: int | None, debug: bool, bot: str | None) -> None:
    names = stored.players
    last = sum(1 for _ in stored.steps(stored.start()))
    if step is not None and step > last:
        raise InputError(f"--step: this game has {last} steps.")
    asked = _to_ask(stored, bot) if debug else {}
    print(printable(f"Game {stored.id} of {stored.tournament.name}: {', '.join(names)}"))
    for frame in frames.frames(stored):
        is_shown = step in (None, frame.step)
        if is_shown:
            print(f"\n{frame.step}. {frames.told(frame.seat, frame.caption, names)}")
            print(frames.drawn(stored.game.draw(frame.state, None), names))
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

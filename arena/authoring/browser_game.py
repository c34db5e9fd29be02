"""This module plays one person's game for the browser. Each bot is confined in a process."""

import contextlib
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from arena.authoring.human_game import HumanGame, TakenStep
from arena.authoring.played_code import PlayedCode
from arena.coach.analysis import analyse
from arena.coach.decisions import judge_of
from arena.config.arguments import NOWHERE
from arena.config.schema import Setting
from arena.errors import ArenaError, InputError
from arena.games import BoardStep
from arena.players.player import BotSpec
from arena.plugins.installed import find_game
from arena.report.boards import board_of, for_browser
from arena.report.replays import MOST_FRAMES, Replays
from arena.session import Session
from arena.store.games import StoredGame
from arena.store.publicity import public_fault
from arena.store.reader import reading
from arena.submissions.errors import LoadError
from arena.text import printable

SECONDS_AT_A_TIME = 1.0
"""The bots play for about this long in one request. The page then sends another."""


class OpponentChoice(NamedTuple):
    """An OpponentChoice is a bot that a visitor can play, with the name that is shown for it."""

    name: str
    entry: tuple[str, str | None] | None = None
    """This is its seed name and fingerprint in the tournament, or None for a bundled bot."""


class GameRequest(NamedTuple):
    """A GameRequest says what a visitor wants to play, against whom, and in which seat."""

    tournament: str
    setting: Setting
    opponents: Sequence[OpponentChoice]
    seat: int


class BrowserGame:
    """A BrowserGame plays a HumanGame, and returns the data that the page draws."""

    def __init__(self, folder: Path, request: GameRequest) -> None:
        self._folder, self._request = folder, request
        self._exits = contextlib.ExitStack()

    def _spec(self, session: Session, opponent: OpponentChoice) -> BotSpec:
        if opponent.entry is None:
            game = find_game(self._request.setting.game)
            return session.enter(session.catalog.named(game, opponent.name, NOWHERE), opponent.name)
        with reading(self._folder) as run:
            tournament = run.only(self._request.tournament)[0].tournament
            for entry in tournament.entries:
                if (entry.seed_name, entry.fingerprint) == opponent.entry:
                    spec = PlayedCode(run, session, False, len).spec_of(entry, tournament)
                    return replace(spec, name=opponent.name)
        raise InputError("The bot has changed since the page was loaded.")

    def open(self) -> None:
        _, setting, opponents, seat = self._request
        session = self._exits.enter_context(Session(hide=[self._folder.resolve()]))
        try:
            specs = {choice: self._spec(session, choice) for choice in dict.fromkeys(opponents)}
        except (ArenaError, LoadError):  # Their messages may hold a path or a real name.
            raise InputError("That bot cannot play here at the moment. Choose another.") from None
        bots = [specs[choice] for choice in opponents]
        self._human = HumanGame(session, setting, bots, seat, isolated=True)
        self._exits.callback(self._human.close)
        self._board = board_of(self._human.game)
        start = self._board.position(self._human.state, seat)
        self._frames = [for_browser(BoardStep(None, True, start))]

    def _add_frame(self, taken: TakenStep) -> None:
        human = self._human
        step = self._board.step(taken.before, taken.step, human.state, human.seat)
        by_stand_in = any(fault.seat == step.seat for fault in human.in_progress.faults)
        self._frames.append(for_browser(step, by_stand_in))
        del self._frames[:-MOST_FRAMES]

    def play(self, move: str | None, step: int | None) -> dict[str, Any]:
        """Make the person's move, if any, and then let the bots play for a while.

        `step` is the number of steps that the page has seen, so a move is never made twice.
        """
        human, until = self._human, time.monotonic() + SECONDS_AT_A_TIME
        game = human.in_progress
        if move is not None:
            if not (human.is_mine and step == game.steps and move in human.state.moves):
                raise InputError("You cannot make that move now. Load the page again.")
            self._add_frame(human.play(move))
        while not (game.ending or human.is_mine) and time.monotonic() < until:
            self._add_frame(human.go_on())
        return self._reviewed() if game.ending else self._so_far()

    def hint(self) -> dict[str, Any]:
        return {"hint": self._human.hint() if self._human.is_mine else None}

    def _so_far(self) -> dict[str, Any]:
        """Return the unfinished game, with only what the person's seat may know."""
        human, steps = self._human, self._human.in_progress.steps
        moves = human.state.moves if human.is_mine else ()
        view = human.state.view() if moves else None
        faults = human.in_progress.faults
        game = {
            "players": list(map(printable, human.names)),
            "game": human.game.name,
            "rules": self._request.setting.rules,
            "you": human.seat,
            "faults": [(seat, at, public_fault(fault, True).message) for seat, at, fault in faults],
            "steps": steps,
            "first": steps + 1 - len(self._frames),
            "frames": list(self._frames),
            "chances": [],
            "mistakes": {},
        }
        offer = self._board.offer(view) if moves else None
        return {"game": game, "moves": list(map(str, moves)), "offer": offer}

    def _reviewed(self) -> dict[str, Any]:
        """Return the finished game with nothing hidden, and an analysis of the person's moves."""
        human, replays = self._human, Replays()
        self._exits.close()
        record = human.in_progress.record()
        faults = tuple(f._replace(fault=public_fault(f.fault, True)) for f in record.faults)
        record = record._replace(faults=faults)
        game = StoredGame.unstored(self._request.setting, "", human.speakers, record)
        replays.add(game, human.in_progress.steps)
        analysis = analyse("", [(game, human.seat)]) if judge_of(game) else None
        review = {"analysis": analysis, "rank": game.ranks[human.seat], "ranks": game.ranks}
        return {"game": replays.games[""], "review": review}

    def close(self) -> None:
        self._exits.close()

"""This module plays one person's game for the browser. Each bot is confined in a process."""

import contextlib
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from arena.authoring.human_game import HumanGame, TakenStep
from arena.authoring.played_code import PlayedCode
from arena.config.arguments import NOWHERE
from arena.config.schema import Setting
from arena.errors import ArenaError, InputError
from arena.games import CHANCE, BoardStep
from arena.players.player import BotSpec
from arena.plugins.game_files import GameFile
from arena.plugins.installed import find_game
from arena.report.boards import board_of, for_browser
from arena.report.replays import Replays
from arena.session import Session
from arena.store.games import StoredGame
from arena.store.publicity import public_fault
from arena.store.reader import reading
from arena.submissions.errors import LoadError
from arena.text import printable

SECONDS_AT_A_TIME = 1.0
"""The bots play for about this long in one request. The page then sends another."""
STEPS_AT_A_TIME = 200
"""One request plays at most this many steps, so that a page is never far behind its game."""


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
    game_files: tuple[GameFile, ...] = ()
    """These become known to the game's process with the request."""


class Progress(NamedTuple):
    """Progress is what a call has added to a game, with only what the person's seat may know."""

    frames: list[Any]
    status: dict[str, Any]
    """This says how the game stands after those frames. `protocol.js` describes it."""


class BrowserGame:
    """A BrowserGame plays a HumanGame, and returns the data that the page draws."""

    def __init__(self, folder: Path, request: GameRequest) -> None:
        self._folder, self._request = folder, request
        self._exits = contextlib.ExitStack()
        self._hinted: list[int] = []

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

    def open(self) -> Progress:
        """Seat the players, and return the game's start."""
        _, setting, opponents, seat, _ = self._request
        session = self._exits.enter_context(Session(hide=[self._folder.resolve()]))
        try:
            specs = {choice: self._spec(session, choice) for choice in dict.fromkeys(opponents)}
        except (ArenaError, LoadError):  # Their messages may hold a path or a real name.
            raise InputError("That bot cannot play here at the moment. Choose another.") from None
        bots = [specs[choice] for choice in opponents]
        self._human = HumanGame(session, setting, bots, seat, "You", isolated=True)
        self._exits.callback(self._human.close)
        self._board = board_of(self._human.game)
        start = self._board.position(self._human.state, seat)
        return Progress([for_browser(BoardStep(None, True, start))], self._status())

    def _frame(self, taken: TakenStep) -> list[Any]:
        human = self._human
        step = self._board.step(taken.before, taken.step, human.state, human.seat)
        return for_browser(step, any(f.seat == step.seat for f in human.in_progress.faults))

    def move(self, move: str) -> Progress:
        """Make the person's move and the chance steps that follow, without waiting for any bot."""
        human = self._human
        if not (human.is_mine and move in human.state.moves):
            raise InputError("That move is not possible here.")
        if move == human.hint():
            self._hinted.append(human.in_progress.steps)
        frames = [self._frame(human.play(move))]
        while human.state.seat == CHANCE:
            frames.append(self._frame(human.go_on()))
        return self._progress(frames)

    def go_on(self) -> Progress:
        """Let the bots play for a while, or until the person is to move."""
        human, until = self._human, time.monotonic() + SECONDS_AT_A_TIME
        frames: list[Any] = []
        while not (human.in_progress.ending or human.is_mine):
            frames.append(self._frame(human.go_on()))
            if len(frames) >= STEPS_AT_A_TIME or time.monotonic() > until:
                break
        return self._progress(frames)

    def _progress(self, frames: list[Any]) -> Progress:
        status = self._status()
        if self._human.in_progress.ending:
            status["result"] = self._result()
            self._exits.close()
        elif self._human.is_mine:
            status["offer"] = self._offer()
        return Progress(frames, status)

    def _status(self) -> dict[str, Any]:
        human, game = self._human, self._human.in_progress
        faults = [(seat, at, public_fault(fault, True).message) for seat, at, fault in game.faults]
        return {
            "players": list(map(printable, human.names)),
            "steps": game.steps,
            "due": human.state.seat if human.state.seat >= 0 else None,
            "faults": faults,
            "offer": None,
            "result": None,
        }

    def _offer(self) -> dict[str, Any]:
        """Return the person's moves. The hint comes with them, since it is always worked out."""
        human = self._human
        view, hint = human.state.view(), human.hint()
        return {
            "moves": list(map(str, human.state.moves)),
            "details": self._board.offer(view),
            "hint": hint and (str(hint), printable(human.game.label(view, hint))),
        }

    def _result(self) -> dict[str, Any]:
        game = self._human.in_progress
        ranks, scores = list(game.ranks()), list(game.state.scores())
        at_fault = {fault.seat for fault in game.faults}
        others = [score for seat, score in enumerate(scores) if seat not in at_fault]
        # After a fault, a tie-break matters only if it lies between players without one.
        matters = not at_fault or len(set(others)) < len(others)
        return {
            "ranks": ranks,
            "scores": scores,
            "capped": game.ending == "cap",
            "tie_break": printable(self._board.tie_break(game.state)) if matters else "",
        }

    def review(self) -> dict[str, Any]:
        """Return the replay of the finished game, with nothing hidden."""
        human, replays = self._human, Replays()
        if not human.in_progress.ending:
            raise InputError("The game is not over yet.")
        record = human.in_progress.record()
        faults = tuple(f._replace(fault=public_fault(f.fault, True)) for f in record.faults)
        record = record._replace(faults=faults)
        game = StoredGame.unstored(self._request.setting, "", human.names, record)
        replays.add(game, human.in_progress.steps)
        return replays.games[""] | {"hinted": self._hinted}

    def close(self) -> None:
        self._exits.close()

"""A person's game in progress, with confined processes for its bots."""

import contextlib
import secrets
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from arena.authoring.human_game import HumanGame, Made
from arena.authoring.played_code import PlayedCode
from arena.coach.analysis import Analysis, analyse
from arena.coach.decisions import judge_of
from arena.config.arguments import NOWHERE
from arena.config.schema import Setting
from arena.errors import ArenaError, InputError
from arena.players.player import BotSpec
from arena.plugins.installed import find_game
from arena.report import frames
from arena.report.replays import MOST_FRAMES, Replays
from arena.session import Session
from arena.store.games import StoredGame
from arena.store.publicity import public_fault
from arena.store.reader import reading
from arena.submissions.errors import LoadError
from arena.text import printable

SECONDS_AT_A_TIME = 1.0
"""That a request lets the bots play on. The page then asks again."""


class Opponent(NamedTuple):
    name: str
    """As it is shown."""
    entry: tuple[str, str | None] | None = None
    """Its seed name and fingerprint in the tournament. Without, it is the bundled bot so named."""


class Wish(NamedTuple):
    tournament: str
    setting: Setting
    opponents: Sequence[Opponent]
    seat: int


class Table:
    def __init__(self, folder: Path, wish: Wish) -> None:
        self._folder, self._wish = folder, wish
        self._exits, self._replays = contextlib.ExitStack(), Replays()
        self._frames: list[list[Any]] = []

    def _specs(self, session: Session) -> list[BotSpec]:
        wish, game = self._wish, find_game(self._wish.setting.game)
        found: dict[Opponent, BotSpec] = {}
        for one in dict.fromkeys(wish.opponents):
            if one.entry is None:
                found[one] = session.enter(session.catalog.named(game, one.name, NOWHERE), one.name)
                continue
            with reading(self._folder) as run:
                own = run.only(wish.tournament)[0].tournament
                entry = next(
                    (e for e in own.entries if (e.seed_name, e.fingerprint) == one.entry), None
                )
                if entry is None:
                    raise InputError("It has changed.")
                found[one] = PlayedCode(run, session, False, len).confined(entry, own)
        return [
            replace(
                found[one],
                name=f"{one.name} {n}" if wish.opponents.count(one) > 1 else one.name,
                isolated=True,
            )
            for n, one in enumerate(wish.opponents, 1)
        ]

    def open(self) -> None:
        setting = self._wish.setting
        session = self._exits.enter_context(Session(hide=[self._folder.resolve()]))
        try:
            bots = self._specs(session)
        except (ArenaError, LoadError):  # whose words may have a path or a real name
            raise InputError("That bot cannot play here at the moment.") from None
        game = find_game(setting.game)
        best = [b for b in session.catalog.of_game(game) if b.name == game.champion]
        adviser = replace(session.enter(best[0], "the adviser"), isolated=True) if best else None
        seed = secrets.randbits(128)
        self._sitting = own = HumanGame(
            session.players, setting, bots, adviser, self._wish.seat, seed
        )
        self._exits.callback(own.close)
        self._names = [*own.names[: own.seat], "Your seat", *own.names[own.seat + 1 :]]
        self._frames.append(
            self._replays.frame(None, "Start", frames.opening(own.game, own.state, own.seat), False)
        )

    def _note(self, made: Made) -> None:
        own, (before, step, _) = self._sitting, made
        seat, caption = own.game.narrate(before, step, own.seat)
        by_stand_in = seat is not None and own.in_progress.by_stand_in(
            seat, own.in_progress.steps - 1
        )
        scene = own.game.scene(before, step, own.state, own.seat)
        self._frames.append(self._replays.frame(seat, caption, scene, by_stand_in))
        del self._frames[:-MOST_FRAMES]

    def play(self, move: str | None, step: int | None) -> dict[str, Any]:
        """Make the move if it is due after so many steps, and let the others go on."""
        own, until = self._sitting, time.monotonic() + SECONDS_AT_A_TIME
        if move is not None:
            if not (own.is_mine and step == own.in_progress.steps and move in own.state.moves):
                raise InputError("That move is not open now. Load the page again.")
            self._note(own.play(move))
        while not (own.in_progress.ending or own.is_mine) and time.monotonic() < until:
            self._note(own.go_on())
        return self._reviewed() if own.in_progress.ending else self._so_far()

    def hint(self) -> dict[str, Any]:
        return {"hint": self._sitting.hint() if self._sitting.is_mine else None}

    def _so_far(self) -> dict[str, Any]:
        """Only what the person's seat may know."""
        own, replays = self._sitting, self._replays
        moves = own.state.moves if own.is_mine else ()
        view = own.state.view() if moves else None
        game = {
            "players": list(map(printable, self._names)),
            "faults": [
                (s, at, public_fault(fault, True).message)
                for s, at, fault in own.in_progress.faults
            ],
            "steps": own.in_progress.steps,
            "first": own.in_progress.steps + 1 - len(self._frames),
            "frames": list(self._frames),
            "chances": [],
            "mistakes": {},
        }
        now = replays.frame(None, "", frames.opening(own.game, own.state, own.seat), False)[-1]
        return {
            "parts": replays.data()["parts"],
            "game": game,
            "now": now,
            "moves": [(str(move), own.game.label(view, move)) for move in moves],
        }

    def _reviewed(self) -> dict[str, Any]:
        own, replays = self._sitting, Replays()
        self._exits.close()
        record = own.in_progress.record()
        faults = tuple(one._replace(fault=public_fault(one.fault, True)) for one in record.faults)
        game = StoredGame.unstored(
            self._wish.setting, "", self._names, record._replace(faults=faults)
        )
        replays.add(game, own.in_progress.steps)
        found: Analysis | None = analyse("", [(game, own.seat)]) if judge_of(game) else None
        return {
            "parts": replays.data()["parts"],
            "game": replays.games[""],
            "review": {"analysis": found, "rank": game.ranks[own.seat], "ranks": game.ranks},
        }

    def close(self) -> None:
        self._exits.close()

"""A finding holds what `arena check` has learnt about one bot."""

from collections.abc import Iterable
from typing import Any

import msgspec

from arena.authoring.profiling import HotLine
from arena.authoring.trial import Pairing, Trial
from arena.rating.shares import wilson
from arena.report import frames
from arena.store.games import StoredGame
from arena.store.records import Record, SeatFault
from arena.store.repeats import repeated_games
from arena.store.verdicts import Score
from arena.system import this_system
from arena.tournament.comparison import share_beaten


class FaultShown(msgspec.Struct):
    """A FaultShown is a fault that occurred `count` times, with the first position that had it."""

    kind: str
    message: str
    count: int
    players: int
    position: str
    view: dict[str, Any]
    legal_moves: list[str]
    traceback: str
    reproduce: str
    summary: str
    """This is the message without the legal moves."""
    advice: str
    file: str
    line: int


class Finding(msgspec.Struct, kw_only=True):
    """A Finding is the JSON of `arena check` for one bot."""

    bot: str
    game: str | None
    submission: str
    passed: bool = False
    problems: list[str] = []
    notes: list[str] = []
    """The author should know these things, though they do not fail the check."""
    advice: str = ""
    """This says what to write instead, if the bot could not be loaded."""
    files: list[str] = []
    """These are the files to hand in."""
    traceback: str = ""
    games: int = 0
    players: list[int] = []
    slowest_move: float = 0.0
    move_seconds: float | None = None
    bank_seconds: float = 0.0
    repeatable: bool | None = None
    faults: list[FaultShown] = []
    scores: list[Score] = []
    profile: list[HotLine] | None = None


def faults_shown(
    played: Iterable[tuple[Pairing, Record]], name: str, command: str
) -> list[FaultShown]:
    """Return at most ten faults of the bot with this name, which `command` checks again.

    Faults of one kind and line count as the same.
    """
    shown: dict[object, FaultShown] = {}
    for pairing, record in played:
        for seat, step, fault in record.faults:
            if record.member_in(seat) != 0:
                continue
            key = fault.kind, (fault.file, fault.line) if fault.file else fault.summary
            if key not in shown:
                shown[key] = _show(pairing, record, SeatFault(seat, step, fault), name, command)
            shown[key].count += 1
            if fault.summary == shown[key].summary:
                shown[key].traceback = shown[key].traceback or fault.traceback
    return list(shown.values())[:10]


def _show(
    pairing: Pairing, record: Record, seat_fault: SeatFault, name: str, command: str
) -> FaultShown:
    seat, step, fault = seat_fault
    players = pairing.setting.players
    names = [name] + [pairing.opponent.name] * (players - 1)
    stored = StoredGame.unstored(pairing.setting, "", names, record)
    state = next(frames.frames(stored, step)).state
    return FaultShown(
        fault.kind,
        fault.message,
        0,
        players,
        frames.position(stored, step, seat),
        msgspec.to_builtins(state.view(), enc_hook=str),
        list(map(str, state.moves)),
        fault.traceback,
        f"{command} --only {this_system().quote([f'{pairing.label}-{record.number}'])}",
        fault.summary,
        fault.advice,
        fault.file,
        fault.line,
    )


def score_of(trial: Trial) -> Score:
    """Return the bot's score with Wilson's interval, which holds even for a few games."""
    names = [bot.name for bot in trial.bots]
    played = [StoredGame.unstored(trial.setting, "", names, r) for r in trial.records.values()]
    counted = set(played).difference(repeated_games(played))
    games = len(counted)
    share = sum(share_beaten(game.record, 0)[1] for game in played if game in counted) / games
    bounds = (round(float(x), 3) + 0.0 for x in (share, *wilson(share, games)))
    return Score(trial.pairing.opponent.name, games, *bounds)

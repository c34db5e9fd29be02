"""The gate for submissions: play a bot at every player count and see what goes wrong."""

import shlex
from collections.abc import Iterator, Sequence
from math import sqrt
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from arena.config.schema import Setting
from arena.config.settings import tournament_settings
from arena.entries.catalog import FoundBot
from arena.entries.field import unmet_need
from arena.entries.targets import split_target
from arena.errors import InputError
from arena.execution import seeds
from arena.execution.batch import Batch, BatchOptions, BatchResult, Table
from arena.execution.scheduler import Scheduler, Wanted
from arena.games import Game
from arena.players.player import BotSpec
from arena.plugins.installed import find_game
from arena.rating.elo import Z95
from arena.report import frames
from arena.store.games import StoredGame
from arena.store.records import Record, SeatFault, Tournament
from arena.submissions.sources import submissions
from arena.tournament.comparison import share_beaten
from arena.tournament.session import Session

SEED = 0
THINKING_SECONDS = 30
"""Once a bot has used this much, its scores are taken as they stand."""
ENOUGH_BREAKDOWNS = 2


class FaultShown(msgspec.Struct):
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
    """The message without the legal moves."""


class Score(msgspec.Struct):
    opponent: str
    games: int
    share: float
    low: float
    high: float


class Finding(msgspec.Struct, kw_only=True):
    """The JSON of `arena check`, for one bot."""

    bot: str
    game: str | None
    submission: str
    passed: bool = False
    problems: list[str] = []
    traceback: str = ""
    games: int = 0
    players: list[int] = []
    slowest_move: float = 0.0
    move_seconds: float | None = None
    repeatable: bool | None = None
    faults: list[FaultShown] = []
    scores: list[Score] = []


class Pairing(NamedTuple):
    """The bot, as member 0, with copies of one opponent."""

    setting: Setting
    opponent: BotSpec
    games: int

    @property
    def label(self) -> str:
        return f"{self.opponent.name}-{self.setting.players}"


class Trial(Scheduler):
    def __init__(
        self, bot: "Examination", spec: BotSpec, pairing: Pairing, only: int | None = None
    ) -> None:
        setting = pairing.setting
        copies = [
            replace(pairing.opponent, name=f"opponent {n}") for n in range(1, setting.players)
        ]
        table = Table(0, tuple(range(setting.players)), seeds.table_seed(SEED, pairing.label, []))
        numbers = range(pairing.games) if only is None else [only]
        self.options = BatchOptions(time_each_move=spec is bot.spec)
        super().__init__(setting, [spec, *copies])
        self._wanted = Wanted(table, numbers)
        self.pairing, self._bot = pairing, bot
        self.records: dict[int, Record] = {}

    def wanted(self) -> list[Wanted]:
        return [self._wanted]

    def take(self, batch: Batch, result: BatchResult) -> None:
        if result.changed:
            raise InputError(f"{self._bot.found.source.name} changed while it was being checked.")
        self.records |= {record.number: record for record in result.records.values()}
        self._bot.note(result)


class Examination:
    def __init__(self, found: FoundBot, session: Session, command: str, games: int) -> None:
        self.found, self._command = found, command
        self.finding = Finding(
            bot=found.name, game=found.game or None, submission=found.source.name
        )
        self.trials: list[Trial] = []
        self._duels: list[Trial] = []
        self._again: list[Trial] = []
        self._seconds, self._breakdowns = 0.0, 0
        wanted = [setting.game for setting in tournament_settings(session.file)]
        if problem := unmet_need(found):
            self.finding.problems.append(problem)
            self.finding.traceback = found.detail
        elif wanted and found.game not in wanted:
            self.finding.problems.append(
                f"{found.offer.place}: this bot plays {found.game}, but the contest is in "
                f"{' and '.join(dict.fromkeys(wanted))}. Change its `game`."
            )
        else:
            self.spec = session.enter(found, found.name)
            self.finding.move_seconds = self.spec.limits.move_seconds
            self._plan(find_game(found.game), session, games)

    def _plan(self, game: Game, session: Session, games: int) -> None:
        known = [bot for bot in session.catalog.of_game(game) if not unmet_need(bot)]
        known = [bot for bot in known if bot.source.bundled] or known
        opponents = [session.enter(bot, bot.name) for bot in known] or [self.spec]
        sparring = next((bot for bot in opponents if bot.name == "random"), opponents[0])
        for players in game.players:
            pairing = Pairing(
                session.setting(game, players), sparring, players * (1 + 4 // players)
            )
            self.trials.append(Trial(self, self.spec, pairing))
        # Another name means another import, and these games are batched differently too.
        twin = replace(self.spec, name=f"{self.spec.name} again")
        self._again = [Trial(self, twin, trial.pairing) for trial in self.trials[:2]]
        setting = session.setting(game, game.players[0])
        games = -(-games // setting.players) * setting.players
        self._duels = [Trial(self, self.spec, Pairing(setting, bot, games)) for bot in opponents]
        self.trials += self._again + self._duels

    def keep_only(self, game_id: str, debug: bool) -> None:
        label, _, number = game_id.rpartition("-")
        pairings = [trial.pairing for trial in self.trials if trial.pairing.label == label]
        if self.trials and not (pairings and number.isdecimal() and len(number) < 10):
            raise InputError(f'--only: "{game_id}" is not a game of this check.')
        if self.trials:
            self.spec = replace(self.spec, isolated=not debug or bool(self.found.source.command))
            self.trials = [Trial(self, self.spec, pairings[0], int(number))]
            self._duels = self._again = []

    def note(self, result: BatchResult) -> None:
        effort = result.efforts[0]
        self.finding.slowest_move = max(self.finding.slowest_move, round(effort.slowest, 6))
        self._seconds += effort.seconds
        self._breakdowns += sum(f.fault.is_fatal for r in result.records.values() for f in r.faults)
        for trial in self.trials:
            is_late = self._seconds > THINKING_SECONDS and trial in self._duels
            trial.finished |= is_late or self._breakdowns >= ENOUGH_BREAKDOWNS

    def conclude(self) -> Finding:
        finding = self.finding
        played = {
            (trial.pairing.label, number): (trial.pairing, record)
            for trial in self.trials
            if trial not in self._again
            for number, record in sorted(trial.records.items())
        }
        finding.games = len(played)
        finding.players = sorted({pairing.setting.players for pairing, _ in played.values()})
        finding.faults = list(self._faults(list(played.values())))
        finding.scores = sorted(
            (_score(trial) for trial in self._duels if trial.records), key=lambda s: -s.share
        )
        both = [
            record.choices == first[1].choices
            for trial in self._again
            for number, record in trial.records.items()
            if (first := played.get((trial.pairing.label, number)))
            and not any(own.fault.is_fatal for own in first[1].faults + record.faults)
        ]
        finding.repeatable = all(both) if both else None
        if finding.repeatable is False:
            own = "the request's seed" if self.found.source.command else "self.rng"
            finding.problems.append(
                f"The same game, played twice, went differently. Draw all randomness from {own}, "
                "not from `random`, NumPy or the clock, and keep nothing between games."
            )
        finding.passed = not (finding.problems or finding.faults)
        return finding

    def _faults(self, played: Sequence[tuple[Pairing, Record]]) -> Iterator[FaultShown]:
        shown: dict[object, FaultShown] = {}
        for pairing, record in played:
            for own in record.faults:
                if record.member_in(own.seat) != 0:
                    continue
                fault = own.fault
                key = fault.kind, (fault.file, fault.line) if fault.file else fault.summary
                if key not in shown:
                    shown[key] = self._show(pairing, record, own)
                shown[key].count += 1
                if fault.summary == shown[key].summary:
                    shown[key].traceback = shown[key].traceback or fault.traceback
        yield from list(shown.values())[:10]

    def _show(self, pairing: Pairing, record: Record, own: SeatFault) -> FaultShown:
        seat, step, fault = own
        game, players, rules = msgspec.structs.astuple(pairing.setting)
        names = [self.found.name] + [pairing.opponent.name] * (players - 1)
        stored = StoredGame(Tournament("", game, players, rules, 0, 0, ()), "", names, record)
        state = next(frame.state for frame in frames.frames(stored) if frame.step == step)
        return FaultShown(
            fault.kind,
            fault.message,
            0,
            players,
            frames.drawn(stored.game.draw(state, seat), stored.players),
            msgspec.to_builtins(state.view(), enc_hook=str),
            list(map(str, state.moves)),
            fault.traceback,
            f"{self._command} --only {shlex.quote(f'{pairing.label}-{record.number}')}",
            fault.summary,
        )


def examinations(session: Session, target: str, games: int) -> list[Examination]:
    """One for each bot of a submission, of SUBMISSION:BOT, or of a collection."""
    path, name = split_target(target) or (None, "")
    if path is None:
        raise InputError(f"{target}: there is no such file or folder.")
    config = ["--config", str(session.file.path)] if session.file.path.name else []
    found = []
    for submission in submissions(path, session.catalog.private):
        bots = session.catalog.inspect(submission)
        for bot in (bot for bot in bots if name in ("", bot.name)):
            own = f"{submission}:{bot.name}" if len(bots) > 1 else str(submission)
            command = shlex.join(["arena", "check", own, *config])
            found.append(Examination(bot, session, command, games))
    if not found:
        raise InputError(
            f"{target}: holds no such bot, no bot.py, no bot.yaml and no other .py file."
        )
    return found


def _score(trial: Trial) -> Score:
    """With Wilson's interval, which stays honest on few games."""
    games = len(trial.records)
    share = sum(share_beaten(record, 0)[1] for record in trial.records.values()) / games
    weight = Z95**2 / games
    centre = (share + weight / 2) / (1 + weight)
    reach = sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    bounds = (round(x, 3) + 0.0 for x in (share, centre - reach, centre + reach))
    return Score(trial.pairing.opponent.name, games, *bounds)

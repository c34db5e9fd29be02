"""The gate for submissions: play a bot at every player count and see what goes wrong."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from arena.authoring.profiling import HotLine, Profiling
from arena.coach.comparison import share_beaten
from arena.config.schema import Setting
from arena.config.settings import tournament_settings
from arena.entries.field import unmet_need
from arena.entries.found import FoundBot
from arena.entries.naming import one_for_each_game
from arena.entries.targets import split_target
from arena.entries.terms import limits_of, listing_for
from arena.errors import InputError
from arena.execution import seeds
from arena.execution.batch import Batch, BatchOptions, BatchResult, Effort, Table
from arena.execution.scheduler import Scheduler, Wanted
from arena.games import Game
from arena.players.player import BotSpec
from arena.plugins.installed import find_game
from arena.rating.shares import wilson
from arena.report import frames
from arena.session import Session
from arena.store.games import StoredGame
from arena.store.records import Record, SeatFault
from arena.store.repeats import repeated_games
from arena.submissions.discovery import Submission, is_collection, notes_on_strays
from arena.system import this_system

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
    profile: list[HotLine] | None = None


class Pairing(NamedTuple):
    """The bot, as member 0, with copies of one opponent."""

    setting: Setting
    opponent: BotSpec
    games: int
    prefix: str = ""
    """For a tournament with rules of its own."""

    @property
    def label(self) -> str:
        return f"{self.prefix}{self.opponent.name}-{self.setting.players}"


def _few(setting: Setting) -> int:
    return setting.players * (1 + 4 // setting.players)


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
        self._session = session
        self._duels: list[Trial] = []
        self._again: list[Trial] = []
        self._seconds, self._breakdowns = 0.0, 0
        self._settings = tournament_settings(session.file)
        if problem := found.problem or self._enter(session):
            self.finding.problems.append(problem)
            self.finding.traceback = found.fault.traceback if found.fault else ""
        else:
            self.finding.move_seconds = self.spec.limits.move_seconds
            self._plan(find_game(found.game), session, games)

    def _enter(self, session: Session) -> str | None:
        """On the contest's terms, or say why it cannot be."""
        found, wanted = self.found, [setting.game for setting in self._settings]
        if wanted and found.game not in wanted:
            return (
                f"{found.offer.place}: this bot plays {found.game}, but the contest is in "
                f"{' and '.join(dict.fromkeys(wanted))}. Change its `game`."
            )
        owner = session.catalog.names_of_owner(found.submission) if found.submission else []
        listed, at = listing_for(session.file, found, owner)
        if not listed.params and (problem := unmet_need(found)):
            return problem
        try:
            spec = session.enter(found, found.name, at.get("params") if listed.params else None)
        except InputError as error:
            return str(error)
        self.spec = replace(spec, limits=limits_of(session.file, listed, at))
        return None

    def _plan(self, game: Game, session: Session, games: int) -> None:
        known = [bot for bot in session.catalog.of_game(game) if not unmet_need(bot)]
        known = [bot for bot in known if bot.source.bundled] or known
        opponents = [session.enter(bot, bot.name) for bot in known] or [self.spec]
        sparring = next((bot for bot in opponents if bot.name in game.baselines[:1]), opponents[0])
        settings = [session.setting(game, players) for players in game.players]
        pairings = [Pairing(own, sparring, _few(own)) for own in settings]
        for number, own in enumerate(self._settings, 1):
            if own.game == game.name and own not in settings:
                pairings.append(Pairing(own, sparring, _few(own), f"t{number}-"))
        self.trials += (Trial(self, self.spec, pairing) for pairing in pairings)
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

    def leave_out_slow_bots(self) -> None:
        slow = find_game(self.found.game).slow_bots if self.trials else ()
        self._duels = [one for one in self._duels if one.pairing.opponent.name not in slow]
        self.trials = [one for one in self.trials if one.pairing.opponent.name not in slow]

    @property
    def seconds_a_game(self) -> float:
        """Of the bot's thinking."""
        return self._seconds / max(1, self.games_played)

    @property
    def games_played(self) -> int:
        return sum(len(trial.records) for trial in self.trials)

    def profile(self) -> None:
        if self.found.source.command:
            self.finding.profile = []
        elif self.trials:
            setting, opponent, _, _ = self.trials[0].pairing
            profiling = Profiling(setting, replace(self.spec, isolated=True), opponent)
            self._session.play([profiling])
            self.finding.profile = profiling.lines()

    def note(self, result: BatchResult) -> None:
        effort = result.efforts.get(0, Effort())  # a worker that died reports none
        self.finding.slowest_move = max(self.finding.slowest_move, round(effort.slowest, 6))
        self._seconds += effort.seconds
        self._breakdowns += sum(f.fault.is_fatal for r in result.records.values() for f in r.faults)
        for trial in self.trials:
            is_late = self._seconds > THINKING_SECONDS and trial in self._duels
            trial.finished |= is_late or self._breakdowns >= ENOUGH_BREAKDOWNS

    def tell_progress(self, tell: Callable[[str], object]) -> None:
        tell(f"{self.games_played} games")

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
        players = pairing.setting.players
        names = [self.found.name] + [pairing.opponent.name] * (players - 1)
        stored = StoredGame.unstored(pairing.setting, "", names, record)
        state = next(frame.state for frame in frames.frames(stored) if frame.step == step)
        return FaultShown(
            fault.kind,
            fault.message,
            0,
            players,
            frames.position(stored, step, seat),
            msgspec.to_builtins(state.view(), enc_hook=str),
            list(map(str, state.moves)),
            fault.traceback,
            f"{self._command} --only {this_system().quote([f'{pairing.label}-{record.number}'])}",
            fault.summary,
        )


def _reference(path: Path, submission: Submission, bot: FoundBot, is_one: bool) -> str:
    """What names this bot on the command line."""
    own = submission.origin
    text = str(path if own == path.resolve() else Path(os.path.relpath(own)))
    if submission.is_packed:
        return f"{text}:{submission.name}"
    if submission.owner and own != path.resolve():  # which may have several files
        return f"{path}:{submission.name}"
    return text if is_one else f"{text}:{bot.name}"


def examinations(
    session: Session, target: str, games: int, say: Callable[[str], object]
) -> Iterator[Examination]:
    """One for each bot of a submission or collection. TARGET:NAME picks a submission or a bot.

    Each submission is loaded only once those before it are done.
    """
    path, name = split_target(target) or (None, "")
    if path is None:
        raise InputError(f"{target}: there is no such file or folder.")
    config = ["--config", str(session.file.path)] if session.file.path.name else []
    catalog = session.catalog
    session.read_roster()
    submissions, strays = catalog.discovery.under(path, as_named=session.names(path))
    if named := [one for one in submissions if one.name == name and len(submissions) > 1]:
        submissions, name = named, ""
    elif is_collection(path, submissions):
        catalog.sandbox_rule.admit_collection(path)
    for note in (*session.warnings, *notes_on_strays(strays)):
        say(note)
    is_empty = True
    for number, submission in enumerate(submissions, 1):
        if len(submissions) > 1:
            say(f"Checking {number} of {len(submissions)}: {submission.name}")
        bots = catalog.inspect(submission)
        if session.file.config.entrants:
            bots = list(one_for_each_game(bots))
        for bot in bots:
            if name in ("", bot.name) or (name == submission.name and submission.is_packed):
                own = _reference(path, submission, bot, is_one=len(bots) == 1)
                is_empty = False
                yield Examination(
                    bot, session, this_system().quote(["arena", "check", own, *config]), games
                )
    if is_empty:
        raise InputError(f"{target}: holds no such bot or submission.")


def _score(trial: Trial) -> Score:
    """With Wilson's interval, which stays honest on few games."""
    names = [bot.name for bot in trial.bots]
    played = [StoredGame.unstored(trial.setting, "", names, one) for one in trial.records.values()]
    counted = set(played).difference(repeated_games(played))
    games = len(counted)
    share = sum(share_beaten(game.record, 0)[1] for game in played if game in counted) / games
    bounds = (round(float(x), 3) + 0.0 for x in (share, *wilson(share, games)))
    return Score(trial.pairing.opponent.name, games, *bounds)

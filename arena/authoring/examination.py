"""An examination plays a bot as its contest would, and finds what goes wrong."""

import contextlib
import math
from collections.abc import Callable

from msgspec.structs import replace

from arena.authoring.cautions import cautions
from arena.authoring.entering import enter_as_in_contest
from arena.authoring.finding import Finding, faults_shown, score_of
from arena.authoring.grouping import judge_groups
from arena.authoring.profiling import hot_lines
from arena.authoring.trial import HURRY_AFTER, STOP_AFTER, Pairing, Trial
from arena.config.settings import tournament_settings
from arena.entries.field import unmet_need
from arena.entries.found import FoundBot
from arena.entries.inspection import notes_on_files
from arena.errors import InputError
from arena.execution.batch import BatchResult, Effort
from arena.games import Game
from arena.players.player import BotSpec
from arena.players.toolbox_notes import RefusalWatch, unbound_notes
from arena.plugins.installed import find_game, games_in_use, is_bundled
from arena.session import Session
from arena.store.records import Record
from arena.submissions import notebooks, requirements
from arena.submissions.named_file import how_to_hand_in
from arena.submissions.sources import SEARCHER

THINKING_SECONDS = 30
"""Once a bot has thought for this long in all, it plays no more games for its scores."""
GAMES_FOR_A_SETTING = 5
FAR_FROM_THE_LIMIT = 0.05
"""While no move has taken this part of its limit, the games for scores go as in a tournament, with
many views in a request. The limit holds for each of them, but only long moves are timed alone.
"""
ENOUGH_BREAKDOWNS = 2
"""The check stops after this many faults that end the bot's process."""
_ASK_CLOCK = "To think by the clock, ask self.time_left()."
_DECLARE_CLOCK = (
    'To think by the clock, answer the first line with {"ready": true, "uses_clock": true}.'
)


class Examination:
    """An Examination is the check of one bot. Play its `trials`, and then call `conclude`.

    `command` is the command line that checks this bot again.
    """

    def __init__(self, bot: FoundBot, session: Session, command: str, games: int) -> None:
        self._bot, self._session, self._command = bot, session, command
        self.finding = Finding(bot=bot.name, game=bot.game or None, submission=bot.source.name)
        self.finding.notes += notebooks.notes_on_skipped(bot.source.entry_file)
        self._list_files()
        self.trials: list[Trial] = []
        self._duels: list[Trial] = []
        """These trials give the bot's scores."""
        self._again: list[Trial] = []
        """These trials play other trials' games again, to see whether they go the same way."""
        self._seconds, self._moves, self._breakdowns = 0.0, 0, 0
        self.seconds_charged = 0.0
        """The bot has thought for this long, not counting its waits for a core."""
        self._uses_clock = self._is_slow_by_clock = False
        self._refusals = RefusalWatch(session.log, bot.source.toolbox, bot.source.fingerprint)
        self._settings = tournament_settings(session.file)
        try:
            self.spec = enter_as_in_contest(session, bot, [one.game for one in self._settings])
        except InputError as error:
            self.finding.problems.append(str(error))
            if bot.fault:
                self.finding.advice, self.finding.traceback = bot.fault.advice, bot.fault.traceback
        else:
            self.finding.move_seconds = self.spec.limits.move_seconds
            self.finding.bank_seconds = self.spec.limits.bank_seconds
            self._plan(find_game(bot.game), session, games)

    def _list_files(self) -> None:
        submission, version = self._bot.submission, self._bot.version
        self.finding.notes += notes_on_files(self._bot)
        if submission and submission.parts:
            self.finding.files = names = list(submission.parts)
            if not self._bot.problem:
                folder = submission.origin.parent
                self.finding.notes.append(how_to_hand_in(folder, names, submission.name))
        elif version:
            names = [file.name for file in version.files if file.digest]
            self.finding.files = [version.path.name] if names == ["."] else names

    def _plan(self, game: Game, session: Session, games: int) -> None:
        playable = [bot for bot in session.catalog.of_game(game) if not unmet_need(bot)]
        playable = [bot for bot in playable if bot.source.name != SEARCHER]
        if is_bundled(game) or game in games_in_use():
            playable = [bot for bot in playable if bot.source.bundled]
        opponents = [session.enter(bot, bot.name) for bot in playable] or [self.spec]
        baseline = next((bot for bot in opponents if bot.name in game.baselines[:1]), opponents[0])
        usual = []
        for players in game.players:
            with contextlib.suppress(InputError):  # A game may skip some numbers of players.
                usual.append(session.setting(game, players))
        pairings: list[Pairing] = []
        for number, setting in enumerate(self._settings or usual, 1):
            if setting.game == game.name and all(setting != other.setting for other in pairings):
                prefix = "" if setting in usual else f"t{number}-"
                pairings.append(Pairing(setting, baseline, prefix))
        self.trials = [self._trial(self.spec, pairing, GAMES_FOR_A_SETTING) for pairing in pairings]
        # Another name means another import, and these games are batched differently too.
        twin = replace(self.spec, name=f"{self.spec.name} again")
        self._again = [self._trial(twin, pairing, GAMES_FOR_A_SETTING) for pairing in pairings[:2]]
        smallest = min(pairings, key=lambda pairing: pairing.setting.players)
        self._duels = [
            self._trial(self.spec, smallest._replace(opponent=bot), games) for bot in opponents
        ]
        self.trials += self._again + self._duels

    def _trial(self, bot: BotSpec, pairing: Pairing, games: int) -> Trial:
        """Return a trial with this many games, rounded up to whole deals."""
        players = pairing.setting.players
        numbers = range(math.ceil(games / players) * players)
        return Trial(bot, pairing, numbers, self._note, time_each_move=bot is self.spec)

    def keep_only(self, game_id: str, debug: bool) -> None:
        """Keep just one game. With `debug`, a Python bot plays it in this process."""
        if not self.trials:
            return
        label, _, number = game_id.rpartition("-")
        pairings = [trial.pairing for trial in self.trials if trial.pairing.label == label]
        if not (pairings and number.isdecimal() and len(number) < 10):
            raise InputError(
                f'--only: "{game_id}" is not a game of this check. '
                'Copy the whole command that follows "Reproduce it:".'
            )
        self.spec = replace(self.spec, isolated=not debug or bool(self._bot.source.command))
        self.finding.notes += unbound_notes(self.spec)
        self.trials = [
            Trial(self.spec, pairings[0], [int(number)], self._note, time_each_move=True)
        ]
        self._duels = self._again = []

    def leave_out_slow_bots(self) -> None:
        slow = find_game(self._bot.game).slow_bots if self.trials else ()
        self.trials = [trial for trial in self.trials if trial.pairing.opponent.name not in slow]

    @property
    def seconds_a_game(self) -> float:
        """Return for how long the bot thinks in an average game."""
        seconds = self._seconds
        if self._is_slow_by_clock:  # It was hurried here, and will take its full time elsewhere.
            seconds = self._moves * min(self.finding.slowest_move, self.spec.limits.move_seconds)
        return seconds / max(1, self.games_played)

    @property
    def games_played(self) -> int:
        return sum(len(trial.records) for trial in self.trials)

    def play(self, status: Callable[[str], object]) -> None:
        self._session.play(self.trials, lambda: status(f"{self.games_played} games"))

    def profile(self) -> None:
        if self._bot.source.command:
            self.finding.profile = []
        elif self.trials:
            self.finding.profile = hot_lines(self._session, self.spec, self.trials[0].pairing)

    def _note(self, result: BatchResult) -> None:
        if result.changed:
            raise InputError(f"{self._bot.source.name} changed during the check. Check it again.")
        effort = result.efforts.get(0, Effort())  # A worker that died reports no effort.
        self.finding.slowest_move = max(self.finding.slowest_move, round(effort.slowest, 6))
        self._seconds += effort.seconds
        self.seconds_charged += effort.charged
        self._moves += effort.moves
        self._breakdowns += sum(f.fault.is_fatal for r in result.records.values() for f in r.faults)
        self._uses_clock |= effort.uses_clock
        self._is_slow_by_clock |= effort.uses_clock and effort.charged > HURRY_AFTER
        self._fit_batches_to_the_bot()
        for trial in self.trials:
            is_late = self._seconds > THINKING_SECONDS and trial in self._duels
            if self._is_slow_by_clock:  # Such a bot plays just one batch in each setting.
                is_late = bool(trial.records) or trial in self._duels + self._again
            is_late |= self._uses_clock and self._seconds > STOP_AFTER
            trial.finished |= is_late or self._breakdowns >= ENOUGH_BREAKDOWNS

    def _fit_batches_to_the_bot(self) -> None:
        """Spare a quick bot the single views, and the small batches that only find out its pace."""
        far = FAR_FROM_THE_LIMIT * self.spec.limits.move_seconds
        is_quick = self.finding.slowest_move < far and not (self._uses_clock or self._breakdowns)
        for duel in self._duels:
            duel.options = replace(duel.options, time_each_move=not is_quick)
        slow_bots = find_game(self._bot.game).slow_bots
        for trial in self._duels + self._again if is_quick and self.games_played else ():
            if trial.pairing.opponent.name not in slow_bots:
                trial.paces.assume(trial.bots_by_id, self.seconds_charged / self.games_played)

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
        finding.faults = faults_shown(played.values(), self._bot.name, self._command)
        finding.notes += self._notes_on_tables(list(played.values()))
        finding.scores = [score_of(trial) for trial in self._duels if trial.records]
        finding.scores.sort(key=lambda score: -score.share)
        self._judge_repeating(played)
        finding.notes += self._refusals.finish([fault.summary for fault in finding.faults])
        if self.trials:
            faults = (f.fault for _, record in played.values() for f in record.faults)
            has_failed_import = any(f.exception == "ModuleNotFoundError" for f in faults)
            finding.notes += requirements.notes(self._bot.source, has_failed_import)
        finding.passed = not (finding.problems or finding.faults)
        if finding.passed:
            finding.notes += cautions(self._bot.source, finding.files)
        return finding

    def _judge_repeating(self, played: dict[tuple[str, int], tuple[Pairing, Record]]) -> None:
        """Note whether games went the same way twice, which a bot that uses the clock may fail."""
        finding = self.finding
        went_alike = [
            record.choices == first[1].choices
            for trial in self._again
            for number, record in trial.records.items()
            if (first := played.get((trial.pairing.label, number)))
            and not any(f.fault.is_fatal for f in first[1].faults + record.faults)
        ]
        finding.repeatable = all(went_alike) if went_alike else None
        if self._uses_clock:
            finding.repeatable = False
            finding.notes.append(
                "This bot uses the clock, so its games do not repeat: its moves can depend on the "
                "speed of the machine. That is allowed."
            )
            if self._is_slow_by_clock:
                finding.scores = []
                finding.notes.append(
                    "To keep the check short, the bot had its full time only for some moves, and "
                    "played few games, so it gets no scores. `arena compare` measures its strength."
                )
            if not played:
                finding.notes.append("It was too slow to finish a game, but had no fault so far.")
        elif self._again and (method := self._bot.offer.method) != "move":
            games = played.values()
            judge_groups(finding, self._session, self.spec, method, games, self.seconds_a_game)
        elif finding.repeatable is False:
            source = "the seed in the request" if self._bot.source.command else "self.rng"
            finding.problems.append(
                "The same game was played twice, and the bot made different moves. Take all random "
                f"numbers from {source}, not from `random`, NumPy or the clock. Do not keep "
                "anything from one game to the next. "
                + (_DECLARE_CLOCK if self._bot.source.command else _ASK_CLOCK)
            )

    def _notes_on_tables(self, played: list[tuple[Pairing, Record]]) -> list[str]:
        """Return a note if no config was given, and only the larger tables had faults."""
        failing = {
            pairing.setting.players
            for pairing, record in played
            if any(record.member_in(fault.seat) == 0 for fault in record.faults)
        }
        fewest = min(failing, default=0)
        sound = [str(players) for players in self.finding.players if players < fewest]
        if self._settings or not sound:
            return []
        return [
            f"It had faults only with {fewest} or more players, and none with {', '.join(sound)}. "
            "To check it only at the tables of your contest, give the contest's config:\n"
            f"{self._command} --config arena.yaml"
        ]

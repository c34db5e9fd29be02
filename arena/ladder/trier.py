"""A trier plays an entrant's draft. It runs in a child, and writes nothing to the ladder."""

import logging
import math
import secrets
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from arena.authoring.entering import enter_as_in_contest
from arena.authoring.finding import faults_shown
from arena.authoring.trial import Pairing, Trial
from arena.config.file import ConfigFile
from arena.config.schema import Setting
from arena.entries.found import FoundBot
from arena.entries.naming import one_for_each_game
from arena.errors import InputError
from arena.execution.batch import BatchResult
from arena.ladder.flaws import flaws_of, without_folder
from arena.ladder.uploaded import UploadedBots, unpacked
from arena.players.player import BotSpec
from arena.plugins.installed import find_game
from arena.session import Session
from arena.store.games import StoredGame
from arena.store.past import Past
from arena.store.people import Person
from arena.store.records import Record
from arena.store.uploads import Upload, Uploads
from arena.store.verdicts import Flaw

GAMES = 10
"""A try plays this many games, rounded up to whole deals."""
ENOUGH_SECONDS, LEAST_PATIENCE, MOST_PATIENCE = 4, 10, 30
"""A try stops after ENOUGH_SECONDS if it has finished a game. For its first game it waits longer
than one move may take, within the other two numbers of seconds.
"""
MOST_PRINTED = 20_000
DRAFT_FILE, DRAFT_NAME = "bot.py", "your bot"


class TryRequest(NamedTuple):
    sender: Person
    code: bytes
    setting: Setting
    opponent: str | Upload
    """This is the name of a bundled bot, or an upload of the sender's."""

    @property
    def opponent_name(self) -> str:
        opponent = self.opponent
        return opponent if isinstance(opponent, str) else f"your version {opponent.number}"

    def game_of(self, record: Record) -> StoredGame:
        copies = range(2, self.setting.players)
        names = [DRAFT_NAME, self.opponent_name, *(f"{self.opponent_name} ({n})" for n in copies)]
        return StoredGame.unstored(self.setting, "try", names, record)


class TryResult(NamedTuple):
    flaws: list[Flaw]
    records: Sequence[Record] = ()
    printed: Sequence[str] = ()
    """This has what the bot printed in its first game, and then in all the others."""
    was_cut_short: bool = False
    slowest_move: float = 0.0


class _Printout(logging.Handler):
    """A _Printout gathers what the bot of one name prints."""

    def __init__(self, bot: str) -> None:
        super().__init__()
        self._bot, self._lines = bot, list[str]()

    def emit(self, record: logging.LogRecord) -> None:
        printed = vars(record).get("printed")
        if printed and printed.bot == self._bot:
            self._lines.append(printed.text)

    def take(self) -> str:
        text, self._lines = "\n".join(self._lines), []
        return text if len(text) <= MOST_PRINTED else f"{text[:MOST_PRINTED]}\n(and more)"


class Trier:
    def __init__(self, file: ConfigFile, folder: Path) -> None:
        self._session = Session(file.isolating(), out=folder, workers=1)
        self._uploaded = UploadedBots(Uploads(folder), self._session.workspace)
        self._slowest_move = 0.0

    def play(self, request: TryRequest) -> TryResult:
        session, game = self._session, request.setting.game
        catalog = session.new_catalog(Past())
        catalog.take_roster([request.sender])
        try:
            found = catalog.inspect(unpacked(DRAFT_FILE, request.code, session.workspace, 0))
            bot = min(one_for_each_game(found), key=lambda bot: bot.game != game)
            try:
                spec, opponent = enter_as_in_contest(session, bot, [game]), self._opponent(request)
            except InputError as error:
                return TryResult(flaws_of(bot, [without_folder(str(error), session.file)], []))
            return self._play(
                bot, spec, Pairing(request.setting, opponent, "", secrets.randbits(128))
            )
        finally:
            session.workspace.keep_only(())

    def _opponent(self, request: TryRequest) -> BotSpec:
        session, game = self._session, find_game(request.setting.game)
        if isinstance(request.opponent, str):
            bots = session.catalog.of_game(game)
            return session.enter(next(b for b in bots if b.name == request.opponent), "opponent")
        found = self._uploaded.inspect(session.catalog, request.opponent, 0, is_new=False)
        earlier = min(one_for_each_game(found), key=lambda bot: bot.game != game.name)
        return enter_as_in_contest(session, earlier, [game.name])

    def _note(self, result: BatchResult) -> None:
        if effort := result.efforts.get(0):
            self._slowest_move = max(self._slowest_move, effort.slowest)

    def _play(self, bot: FoundBot, spec: BotSpec, pairing: Pairing) -> TryResult:
        """Play one game alone, so that its output is not mixed with others, and then the rest."""
        # A worker logs only so much under one name, however many tries it plays.
        spec = replace(spec, name=f"try {secrets.token_hex(4)}")
        players, limits, self._slowest_move = pairing.setting.players, spec.limits, 0.0
        numbers = range(math.ceil(GAMES / players) * players)
        first, rest = (
            Trial(spec, pairing, part, self._note) for part in (numbers[:1], numbers[1:])
        )
        printout, started = _Printout(spec.name), time.monotonic()
        patience = limits.move_seconds + limits.bank_seconds + ENOUGH_SECONDS
        patience = min(max(patience, LEAST_PATIENCE), MOST_PATIENCE)
        self._session.log.addHandler(printout)
        try:
            self._play_until(first, started + patience)
            printed = [printout.take()]
            if first.records and not first.records[0].faults:
                self._play_until(rest, started + ENOUGH_SECONDS)
                printed.append(printout.take())
        finally:
            self._session.log.removeHandler(printout)
        records = [record for _, record in sorted((first.records | rest.records).items())]
        faults = faults_shown(((pairing, record) for record in records), DRAFT_NAME, "")
        flaws = [replace(flaw, reproduce="") for flaw in flaws_of(bot, [], faults)]
        was_cut_short = len(records) < len(numbers) and not any(one.faults for one in records)
        return TryResult(flaws, records, printed, was_cut_short, self._slowest_move)

    def _play_until(self, trial: Trial, end: float) -> None:
        """Play a trial until that time, or until a fault has cost a bot its process."""

        def tick() -> None:
            faults = (at.fault for record in trial.records.values() for at in record.faults)
            trial.finished |= time.monotonic() > end or any(fault.is_fatal for fault in faults)

        if time.monotonic() < end:
            self._session.play([trial], tick)
            if not trial.is_complete:
                self._session.close()  # This ends the games that are still running.

    def close(self) -> None:
        self._session.close()

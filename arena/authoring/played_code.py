"""This module gives an author the bots of a stored run, and tells them which code that is."""

from collections.abc import Callable

from msgspec.structs import replace

from arena.config.schema import Setting
from arena.entries.stored_bots import StoredBots
from arena.errors import InputError
from arena.players.in_process import InProcessPlayer
from arena.players.player import BotSpec, BreakdownError, Player
from arena.players.toolbox_notes import unbound_notes
from arena.session import Session
from arena.store.reader import Reader
from arena.store.records import Entry, Tournament
from arena.submissions.errors import LoadError


class PlayedCode:
    """PlayedCode finds the code with which a bot played in a run.

    With `current`, or if the run did not keep that code, it finds the bot's present files.
    """

    def __init__(
        self, run: Reader, session: Session, current: bool, say: Callable[[list[str]], object]
    ) -> None:
        self._bots = StoredBots(run, session.catalog, session.workspace)
        self._current, self._say = current, say

    def spec_of(self, entry: Entry, tournament: Tournament) -> BotSpec:
        """Return the bot under the limits that it had in the run, and say which code it has."""
        spec, code = self._bots.restore(entry, tournament, self._current)
        if code == "kept":
            note = f"Asking {entry.name} as it played. --current asks its files as they are now."
            self._say([note])
        elif code == "changed":
            self._say([f"{entry.name} has changed since this game."])
        return spec

    def started_here(self, entry: Entry, tournament: Tournament) -> Player:
        """Return the bot, started in this process. Raise InputError if that cannot be done."""
        if entry.kind == "command":
            raise InputError(
                f'"{entry.name}" is a separate program, so it cannot run in this process. '
                "Name a Python bot with --bot, or leave out --debug."
            )
        setting = Setting.of(tournament)
        try:
            spec = replace(self.spec_of(entry, tournament), isolated=False)
            self._say(unbound_notes(spec))
            player = InProcessPlayer(spec, setting)
            player.start()
        except (LoadError, BreakdownError) as error:
            raise InputError(str(error)) from None
        return player

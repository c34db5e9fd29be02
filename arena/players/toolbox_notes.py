"""This module tells an author of the refusals that their bot met, even if it caught the errors."""

import logging
from collections.abc import Sequence

from arena.games.aids import Toolbox
from arena.players.player import BotSpec
from arena.submissions.toolbox_guard import refusals_in

MOST_REFUSALS = 5


class RefusalWatch(logging.Handler):
    """A RefusalWatch collects a toolbox's refusals from what bots print to a log.

    With a `fingerprint`, it heeds only the bots of that source.
    """

    def __init__(self, log: logging.Logger, toolbox: Toolbox, fingerprint: str = "") -> None:
        super().__init__()
        self._log, self._toolbox, self._fingerprint = log, toolbox, fingerprint
        self._refusals: list[str] = []
        log.addHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        printed = vars(record).get("printed")
        if printed and self._fingerprint in ("", printed.fingerprint):
            refusals = [*self._refusals, *refusals_in(printed.text, self._toolbox)]
            self._refusals = list(dict.fromkeys(refusals))[:MOST_REFUSALS]

    def finish(self, failures: Sequence[str] = ()) -> list[str]:
        """Stop watching, and return a note for each refusal that none of the `failures` names."""
        self._log.removeHandler(self)
        return [
            f"Your bot met a refusal, so it may not play as you meant. {refusal}"
            for refusal in self._refusals
            if not any(refusal.partition(". ")[0] in failure for failure in failures)
        ]


def unbound_notes(bot: BotSpec) -> list[str]:
    """Return a note if the bot runs under `--debug`, where its toolbox cannot bind it."""
    if bot.isolated or not bot.source.toolbox.withheld:
        return []
    level = bot.source.toolbox.level
    return [
        f"With --debug the bot runs in Arena's own process, so `toolbox: {level}` does not "
        "bind it. Leave out --debug to see whether it keeps to that rule."
    ]

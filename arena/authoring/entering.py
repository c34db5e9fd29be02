"""This module enters a bot outside a run, on the terms that its contest would give it."""

from collections.abc import Sequence

from msgspec.structs import replace

from arena.entries.field import unmet_need
from arena.entries.found import FoundBot
from arena.entries.terms import limits_of, listing_for
from arena.errors import InputError
from arena.players.player import BotSpec
from arena.session import Session


def enter_as_in_contest(session: Session, bot: FoundBot, games: Sequence[str]) -> BotSpec:
    """Return the bot with the contest's params and limits. Raise InputError if it cannot play.

    It must play one of `games`, unless there are none.
    """
    if bot.problem:
        raise InputError(bot.problem)
    if games and bot.game not in games:
        raise InputError(
            f"{bot.offer.place}: this bot plays {bot.game}, but the contest is in "
            f"{' and '.join(dict.fromkeys(games))}. Change its `game`."
        )
    owner = session.catalog.names_of_owner(bot.submission) if bot.submission else []
    listed, at = listing_for(session.file, bot, owner)
    if not listed.params and (problem := unmet_need(bot)):
        raise InputError(problem)
    spec = session.enter(bot, bot.name, at.get("params") if listed.params else None)
    return replace(spec, limits=limits_of(session.file, listed, at))

"""A target is a bot as it is named on the command line: PATH, or PATH:BOT."""

import os
from pathlib import Path

from arena.entries.found import FoundBot
from arena.errors import InputError
from arena.games import Game


def split_target(text: str) -> tuple[Path, str] | None:
    """Split PATH or PATH:BOT into the path and the bot's name. Return None if no path exists."""
    path, _, name = (text, "", "") if os.path.exists(text) else text.rpartition(":")
    return (Path(path), name) if path and os.path.exists(path) else None


def choose(offered: list[FoundBot], game: Game, text: str, name: str) -> FoundBot:
    """Return the one bot that `text` means. Raise InputError if it cannot be built or loaded."""
    bots = [bot for bot in offered if bot.game == game.name and name in ("", bot.name)]
    if len(bots) > 1:
        raise InputError(f"{text}: offers several bots. Choose one, as in {text}:{bots[0].name}")
    if not bots:
        problem = next((bot.explanation for bot in offered if bot.problem), None)
        offers = ", ".join(f"{bot.name} for {bot.game}" for bot in offered)
        raise InputError(problem or f"{text}: has no such {game.name} bot, only {offers}.")
    if bots[0].problem:
        raise InputError(f"{bots[0].name} cannot play: {bots[0].explanation}")
    return bots[0]

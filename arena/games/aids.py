"""A game declares its aids, and the config's `toolbox` says which of them entrants may use."""

import os
from collections.abc import Sequence
from typing import Literal, get_args

import msgspec

from arena.games.wording import game_title, listed

ToolboxLevel = Literal["rules", "solver", "all"]
"""Each level offers all that the levels before it offer."""
VARIABLE = "ARENA_TOOLBOX"
"""This environment variable passes a bot's toolbox on to the Python programs that it starts."""


class ToolboxError(ImportError):
    """A bot has asked for something that the contest's `toolbox` withholds."""


class Aid(msgspec.Struct, frozen=True):
    """An Aid is a folder of a game's package that helps so much that a contest may withhold it.

    The game's rules must work without importing that folder.
    """

    game: str
    title: str
    """These words name the aid in a sentence, as in "the turn solver"."""
    level: ToolboxLevel
    """This is the lowest level that offers the aid."""
    package: str
    folder: str
    names: tuple[str, ...] = ()
    """The package offers these names from the folder."""
    bots: tuple[str, ...] = ()
    """The bundled bots of these names use the aid."""

    @property
    def module(self) -> str:
        return f"{self.package}.{self.folder}"

    @property
    def bot_sources(self) -> list[str]:
        """These are the names of its bots' files or folders, without an ending."""
        return [f"{self.game}_{bot.replace('-', '_')}" for bot in self.bots]


class Toolbox(msgspec.Struct, frozen=True):
    """A Toolbox is a level, together with the aids of the games that it is applied to."""

    level: ToolboxLevel = "all"
    aids: tuple[Aid, ...] = ()

    @classmethod
    def in_force(cls) -> "Toolbox":
        """Return the toolbox that binds this process. Only a bot's process has less than all."""
        text = os.environ.get(VARIABLE)
        return msgspec.json.decode(text, type=cls) if text else cls()

    @property
    def environment(self) -> dict[str, str]:
        """These environment variables put the toolbox in force in a new process."""
        return {VARIABLE: msgspec.json.encode(self).decode()} if self.withheld else {}

    @property
    def withheld(self) -> list[Aid]:
        place = get_args(ToolboxLevel).index
        return [aid for aid in self.aids if place(aid.level) > place(self.level)]

    @property
    def rule(self) -> str:
        """Every refusal begins with these words."""
        return f"The contest's `toolbox: {self.level}` withholds"

    def _offer(self, game: str) -> str:
        aids = [aid for aid in self.aids if aid.game == game and aid not in self.withheld]
        parts = ["views", "simulations", "plain odds", "the simple bots"]
        return listed(parts + [aid.title for aid in aids])

    def refusal(self, wanted: str, aid: Aid) -> str:
        """Return the words that refuse a bot a name, a module, a file or a bot of this aid."""
        return (
            f"{self.rule} {wanted}, which belongs to {aid.title}. Do without it. "
            f"You may use {self._offer(aid.game)}."
        )

    def description(self, games: Sequence[str]) -> str:
        """Return a paragraph of Markdown that tells entrants what they may use in these games."""
        sentences = [f"This contest has `toolbox: {self.level}`."]
        for game in games:
            parts = []
            for aid in self.withheld:
                if aid.game == game:
                    members = [f"`{name}`" for name in aid.names]
                    members += [f"the bot `{bot}`" for bot in aid.bots]
                    parts.append(f"{aid.title} ({listed(members) or aid.module})")
            sentences.append(
                f"In {game_title(game)}, your bot may use {self._offer(game)}, "
                f"but not {' or '.join(parts)}."
                if parts
                else f"In {game_title(game)}, your bot may use all that Arena offers."
            )
        return " ".join(sentences)

"""Bots, rules and limits for the commands that play outside a run."""

import contextlib
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from arena.config import yaml_tree
from arena.config.file import ConfigFile, load_config
from arena.config.schema import Config, Setting
from arena.config.yaml_tree import Node
from arena.entries.catalog import Catalog, FoundBot
from arena.entries.classes import class_source
from arena.entries.field import enter, read_params
from arena.errors import InputError
from arena.games import Game
from arena.players.cache import PlayerCache
from arena.players.player import BotSpec
from arena.plugins.bot import Bot
from arena.submissions.sources import is_submission
from arena.tournament import plan

NOWHERE = Node("", 0, "")
"""The place of what was typed rather than written in a file."""


def assignments(pairs: Sequence[str]) -> Node:
    """KEY=VALUE options as a mapping, with each value read as in a config."""
    mapping = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f'"{pair}" must be written as KEY=VALUE.')
        mapping[key.strip()] = yaml_tree.parse(value, "")
    return Node("", 0, mapping)


def mapping_node(values: Mapping[str, Any]) -> Node:
    return yaml_tree.parse(json.dumps(dict(values), ensure_ascii=False), "")


def split_target(text: str) -> tuple[Path, str] | None:
    """PATH or PATH:BOT, if that path exists."""
    path, _, name = (text, "", "") if os.path.exists(text) else text.rpartition(":")
    return (Path(path), name) if path and os.path.exists(path) else None


def _choose(offered: list[FoundBot], game: Game, text: str, name: str) -> FoundBot:
    bots = [bot for bot in offered if bot.game == game.name and name in ("", bot.name)]
    if len(bots) > 1:
        raise InputError(f"{text}: offers several bots. Choose one, as in {text}:{bots[0].name}")
    if not bots:
        problem = next((bot.problem for bot in offered if bot.problem), None)
        offers = ", ".join(f"{bot.name} for {bot.game}" for bot in offered)
        raise InputError(problem or f"{text}: has no such {game.name} bot, only {offers}.")
    return bots[0]


class Contest:
    def __init__(self, file: ConfigFile, exits: contextlib.ExitStack, others: list[Path]) -> None:
        self.file, self._exits = file, exits
        paths = plan.plugin_paths(file)
        private = (file.path.resolve(),) if file.path.name else ()
        self.sandbox, self.warnings = plan.sandbox_for(file, [*private, *paths, *others])
        self.cache = exits.enter_context(PlayerCache(self.sandbox))
        self.catalog = Catalog(self.cache, file.config.limits, private)
        self._unread = paths

    def read_plugins(self) -> None:
        """Put off until a name is looked up, because it runs every submission."""
        while self._unread:
            self.catalog.add(self._unread.pop(0))

    def _tournaments(self) -> Iterator[tuple[Game, Node]]:
        for i, own in enumerate(self.file.config.tournaments):
            node = self.file.root.at("tournaments", i)
            yield plan.read_game(own.game, node.at("game")), node

    def games(self) -> list[str]:
        return [game.name for game, _ in self._tournaments()]

    def rules(self, game: Game, changes: Node | None = None) -> dict[str, Any]:
        """Those of the config's first tournament of the game, with any changes."""
        own = next((node.get("rules") for g, node in self._tournaments() if g is game), None)
        plan.read_rules(game, own)
        parts = [node.value for node in (own, changes) if node and isinstance(node.value, dict)]
        merged = {yaml_tree.plain_key(key): item for part in parts for key, item in part.items()}
        return plan.read_rules(game, Node("", 0, merged))

    def setting(self, game: Game, players: int, changes: Node | None = None) -> Setting:
        plan.check_players(game, players, NOWHERE)
        return Setting(game.name, players, self.rules(game, changes))

    def find(self, game: Game, bot: type[Bot] | str | os.PathLike[str]) -> FoundBot:
        """A bot by its name, as a submission, or as a class."""
        if not isinstance(bot, str | os.PathLike):
            source = self._exits.enter_context(class_source(bot))
            return _choose(self.catalog.examine(source), game, source.name, "")
        text = os.fspath(bot)
        target = split_target(text)
        if target is None or not is_submission(target[0]):
            if text.lower().endswith(".py") and target is None:
                raise InputError(f"{text}: there is no such file.")
            self.read_plugins()
            return self.catalog.named(game, text, NOWHERE)
        return _choose(self.catalog.inspect(target[0]), game, text, target[1])

    def spec(self, bot: FoundBot, name: str, params: Node | None = None) -> BotSpec:
        config = self.file.config
        isolate = config.isolation == "process" and not bot.source.bundled
        return enter(bot, name, read_params(bot, params, NOWHERE), config.limits, isolate)


@contextlib.contextmanager
def contest(
    config: Path | None = None, targets: Sequence[str] = (), isolate: bool = False
) -> Iterator[Contest]:
    """`targets` are the bots named on the command line, which must not read each other."""
    file = load_config(config) if config else ConfigFile(Config([]), NOWHERE, Path())
    if isolate:
        file.config.isolation = "process"
    paths = [target[0].resolve() for target in map(split_target, targets) if target]
    with contextlib.ExitStack() as exits:
        yield Contest(file, exits, paths)

"""Who plays in a tournament: its `bots`, looked up and checked."""

import hashlib
import json
import os
from typing import Any, NamedTuple

from msgspec.structs import asdict, replace

from arena.config import yaml_types
from arena.config.file import ConfigFile
from arena.config.schema import BotConfig, Limits
from arena.config.yaml_tree import Node
from arena.entries.catalog import Catalog, FoundBot, free_name, split_command
from arena.errors import suggestion
from arena.games import Game
from arena.players.player import BotSpec
from arena.store.records import Entry
from arena.submissions.loading import Offer
from arena.submissions.sources import LoadError, Source
from arena.text import shorten

_TYPES: dict[str, Any] = {"int": int, "float": float, "bool": bool, "str": str}


class Field(NamedTuple):
    bots: tuple[BotSpec, ...]
    """Sorted by name."""
    failed: list[FoundBot]

    def entries(self) -> tuple[Entry, ...]:
        """The rows of the standings, those of the bots that play first."""
        failed = [
            Entry(f.name, f.origin, f.source.fingerprint or None, f.problem) for f in self.failed
        ]
        return *map(entry_of, self.bots), *failed


def entry_of(spec: BotSpec) -> Entry:
    source = spec.source
    identity = json.dumps([source.fingerprint, spec.offer, spec.params], sort_keys=True)
    return Entry(
        spec.name,
        "bundled" if source.bundled else source.name,
        hashlib.sha256(identity.encode()).hexdigest()[:32],
        kind=source.kind,
        place=source.entry_point or shorten(str(source.path or ""), 4096),
        offer=spec.offer,
        params=spec.params,
    )


def read_params(bot: FoundBot, node: Node | None, place: Node) -> dict[str, Any]:
    """The params under `node`, checked against the bot's `__init__`."""
    known, params = bot.offer.params, {}
    for key, item in (node.value if node and isinstance(node.value, dict) else {}).items():
        if known is not None and key not in known:
            raise item.error(f'"{bot.name}" has no param "{key}".{suggestion(key, known)}')
        kind = Any if item.is_null else _TYPES.get((known or {}).get(key, ""), Any)
        params[key] = yaml_types.read(item, kind, key)
    for key in bot.offer.required:
        if key not in params:
            raise place.error(f'"{bot.name}" needs the param "{key}".')
    return params


def enter(
    bot: FoundBot, name: str, params: dict[str, Any], limits: Limits, isolate: bool
) -> BotSpec:
    """A command always has its own process, and a class made on the spot never."""
    isolated = bot.source.kind == "command" or (isolate and bot.source.kind != "class")
    return BotSpec(name, bot.source, bot.index, params, limits, isolated)


def unmet_need(bot: FoundBot) -> str | None:
    """Why a bot cannot play without params, if so."""
    if bot.problem or not bot.offer.required:
        return bot.problem
    return (
        f'{bot.offer.place}: __init__ needs the param "{bot.offer.required[0]}". Give it a default.'
    )


class FieldBuilder:
    def __init__(self, file: ConfigFile, catalog: Catalog, game: Game) -> None:
        self._file, self._catalog, self._game = file, catalog, game
        self._isolate = file.config.isolation == "process"

    def build(self, listed: list[str | BotConfig] | None, node: Node) -> Field:
        bots: dict[str, BotSpec] = {}
        implied: list[tuple[FoundBot, Limits]] = []
        if listed is None:
            implied = [(bot, self._file.config.limits) for bot in self._catalog.of_game(self._game)]
        for i, item in enumerate(listed or ()):
            spec, at = BotConfig(item) if isinstance(item, str) else item, node.at(i)
            limits = self._limits(spec, at)
            if spec.from_:
                implied += [(bot, limits) for bot in self._under(spec, spec.from_, at)]
                continue
            entered = self._named(spec, limits, at)
            if entered.name in bots:
                raise at.error(
                    f'"{entered.name}" is listed twice. To enter a bot again, give it another '
                    f"name: {{name: other, bot: {spec.bot or entered.name}}}"
                )
            bots[entered.name] = entered

        failed: dict[str, FoundBot] = {}
        seen = {(e.name, e.source, e.offer) for e in bots.values()}
        for bot, limits in sorted(implied, key=lambda pair: bool(pair[0].problem)):
            if (bot.name, bot.source, bot.index) in seen:
                continue
            seen.add((bot.name, bot.source, bot.index))
            name = free_name(bot, lambda name: name in bots or name in failed)
            if problem := unmet_need(bot):
                failed[name] = replace(bot, name=name, problem=problem)
            else:
                bots[name] = enter(bot, name, {}, limits, self._isolate)
        return Field(tuple(bots[name] for name in sorted(bots)), list(failed.values()))

    def _limits(self, spec: BotConfig, at: Node) -> Limits:
        own = asdict(spec.limits) if spec.limits else {}
        given = {key: own[key] for key in own if (n := at.at("limits").get(key)) and not n.is_null}
        return replace(self._file.config.limits, **given)

    def _under(self, spec: BotConfig, path: str, at: Node) -> list[FoundBot]:
        if spec.name or spec.bot or spec.params or spec.command or spec.dir:
            raise at.error('"from" stands for many bots, so only "limits" can go with it.')
        under = self._catalog.add(self._file.locate(path, at.at("from")))
        return self._catalog.of_game(self._game, under)

    def _named(self, spec: BotConfig, limits: Limits, at: Node) -> BotSpec:
        if spec.command is not None:
            bot = self._command(spec, spec.command, at)
        elif spec.dir:
            raise at.at("dir").error('"dir" needs a "command". Python bots come from "plugins".')
        elif name := spec.bot or spec.name:
            bot = self._catalog.named(self._game, name, at.at("bot"))
        else:
            raise at.error('a bot needs "bot", "command" or "from".')
        params = read_params(bot, at.get("params"), at)
        name = spec.name if spec.name and spec.bot else bot.name
        return enter(bot, name, params, limits, self._isolate)

    def _command(self, spec: BotConfig, text: str | list[str], at: Node) -> FoundBot:
        command = split_command(text, at.at("command"))
        if spec.bot:
            raise at.error('give either "bot" or "command", not both.')
        folder = self._file.locate(spec.dir, at.at("dir")) if spec.dir else None
        if folder and not folder.is_dir():
            raise at.at("dir").error(f'dir must be a folder, but "{spec.dir}" is a file.')
        beside = [word for word in command if os.path.isfile(self._file.path.parent / word)]
        if not folder and (needed := [word for word in beside if not os.path.isabs(word)]):
            raise at.error(f'the command needs "{needed[0]}". Name its folder with "dir".')
        name = spec.name or (folder.name if folder else "")
        if not name:
            raise at.error('a bot with a "command" needs a "name".')
        source = Source("command", folder.name if folder else name, folder, command=command)
        try:
            source = replace(source, aside=self._catalog.private).sealed()
        except LoadError as error:
            raise at.error(str(error)) from None
        return FoundBot(name, self._game.name, source, Offer(name, self._game.name))

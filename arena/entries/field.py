"""A tournament's field is made from its `bots` in the config, each looked up and checked."""

import hashlib
import json
import os
from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from arena.config import yaml_types
from arena.config.arguments import NOWHERE
from arena.config.file import ConfigFile
from arena.config.schema import BotConfig, Limits
from arena.config.yaml_tree import Node
from arena.entries.catalog import Catalog
from arena.entries.entrant_names import names_of
from arena.entries.found import FoundBot, free_name
from arena.entries.terms import limits_of, listing_for
from arena.errors import InputError, suggestion
from arena.games import Game
from arena.players.player import BotSpec
from arena.store.records import Entry
from arena.submissions import commands
from arena.submissions.errors import LoadError
from arena.text import shorten

_TYPES: dict[str, Any] = {"int": int, "float": float, "bool": bool, "str": str}
_WRONG_PARAMS = "it does not take the params that the config gives it."


Field = list[tuple[FoundBot, BotSpec | None]]
"""A Field begins with the bots that play, sorted by seed name. The others have no BotSpec."""


def bot_fingerprint(spec: BotSpec) -> str:
    identity = json.dumps([spec.source.identity, spec.offer, spec.params], sort_keys=True)
    return hashlib.sha256(identity.encode()).hexdigest()[:32]


def entry_of(bot: FoundBot, spec: BotSpec | None) -> Entry:
    source, version, submission = bot.source, bot.version, bot.submission
    row = Entry(
        bot.name,
        bot.origin,
        source.fingerprint or None,
        bot.problem,
        entrant=bot.entrant,
        fault=bot.fault,
        version=version.fingerprint if version else "" if source.bundled else source.fingerprint,
    )
    if spec is None:
        return row
    is_lone = bool(source.path and source.path.is_file())
    return replace(
        row,
        fingerprint=bot_fingerprint(spec),
        kind=source.kind,
        place=source.entry_point
        or shorten(str(submission.origin if submission else source.path or ""), 4096),
        offer=spec.offer,
        params=spec.params,
        earlier_name="" if bot.seed_name == bot.name else bot.seed_name,
        file=shorten(source.path.name, 400) if source.path and is_lone else source.entry,
        is_lone=is_lone,
        limits=msgspec.to_builtins(spec.limits),
        toolbox=source.toolbox.level,
    )


def read_param(bot: FoundBot, key: str, item: Node) -> Any:
    types = bot.offer.params
    if types is not None and key not in types:
        raise item.error(f'"{bot.name}" has no param "{key}".{suggestion(key, types)}')
    kind = Any if item.is_null else _TYPES.get((types or {}).get(key, ""), Any)
    return yaml_types.read(item, kind, key)


def read_params(bot: FoundBot, node: Node | None, place: Node) -> dict[str, Any]:
    """Return the params under `node`, checked against those that the bot takes."""
    given = node.value if node and isinstance(node.value, dict) else {}
    params = {key: read_param(bot, key, item) for key, item in given.items()}
    for key in bot.offer.required:
        if key not in params:
            raise place.error(f'"{bot.name}" needs the param "{key}".')
    return params


def enter(
    bot: FoundBot, name: str, params: dict[str, Any], limits: Limits, isolate: bool
) -> BotSpec:
    """Return the bot ready to play. A command is always isolated, and a class never is."""
    isolated = bot.source.kind == "command" or (isolate and bot.source.kind != "class")
    return BotSpec(name, bot.source, bot.index, params, limits, isolated)


def unmet_need(bot: FoundBot) -> str | None:
    """Return why a bot cannot play without params, or None if it can."""
    if bot.problem or not bot.offer.required:
        return bot.problem
    name = bot.offer.required[0]
    return (
        f'{bot.offer.place}: the bot needs the param "{name}", but Arena makes it without '
        f"arguments. Give it a default, as in {name}=1, or remove it."
    )


class FieldBuilder:
    def __init__(self, file: ConfigFile, catalog: Catalog, game: Game) -> None:
        self._file, self._catalog, self._game = file, catalog, game
        self._isolate = file.config.isolation == "process"
        self._rows: dict[str, tuple[FoundBot, BotSpec | None]] = {}
        self._seed_names: set[str] = set()
        self.listed_at: dict[str, int] = {}
        """This has the index of the entry of `bots` that each bot comes from, by the bot's name."""

    def build(self, listed: Sequence[str | BotConfig | None] | None, node: Node) -> Field:
        """Return the field for the entries of `bots`, passing over those that are None."""
        implied: list[tuple[FoundBot, Limits]] = []
        if listed is None:
            implied = [(bot, self._file.config.limits) for bot in self._catalog.of_game(self._game)]
        for i, item in enumerate(listed or ()):
            if item is None:
                continue
            spec, at = BotConfig(item) if isinstance(item, str) else item, node.at(i)
            limits = limits_of(self._file, spec, at)
            if spec.from_:
                implied += [(bot, limits) for bot in self._under(spec, spec.from_, at)]
            else:
                self._add_named(spec, limits, at)
            for name in (*self._rows, *(bot.name for bot, _ in implied if spec.from_)):
                self.listed_at.setdefault(name, i)
        if self._catalog.has_open_field:  # An override plays wherever an upload would.
            overriding = self._catalog.of_game(self._game, self._catalog.overriding)
            implied += [(bot, self._file.config.limits) for bot in overriding]
        self._add_implied(implied)
        self._add_uploads()

        playing = [(bot, spec) for bot, spec in self._rows.values() if spec]
        playing.sort(key=lambda row: row[0].seed_name)
        return [*playing, *(row for row in self._rows.values() if not row[1])]

    def _add(self, bot: FoundBot, params: dict[str, Any], limits: Limits) -> None:
        seed_name = free_name(bot.seed_name, "", self._seed_names.__contains__)
        self._seed_names.add(seed_name)
        bot = replace(bot, seed_name=seed_name)
        self._rows[bot.name] = bot, enter(bot, bot.name, params, limits, self._isolate)

    def _add_implied(self, implied: list[tuple[FoundBot, Limits]]) -> None:
        seen = {(bot.name, bot.source, bot.index) for bot, _ in self._rows.values()}
        for bot, limits in sorted(implied, key=lambda pair: bool(pair[0].fault)):
            if (bot.name, bot.source, bot.index) in seen:
                continue
            seen.add((bot.name, bot.source, bot.index))
            prefix = "" if self._catalog.is_on_roster(bot) else bot.source.name
            bot = bot.renamed(free_name(bot.name, prefix, self._rows.__contains__))
            if problem := unmet_need(bot):
                self._rows[bot.name] = bot.failing(bot.fault or problem), None
            else:
                self._add(bot, {}, limits)

    def _add_uploads(self) -> None:
        """Add each uploaded bot in the place of the bots that its entrant has so far."""
        uploads = self._catalog.of_game(self._game, self._catalog.uploaded)
        senders = {bot.entrant for bot in uploads}
        for name, (bot, _) in list(self._rows.items()):
            if bot.entrant in senders:
                del self._rows[name]
                self._seed_names.discard(bot.seed_name)
        for bot in uploads:
            owner = names_of(self._catalog.entrants[bot.entrant or 0])
            listed, at = listing_for(self._file, bot, owner)
            name = free_name(bot.name, "", self._rows.__contains__)
            bot = bot.renamed(name)
            try:
                params = read_params(bot, at.get("params") if listed.params else None, NOWHERE)
            except InputError:
                params, bot = {}, bot.failing(bot.fault or _WRONG_PARAMS)
            if bot.fault:
                self._rows[name] = bot, None
            else:
                self._add(bot, params, limits_of(self._file, listed, at))

    def _under(self, spec: BotConfig, path: str, at: Node) -> list[FoundBot]:
        if spec.name or spec.bot or spec.params or spec.command or spec.dir:
            raise at.error('"from" stands for many bots, so only "limits" can go with it.')
        under = self._catalog.under(self._file.locate(path, at.at("from")))
        return self._catalog.of_game(self._game, under)

    def _add_named(self, spec: BotConfig, limits: Limits, at: Node) -> None:
        if spec.command is not None:
            bot = self._command(spec, spec.command, at)
        elif spec.dir:
            raise at.at("dir").error('"dir" needs a "command". Python bots come from "plugins".')
        elif name := spec.bot or spec.name:
            try:
                bot = self._catalog.named(self._game, name, at.at("bot"))
            except InputError:
                if self._catalog.may_upload(name):
                    return
                raise
        else:
            raise at.error('a bot needs "bot", "command" or "from".')
        params = read_params(bot, at.get("params"), at)
        if spec.name and spec.bot and spec.name != bot.name:
            bot = replace(bot, name=spec.name, seed_name=spec.name)
        if bot.name in self._rows:
            raise at.error(
                f'"{bot.name}" is listed twice. To enter a bot again, give it another '
                f"name: {{name: other, bot: {spec.bot or bot.name}}}"
            )
        self._add(bot, params, limits)

    def _command(self, spec: BotConfig, text: str | list[str], at: Node) -> FoundBot:
        command = commands.split(text, at.at("command"))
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
        try:
            return self._catalog.command(name, self._game, folder, command)
        except LoadError as error:
            raise at.error(str(error)) from None

"""This module loads a config, and keeps the lines that its values were read from."""

import contextlib
import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from arena.config import yaml_tree, yaml_types
from arena.config.arguments import NOWHERE, mapping_node
from arena.config.deadline import read_deadline
from arena.config.schema import BotConfig, Config, Override, TournamentConfig
from arena.errors import InputError, did_you_mean
from arena.plugins import game_files
from arena.plugins.game_files import GameFile
from arena.text import read_text


class ConfigFile(NamedTuple):
    """A ConfigFile is a validated config, with its YAML tree for the line numbers of errors."""

    config: Config
    root: yaml_tree.Node
    path: Path
    game_files: tuple[GameFile, ...] = ()
    """These are the files of its games. The `config` has their games' names in place of paths."""

    @property
    def identity(self) -> object:
        """This value changes whenever the config or the file of one of its games does."""
        return self.config, self.game_files

    @property
    def name(self) -> str:
        return self.config.name or self.path.stem

    @property
    def deadline(self) -> datetime | None:
        text = self.config.deadline
        return read_deadline(text, self.root.at("deadline")) if text else None

    @property
    def about_path(self) -> Path | None:
        """This is the file that `about` names, if it holds only the name of a Markdown file."""
        text = self.config.about.strip()
        is_name = re.fullmatch(r"\S+\.(md|markdown|txt)", text, re.IGNORECASE) and "://" not in text
        return self.locate(text, self.root.at("about")) if is_name else None

    def read_about(self) -> str:
        """Return the organiser's own text for the entrants, as Markdown."""
        path = self.about_path
        return read_text(path, megabytes=1) if path else self.config.about

    def for_play(self) -> "ConfigFile":
        """Return a copy without the keys that bear only on a ladder's site, and on no game."""
        overrides = {
            key: msgspec.structs.replace(override, deadline=None)
            for key, override in self.config.overrides.items()
            if override.submission or override.late is not None
        }
        return self.with_changes(deadline=None, about="", reveal="at once", overrides=overrides)

    def with_changes(self, **keys: object) -> "ConfigFile":
        return self._replace(config=msgspec.structs.replace(self.config, **keys))

    def isolating(self) -> "ConfigFile":
        """Return a copy that has `isolation: process`."""
        return self.with_changes(isolation="process")

    def tournaments(self) -> Iterator[tuple[TournamentConfig, yaml_tree.Node]]:
        for i, tournament in enumerate(self.config.tournaments):
            yield tournament, self.root.at("tournaments", i)

    def league_of(self, cup: TournamentConfig) -> tuple[TournamentConfig, yaml_tree.Node] | None:
        """Return the tournament that a knockout's `from` names, if there is one."""
        name = (cup.as_knockout and cup.as_knockout.from_) or ""
        for tournament, node in self.tournaments() if name else ():
            if name == tournament.name or (
                not tournament.name and name.casefold() == tournament.game.casefold()
            ):
                return tournament, node
        return None

    def bot_entries(self) -> Iterator[tuple[BotConfig, yaml_tree.Node]]:
        """Yield each bot that a tournament lists as a mapping, rather than by its name alone."""
        for tournament, node in self.tournaments():
            for i, bot in enumerate(tournament.bots or ()):
                if isinstance(bot, BotConfig):
                    yield bot, node.at("bots", i)

    def overrides(self) -> Iterator[tuple[str, Override, yaml_tree.Node]]:
        nodes = self.root.at("overrides").value
        for key, override in self.config.overrides.items():
            yield key, override, nodes[key] if isinstance(nodes, dict) else NOWHERE

    def override_paths(self) -> list[Path]:
        """Return the files, folders and downloads that the overrides name, as far as they exist."""
        texts = [override.submission or "" for override in self.config.overrides.values()]
        return self.present(*texts, *(text.rpartition(":")[0] for text in texts))

    def plugin_paths(self) -> list[Path]:
        """Return the paths under `plugins`, then those under `from`. Each of them must exist."""
        plugins = enumerate(self.config.plugins)
        paths = [self.locate(text, self.root.at("plugins", i)) for i, text in plugins]
        return paths + [self.locate(bot.from_, at) for bot, at in self.bot_entries() if bot.from_]

    def roster_path(self) -> Path | None:
        text = self.config.entrants
        return self.locate(text, self.root.at("entrants")) if text else None

    def present(self, *texts: str | None) -> list[Path]:
        """Return those of these paths that exist, since an entrant may lack some of them."""
        paths = []
        for text in filter(None, texts):
            with contextlib.suppress(InputError):
                paths.append(self.locate(text, NOWHERE))
        return paths

    def present_plugins(self) -> list[Path]:
        return self.present(*self.config.plugins, *(bot.from_ for bot, _ in self.bot_entries()))

    def command_folders(self) -> list[Path]:
        return self.present(*(bot.dir for bot, _ in self.bot_entries()))

    def locate(self, text: str, node: yaml_tree.Node) -> Path:
        """Resolve a path relative to the config. Raise InputError if nothing is there."""
        try:
            path = (self.path.parent / Path(text.replace("\\", "/")).expanduser()).resolve()
            if path.exists():
                return path
            hint = did_you_mean(path.name, (p.name for p in path.parent.glob("*")))
        except (OSError, RuntimeError) as error:
            raise node.error(f'"{text}" cannot be opened: {error}.') from None
        raise node.error(f'"{text}" does not exist. Paths are relative to the config.{hint}')


NO_CONFIG = ConfigFile(Config([]), NOWHERE, Path())
"""This empty config is used when a command is given none."""


def parse_config(text: str, path: Path) -> ConfigFile:
    return _read(yaml_tree.parse(text, str(path)), path)


def _read(root: yaml_tree.Node, path: Path) -> ConfigFile:
    if root.is_null:
        raise root.error("the config is empty. Write at least `tournaments: [{game: NAME}]`.")
    config = yaml_types.read(root, Config, "the config")
    if not config.tournaments:
        raise root.at("tournaments").error("tournaments is empty. List at least one.")
    if config.deadline:
        read_deadline(config.deadline, root.at("deadline"))
    if config.overrides and not config.entrants:
        raise root.at("overrides").error('overrides need a roster. Name one under "entrants".')
    file = ConfigFile(config, root, path)
    for _, override, node in file.overrides():
        if override.deadline:
            read_deadline(override.deadline, node.at("deadline"))
    return _with_game_files(file)


def _load_game_file(file: ConfigFile, text: str, node: yaml_tree.Node) -> GameFile:
    path = file.locate(text, node)
    for folder in file.present_plugins():
        if folder in path.parents and not file.path.resolve().is_relative_to(folder):
            raise node.error(
                f'"{text}" lies among the submissions. A game runs outside the sandbox, so keep '
                "its file where nobody can hand in another, such as beside the config."
            )
    return game_files.load(path)


def _with_game_files(file: ConfigFile) -> ConfigFile:
    """Load the games that the config gives as paths, and put their names in place of those."""
    loaded: dict[str, GameFile] = {}
    tournaments = []
    for tournament, node in file.tournaments():
        if game_files.is_path(tournament.game):
            game = _load_game_file(file, tournament.game, node.at("game"))
            if loaded.setdefault(game.name, game) != game:
                words = f'{Path(loaded[game.name].path).name} also has a game named "{game.name}"'
                raise node.at("game").error(f"{words}. Give each game a name of its own.")
            tournament = msgspec.structs.replace(tournament, game=game.name)
        tournaments.append(tournament)
    return file.with_changes(tournaments=tournaments)._replace(game_files=(*loaded.values(),))


def load_config(path: Path | None, sandbox: str | None = None) -> ConfigFile:
    """Read a config. A `sandbox` from the command line takes the place of the config's."""
    file = parse_config(read_text(path, megabytes=1), path) if path else NO_CONFIG
    return file.with_changes(sandbox=sandbox) if sandbox else file


def config_from(values: Mapping[str, Any]) -> ConfigFile:
    return _read(mapping_node(values, "config"), Path("config"))

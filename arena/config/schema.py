"""What a config may say. These types both validate it and give its JSON Schema."""

from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta

from arena.config import yaml_tree, yaml_types
from arena.errors import did_you_mean
from arena.players.player import Limits
from arena.store.records import Anchor
from arena.text import read_text

Name = Annotated[str, Meta(min_length=1, max_length=210)]
Location = Annotated[str, Meta(min_length=1, max_length=4096)]


class BotConfig(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A bot with params or limits, a program in any language, or every bot under a path."""

    name: Name | None = None
    bot: Name | None = None
    params: dict[str, Any] = {}
    limits: Limits | None = None
    dir: Location | None = None
    command: str | list[str] | None = None
    from_: Location | None = msgspec.field(default=None, name="from")


class TournamentConfig(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A round robin of one game. `players` and `games` are for each table."""

    game: Name
    name: Name | None = None
    players: int = 2
    games: Annotated[int, Meta(ge=1)] = 100
    rules: dict[str, Any] = {}
    bots: list[Name | BotConfig] | None = None
    anchor: Anchor | None = None
    max_tables: Annotated[int, Meta(ge=1, le=1_000_000)] | None = None
    gauntlet: list[Name] = []


class Config(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """An Arena config. Paths are relative to its file."""

    tournaments: list[TournamentConfig]
    name: Name | None = None
    seed: Annotated[int, Meta(ge=0)] | None = None
    plugins: list[Location] = []
    isolation: Literal["process", "none"] = "process"
    sandbox: Literal["auto", "required", "off"] = "auto"
    limits: Limits = Limits()


class BotFile(msgspec.Struct, forbid_unknown_fields=True):
    """A submission's bot.yaml."""

    game: Name
    command: str | list[str]
    name: Annotated[str, Meta(min_length=1, max_length=100)] | None = None
    description: str = ""


class ConfigFile(NamedTuple):
    config: Config
    root: yaml_tree.Node
    path: Path

    def locate(self, text: str, node: yaml_tree.Node) -> Path:
        """A path that the config gives, which must exist."""
        try:
            path = (self.path.parent / Path(text.replace("\\", "/")).expanduser()).resolve()
            if path.exists():
                return path
            hint = did_you_mean(path.name, (p.name for p in path.parent.glob("*")))
        except (OSError, RuntimeError) as error:
            raise node.error(f'"{text}" cannot be opened: {error}.') from None
        raise node.error(f'"{text}" does not exist. Paths are relative to the config.{hint}')


def parse_config(text: str, path: Path) -> ConfigFile:
    root = yaml_tree.parse(text, str(path))
    if root.is_null:
        raise root.error("the config is empty. The least it needs: tournaments: [{game: NAME}]")
    config = yaml_types.read(root, Config, "the config")
    if not config.tournaments:
        raise root.at("tournaments").error("tournaments is empty. List at least one.")
    return ConfigFile(config, root, path)


def load_config(path: Path) -> ConfigFile:
    return parse_config(read_text(path, megabytes=1), path)


def json_schema() -> dict[str, Any]:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return dialect | msgspec.json.schema(Config)

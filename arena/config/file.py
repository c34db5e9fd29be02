"""A config together with the lines that it was read from."""

from pathlib import Path
from typing import NamedTuple

from arena.config import yaml_tree, yaml_types
from arena.config.schema import Config
from arena.errors import did_you_mean
from arena.text import read_text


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

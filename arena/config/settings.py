"""A game, its number of players and its rules, from a config."""

from typing import Any

import msgspec

from arena.config import yaml_types
from arena.config.arguments import NOWHERE
from arena.config.file import ConfigFile
from arena.config.schema import Setting
from arena.config.yaml_tree import Node, plain_key
from arena.errors import InputError
from arena.games import Game
from arena.plugins.installed import find_game


def _read_game(name: str, node: Node) -> Game:
    try:
        return find_game(name)
    except InputError as error:
        raise node.error(str(error)) from None


def _read_rules(game: Game, node: Node | None) -> dict[str, Any]:
    """Every option, with the defaults filled in."""
    given = node and not node.is_null
    rules = yaml_types.read(node, game.Rules, "rules") if node and given else game.Rules()
    filled: dict[str, Any] = msgspec.to_builtins(rules)
    return filled


def _check_players(game: Game, players: int, node: Node) -> None:
    if players not in game.players:
        allowed = f"{game.players[0]} to {game.players[-1]}"
        raise node.error(f"{game.name.title()} is for {allowed} players, not {players}.")


def tournament_settings(file: ConfigFile) -> list[Setting]:
    settings = []
    for own, node in file.tournaments():
        game = _read_game(own.game, node.at("game"))
        _check_players(game, own.players, node.at("players"))
        if own.luck and not game.offers_luck:
            raise node.at("luck").error(f"{game.name} has no estimate of luck. Leave the key out.")
        settings.append(Setting(game.name, own.players, _read_rules(game, node.get("rules"))))
    return settings


def setting_for(file: ConfigFile, game: Game, players: int, changes: Node | None = None) -> Setting:
    """With the rules of the config's first tournament of the game, and any changes to them."""
    _check_players(game, players, NOWHERE)
    players = int(players)  # which may have been NumPy's
    nodes = (
        node for own, node in file.tournaments() if _read_game(own.game, node.at("game")) is game
    )
    own = next((node.get("rules") for node in nodes), None)
    _read_rules(game, own)
    parts = [node.value for node in (own, changes) if node and isinstance(node.value, dict)]
    merged = {plain_key(key): item for part in parts for key, item in part.items()}
    return Setting(game.name, players, _read_rules(game, Node("", 0, merged)))

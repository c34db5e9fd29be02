"""This module reads a game, its number of players and its rules from a config."""

from typing import Any

import msgspec

from arena.config import yaml_types
from arena.config.arguments import NOWHERE
from arena.config.file import ConfigFile
from arena.config.schema import Setting
from arena.config.yaml_tree import Node, plain_key
from arena.errors import InputError
from arena.games import Game
from arena.games.aids import Toolbox
from arena.games.bundled import toolbox_at
from arena.plugins.installed import find_game


def _read_game(name: str, node: Node) -> Game:
    try:
        return find_game(name)
    except InputError as error:
        raise node.error(str(error)) from None


def _read_rules(game: Game, node: Node | None) -> dict[str, Any]:
    """Return every rule of the game, with its default wherever the node gives no value."""
    rules = game.Rules() if not node or node.is_null else yaml_types.read(node, game.Rules, "rules")
    filled: dict[str, Any] = msgspec.to_builtins(rules)
    return filled


def _check_players(game: Game, players: int, node: Node) -> None:
    if players not in game.players:
        allowed = f"{game.players[0]} to {game.players[-1]}"
        raise node.error(f"{game.name.title()} is for {allowed} players, not {players}.")


def tournament_settings(file: ConfigFile) -> list[Setting]:
    settings = []
    for tournament, node in file.tournaments():
        game = _read_game(tournament.game, node.at("game"))
        _check_players(game, tournament.players, node.at("players"))
        if tournament.luck and not game.offers_luck:
            raise node.at("luck").error(f"{game.name} has no estimate of luck. Leave the key out.")
        rules, league = node.get("rules"), file.league_of(tournament)
        if league and not tournament.rules and game is _read_game(league[0].game, league[1]):
            rules = league[1].get("rules") if rules is None else rules
        settings.append(Setting(game.name, tournament.players, _read_rules(game, rules)))
    return settings


def toolbox_of(file: ConfigFile) -> Toolbox:
    """Return the toolbox that the config gives to entrants' bots."""
    if file.config.toolbox == "all":
        return Toolbox()
    games = (_read_game(entry.game, node.at("game")) for entry, node in file.tournaments())
    return toolbox_at(file.config.toolbox, *games)


def setting_for(file: ConfigFile, game: Game, players: int, changes: Node | None = None) -> Setting:
    """Return a setting with the rules of the config's first tournament of this game.

    The rules in `changes` replace those of the config.
    """
    _check_players(game, players, NOWHERE)
    players = int(players)  # The caller may have passed a NumPy integer.
    games = ((_read_game(entry.game, node.at("game")), node) for entry, node in file.tournaments())
    nodes = (node for its_game, node in games if its_game is game)
    rules = next((node.get("rules") for node in nodes), None)
    _read_rules(game, rules)
    parts = [node.value for node in (rules, changes) if node and isinstance(node.value, dict)]
    merged = {plain_key(key): item for part in parts for key, item in part.items()}
    return Setting(game.name, players, _read_rules(game, Node("", 0, merged)))

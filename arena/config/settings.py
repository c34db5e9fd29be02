"""This module reads a game, its number of players and its rules from a config."""

from typing import Any

import msgspec

from arena.config import yaml_types
from arena.config.arguments import NOWHERE
from arena.config.crash_test import flaw_under
from arena.config.file import ConfigFile
from arena.config.schema import MOST_OPENINGS, Setting, TournamentConfig
from arena.config.yaml_tree import Node, plain_key
from arena.errors import InputError
from arena.games import Game
from arena.games.aids import Toolbox
from arena.games.bundled import toolbox_at
from arena.games.trial_games import outlasts
from arena.games.wording import game_title
from arena.plugins.installed import find_game, is_from_openspiel

_ONLY_FOR_ELO = "precision", "playoff", "gauntlet", "luck"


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


def _players(game: Game, given: int | None, rules: Any, node: Node) -> int:
    """Return the number of players. By default it is the fewest that the game allows."""
    by_rules = game.players_by(rules)
    if given is not None and by_rules not in (None, given):
        raise node.error(f"players is {given}, but the rules say {by_rules}. Give it only once.")
    players = next(number for number in (given, by_rules, game.players[0]) if number is not None)
    if players not in game.players:
        allowed = " to ".join(map(str, sorted({game.players[0], game.players[-1]})))
        raise node.error(f"{game_title(game.name)} is for {allowed} players, not {players}.")
    return int(players)  # The caller may have passed a NumPy integer.


def _flaw(game: Game, players: int, rules: Any, node: Node) -> str | None:
    """Return why the game cannot be played so. Only a config's rules get a process for a trial."""
    may_crash = is_from_openspiel(game) and rules != game.Rules() and node is not NOWHERE
    if may_crash and (flaw := flaw_under(game.name, players, msgspec.json.encode(rules))):
        return flaw
    try:
        game.start(players, rules)
    except ValueError as error:
        return str(error)
    return None


def _setting(
    game: Game, players: int | None, rules: dict[str, Any], openings: int | None, node: Node
) -> Setting:
    options = msgspec.convert(rules, game.Rules)
    players = _players(game, players, options, node.at("players"))
    if openings is not None and not 0 <= openings <= MOST_OPENINGS:
        raise node.error(f"openings must be from 0 to {MOST_OPENINGS:,}, but is {openings}.")
    if flaw := _flaw(game, players, options, node):
        words = f"{game.name} cannot be played by {players} players under these rules: {flaw}"
        raise node.at("rules").error(words)
    if openings and not outlasts(game, players, options, openings):
        raise node.at("openings").error(
            f"after {openings} random moves, {game_title(game.name)} is over before any bot has "
            "moved. Choose fewer openings."
        )
    openings = game.openings if openings is None else openings
    return Setting(game.name, players, rules, openings, game.is_played_for_points(players, options))


def _check_keys(game: Game, setting: Setting, tournament: TournamentConfig, node: Node) -> None:
    if tournament.luck and not game.offers_luck:
        raise node.at("luck").error(f"{game.name} has no estimate of luck. Leave the key out.")
    for key in _ONLY_FOR_ELO if setting.score_decides else ():
        if getattr(tournament, key):
            raise node.at(key).error(
                f"{game.name} is decided by the mean score against the whole field, so it has no "
                f"`{key}`. Leave the key out, and choose the number of `games`."
            )


def tournament_settings(file: ConfigFile) -> list[Setting]:
    settings = []
    for tournament, node in file.tournaments():
        game = _read_game(tournament.game, node.at("game"))
        rules, openings, league = node.get("rules"), tournament.openings, file.league_of(tournament)
        if league and game is _read_game(league[0].game, league[1]):
            rules = league[1].get("rules") if rules is None else rules
            openings = league[0].openings if openings is None else openings
        settings.append(
            _setting(game, tournament.players, _read_rules(game, rules), openings, node)
        )
        _check_keys(game, settings[-1], tournament, node)
    return settings


def toolbox_of(file: ConfigFile) -> Toolbox:
    """Return the toolbox that the config gives to entrants' bots."""
    if file.config.toolbox == "all":
        return Toolbox()
    games = (_read_game(entry.game, node.at("game")) for entry, node in file.tournaments())
    return toolbox_at(file.config.toolbox, *games)


def setting_for(
    file: ConfigFile,
    game: Game,
    players: int | None,
    changes: Node | None = None,
    openings: int | None = None,
) -> Setting:
    """Return a setting with the rules and openings of the config's first tournament of this game.

    The rules in `changes`, and the `openings`, replace those of the config.
    """
    listed = file.tournaments()
    of_game = (one for one in listed if _read_game(one[0].game, one[1].at("game")) is game)
    tournament, node = next(of_game, (TournamentConfig(game.name), NOWHERE))
    rules = node.get("rules")
    _read_rules(game, rules)
    parts = [node.value for node in (rules, changes) if node and isinstance(node.value, dict)]
    merged = {plain_key(key): item for part in parts for key, item in part.items()}
    openings = tournament.openings if openings is None else openings
    return _setting(game, players, _read_rules(game, Node("", 0, merged)), openings, NOWHERE)

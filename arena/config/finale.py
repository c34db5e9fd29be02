"""This module checks a config's knockouts and its overall table."""

from arena.config.file import ConfigFile
from arena.config.schema import KnockoutConfig, Setting, TournamentConfig
from arena.config.yaml_tree import Node
from arena.errors import suggestion
from arena.plugins.installed import find_game

MOST_GAMES_IN_A_MATCH = 1_000_000
_ONLY_IN_A_ROUND_ROBIN = ("anchor", "precision", "max_tables", "gauntlet", "luck", "playoff")


def _check_knockout(
    file: ConfigFile,
    listed: TournamentConfig,
    options: KnockoutConfig,
    node: Node,
    names: list[str],
) -> None:
    for key in _ONLY_IN_A_ROUND_ROBIN:
        if getattr(listed, key):
            raise node.at(key).error(f"a knockout has no `{key}`. That is for a round robin.")
    if listed.games > MOST_GAMES_IN_A_MATCH:
        raise node.at("games").error(f"a match may have up to {MOST_GAMES_IN_A_MATCH:,} games.")
    league, at = file.league_of(listed), node.at("knockout", "from")
    if options.from_ is None:
        if not listed.bots:
            raise at.error("a knockout needs `from` with a tournament's name, or a list of `bots`.")
    elif league is None:
        raise at.error(
            f'no tournament is named "{options.from_}".{suggestion(options.from_, names)}'
        )
    elif league[0].knockout:
        raise at.error(f'"{options.from_}" is a knockout. Name a round robin.')
    elif (game := find_game(league[0].game)) is not find_game(listed.game):
        raise at.error(f'"{options.from_}" plays {game.name}, so its bots cannot play here.')


def check_finale(file: ConfigFile, settings: list[Setting]) -> None:
    """Raise InputError if a knockout or the overall table cannot be as the config says."""
    listed = file.config.tournaments
    names = [tournament.name or setting.game for tournament, setting in zip(listed, settings)]
    leagues = [name for name, tournament in zip(names, listed) if not tournament.knockout]
    for (tournament, node), setting in zip(file.tournaments(), settings):
        if options := tournament.as_knockout:
            if setting.players != 2:
                words = f"a knockout has two players at a table, but this has {setting.players}."
                raise node.at("players").error(words)
            _check_knockout(file, tournament, options, node, leagues)
        elif tournament.third_place:
            raise node.at("third_place").error("only a knockout has a match for third place.")
    overall, at = file.config.overall, file.root.at("overall")
    for name in overall:
        if name not in names:
            raise at.error(f'overall: no tournament is named "{name}".{suggestion(name, names)}')
    if overall and not any(overall.values()):
        raise at.error("overall needs a tournament with a weight above 0.")

"""A fingerprint of the package that a game comes from shows when its rules may have changed."""

from arena.plugins import game_files, openspiel_games
from arena.plugins.installed import find_game, is_bundled, is_from_openspiel, package_path
from arena.submissions import files
from arena.submissions.errors import LoadError


def package_fingerprint(game_name: str) -> str:
    """Return a text that stays the same for as long as the files of the game's package do."""
    game = find_game(game_name)
    if is_bundled(game):
        return ""
    if is_from_openspiel(game):
        return openspiel_games.version()
    if file := game_files.file_of(game.name):
        return file.digest
    root = package_path(type(game).__module__)
    try:
        return files.fingerprint(files.describe(root, files.survey(root))) if root else "unknown"
    except (LoadError, OSError):
        return "unknown"

"""This module checks that a config and a folder can safely be served as a ladder."""

from pathlib import Path

from arena.config.file import ConfigFile
from arena.config.finale import check_finale
from arena.config.settings import tournament_settings
from arena.entries.sandbox_rule import SandboxRule
from arena.errors import InputError
from arena.ladder import finals
from arena.store.past import past_of
from arena.store.uploads import is_ladder
from arena.system import this_system

_WAYS_OUT = (
    "Serve it from Linux, from WSL 2 or from a Linux container. To try it on this machine alone, "
    "leave out --host and --url, and put `sandbox: off` into the config."
)


def fit_to_serve(file: ConfigFile, is_loopback: bool) -> ConfigFile:
    """Return the config, made to require the sandbox if other machines can reach the ladder.

    Raise InputError if it cannot be served safely.
    """
    config, root = file.config, file.root
    if not config.entrants:
        raise root.error(
            "a ladder needs a roster, since each entrant gets a link. Add `entrants: roster.csv`, "
            'a file with the column "name".'
        )
    check_finale(file, tournament_settings(file))
    if all(tournament.knockout for tournament in config.tournaments):
        raise root.at("tournaments").error(
            "a ladder needs a round robin, since a knockout is played only in the final."
        )
    file.plugin_paths()
    if is_loopback:
        SandboxRule(file).admit_class()
        return file
    why = "a ladder that other machines can reach needs the whole sandbox."
    for key, value in (("isolation", "none"), ("sandbox", "off")):
        if getattr(config, key) == value:
            raise root.at(key).error(f"{why} Remove `{key}: {value}`.")
    if shortfall := this_system().sandbox_shortfall():
        raise InputError(f"{why.capitalize()} {shortfall} {_WAYS_OUT}")
    return file.with_changes(sandbox="required")


def check_can_be_a_ladder(folder: Path) -> None:
    """Raise InputError if the folder holds a run that serving it as a ladder would spoil."""
    with past_of(folder) as past:
        if past.tournaments and not past.has_open_field:
            holds = "holds an ordinary run, whose dice anyone may have seen"
        elif past.has_open_field and not is_ladder(folder):
            holds = "holds a final, or a ladder's games without its ladder.sqlite"
        elif finals.is_reserved(folder) and not is_ladder(folder):
            holds = "is reserved for a final of the ladder in its parent folder"
        else:
            return
    pages = this_system().quote(["arena", "serve", str(folder)])
    raise InputError(
        f"{folder}: {holds}, so it cannot become a ladder. Give the ladder another folder with "
        "--out" + (f", or see this run's pages with: {pages}" if past.tournaments else ".")
    )

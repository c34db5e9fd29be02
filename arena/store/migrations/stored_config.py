"""Working out what a final began with, which format 3 left to the config that the final stored."""

from typing import Any

Json = dict[str, Any]

_DEFAULT_GAMES = 100
_DEFAULT_LIMITS = {
    "move_seconds": 1.0,
    "start_seconds": 10.0,
    "memory_mb": 1024,
    "build_seconds": 60.0,
    "scratch_mb": 512,
}


def seal_of(run: Json, tournament: Json, listed: Json) -> Json:
    """Return a tournament's games, gauntlet and limits. `listed` is its part of the config."""
    playing = [entry for entry in tournament["entries"] if entry["kind"]]
    gauntlet = []
    for name in listed.get("gauntlet", ()):
        exact = [entry for entry in playing if entry["name"] == name]
        gauntlet += exact or [entry for entry in playing if _is_called(name, entry, run)]
    return {
        "games": max(tournament["games"], _most_games(tournament, listed)),
        "gauntlet": list(map(_seed_name, gauntlet)),
        "limits": {_seed_name(entry): _limits(entry, run, listed) for entry in playing},
    }


def _seed_name(entry: Json) -> str:
    return str(entry["earlier_name"] or entry["name"])


def _is_called(name: str, entry: Json, run: Json) -> bool:
    """Return whether a config may mean this bot by the name."""
    names = [entry["name"], entry["submission"], f"{entry['submission']}/{entry['name']}"]
    if entry["entrant"] is not None:
        entrant = run["entrants"][entry["entrant"]]
        names += [entrant["name"], entrant.get("alias") or "", *entrant.get("marks", {}).values()]
    return name.casefold() in map(str.casefold, names)


def _most_games(tournament: Json, listed: Json) -> int:
    games: int = listed.get("games", _DEFAULT_GAMES)
    if listed.get("precision") and games == _DEFAULT_GAMES:
        games = max(games, min(100_000, 10_000_000 // max(1, tournament["tables"])))
    players: int = tournament["players"]
    return -(-games // players) * players


def _limits(entry: Json, run: Json, listed: Json) -> Json:
    """A stored config has every limit filled in, so one at its default counts as left out."""
    items = [item for item in listed.get("bots") or () if isinstance(item, dict)]
    named = [one for one in items if _is_called(one.get("name") or one.get("bot", "/"), entry, run)]
    collections = [one for one in items if one.get("from") and entry["entrant"] is not None]
    given = next((one.get("limits") for one in [*named, *collections]), None) or {}
    changed = dict(given.items() - _DEFAULT_LIMITS.items())
    return {**_DEFAULT_LIMITS, **run["config"].get("limits", {}), **changed}

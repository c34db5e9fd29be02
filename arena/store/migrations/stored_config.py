"""This module reads from a run's stored config what format 3 kept nowhere else.

That is each bot's limits, and the games and the gauntlet with which a final began. Throughout,
`listed` is the part of the config that describes one tournament.
"""

from pathlib import PureWindowsPath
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
    """Return the number of games and the gauntlet with which a final's tournament began."""
    playing = [entry for entry in tournament["entries"] if entry["kind"]]
    gauntlet = []
    for name in listed.get("gauntlet", ()):
        exact = [entry for entry in playing if entry["name"] == name]
        gauntlet += exact or [entry for entry in playing if _is_called(name, entry, run)]
    games = listed.get("games", _DEFAULT_GAMES)
    if listed.get("precision") and games == _DEFAULT_GAMES:
        games = max(games, min(100_000, 10_000_000 // max(1, tournament["tables"])))
    players = tournament["players"]
    return {
        "games": max(tournament["games"], -(-games // players) * players),
        "gauntlet": [entry["earlier_name"] or entry["name"] for entry in gauntlet],
    }


def limits_of(entry: Json, run: Json, tournament: Json, listed: Json) -> Json:
    """Return the config's limits, overridden by those of the item of `bots` that entered a bot.

    A stored config has every limit filled in, so a limit at its default counts as left out.
    """
    items: list[Json] = [
        {"bot": item} if isinstance(item, str) else item
        for item in listed.get("bots") or ()
        # A bare name does not keep the limits of a `from` away from an uploaded bot.
        if isinstance(item, dict) or not tournament["has_open_field"]
    ]
    names = [(_name_of(item), item) for item in items]
    collections = [item for item in items if item.get("from")]
    likeliest_first = [
        *(item for name, item in names if name == entry["name"]),
        *(item for name, item in names if _is_called(name, entry, run)),
        *(item for item in collections if _lies_under(entry["place"], item["from"])),
        *(item for item in collections if entry.get("entrant") is not None),
    ]
    given = (likeliest_first[0].get("limits") if likeliest_first else None) or {}
    changed = dict(given.items() - _DEFAULT_LIMITS.items())
    return {**_DEFAULT_LIMITS, **run["config"].get("limits", {}), **changed}


def _name_of(item: Json) -> str:
    """Return the name that an item of `bots` gives. A command may be called after its folder."""
    return item.get("name") or item.get("bot") or PureWindowsPath(item.get("dir", "")).name or "/"


def _lies_under(place: str, relative: str) -> bool:
    """Return whether an absolute path passes through a path that is relative to the config."""
    place, relative = place.replace("\\", "/"), relative.replace("\\", "/")
    steps = [step for step in relative.split("/") if step not in ("", ".", "..", "~")]
    return f"/{'/'.join(steps)}/" in f"/{place}/"


def _is_called(name: str, entry: Json, run: Json) -> bool:
    """Return whether a config may mean this bot by the name."""
    names = [entry["name"], entry["submission"], f"{entry['submission']}/{entry['name']}"]
    if entry.get("entrant") is not None:
        entrant = run["entrants"][entry["entrant"]]
        names += [entrant["name"], entrant.get("alias") or "", *entrant.get("marks", {}).values()]
    return name.casefold() in map(str.casefold, names)

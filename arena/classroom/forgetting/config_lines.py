"""This module takes a person out of the config that a run has stored."""

from typing import Any

from arena.classroom.forgetting.spellings import Spellings
from arena.classroom.forgetting.traces import Traces

_NOT_PERSONAL = ("game", "rules", "isolation", "sandbox", "toolbox", "deadline")


def without_them(
    config: dict[str, Any], traces: Traces, spellings: Spellings
) -> tuple[dict[str, Any], list[str]]:
    """Return the config without the person, and the lines of it that named them."""
    lines = []

    def cleaned(value: Any, place: str) -> Any:
        if isinstance(value, list):
            return [cleaned(item, place) for item in value]
        if isinstance(value, dict):
            kept = {}
            for key, item in value.items():
                if place == "overrides: " and (traces.is_key(key) or spellings.occur_in(key)):
                    lines.append(f"{place}{key}")
                elif key in _NOT_PERSONAL or (place, key) == ("tournaments: ", "name"):
                    kept[key] = item
                else:
                    is_bot = place.endswith("beats: ")
                    kept[cleaned(key, place) if is_bot else key] = cleaned(item, f"{place}{key}: ")
            return kept
        if isinstance(value, str) and spellings.occur_in(value):
            lines.append(f"{place}{value}")
            return spellings.replaced(value)
        return value

    return cleaned(config, ""), lines

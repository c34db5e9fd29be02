"""This module puts the result of `arena compare` into words and into the output formats."""

from collections.abc import Iterator
from typing import Any

from arena.standings import formats
from arena.standings.formats.json import as_json
from arena.standings.lines import depends_on_clock, unrepeatable
from arena.text import count, printable, printable_lines
from arena.tournament.comparison import Comparison

SIDES = "new", "old"
_WORDS = {
    "better": "{} is stronger than {}.",
    "worse": "{} is weaker than {}.",
    "same": "{} and {} are within {margin:g} Elo of each other.",
    "undecided": "the games so far do not show whether {} or {} is stronger. {advice}",
}


def so_far(comparison: Comparison) -> str:
    games = count(comparison.games, "game")
    if not (lead := comparison.lead()):
        return games
    elo, low, high = lead
    return f"{elo:+.1f} Elo (95% interval {low:+.1f} to {high:+.1f}) after {games}"


def notes(comparison: Comparison, names: tuple[str, str]) -> Iterator[str]:
    """Yield what a reader must know to understand the verdict."""
    if comparison.repeated_games:
        yield (
            "Every deal repeats the first move for move, since the game has no dice and the bots "
            "do not vary their play. Each seating counts once, which leaves out "
            f"{count(comparison.repeated_games, 'game')}. Compare each with a bot that varies."
        )
    for name, side in zip(names, SIDES):
        if number := comparison.faults[side]:
            meaning = (
                "is about faults, and says nothing" if comparison.has_only_faults else "is not only"
            )
            yield (
                f"{name} ({side}) had {count(number, 'fault')}. Each counts as a loss, so the "
                f"result {meaning} about strategy. The first was: {comparison.first_fault[side]}"
            )
    if drawing := [name for name, side in zip(names, SIDES) if side in comparison.drawing]:
        yield unrepeatable(drawing)
    if timed := [name for name, side in zip(names, SIDES) if side in comparison.using_clock]:
        yield depends_on_clock(timed)


def as_data(comparison: Comparison, names: tuple[str, str]) -> dict[str, Any]:
    elo, low, high = comparison.lead() or (None, None, None)
    return {
        "verdict": comparison.verdict,
        "elo": elo,
        "low": low,
        "high": high,
        "games": comparison.games,
        "seed": str(comparison.plan.seed),
        "luck": comparison.plan.luck,
        "faults": {side: comparison.faults[side] for side in SIDES},
        "games_without_moves": comparison.idle_deals * comparison.setting.players,
        "first_fault": comparison.first_fault,
        "repeats": comparison.repeated_games,
        "notes": list(notes(comparison, names)),
    }


def _in_words(comparison: Comparison, names: tuple[str, str]) -> str:
    if comparison.idle_deals and not comparison.sequence.deals:
        return "{} and {} both fail before their first move. Run `arena check`.".format(*names)
    if comparison.both_fail:
        return "every game had a fault by {} or by {}.".format(*names)
    if comparison.repeated_games:
        return "{} and {} always play the same deal, and one is too few to judge by.".format(*names)
    option = "--games" if comparison.plan.is_fixed else "--max-games"
    advice = "You pressed Ctrl-C." if comparison.was_interrupted else f"Try a larger {option}."
    return _WORDS[comparison.verdict].format(*names, margin=comparison.plan.margin, advice=advice)


def render(comparison: Comparison, names: tuple[str, str], form: str) -> str:
    row, plan = as_data(comparison, names), comparison.plan
    if form == "json":
        return as_json(row)
    if form != "text":
        nested = "faults", "games_without_moves", "first_fault", "repeats", "notes"
        flat = {name: value for name, value in row.items() if name not in nested}
        flat |= {f"{side}_faults": number for side, number in row["faults"].items()}
        return formats.named(form).rows([flat | {"repeats": row["repeats"]}])
    figure = so_far(comparison) + (", with luck taken out" if plan.luck else "")
    if not comparison.lead():
        figure = f"All {comparison.games:,} games had a fault, so there is no Elo"
        figure = figure if comparison.games else "No deal was finished, so there is no Elo"
    lines = f"{comparison.verdict}: {_in_words(comparison, names)}", f"{figure}. Seed {plan.seed}."
    return "\n".join([*map(printable, lines), *map(printable_lines, row["notes"])])

"""The answer of `arena compare`."""

from collections.abc import Iterator
from typing import Any

from arena.coach.comparison import Comparison
from arena.standings import formats
from arena.standings.formats.json import as_json
from arena.standings.lines import unrepeatable
from arena.text import count, printable

SIDES = "new", "old"
_WORDS = {
    "better": "{} is stronger than {}.",
    "worse": "{} is weaker than {}.",
    "same": "{} and {} are within {margin:g} Elo of each other.",
    "undecided": "{end} came before {} and {} could be told apart.",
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
            meaning = "says nothing" if comparison.has_only_faults else "is not only"
            yield (
                f"{name} ({side}) had {count(number, 'fault')}, each counted as a loss, so this "
                f"{meaning} about strategy. The first: {comparison.first_fault[side]}"
            )
    if drawing := [name for name, side in zip(names, SIDES) if side in comparison.drawing]:
        yield unrepeatable(drawing)


def as_data(comparison: Comparison, names: tuple[str, str]) -> dict[str, Any]:
    elo, low, high = comparison.lead() or (None, None, None)
    return {
        "verdict": comparison.verdict,
        "elo": elo,
        "low": low,
        "high": high,
        "games": comparison.games,
        "seed": str(comparison.terms.seed),
        "luck": comparison.terms.luck,
        "faults": {side: comparison.faults[side] for side in SIDES},
        "games_without_moves": comparison.idle_deals * comparison.setting.players,
        "first_fault": comparison.first_fault,
        "repeats": comparison.repeated_games,
        "notes": list(notes(comparison, names)),
    }


def _in_words(comparison: Comparison, names: tuple[str, str]) -> str:
    if comparison.idle_deals and not comparison.sequence.deals:
        return "no move was ever made, since neither {} nor {} gets that far.".format(*names)
    if comparison.both_fail:
        return "every game had a fault by {} or by {}.".format(*names)
    if comparison.repeated_games:
        return "{} and {} always play the same deal, and one is too few to judge by.".format(*names)
    end = "The last game" if comparison.terms.is_fixed else "--max-games"
    end = "Ctrl-C" if comparison.was_interrupted else end
    return _WORDS[comparison.verdict].format(*names, margin=comparison.terms.margin, end=end)


def render(comparison: Comparison, names: tuple[str, str], form: str) -> str:
    row, terms = as_data(comparison, names), comparison.terms
    if form == "json":
        return as_json(row)
    if form != "text":
        nested = "faults", "games_without_moves", "first_fault", "repeats", "notes"
        flat = {name: value for name, value in row.items() if name not in nested}
        flat |= {f"{side}_faults": number for side, number in row["faults"].items()}
        return formats.named(form).rows([flat | {"repeats": row["repeats"]}])
    figure = so_far(comparison) + (", with luck taken out" if terms.luck else "")
    if not comparison.lead():
        figure = f"No game of {comparison.games:,} was played without a fault, so there is no Elo"
        figure = figure if comparison.games else "No deal was finished, so there is no Elo"
    lines = [
        f"{comparison.verdict}: {_in_words(comparison, names)}",
        f"{figure}. Seed {terms.seed}.",
    ]
    return "\n".join(map(printable, [*lines, *row["notes"]]))

"""The answer of `arena compare`."""

from typing import Any

from arena.standings import formats
from arena.standings.formats.json import as_json
from arena.standings.lines import unrepeatable
from arena.text import count, printable
from arena.tournament.comparison import Comparison

_WORDS = {
    "better": "{} is stronger than {}.",
    "worse": "{} is weaker than {}.",
    "same": "{} and {} are within {margin:g} Elo of each other.",
    "undecided": "{end} came before {} and {} could be told apart.",
}


def so_far(comparison: Comparison) -> str:
    if not comparison.games:
        return "0 games"
    elo, low, high = comparison.sequence.interval()
    games = count(comparison.games, "game")
    return f"{elo:+.1f} Elo (95% interval {low:+.1f} to {high:+.1f}) after {games}"


def as_data(comparison: Comparison) -> dict[str, Any]:
    elo, low, high = (round(number, 2) + 0.0 for number in comparison.sequence.interval())
    return {
        "verdict": comparison.verdict,
        "elo": elo,
        "low": low,
        "high": high,
        "games": comparison.games,
        "seed": str(comparison.terms.seed),
        "luck": comparison.terms.luck,
        "faults": {side: comparison.faults[side] for side in ("new", "old")},
        "games_without_moves": comparison.idle_deals * comparison.setting.players,
        "first_fault": comparison.first_fault,
    }


def render(comparison: Comparison, names: tuple[str, str], form: str) -> str:
    row, terms = as_data(comparison), comparison.terms
    if form == "json":
        return as_json(row)
    faults = row.pop("faults")
    del row["games_without_moves"], row["first_fault"]
    row |= {f"{side}_faults": number for side, number in faults.items()}
    if form != "text":
        return formats.named(form).rows([row])
    end = (
        "Ctrl-C"
        if comparison.was_interrupted
        else "The last game"
        if terms.is_fixed
        else "--max-games"
    )
    words = _WORDS[comparison.verdict].format(*names, margin=terms.margin, end=end)
    if comparison.idle_deals and not comparison.sequence.deals:
        words = "no move was ever made, since neither {} nor {} gets that far.".format(*names)
    luck = ", with luck taken out" if terms.luck else ""
    lines = [
        f"{comparison.verdict}: {words}",
        f"{so_far(comparison)}{luck}. Seed {terms.seed}.",
    ]
    for name, (side, number) in zip(names, faults.items()):
        if number:
            lines.append(
                f"{name} ({side}) had {count(number, 'fault')}, each counted as a loss, so this is "
                f"not only about strategy. The first: {comparison.first_fault[side]}"
            )
    if drawing := [name for name, side in zip(names, faults) if side in comparison.drawing]:
        lines.append(unrepeatable(drawing))
    return "\n".join(map(printable, lines))

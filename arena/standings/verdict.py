"""The answer of `arena compare`."""

from arena.standings import formats
from arena.standings.formats.json import as_json
from arena.standings.lines import unrepeatable
from arena.text import count, printable
from arena.tournament.comparison import Comparison

_WORDS = {
    "better": "{} is stronger than {}.",
    "worse": "{} is weaker than {}.",
    "same": "{} and {} are within {margin:g} Elo of each other.",
    "undecided": "--max-games came before {} and {} could be told apart.",
}


def so_far(comparison: Comparison) -> str:
    if not comparison.games:
        return "0 games"
    elo, low, high = comparison.sequence.interval()
    games = count(comparison.games, "game")
    return f"{elo:+.1f} Elo (95% interval {low:+.1f} to {high:+.1f}) after {games}"


def render(comparison: Comparison, names: tuple[str, str], form: str) -> str:
    elo, low, high = (round(number, 2) + 0.0 for number in comparison.sequence.interval())
    faults = {side: comparison.faults[side] for side in ("new", "old")}
    row = {
        "verdict": comparison.verdict,
        "elo": elo,
        "low": low,
        "high": high,
        "games": comparison.games,
        "seed": str(comparison.seed),
        "luck": comparison.luck,
    }
    idle = comparison.idle_deals * comparison.setting.players
    if form == "json":
        return as_json(
            row
            | {"faults": faults, "games_without_moves": idle, "first_fault": comparison.first_fault}
        )
    row |= {f"{side}_faults": number for side, number in faults.items()}
    if form != "text":
        return formats.named(form).rows([row])
    words = _WORDS[comparison.verdict].format(*names, margin=comparison.margin)
    if not comparison.sequence.deals:
        words = "no move was ever made, since neither {} nor {} gets that far.".format(*names)
    luck = ", with luck taken out" if comparison.luck else ""
    lines = [
        f"{comparison.verdict}: {words}",
        f"{so_far(comparison)}{luck}. Seed {comparison.seed}.",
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

"""This module puts the result of `arena compare` into words and into the output formats."""

from collections.abc import Iterator
from typing import Any

from arena.players.player import BotSpec
from arena.standings import formats
from arena.standings.formats.json import as_json
from arena.standings.lines import depends_on_clock, unrepeatable
from arena.text import count, printable, printable_lines, shorten
from arena.tournament.comparison import Comparison

SIDES = "new", "old"
_FIRST_COLUMNS = "verdict", "elo", "low", "high", "games", "seed", "luck"
_WORDS = {
    "better": "{} is stronger than {}.",
    "worse": "{} is weaker than {}.",
    "same": "{} and {} are within {margin} of each other.",
    "undecided": "the games so far do not show whether {} or {} is stronger.",
}


def told_apart(comparison: Comparison, names: tuple[str, str]) -> tuple[str, str]:
    """Return the bots' names. If they are equal, add the params in which the bots differ."""
    if names[0] != names[1]:
        return names

    def with_params(mine: BotSpec, other: BotSpec) -> str:
        differing = [f"{k}={v}" for k, v in mine.params.items() if other.params.get(k) != v]
        return f"{names[0]} with {shorten(', '.join(differing), 200)}" if differing else names[0]

    new, old = comparison.bots[:2]
    return with_params(new, old), with_params(old, new)


def so_far(comparison: Comparison) -> str:
    games = count(comparison.games, "game")
    if not (lead := comparison.lead()):
        return games
    return f"{comparison.sequence.unit.lead(*lead)} after {games}"


def _margin(comparison: Comparison) -> str:
    return f"{comparison.margin:g} {comparison.sequence.unit.name}"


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
    require = comparison.plan.require
    return {
        "verdict": comparison.verdict,
        **comparison.lead_fields(),
        "games": comparison.games,
        "seed": str(comparison.plan.seed),
        "luck": comparison.plan.luck,
        "faults": {side: comparison.faults[side] for side in SIDES},
        "games_without_moves": comparison.idle_deals * comparison.setting.players,
        "first_fault": comparison.first_fault,
        "repeats": comparison.repeated_games,
        "notes": list(notes(comparison, names)),
        "require": require,
        "requirement_met": bool(comparison.meets_requirement) if require else None,
    }


def _advice(comparison: Comparison) -> str:
    if comparison.was_interrupted:
        return "You pressed Ctrl-C."
    return f"Try a larger {'--games' if comparison.plan.is_fixed else '--max-games'}."


def about_requirement(comparison: Comparison, names: tuple[str, str]) -> list[str]:
    """Return a line that says what was required and whether it was shown, if anything was."""
    (new, old), plan = names, comparison.plan
    if not plan.require:
        return []
    margin = _margin(comparison)
    if plan.require == "better":
        claim = f"{new} is stronger than {old}"
        opposite = f"Its lead, if it has any, is less than the margin of {margin}."
        opposite = "It is weaker." if comparison.verdict == "worse" else opposite
    else:
        claim = f"{new} is at most {margin} weaker than {old}"
        opposite = "It is weaker by more than that."
    if comparison.meets_requirement:
        return [f"Requirement met: the games show that {claim}."]
    if comparison.meets_requirement is False:
        reason = opposite
    elif comparison.old_cannot_start:
        reason = "The old bot cannot start, so there is nothing to compare with."
    elif comparison.both_fail or comparison.repeated_games or _had_no_move(comparison):
        reason = "They are no evidence either way."
    else:
        reason = f"They do not rule it out either. {_advice(comparison)}"
    return [f"Requirement not met: the games do not show that {claim}. {reason}"]


def _had_no_move(comparison: Comparison) -> bool:
    return comparison.idle_deals > 0 and not comparison.sequence.deals


def _in_words(comparison: Comparison, names: tuple[str, str]) -> str:
    if _had_no_move(comparison):
        return "{} and {} both fail before their first move. Run `arena check`.".format(*names)
    if comparison.both_fail:
        return "every game had a fault by {} or by {}.".format(*names)
    if comparison.repeated_games:
        return "{} and {} always play the same deal, and one is too few to judge by.".format(*names)
    words = _WORDS[comparison.verdict].format(*names, margin=_margin(comparison))
    needs_advice = comparison.verdict == "undecided" and not comparison.plan.require
    return f"{words} {_advice(comparison)}" if needs_advice else words


def render(comparison: Comparison, names: tuple[str, str], form: str) -> str:
    row, plan = as_data(comparison, names), comparison.plan
    if form == "json":
        return as_json(row)
    if form != "text":
        flat = {name: row[name] for name in _FIRST_COLUMNS}
        flat |= {f"{side}_faults": number for side, number in row["faults"].items()}
        last = ["repeats", *(("require", "requirement_met") if plan.require else ())]
        last += (name for name in row if name.startswith("score"))
        return formats.named(form).rows([flat | {name: row[name] for name in last}])
    figure = so_far(comparison) + (", with luck taken out" if plan.luck else "")
    if not comparison.lead():
        cause = (
            f"All {comparison.games:,} games had a fault"
            if comparison.games
            else "No deal was finished"
        )
        figure = f"{cause}, so there is no {'lead' if comparison.setting.score_decides else 'Elo'}"
    lines = f"{comparison.verdict}: {_in_words(comparison, names)}", f"{figure}. Seed {plan.seed}."
    required = map(printable, about_requirement(comparison, names))
    return "\n".join([*map(printable, lines), *map(printable_lines, row["notes"]), *required])

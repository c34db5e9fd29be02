"""This module puts the results of `arena analyse` and `arena tune` into words."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import yaml

from arena.coach.analysis import Analysis, Blunder
from arena.coach.decisions import goal_of
from arena.coach.tuning import Tuning
from arena.games.interface import AIMS
from arena.report import frames
from arena.standings.formats.text import grid_as_text
from arena.standings.grids import Grid
from arena.store.games import StoredGame
from arena.system import this_system
from arena.text import count, printable, printable_lines

DRAWN = 3
"""The position is drawn for this many of the worst moves."""


def _blunder(blunder: Blunder, game: StoredGame, seat: int, run: Path) -> str:
    replay = ["arena", "replay", str(run), game.permanent_id, "--step", str(blunder.step)]
    heading = f"{blunder.cost:.1f} points: {blunder.kind}"
    moves = (
        f"  Seat {seat} played {blunder.played}, which leaves a chance {AIMS[goal_of(game)]} of "
        f"{blunder.chance - blunder.cost:.1f}%. The best move, {blunder.best}, leaves "
        f"{blunder.chance:.1f}%."
    )
    position, command = frames.position(game, blunder.step, seat), this_system().quote(replay)
    return "\n".join([printable(heading), position, printable(moves), printable(f"  {command}")])


def _summary(analysis: Analysis) -> Iterator[str]:
    if analysis.cost is None:
        yield f"Arena's engine could not judge any move of {analysis.bot}, so no cost is known."
    else:
        yield (
            f"{analysis.bot} gives away {analysis.cost:.1f} percentage points of its chance "
            f"{AIMS[analysis.goal]} in an average game (95% interval {analysis.low:.1f} to "
            f"{analysis.high:.1f})."
        )
        yield (
            f"This is the estimate of Arena's engine, from {count(analysis.decisions, 'move')} in "
            f"{count(analysis.games, 'game')}."
        )
        if analysis.unpriced:
            yield f"The engine could not judge {count(analysis.unpriced, 'other move')}."
    if analysis.left_out:
        yield (
            f"The estimate leaves out {count(analysis.left_out, 'game')} that an opponent's fault "
            "cut short, or in which the bot made no move."
        )
    if analysis.repeats:
        yield (
            f"The estimate leaves out {count(analysis.repeats, 'game')} that went exactly like an "
            "earlier one. To learn more, play against a bot that varies its moves."
        )
    if analysis.faults:
        yield (
            f"The bot had a fault in {count(analysis.faults, 'game')}. Each is a loss that the "
            "estimate does not include, so fix the faults first. `arena check` shows them."
        )


def as_text(analysis: Analysis, games: Sequence[tuple[StoredGame, int]], run: Path) -> str:
    blocks = ["\n".join(map(printable, _summary(analysis)))]
    if analysis.kinds:
        rows = [
            [kind.kind, f"{kind.cost:.2f}", f"{kind.count / analysis.games:.2f}"]
            for kind in analysis.kinds
        ]
        header = ["Mistake", "Points per game", "Times per game"]
        blocks.append(grid_as_text(Grid("", header, rows, 1)))
    if analysis.tells:
        rows = [[t.words, f"{t.rate:.0f}%", f"{t.baseline:.0f}%"] for t in analysis.tells]
        header = ["How predictable it is", "Share of rounds", "If it gave nothing away"]
        blocks.append(grid_as_text(Grid("", header, rows, 1)))
    if analysis.worst:
        blocks.append("The worst decisions:")
    by_id = {game.id: (game, seat) for game, seat in games}
    blocks += (_blunder(blunder, *by_id[blunder.game], run) for blunder in analysis.worst[:DRAWN])
    return "\n\n".join(blocks)


def _flow(value: object) -> str:
    """Return the value as YAML on one line."""
    text = yaml.safe_dump([value], default_flow_style=True, sort_keys=False, width=1 << 20)
    return text.strip()[1:-1]


def _tuning_lines(tuning: Tuning) -> Iterator[str]:
    if not tuning.candidates:
        yield "The search stopped before it had tried any values."
        return
    settings = ", ".join(f"{name}={_flow(value)}" for name, value in tuning.params.items())
    yield f"The best values{' so far' if tuning.interrupted else ''} are: {settings}"
    if gain := tuning.lead:
        yield f"They gain {tuning.unit.lead(*gain, over='the defaults')}, measured on new deals."
        if gain.high < 0:
            yield "That is worse than the defaults, so keep the defaults."
        elif gain.low <= 0:
            yield "The interval includes 0, so these values may be no better than the defaults."
    elif tuning.interrupted:
        yield "Their gain over the defaults was not measured. Use `arena compare` for that."
    yield from tuning.notes
    tried = f"{count(tuning.candidates, 'combination')} of values in {count(tuning.games, 'game')}"
    yield f"Arena tried {tried}. Seed {tuning.seed}."
    if tuning.faults:
        yield f"The bot had {count(tuning.faults, 'fault')}, each a loss. {tuning.first_fault}"
    if tuning.effects:
        yield ""
    for effect in tuning.effects:
        assert effect.lead
        loss, low, high = (effect.unit.number(-end, "+") for end in effect.lead)
        figure = f"{loss} {effect.unit.name} (95% interval {high} to {low})"
        matters = (
            "was not seen to matter" if effect.lead.low <= 0 <= effect.lead.high else "matters"
        )
        yield f"{effect.param} {matters}: changing it to {_flow(effect.value)} gives {figure}."
    if tuning.ahead_of_defaults:
        yield from ("", "For a config's bots:")
        entry = {"name": f"{tuning.bot}-tuned", "bot": tuning.bot, "params": tuning.params}
        yield f"  - {_flow(entry)}"


def tuning_as_text(tuning: Tuning) -> str:
    return "\n".join(map(printable_lines, _tuning_lines(tuning)))

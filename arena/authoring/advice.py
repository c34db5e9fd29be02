"""What `arena analyse` and `arena tune` tell an author."""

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
from arena.text import count, printable

DRAWN = 3


def _blunder(blunder: Blunder, game: StoredGame, seat: int, run: Path) -> str:
    replay = ["arena", "replay", str(run), game.permanent_id, "--step", str(blunder.step)]
    return "\n".join(
        [
            printable(f"{blunder.cost:.1f} points: {blunder.kind}"),
            frames.position(game, blunder.step, seat),
            printable(
                f"  Seat {seat} played {blunder.played} ({blunder.chance - blunder.cost:.1f}% "
                f"{AIMS[goal_of(game)]}). Best was {blunder.best} ({blunder.chance:.1f}%)."
            ),
            printable(f"  {this_system().quote(replay)}"),
        ]
    )


def _summary(analysis: Analysis) -> Iterator[str]:
    aim = AIMS[analysis.goal] + " in" * (analysis.goal == "places")
    if analysis.cost is None:
        yield f"The engine has no price for any decision of {analysis.bot}, so no cost is known."
    else:
        yield (
            f"{analysis.bot} gives away {analysis.cost:.1f} percentage points of its chance "
            f"{aim} a game (95% interval {analysis.low:.1f} to {analysis.high:.1f})."
        )
        yield (
            f"That is one engine's estimate, from {count(analysis.decisions, 'decision')} in "
            f"{count(analysis.games, 'game')}."
        )
        if analysis.unpriced:
            yield f"It has no price for {count(analysis.unpriced, 'other decision')}."
    if analysis.left_out:
        yield (
            f"The figure leaves out {count(analysis.left_out, 'game')} that an opponent's fault "
            "cut short, or in which the bot made no move."
        )
    if analysis.repeats:
        yield (
            f"It leaves out {count(analysis.repeats, 'game')} that repeat another move for move. "
            "An opponent that varies its play shows more."
        )
    if analysis.faults:
        yield (
            f"Mend the faults first: {count(analysis.faults, 'game')} ended in one, and that loss "
            "is not in the figure. `arena check` shows them."
        )


def _blocks(
    analysis: Analysis, games: Sequence[tuple[StoredGame, int]], run: Path
) -> Iterator[str]:
    yield "\n".join(map(printable, _summary(analysis)))
    if analysis.kinds:
        rows = [
            [own.kind, f"{own.cost:.2f}", f"{own.count / analysis.games:.2f}"]
            for own in analysis.kinds
        ]
        yield grid_as_text(Grid("", ["Mistake", "Points a game", "Times a game"], rows, 1))
    if analysis.tells:
        rows = [[own.words, f"{own.rate:.0f}%", f"{own.baseline:.0f}%"] for own in analysis.tells]
        yield grid_as_text(Grid("", ["What it gives away", "Rounds", "Unread"], rows, 1))
    if analysis.worst:
        yield "The worst decisions:"
    by_id = {game.id: (game, seat) for game, seat in games}
    for blunder in analysis.worst[:DRAWN]:
        yield _blunder(blunder, *by_id[blunder.game], run)


def as_text(analysis: Analysis, games: Sequence[tuple[StoredGame, int]], run: Path) -> str:
    return "\n\n".join(_blocks(analysis, games, run))


def _flow(value: object) -> str:
    text = yaml.safe_dump([value], default_flow_style=True, sort_keys=False, width=1 << 20)
    return text.strip()[1:-1]


def _tuning_lines(tuning: Tuning) -> Iterator[str]:
    if not tuning.candidates:
        yield "No candidate had been measured yet."
        return
    settings = ", ".join(f"{name}={_flow(value)}" for name, value in tuning.params.items())
    yield f"The best{' so far' * tuning.interrupted}: {settings}"
    if tuning.elo is not None and tuning.low is not None and tuning.high is not None:
        yield (
            f"{tuning.elo:+.1f} Elo over the defaults (95% interval {tuning.low:+.1f} to "
            f"{tuning.high:+.1f}), on deals that the search never saw."
        )
        if tuning.high < 0:
            yield "That is worse than the defaults, so keep them."
        elif tuning.low <= 0:
            yield "That shows no gain, so the defaults may as well stay."
    elif tuning.interrupted:
        yield "Its gain over the defaults is not measured yet. `arena compare` can do that."
    yield from tuning.notes
    tried = f"{count(tuning.candidates, 'candidate')} and {count(tuning.games, 'game')}"
    yield f"It took {tried}. Seed {tuning.seed}."
    if tuning.faults:
        yield f"Candidates had {count(tuning.faults, 'fault')}, each a loss. {tuning.first_fault}"
    if tuning.effects:
        yield ""
    for effect in tuning.effects:
        change = f"at {_flow(effect.value)}"
        figure = f"{-effect.elo:+.0f} Elo ({-effect.high:+.0f} to {-effect.low:+.0f})"
        matters = "matters" if effect.low > 0 or effect.high < 0 else "was not seen to matter"
        yield f"{effect.param} {matters}: {figure} {change}."
    if tuning.ahead_of_defaults:
        yield from ("", "For a config's bots:")
        entry = {"name": f"{tuning.bot}-tuned", "bot": tuning.bot, "params": tuning.params}
        yield f"  - {_flow(entry)}"


def tuning_as_text(tuning: Tuning) -> str:
    return "\n".join(map(printable, _tuning_lines(tuning)))

"""This program measures how much can be gained against Grabby's champion among three to six."""

import os
import runpy
import tempfile
from collections.abc import Callable
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import partial
from pathlib import Path

import click

os.environ["OPENBLAS_NUM_THREADS"] = "1"


from arena.games.arrays import Array
from arena.games.grabby.engine import crowd
from arena.games.grabby.engine.crowd import COUNTS, Networks
from arena.plugins.bot import Bot
from bots.grabby_sleuth.bot import Sleuth
from training import exact, imitation
from training.challengers import Responder, Sharper
from training.crowd import Student
from training.matches import Bots, Champions, Side, champion_policies, shares
from training.outcomes import Outcomes, Table, values_of
from training.stages import teach

WATCHED_GAMES, IMITATION_STEPS = 600, 600
STEPS = {"sleuth": {3: 4000, 4: 3000, 5: 1200, 6: 1200}, "champion": dict.fromkeys(COUNTS, 18_000)}
"""A responder trains for this many steps, by its opponent and the players still in."""
GAMES = {"sleuth": 1500, "champion": 20_000}
Maker = Callable[[int], Side]


def _bot_in(path: Path) -> type[Bot]:
    for found in runpy.run_path(str(path)).values():
        if (
            isinstance(found, type)
            and issubclass(found, Bot)
            and getattr(found, "game", "") == "grabby"
        ):
            return found
    raise click.UsageError(f'{path} has no subclass of arena.Bot with game = "grabby".')


def _bots_from(path: Path, seed: int) -> Side:
    return Bots(_bot_in(path), seed)


def _share(challenger: Maker, table: Maker, players: int, games: int) -> str:
    found = 100 * shares(challenger(players), table(10 + players), players, games)
    return f"{found.mean():.1f} ± {1.96 * found.std() / len(found) ** 0.5:.1f}"


def _like_sleuth(pool: Executor, effort: float) -> dict[int, Table]:
    games, steps = (max(1, round(effort * full)) for full in (WATCHED_GAMES, IMITATION_STEPS))
    watched = list(pool.map(partial(imitation.watch, Bots(Sleuth, 0), games=games), COUNTS))
    rows = [[row for seen in watched for row in seen.get(players, ())] for players in COUNTS]
    policies = pool.map(partial(imitation.imitate, steps=steps, seed=0), rows)
    return dict(zip(COUNTS, map(Table, policies)))


def _champion_values() -> dict[int, Array]:
    return values_of({players: crowd.networks(players).values for players in COUNTS})


def _like_champion() -> dict[int, Table]:
    values = _champion_values()
    return {n: Table(policy, Outcomes(n, values)) for n, policy in champion_policies().items()}


def _responder(
    models: dict[int, Table], steps: dict[int, int], pool: Executor, work: Path
) -> dict[int, Networks]:
    students = {players: Student(players, 0, model) for players, model in models.items()}
    say = partial(click.echo, err=True)
    taught = teach(students, steps, pool, work, say)
    return {players: student.networks for players, student in taught.items()}


@click.command()
@click.argument("bots", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--effort", default=1.0, help="The share of the training and of the games to do.")
@click.option("--workers", default=os.cpu_count())
@click.option("--only", type=click.Choice(list(STEPS)), help="Challenge only this bot.")
def main(bots: tuple[Path, ...], effort: float, workers: int, only: str | None) -> None:
    """Print how often each challenger finishes ahead of a bot of the table, in percent.

    BOTS are Python files with further challengers.
    """
    for path in bots:  # A wrong file is refused before the long training.
        _bot_in(path)
    tables: dict[str, Maker] = {"sleuth": partial(Bots, Sleuth), "champion": Champions}
    with ProcessPoolExecutor(workers) as pool, tempfile.TemporaryDirectory() as work:
        for name in [only] if only else tables:
            steps = {players: max(1, round(effort * full)) for players, full in STEPS[name].items()}
            games = max(2, round(effort * GAMES[name]))
            models = _like_champion() if name == "champion" else _like_sleuth(pool, effort)
            networks = _responder(models, steps, pool, Path(work, name))
            challengers: dict[str, Maker] = {
                "responder": partial(Responder, tables=models, networks=networks)
            }
            challengers |= {path.stem: partial(_bots_from, path) for path in bots}
            if name == "champion":
                challengers["sleuth"] = tables["sleuth"]
                challengers["sharper"] = partial(Sharper, bluffs=False)
                challengers["bluffing sharper"] = partial(Sharper, bluffs=True)
            rows = {
                title: [pool.submit(_share, one, tables[name], n, games) for n in COUNTS]
                for title, one in challengers.items()
            }
            click.echo(f"Against {name}, in {games:,} games each of {list(COUNTS)} players:")
            for title, cells in rows.items():
                click.echo(f"| {title} | {' | '.join(cell.result() for cell in cells)} |")
    if only != "sleuth" and effort >= 1:
        best = exact.best_share(champion_policies()[3], _champion_values()[3])
        click.echo(f"The exact best reply to the champion, at three players: {100 * best:.1f}")


if __name__ == "__main__":
    main()

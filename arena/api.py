"""Arena from Python or a notebook."""

import contextlib
import json
import os
import secrets
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from arena.config.file import load_config, parse_config
from arena.entries.classes import class_source
from arena.errors import InputError
from arena.execution import seeds
from arena.execution.batch import Batch, BatchOptions, Slot, Table
from arena.execution.executor import Inline
from arena.plugins.bot import Bot
from arena.plugins.installed import find_game
from arena.report import html
from arena.standings import formats, tally
from arena.store.games import StoredGame
from arena.store.reader import reading
from arena.store.records import Tournament
from arena.tournament import runner
from arena.tournament.plan import make_plan
from arena.tournament.session import contest, mapping_node

Location = str | os.PathLike[str]


def play_game(
    game: str,
    bots: Sequence[type[Bot] | Location],
    *,
    seed: int | None = None,
    rules: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """Play one game, and return it as `arena export` would.

    The bots sit in the order given. Each is a class, a bot's name or a submission's path.
    Classes run in this process, so their `print` and `breakpoint()` work.
    """
    kind = find_game(game)
    with contest() as place, contextlib.ExitStack() as exits:
        setting = place.setting(kind, len(bots), mapping_node(rules or {}))
        found = [place.find(kind, bot) for bot in bots]
        specs = {i: place.spec(bot, f"{bot.name} {i}") for i, bot in enumerate(found)}
        table = seeds.table_seed(secrets.randbits(128) if seed is None else seed, "game", [])
        seating = seeds.seating(seeds.deal_seed(table, 0), len(bots), 0)
        members = tuple(map(seating.index, range(len(bots))))
        executor = Inline(place.sandbox, capture=False)
        exits.callback(executor.close, abandon=True)
        executor.submit(
            Batch(0, setting, specs, [Slot(Table(0, members, table), 0)], BatchOptions())
        )
        records = executor.results(0)[0].records
    if not records:
        raise InputError("A bot's files changed during the game.")
    tournament = Tournament(kind.name, kind.name, len(bots), setting.rules, 1, 1, [])
    return StoredGame(tournament, "game", [found[i].name for i in members], records[0]).exported()


def run_config(
    config: Location | Mapping[str, Any],
    *,
    out: Location | None = None,
    bots: Sequence[type[Bot]] = (),
    workers: int | None = None,
) -> list[dict[str, Any]]:
    """Do what `arena run` does, and return the rows of `load_standings`.

    `config` is a path, or a mapping with the same keys. `bots` are classes that the config can
    name. They run without isolation, and count as changed in every call.
    """
    if isinstance(config, Mapping):
        text = json.dumps(config, indent=1, default=os.fspath, ensure_ascii=False)
        file = parse_config(text, Path("config"))
    else:
        file = load_config(Path(config))
    with contextlib.ExitStack() as exits:
        live = [exits.enter_context(class_source(bot)) for bot in bots]
        plan = make_plan(file, None if out is None else Path(out), live)
        runner.run(plan, workers)
    with reading(plan.folder) as run:
        standings = tally.of_run(run)
        html.write_report(run, standings)
    return formats.flat_rows(standings)


def load_standings(run: Location) -> list[dict[str, Any]]:
    """A row for each bot of each tournament, best first. `pandas.DataFrame` takes the list."""
    with reading(Path(run)) as reader:
        return formats.flat_rows(tally.of_run(reader))


def load_games(
    run: Location, *, tournament: str | None = None, steps: bool = False
) -> Iterator[dict[str, Any]]:
    """The games that count, one at a time, as `arena export` gives them."""
    with reading(Path(run)) as reader:
        for section in reader.only(tournament):
            for game in section.games():
                yield game.exported(steps)

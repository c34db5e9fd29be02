"""Arena from Python or a notebook."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from arena.config.file import config_from, load_config
from arena.plugins.bot import Bot
from arena.plugins.installed import find_game
from arena.report import html
from arena.standings import tally
from arena.standings.lines import flat_rows
from arena.store.reader import reading
from arena.tournament.casual import Keeper
from arena.tournament.session import Session

Location = str | os.PathLike[str]
_KEEPER = Keeper()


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
    with _KEEPER.lend() as games:
        return games.play(find_game(game), bots, rules or {}, seed)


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
    file = config_from(config) if isinstance(config, Mapping) else load_config(Path(config))
    with Session(file, out=None if out is None else Path(out), workers=workers) as session:
        session.run(session.plan(bots))
    with reading(session.folder) as run:
        tallies = tally.Tallies(run)
        html.write_report(tallies)
        return flat_rows(tallies.standings())


def load_standings(run: Location) -> list[dict[str, Any]]:
    """A row for each bot of each tournament, best first. `pandas.DataFrame` takes the list."""
    with reading(Path(run)) as reader:
        return flat_rows(tally.Tallies(reader).standings())


def load_games(
    run: Location, *, tournament: str | None = None, steps: bool = False
) -> Iterator[dict[str, Any]]:
    """The games that count, one at a time, as `arena export` gives them."""
    with reading(Path(run), at_leisure=True) as reader:
        for stored in reader.only(tournament):
            for game in stored.games():
                yield game.exported(bool(steps))

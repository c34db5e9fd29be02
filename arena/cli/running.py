"""This module does the steps of `arena run`: it plans, plays, and shows the results."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import click

from arena.cli.last_run import Answer, LastRun
from arena.cli.options import say
from arena.cli.progress import Progress, games_not_to_play, opening
from arena.config.file import ConfigFile
from arena.ladder.planning import plan_for
from arena.report.updating import update_report
from arena.session import Session
from arena.standings import formats
from arena.standings.tally import Tallies
from arena.store.reader import reading
from arena.text import count, printable
from arena.tournament import runner
from arena.tournament.plan import Plan


def _remarks_on(plan: Plan) -> Iterator[str]:
    yield from plan.warnings
    if plan.is_sealed:
        state = "is finished, and keeps" if plan.is_finished else "goes on with"
        words = "the field, the rules and the limits that it began with"
        yield f"{plan.folder}: this final {state} {words}."
    yield from (bot.failure for bot in plan.failed)


class PlannedRun:
    def __init__(self, session: Session, retry_faults: bool) -> None:
        self._session, self._retry_faults = session, retry_faults
        with Progress() as progress:
            session.on_loading = progress.status
            self._plan = plan_for(session, retry_faults=retry_faults)
        self._remarks = [*session.warnings, *_remarks_on(self._plan)]
        self._total = 0
        say(self._remarks)

    def count_games(self) -> None:
        games = runner.to_play(self._plan, self._retry_faults)
        for planned in self._plan.tournaments:
            name, tables = planned.tournament.name, planned.tournament.tables
            size = f"{count(len(planned.bots), 'bot')}, {count(tables, 'table')}"
            if planned.tournament.knockout:
                size = f"a knockout of up to {planned.matches} matches"
            most = " at most" if planned.tournament.knockout else ""
            click.echo(printable(f"{name}: {size}, {count(games[name], 'game')}{most}"))
            for part in list(planned.most_games_by_name)[1:]:
                click.echo(printable(f"{part}: {count(games[part], 'game')} at most"))
        click.echo(f"In all: {count(sum(games.values()), 'game')}")
        say(games_not_to_play(sum(games.values()), self._plan.games))

    def play(self) -> None:
        with Progress() as progress:
            self._session.run(self._plan, self._retry_faults, progress)
        self._total = progress.total

    def show_results(self, last_run: LastRun, min_games: int | None, with_report: bool) -> None:
        before = last_run.store_stamps()
        with reading(self._plan.folder) as stored:
            tallies = Tallies(stored, min_games=min_games)
            try:
                standings = formats.named("text").standings(tallies.standings())
                click.echo(standings)
            finally:  # The report is written even if nobody reads stdout any more.
                if with_report:
                    update_report(tallies)
        if last_run.store_stamps() == before:
            remarks = [*self._remarks, *opening(0, self._total)]
            last_run.keep(self._plan, stored.run, Answer(remarks, standings))


@contextlib.contextmanager
def planning(
    file: ConfigFile, folder: Path, workers: int | None, cluster: str | None, retry_faults: bool
) -> Iterator[PlannedRun]:
    """Yield a run that can be played during the block. Its results are shown afterwards."""
    with Session(file, out=folder, workers=workers, cluster=cluster) as session:
        yield PlannedRun(session, retry_faults)

"""A comparison's games as a run, for `analyse`, `replay` and the report."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from arena.coach.comparison import Comparison, Played
from arena.entries.field import entry_of
from arena.entries.found import FoundBot
from arena.errors import InputError
from arena.execution import seeds
from arena.store.past import past_of
from arena.store.records import Entrant, Entry, Run, Tournament
from arena.store.writer import Writer, writing
from arena.submissions.game_package import package_fingerprint
from arena.tournament.round_robin import conditions
from arena.version import __version__


def _entries(
    comparison: Comparison, sides: Sequence[FoundBot], known: Sequence[Entrant], run: list[Entrant]
) -> Iterator[Entry]:
    """Their seed names are "new" and "old". New entrants are added to the `run`'s."""
    new, old = sides
    role = "old" if comparison.terms.label == "compare" else "opponent"
    name = f"{old.name} ({role})" if old.name == new.name else old.name
    names = [new.name, name, *(f"{name} {n}" for n in range(2, len(comparison.bots)))]
    for spec, name in zip(comparison.bots, names):
        bot, number = new if spec is comparison.bots[0] else old, None
        if not bot.source.bundled:
            own = Entrant(bot.source.name, marks={"submission": bot.source.name})
            own = own if bot.entrant is None else known[bot.entrant]
            run += [own] * (own not in run)
            number = run.index(own)
        yield entry_of(replace(bot, name=name, seed_name=spec.name, entrant=number), spec)


class _ComparisonWriter:
    def __init__(
        self,
        store: Writer,
        comparison: Comparison,
        sides: Sequence[FoundBot],
        known: Sequence[Entrant],
    ) -> None:
        self._store, self._comparison = store, comparison
        setting, terms, entrants = comparison.setting, comparison.terms, list(store.past().entrants)
        entries = tuple(_entries(comparison, sides, known, entrants))
        own = Tournament(terms.label, setting.game, setting.players, setting.rules, 0, 1, entries)
        own = replace(own, luck=terms.luck, is_comparison=True)
        self._names = [entry.seed_name for entry in entries]
        limits = {bot.name: conditions(bot) for bot in comparison.bots}
        self._stored = stored = store.tournament(
            own, str(terms.seed), limits, package_fingerprint(own.game)
        )
        versions = {bot.version.fingerprint: bot.version for bot in sides if bot.version}
        for version in versions.values():
            store.snapshots.keep(*version)
        stored.enter(entries, {key: version.path.name for key, version in versions.items()})
        stored.reschedule([self._names])
        stored.reopen_faults(every=False)
        title = f"{entries[0].name} against {entries[1].name}"
        self._run = Run(title, str(terms.seed), __version__, {}, (), tuple(entrants))
        self._describe()
        comparison.on_deals = self._add
        if not stored.is_new:
            comparison.recall = lambda slot: stored.game_so_far(self._names, slot.number)

    def _describe(self) -> None:
        tournament = replace(self._stored.tournament, games=self._comparison.games)
        self._store.describe(replace(self._run, tournaments=(tournament,)))

    def _add(self, games: list[Played]) -> None:
        if not games:
            return
        stored, names = self._stored, self._names
        known = set(stored.stored(names, range(games[0][0].number, games[-1][0].number + 1))[0])
        label = seeds.table_label(stored.tournament.name, names)
        with self._store.transaction():
            stored.add(names, label, 0, [game for game, _ in games if game.number not in known])
            stored.add_luck(names, {game.number: luck for game, luck in games if luck})
            self._describe()


@contextlib.contextmanager
def keeping(
    folder: Path, comparison: Comparison, sides: Sequence[FoundBot], known: Sequence[Entrant]
) -> Iterator[None]:
    """An earlier comparison's games stay in the folder, outdated. `known` is the catalog's."""
    with past_of(folder) as past:
        if not all(own.is_comparison for own in past.tournaments):
            raise InputError(f"{folder}: holds the run of a config. Use another --out.")
    with writing(folder) as store:
        with store.transaction():
            _ComparisonWriter(store, comparison, sides, known)
        yield

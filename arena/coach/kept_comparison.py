"""This module stores a comparison's games as a run, for `analyse`, `replay` and the report."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import asdict, replace

from arena.entries.field import entry_of
from arena.entries.found import FoundBot
from arena.errors import InputError
from arena.store.past import past_of
from arena.store.records import Entrant, Entry, Run, Tournament
from arena.store.writer import Writer, writing
from arena.submissions.game_package import package_fingerprint
from arena.tournament.comparison import Comparison, Played, store_deals
from arena.tournament.storing import conditions
from arena.version import __version__


def _entries(
    comparison: Comparison,
    sides: Sequence[FoundBot],
    catalog_entrants: Sequence[Entrant],
    run_entrants: list[Entrant],
) -> Iterator[Entry]:
    """Yield an entry for each bot. Append to `run_entrants` the entrants that it lacks."""
    new, old = sides
    role = "old" if comparison.plan.label == "compare" else "opponent"
    name = f"{old.name} ({role})" if old.name == new.name else old.name
    names = [new.name, name, *(f"{name} {n}" for n in range(2, len(comparison.bots)))]
    for spec, name in zip(comparison.bots, names):
        bot, number = new if spec is comparison.bots[0] else old, None
        if not bot.source.bundled:
            entrant = Entrant(bot.source.name, marks={"submission": bot.source.name})
            entrant = entrant if bot.entrant is None else catalog_entrants[bot.entrant]
            if entrant not in run_entrants:
                run_entrants.append(entrant)
            number = run_entrants.index(entrant)
        yield entry_of(replace(bot, name=name, seed_name=spec.name, entrant=number), spec)


def _attach(
    store: Writer, comparison: Comparison, sides: Sequence[FoundBot], in_catalog: Sequence[Entrant]
) -> None:
    """Store the comparison as a tournament, and have it store each deal that it finishes."""
    setting, plan, entrants = comparison.setting, comparison.plan, list(store.past().entrants)
    entries = tuple(_entries(comparison, sides, in_catalog, entrants))
    tournament = Tournament(plan.label, setting.game, setting.players, setting.rules, 0, 1, entries)
    tournament = replace(tournament, luck=plan.luck, is_comparison=True, **asdict(setting))
    names = [entry.seed_name for entry in entries]
    limits = {bot.name: conditions(bot) for bot in comparison.bots}
    stored = store.tournament(tournament, str(plan.seed), limits, package_fingerprint(setting.game))
    versions = {bot.version.fingerprint: bot.version for bot in sides if bot.version}
    for version in versions.values():
        store.snapshots.keep(version.fingerprint, version.files, version.path)
    stored.enter(entries, {key: version.path.name for key, version in versions.items()})
    stored.reschedule([names])
    stored.reopen_faults(every=False)
    title = f"{entries[0].name} against {entries[1].name}"

    def describe() -> None:
        so_far = replace(stored.tournament, games=comparison.games)
        store.describe(Run(title, str(plan.seed), __version__, {}, (so_far,), tuple(entrants)))

    def add(games: list[Played]) -> None:
        if not games:
            return
        with store.transaction():
            store_deals(stored, names, 0, games)
            describe()

    describe()
    comparison.on_deals = add
    if not stored.is_new:
        comparison.recall = lambda slot: stored.game_so_far(names, slot.number)


@contextlib.contextmanager
def keeping(
    folder: Path, comparison: Comparison, sides: Sequence[FoundBot], in_catalog: Sequence[Entrant]
) -> Iterator[None]:
    """Store the games that the comparison plays during this block as a run in `folder`.

    The games of an earlier comparison stay there as outdated games. `in_catalog` has the entrants
    that the sides refer to by number.
    """
    with past_of(folder) as past:
        if not all(tournament.is_comparison for tournament in past.tournaments):
            raise InputError(f"{folder}: this folder holds the run of a config. Use another --out.")
    with writing(folder) as store:
        with store.transaction():
            _attach(store, comparison, sides, in_catalog)
        yield

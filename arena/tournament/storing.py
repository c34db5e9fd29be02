"""This module has what all schedulers share that store a tournament's games as they arrive."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from arena.execution import seeds
from arena.execution.batch import Batch, BatchOptions, BatchResult, Table
from arena.execution.scheduler import DEALS_IN_A_SLICE, Scheduler, Wanted
from arena.players.player import BotSpec
from arena.store.records import Record, Tournament
from arena.store.tournaments import StoredTournament
from arena.store.writer import Writer
from arena.submissions import commands
from arena.submissions.game_package import package_fingerprint
from arena.tournament.plan import TournamentPlan

Bots = tuple[int, ...]
"""These are the ids of a table's bots."""


def conditions(bot: BotSpec) -> str:
    """Describe what can cause a bot's faults and is not in its fingerprint.

    When this text changes, the games in which the bot had faults are played again.
    """
    start = bot.source.start_in
    is_stuck = start and commands.lacks_run_bit(bot.source.command, start)
    return bot.limits.in_play() + (" without its run bit" if is_stuck else "")


class StoredTables:
    """StoredTables gives a tournament's tables their seeds, and stores their games.

    A bot's id is the one that the store has for it, which outlasts any change of the field.
    """

    def __init__(self, plan: TournamentPlan, seed: int, store: Writer) -> None:
        self.plan, self.store, self._seed = plan, store, seed
        names = plan.seed_names
        limits = {name: conditions(bot) for name, bot in zip(names, plan.bots)}
        package = package_fingerprint(plan.tournament.game)
        self.writer = store.tournament(plan.tournament, str(seed), limits, package)
        self.ids = [self.writer.bot_ids[name] for name in names]
        """These are the ids of the plan's bots, in their order."""
        self.entries_by_id = dict(zip(self.ids, plan.tournament.entries))
        """These are the entries as they were planned, without the withdrawals."""
        self.file_names = {key: version.path.name for key, version in plan.versions.items()}

    def names(self, bots: Bots) -> list[str]:
        return [self.entries_by_id[bot].seed_name for bot in bots]

    def label(self, bots: Bots) -> str:
        return seeds.table_label(self.plan.tournament.name, self.names(bots))

    def table(self, position: int, bots: Bots) -> Table:
        tournament, names = self.plan.tournament, self.names(bots)
        seed = self.writer.kept_seed(names) or seeds.table_seed(self._seed, tournament.name, names)
        if tournament.has_open_field:
            fingerprints = [self.entries_by_id[bot].fingerprint or "" for bot in bots]
            seed = seeds.ladder_seed(seed, fingerprints)
        return Table(position, bots, seed)

    def read(self, tournament: Tournament) -> StoredTournament:
        return self.writer.reader(tournament)

    def add_games(self, table: Table, result: BatchResult, indices: list[int]) -> list[Record]:
        """Store the records that have these indices in the result, and return them."""
        records, names = [result.records[index] for index in indices], self.names(table.bots)
        self.writer.add(names, self.label(table.bots), table.position, records)
        if result.luck:
            self.writer.add_luck(names, {result.records[i].number: result.luck[i] for i in indices})
        return records

    def add_efforts(self, result: BatchResult) -> None:
        for bot, effort in result.efforts.items():
            if entry := self.entries_by_id.get(bot):
                times = effort.moves, effort.charged, effort.slowest
                self.writer.add_time(entry.seed_name, *times, effort.draws, effort.uses_clock)
                self.writer.add_libraries(entry.seed_name, effort.libraries)


class Round(Scheduler):
    """A Round wants those of some games that the store lacks. It withdraws nobody."""

    def __init__(self, tables: StoredTables, games: Mapping[Table, range]) -> None:
        super().__init__(tables.plan.setting, tables.plan.bots, tables.ids)
        self.options, self._tables = BatchOptions(luck=tables.plan.tournament.luck), tables
        self._lacking = {
            table: set(numbers).difference(tables.writer.stored(tables.names(table.bots), numbers))
            for table, numbers in games.items()
        }
        self.to_play, self.played = sum(map(len, self._lacking.values())), 0
        self.finished = not self.to_play

    @property
    def is_complete(self) -> bool:
        return self.played == self.to_play

    def wanted(self) -> Iterator[Wanted]:
        size = DEALS_IN_A_SLICE * self.setting.players
        for table, lacking in self._lacking.items():
            numbers = sorted(lacking)
            yield from (
                Wanted(table, numbers[at : at + size]) for at in range(0, len(numbers), size)
            )

    def take(self, batch: Batch, result: BatchResult) -> None:
        by_table = defaultdict[Table, list[int]](list)
        for index in sorted(result.records):
            table, number = batch.slots[index]
            if number in self._lacking[table]:
                self._lacking[table].remove(number)
                by_table[table].append(index)
        with self._tables.store.transaction():
            for table, indices in by_table.items():
                self.played += len(self._tables.add_games(table, result, indices))
            self._tables.add_efforts(result)
        # If a bot's files have changed, the round stays incomplete until the next run.
        self.finished = self.is_complete or bool(result.changed)

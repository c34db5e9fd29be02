"""A ladder's games go through a changing field here, with made-up results in place of workers."""

import random
from collections import Counter
from hashlib import blake2b

import pytest

from arena.execution.batch import BatchResult, Effort
from arena.execution.dispatcher import Dispatcher
from arena.execution.logs import private_logger
from arena.faults import Fault
from arena.ladder.playing import LadderGames
from arena.ladder.positions import Positions
from arena.players.player import BotSpec
from arena.store.reader import reading
from arena.store.records import Entry, Outcome, Record, SeatFault, Tournament, pack_outcome
from arena.store.writer import writing
from arena.submissions.sources import Source
from arena.tournament.plan import Plan, TournamentPlan
from arena.tournament.runner import Output, RunInProgress
from arena.tournament.schedule import Schedule

LOG = private_logger()


class MadeUpGames:
    """An executor whose batches come back in any order, and often unfinished.

    A bot's version says whether it is slow, or has a fatal fault in half its games.
    """

    capacity = 4

    def __init__(self, rng):
        self.rng, self.waiting, self.sizes = rng, [], []

    def provide(self, sources):
        pass

    def submit(self, batch):
        self.waiting.append(batch)
        self.sizes.append(len(batch.slots))

    def results(self, timeout):
        batch = self.waiting.pop(self.rng.randrange(len(self.waiting)))
        result = BatchResult(batch.id, room=100)
        versions = {bot: spec.source.fingerprint for bot, spec in batch.bots.items()}
        for index, (table, number) in enumerate(batch.slots):
            if self.rng.random() < 0.9:
                seats, lots = (
                    range(len(table.bots)),
                    blake2b(b"%d" % number, key=table.seed).digest(),
                )
                faults = tuple(
                    SeatFault(seat, 0, Fault("crash", f"game {number} of {table.seed.hex()}"))
                    for seat in seats
                    if versions[table.bots[seat]] == "crashes" and lots[seat] % 2
                )
                outcome = pack_outcome(Outcome(seats, [1 for _ in seats], seats))
                result.records[index] = Record(number, lots[:16], outcome, b"", faults)
        for bot, version in versions.items():
            result.efforts[bot] = Effort(1, len(batch.slots) * (version == "slow"))
        return [result]


def plan_of(folder, field, players=2, games=12, sendings=None, **schedule):
    names = sorted(field)
    tables = Schedule(names, players, **schedule)
    entries = tuple(Entry(name, name, field[name], kind="python") for name in names)
    tournament = Tournament(
        "cup", "heckmeck", players, {}, games, tables.tables, entries, has_open_field=True
    )
    bots = tuple(BotSpec(name, Source("python", name, None, field[name])) for name in names)
    planned = TournamentPlan(tournament, bots, tables, {}, precedences=dict(sendings or {}))
    return Plan("cup", folder, 1, {}, (planned,), (), (), (), (), {}, {})


def ladder_games(store, rng):
    executors = MadeUpGames(rng), MadeUpGames(rng)
    return LadderGames(store, LOG, Output(), *(Dispatcher(e, LOG) for e in executors)), executors


def finish(games):
    while games.step(False, 0):
        pass
    assert games.is_complete


def results_in(folder):
    with reading(folder) as run:
        (stored,) = run.tournaments
        return stored.tournament, [game.permanent_id for game in stored.games()]


@pytest.mark.parametrize("seed", range(12))
def test_after_any_changes_a_ladder_has_the_games_and_withdrawals_of_a_run(tmp_path, seed):
    rng, field, sendings = random.Random(seed), {"c": "good"}, Counter()
    options = [{}, {}, {"gauntlet": ["c", "f"]}, {"max_tables": 9}][seed % 4]
    with writing(tmp_path) as store:
        games, _ = ladder_games(store, rng)
        for _ in range(16):
            name = rng.choice("abcdefg")
            field[name] = rng.choice(["good", "better", "crashes", "crashes", "slow"])
            sendings[name] += seed % 5 == 0
            if rng.random() < 0.2:
                del field[name], sendings[name]
            plan = plan_of(tmp_path, field, 2 + (seed % 3 == 0), sendings=sendings, **options)
            games.enter(plan, {})
            for _ in range(rng.choice([0, 2, 8, 30])):
                games.step(rng.random() < 0.3, 0)
        finish(games)
        on_the_ladder = results_in(tmp_path)
        with store.transaction():
            assert RunInProgress(plan, store, LOG, False).counts.to_play == 0
        assert results_in(tmp_path) == on_the_ladder


def steps_of_sqlite_for_an_upload(folder, bots):
    field, steps = {f"bot {number}": "good" for number in range(bots)}, []
    with writing(folder) as store:
        games, _ = ladder_games(store, random.Random(0))
        games.enter(plan_of(folder, field, games=2), {})
        finish(games)
        store._db.set_progress_handler(lambda: steps.append(1), 10)
        games.enter(plan_of(folder, field | {"bot 1": "better", "bot 0a": "good"}, games=2), {})
        return len(steps)


def test_the_work_of_the_store_for_an_upload_grows_with_the_field_and_not_its_tables(tmp_path):
    small, large = (steps_of_sqlite_for_an_upload(tmp_path / str(n), n) for n in (10, 40))
    assert large < 4.5 * small


def test_the_pace_of_bots_is_not_learnt_again_after_an_upload(tmp_path):
    field = {"a": "good", "b": "good"}
    with writing(tmp_path) as store:
        games, (quick, _) = ladder_games(store, random.Random(0))
        games.enter(plan_of(tmp_path, field, games=20), {})
        finish(games)
        quick.sizes.clear()
        games.enter(plan_of(tmp_path, field, games=200), {})
        finish(games)
        assert quick.sizes[0] == 90


@pytest.mark.parametrize(("players", "gauntlet"), [(2, ()), (3, ("m",)), (7, ())])
def test_positions_follow_the_schedule_even_when_newcomers_use_up_a_gap(players, gauntlet):
    names, positions, kept = ["m", "z"], None, set()
    for number in range(99, 89, -1):
        names = sorted([*names, f"m{number}"])
        schedule = Schedule(names, players, gauntlet)
        positions = Positions(schedule, names, players, positions)
        numbers = list(map(positions.of, schedule))
        assert numbers == sorted(set(numbers))
        assert schedule.tables_with({1, 2}) == {table for table in schedule if {1, 2} & {*table}}
        kept.add((number < 98, positions.are_kept))
    assert ((True, False) in kept) == (players == 7)

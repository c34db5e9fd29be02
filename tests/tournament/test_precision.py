import numpy as np
import pytest

from arena.rating.elo import Fit
from arena.store.records import Entry, Tournament
from arena.store.tournaments import DealArrays
from arena.tournament import precision
from tests.rating.test_elo import ELO, Deals, coverage

FIELD = ["greedy", "threshold", {"name": "bold", "bot": "threshold", "params": {"stop_at": 26}}]
TRUSTED = {"isolation": "none"}


def reach(desk, out="run"):
    rows = desk.rows(out).values()
    return max(max(row["high"] - row["elo"], row["elo"] - row["low"]) for row in rows)


def test_a_seed_stops_at_the_same_point_whatever_is_stored(desk):
    desk.config(FIELD, games=5000, precision=20, top=TRUSTED)
    assert "precision of ±20 Elo was reached" in desk.run("--workers", 1).stdout
    assert 17 < reach(desk) <= 20
    assert "Playing 0 games" in desk.run().stderr
    assert "In all: 0 games" in desk.run("--dry-run").stdout

    desk.config(FIELD, games=600, precision=5, top=TRUSTED)
    assert "limit of 600 games at each table came before" in desk.run(out="other").stdout
    assert len(desk.games("other", steps=False)) == 1800
    desk.config(FIELD, games=5000, precision=20, top=TRUSTED)
    desk.run("--workers", 2, out="other")
    assert desk.games("other", steps=False) == desk.games(steps=False)


def test_several_anchors_hold_in_a_run(desk):
    anchors = [{"bot": "greedy", "elo": 1600}, {"bot": "bold", "elo": 1200}]
    desk.config(FIELD, games=20, anchor=anchors, top=TRUSTED)
    desk.run()
    assert [desk.rows()[bot]["elo"] for bot in ("greedy", "bold")] == [1600, 1200]


class Simulated:
    """Three bots' deals, as a store would give them."""

    def __init__(self, rng, elo):
        self._bots = np.tile([[0, 1], [0, 2], [1, 2]], (2000, 1))
        merits = elo[self._bots][:, None, :] / ELO + rng.gumbel(size=(6000, 2, 2))
        self._ranks = 1 + (-merits).argsort(axis=2)
        self.play(10**6)
        self.play(precision.first_round(self.tournament))

    def play(self, games):
        entries = tuple(Entry(name, "", "", kind="python") for name in "abc")
        self.tournament = Tournament("", "", 2, {}, games, 3, entries, precision=25)
        self.bots, self.ranks = self._bots[: games // 2 * 3], self._ranks[: games // 2 * 3]

    def results(self):
        seating, deals = np.broadcast_to([0, 1], self.ranks.shape), np.arange(len(self.bots))
        # Each deal passes for a table of its own, so that none is examined for repeats.
        return [DealArrays(self.bots, None, seating, self.ranks, *[None] * 3, deals, 0 * deals)]

    def faults_in(self, deals):
        return None


@pytest.mark.long
def test_coverage_holds_at_the_stop():
    rng, elo, covered = np.random.default_rng(1), np.array([-100.0, 0, 200]), []
    for _ in range(400):
        run = Simulated(rng, elo)
        while games := precision.next_round(run, 4000):
            run.play(games)
        covered += coverage(Fit([Deals.from_ranks(run.bots, run.ranks)], 3), elo)
    assert 0.93 <= np.mean(covered) <= 0.97

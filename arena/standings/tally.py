"""From a stored run to its standings, in one pass and a few bytes a deal."""

from math import sqrt

import numpy as np

from arena.rating.change import changes
from arena.rating.deals import Deals
from arena.rating.elo import Estimate, Fit
from arena.standings import lines as standings
from arena.standings.lines import Change, FaultGroup, Seat, Standings, TournamentStandings
from arena.store.reader import DealArrays, Reader, StoredTournament


class Tally:
    def __init__(self, stored: StoredTournament, keep_keys: bool = False) -> None:
        self.stored = stored
        tournament = stored.tournament
        self._games, self._wins, self._scores = np.zeros((3, len(tournament.entries)))
        self._seat_wins, self._shares, self._squares = np.zeros((3, tournament.players))
        deals = [self._add(results, keep_keys) for results in stored.results()]
        self._deals = sum(len(chunk.bots) for chunk in deals)
        self.fit = Fit([chunk for chunk in deals if len(chunk.bots)], len(tournament.entries))

    def _add(self, results: DealArrays, keep_keys: bool) -> Deals:
        bots, keys, seating, ranks, scores = results
        seated = np.take_along_axis(bots[:, None, :], seating, axis=2).ravel()
        for total, values in (
            (self._games, None),
            (self._wins, ranks == 1),
            (self._scores, scores),
        ):
            total += np.bincount(seated, None if values is None else values.ravel(), len(total))
        balance = np.sign(ranks[..., None, :].astype(np.int16) - ranks[..., :, None]).sum(axis=3)
        shares = 0.5 + balance.mean(axis=1) / 2 / (bots.shape[1] - 1)
        self._seat_wins += (ranks == 1).sum(axis=(0, 1))
        self._shares += shares.sum(axis=0)
        self._squares += (shares**2).sum(axis=0)
        by_member = np.take_along_axis(ranks, seating.argsort(axis=2), axis=2)
        return Deals.from_ranks(bots, by_member, keys if keep_keys else None)

    def _seats(self) -> list[Seat]:
        seats, deals = [], self._deals
        if not deals:
            return []
        for seat, total in enumerate(self._shares):
            # Half a square more keeps a few equal deals from looking certain.
            spread = sqrt(max(0, self._squares[seat] - total**2 / deals) + 0.5) / deals
            share = [
                round(min(1.0, max(0.0, x)), 4) for x in Estimate.around(total / deals, spread**2)
            ]
            wins = self._seat_wins[seat] / deals / len(self._shares)
            seats.append(Seat(seat, round(float(wins), 4), *share))
        return seats

    def table(self, against: "Tally | None" = None) -> TournamentStandings:
        tournament = self.stored.tournament
        lines = [standings.line_of(entry) for entry in tournament.entries]
        for line, games, wins, score in zip(lines, self._games, self._wins, self._scores):
            line.games, line.wins = int(games), int(wins)
            line.mean_score = round(float(score / games), 3) if games else None
        causes = self.stored.causes()
        by_name = {line.bot: line for line in lines}
        for cause in causes:
            if not by_name[cause.bot].reason:  # a withdrawn bot's are in its entry
                by_name[cause.bot].faults += cause.faults
        if against:
            for bot, gain in self._changes(against).items():
                lines[bot].change = Change(*standings.rounded(gain))

        table = standings.rate(lines, self.fit, tournament.anchor)
        table.name, table.game, table.players = tournament.name, tournament.game, tournament.players
        table.games = self._deals * tournament.players
        table.seats = self._seats()
        table.causes = [
            FaultGroup(c.bot, c.fault.kind, c.fault.message, c.faults, c.game) for c in causes
        ]
        table.ms_per_move = {
            lines[bot].bot: float(f"{seconds * 1000:.3g}")
            for bot, seconds in self.stored.seconds_per_move().items()
        }
        unfinished = tournament.games * tournament.tables - table.games
        if unfinished and not any(e.reason and e.kind for e in tournament.entries):
            table.notes.append(
                f"The run is unfinished: {unfinished:,} games are still to be rated."
            )
        return table

    def _changes(self, old: "Tally") -> dict[int, Estimate]:
        now, then = self.stored.tournament.entries, old.stored.tournament.entries
        number = {entry.name: i for i, entry in enumerate(then) if old._games[i]}
        both = {i: number[e.name] for i, e in enumerate(now) if self._games[i] and e.name in number}
        unchanged = [i for i, was in both.items() if now[i].fingerprint == then[was].fingerprint]
        return changes(self.fit, old.fit, both, unchanged)


def of_run(run: Reader, against: Reader | None = None) -> Standings:
    tables = []
    for stored in run.tournaments:
        own = stored.tournament
        earlier = _counterpart(stored, against) if against else None
        before = Tally(earlier, keep_keys=True) if earlier else None
        table = Tally(stored, keep_keys=bool(earlier)).table(before)
        if against and not earlier:
            table.notes.append("The other run has no such tournament, so no change is shown.")
        elif earlier and not any(line.change for line in table.standings):
            table.notes.append(
                "The runs share no unchanged bot to align on, so no change is shown."
            )
        elif earlier:
            table.notes.append("Change is relative to the unchanged bots that both runs share.")
            if (own.rules, own.players) != (earlier.tournament.rules, earlier.tournament.players):
                table.notes.append("The other run has other rules or another number of players.")
        tables.append(table)
    return Standings(run.run.seed, run.run.version, tables)


def _counterpart(stored: StoredTournament, other: Reader) -> StoredTournament | None:
    """The tournament of the same name or, failing that, the only one of the same game."""
    own = stored.tournament
    alike = [s for s in other.tournaments if s.tournament.game == own.game]
    named = [s for s in alike if s.tournament.name == own.name]
    if named:
        return named[0]
    return alike[0] if len(alike) == 1 else None

"""This module turns a stored run into standings, in one pass and with a few bytes a deal."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import sqrt
from statistics import NormalDist

import numpy as np

from arena.entries.identity import pair_up
from arena.rating.change import changes
from arena.rating.deals import Array, Deals, chance_of
from arena.rating.elo import Estimate, Fit
from arena.rating.mean_scores import MeanScores, ScoredDeals
from arena.rating.places import PlaceRange, place_ranges, ranges_by_score
from arena.rating.scale import Scale
from arena.rating.shares import FirstPlaces, first_place_parts
from arena.standings import cups, lead
from arena.standings import lines as standings
from arena.standings.lines import FaultGroup, Rating, Seat, Standings, TournamentStandings
from arena.standings.overall import overall_lines
from arena.standings.pairings import DealRanks, Pairings
from arena.standings.ranking import Ranking, listed
from arena.store.evidence import Evidence
from arena.store.origins import origins
from arena.store.reader import Reader
from arena.store.records import Entrant, Entry, Playoff, Tournament
from arena.store.tournaments import DealArrays, StoredTournament
from arena.text import count
from arena.tournament.precision import shortfall


class Tally:
    """A Tally counts the games of one tournament and fits its ratings."""

    def __init__(
        self, stored: StoredTournament, keep_keys: bool = False, min_games: int | None = None
    ) -> None:
        self.stored = stored
        tournament, bots = stored.tournament, len(stored.tournament.entries)
        self._firsts = FirstPlaces(bots)
        self._scores, self._capped = np.zeros((2, bots))
        self._seat_wins, self._shares, self._squares = np.zeros((3, tournament.players))
        self._lucks: list[Array] = []
        self._parts: list[DealRanks] = []
        self._scored: list[ScoredDeals] = []
        self._evidence = Evidence(stored)
        deals = [self._add(results, keep_keys) for results in self._evidence.deals()]
        self._deals = sum(len(chunk.bots) for chunk in deals)
        self.games, self.repeats = self._firsts.games, self._evidence.repeats
        self.fit = Fit(deals, bots, tournament.anchored_entries)
        self.scale = Scale(self.fit, self.games, min_games)
        self.mean_scores = MeanScores(self._scored, bots) if tournament.score_decides else None
        """These take the place of the fit in a game that is played for points."""

    def chance_stronger(self, bot: int, other: int) -> float:
        return NormalDist().cdf(*(self.mean_scores or self.fit).clarities([(bot, other)]))

    def _add(self, results: DealArrays, keep_keys: bool) -> Deals:
        bots, keys, seating, ranks, scores, capped, luck, _, _ = results
        if luck is not None:
            self._lucks.append(results.by_member(luck).sum(axis=1))
        if self.stored.tournament.score_decides:
            self._scored.append(results.scored())
        seated = np.take_along_axis(bots[:, None, :], seating, axis=2).ravel()
        self._scores += np.bincount(seated, scores.ravel(), len(self._scores))
        self._capped += np.bincount(seated, capped.repeat(bots.shape[1]), len(self._capped))
        balance = np.sign(ranks[..., None, :].astype(np.int16) - ranks[..., :, None]).sum(axis=3)
        shares = 0.5 + balance.mean(axis=1) / 2 / (bots.shape[1] - 1)
        self._seat_wins += first_place_parts(ranks).sum(axis=(0, 1))
        self._shares += shares.sum(axis=0)
        self._squares += (shares**2).sum(axis=0)
        by_member = results.ranks_by_member
        self._firsts.add(bots, by_member)
        self._parts.append(DealRanks.of(results, by_member))
        faults = self.stored.faults_in(results)
        return Deals.from_ranks(bots, by_member, keys if keep_keys else None, faults)

    @cached_property
    def _ranges(self) -> dict[int, PlaceRange]:
        scores = self.mean_scores
        return ranges_by_score(self.scale, scores) if scores else place_ranges(self.scale)

    def chances_ahead(self, bots: Sequence[int]) -> Array:
        """Return each of these bots' chance to finish a game ahead of each other one."""
        strength = self.fit.strength[list(bots)]
        return chance_of(strength[:, None] - strength)

    def pairings(self) -> Pairings:
        return Pairings(
            self._parts, self.stored.games_with_faults(), self.stored.tournament.players
        )

    def _without_luck(self) -> dict[int, Estimate]:
        """Return the ratings with the luck taken out, on the scale of the plain ratings."""
        plain = self.fit
        deals = [d.less_luck(luck, plain.strength) for d, luck in zip(plain.deals, self._lucks)]
        return self.scale.with_fit(Fit(deals, len(self.games), plain.anchors)).ratings()

    def _seats(self) -> list[Seat]:
        seats, deals = [], self._deals
        if not deals:
            return []
        for seat, total in enumerate(self._shares):
            # Adding 0.5 to the squares keeps a few equal deals from looking certain.
            spread = sqrt(max(0, self._squares[seat] - total**2 / deals) + 0.5) / deals
            share = [
                round(min(1.0, max(0.0, x)), 4) for x in Estimate.around(total / deals, spread**2)
            ]
            wins = self._seat_wins[seat] / deals / len(self._shares)
            seats.append(Seat(seat, round(float(wins), 4), *share))
        return seats

    def table(
        self,
        shown: StoredTournament,
        entrants: Sequence[Entrant],
        changes: dict[int, Estimate],
        notes: Sequence[str],
    ) -> TournamentStandings:
        """Return the standings. `shown` is this tournament, either whole or as it is published."""
        tournament, causes, timings = shown.tournament, shown.causes(), shown.timings()
        lines = [standings.line_of(entry, entrants) for entry in tournament.entries]
        for line, games, capped, score in zip(lines, self.games, self._capped, self._scores):
            line.capped = int(capped)
            line.mean_score = round(float(score / games), 3) if games else None
        for line, repeats in zip(lines, self.repeats):
            line.repeats = int(repeats)
        by_name = {line.bot: line for line in lines}
        for cause in causes:
            if not by_name[cause.bot].reason:  # A withdrawn bot's entry counts its faults.
                by_name[cause.bot].faults += cause.faults
        for bot, change in changes.items():
            lines[bot].change = Rating(*standings.rounded(change))

        for bot, rating in self._without_luck().items() if self._lucks else ():
            lines[bot].luck = Rating(*standings.rounded(rating))
        ranking = Ranking(lines, self.scale, self._firsts, self._ranges, self.mean_scores)
        table = ranking.table(tournament.name, self._deals * tournament.players, tournament.anchors)
        table.decided_by = "score" if tournament.score_decides else "places"
        if tournament.knockout:
            cups.arrange(table, tournament, tournament.knockout)
            # The ranking's notes are about ratings, which do not decide a knockout.
            table.notes = list(cups.about_level_matches(table))
        table.game, table.players, table.seats = tournament.game, tournament.players, self._seats()
        table.causes = [
            FaultGroup(c.bot, c.fault.kind, c.message, c.faults, str(c.game), c.fault.message)
            for c in causes
        ]
        table.ms_per_move = {
            lines[bot].bot: float(f"{timing.seconds_per_move * 1000:.3g}")
            for bot, timing in timings.items()
        }
        troubled = {line.bot for line in table.standings if line.faults or line.reason}
        failing = (entry for entry in tournament.entries if entry.name in troubled)
        table.notes += origins(failing, entrants)
        table.libraries = {lines[bot].bot: names for bot, names in shown.libraries().items()}
        if drawing := sorted(lines[bot].bot for bot, timing in timings.items() if timing.draws):
            table.notes.append(standings.unrepeatable(drawing))
        if timed := sorted(lines[bot].bot for bot, timing in timings.items() if timing.uses_clock):
            table.notes.append(standings.depends_on_clock(timed))
        if capped_games := int(self._capped.sum()) // tournament.players:
            table.notes.append(
                f"{count(capped_games, 'game')} of {table.games:,} reached the cap on a game's "
                "length, and so were scored as they stood."
            )
        table.notes += [*self.about_repeats(shown), *notes]
        if tournament.knockout:
            return table
        if progress := self.unfinished() or self._about_precision():
            table.notes.append(progress)
        if tournament.playoff:
            table.playoff = tournament.playoff.verdict or "unfinished"
            table.notes += _about_playoff(tournament, tournament.playoff)
        if self._deals:
            table.notes.append(lead.statement(table, not self.unfinished()))
        if not (progress or tournament.playoff):
            can_grow = self._evidence.can_grow()
            table.notes += ranking.about_leaders(table.games, tournament.games, can_grow)
        return table

    def about_repeats(self, shown: StoredTournament) -> Iterator[str]:
        """Yield a note on the repeated games that are left out, with the names in `shown`."""
        entries, players = shown.tournament.entries, shown.tournament.players
        if repeats := int(self.repeats.sum()) // players:
            tables = self._evidence.repeating_tables
            names = listed(sorted({entries[bot].name for table in tables for bot in table}))
            yield (
                f"At {count(len(tables), 'table')}, deals with the same seating repeat move for "
                f"move, since the game has no dice and the bots ({names}) do not vary their play. "
                f"Each seating counts once, which leaves out {count(repeats, 'game')}."
            )

    def games_left(self) -> int:
        tournament = self.stored.tournament
        played = self._evidence.played_deals * tournament.players
        return tournament.planned_games - played

    def unfinished(self) -> str | None:
        tournament = self.stored.tournament
        if left := self.games_left():
            at_least = "at least " if tournament.awaits_a_round else ""
            return f"The run is unfinished: {at_least}{left:,} games are still to be rated."
        if tournament.precision and not tournament.stop:
            goal = f"a precision of ±{tournament.precision:g} Elo"
            return f"The run is unfinished: it plays on to {goal}."
        return (
            "The run is unfinished: further rounds follow." if tournament.awaits_a_round else None
        )

    def _about_precision(self) -> str | None:
        tournament = self.stored.tournament
        if not (tournament.precision and self._deals):
            return None
        rated = self.games > 0
        widest = f"The widest interval reaches {self.scale.widest_reach(rated):.0f}."
        has_given_up = tournament.stop == "precision" or not self._evidence.can_grow().any()
        is_short = shortfall(self.scale, rated, tournament.precision) > 1
        goal = f"precision of ±{tournament.precision:g} Elo"
        games = f"{tournament.games:,} games at each table"
        if has_given_up and is_short and self.repeats.any():
            cause = "because games repeat move for move"
            return f"The {goal} was not reached, {cause}. Play stopped after {games}. {widest}"
        if tournament.stop == "precision":
            return f"The {goal} was reached after {games}."
        return f"The limit of {games} came before the {goal}. {widest}"

    def changes(self, old: "Tally", earlier_number: dict[int, int]) -> dict[int, Estimate]:
        """Return each bot's change. `earlier_number` maps each entrant to their number in `old`."""
        now, then = self.stored.tournament.entries, old.stored.tournament.entries
        both = _same_bots(
            {at: entry for at, entry in enumerate(now) if self.games[at]},
            {at: entry for at, entry in enumerate(then) if old.games[at]},
            earlier_number,
        )
        unchanged = [i for i, was in both.items() if now[i].fingerprint == then[was].fingerprint]
        return changes(self.scale, old.scale, both, unchanged)


def _about_playoff(tournament: Tournament, playoff: Playoff) -> Iterator[str]:
    names = [tournament.entries[bot].name for bot in playoff.contenders]
    games = count(playoff.further_games, "further game")
    if playoff.verdict == "decided":
        how = f"after {games}" if playoff.further_games else "without further games"
        yield f"The playoff has decided first place for {names[0]}, {how}."
    elif playoff.verdict and names:
        yield (
            f"First place is undecided: after {games}, the playoff still cannot tell which of "
            f"these is the strongest: {listed(names)}."
        )


def _same_bots(
    now: dict[int, Entry], then: dict[int, Entry], earlier_number: dict[int, int]
) -> dict[int, int]:
    """Return the earlier number of each bot that both runs have.

    An entrant's only bot is matched whatever its name. Other bots are matched by name.
    """
    new: dict[int | None, dict[str, int]] = {}
    old: dict[int | None, dict[str, int]] = {}
    for groups, entries in ((new, now), (old, then)):
        for at, entry in entries.items():
            groups.setdefault(entry.entrant, {})[entry.name] = at
    both: dict[int, int] = {}
    for entrant, current in new.items():
        if entrant is None or entrant in earlier_number:
            earlier = old.get(None if entrant is None else earlier_number[entrant], {})
            if entrant is not None and len(current) == len(earlier) == 1:
                both |= dict(zip(current.values(), earlier.values()))
            both |= {at: earlier[name] for name, at in current.items() if name in earlier}
    return both


class Tallies:
    """Tallies counts a run's games once, for both its private and its published standings."""

    def __init__(
        self, run: Reader, against: Reader | None = None, min_games: int | None = None
    ) -> None:
        self.run, self._against, self.min_games = run, against, min_games
        self.tournaments = [Tally(stored, bool(against), min_games) for stored in run.tournaments]

    def standings(self, shown: Reader | None = None) -> Standings:
        """Return the standings of `shown`, such as the published run, or of the whole run."""
        shown = shown or self.run
        tables = []
        for tally, stored in zip(self.tournaments, shown.tournaments):
            changes, notes = self._changes(tally, self._against) if self._against else ({}, [])
            tables.append(tally.table(stored, shown.run.entrants, changes, notes))
        for table, tournament in zip(tables, shown.run.tournaments):
            if knockout := tournament.knockout:
                for league in self.tournaments:
                    played = league.stored.tournament
                    if played.name == knockout.league and not played.score_decides:
                        ahead = league.chances_ahead
                        table.winner_chance = cups.winner_chance(table, tournament, played, ahead)
                table.notes.append(cups.statement(table, knockout))
        overall = list(overall_lines(self.run.run, shown.run, tables).values())
        return Standings(
            shown.run.seed,
            shown.run.version,
            tables,
            overall,
            not any(tally.unfinished() for tally in self.tournaments),
        )

    def _changes(self, tally: Tally, against: Reader) -> tuple[dict[int, Estimate], list[str]]:
        earlier = _counterpart(tally.stored, against)
        if not earlier:
            return {}, ["The other run has no such tournament, so no change is shown."]
        pairs = pair_up(self.run.run.entrants, against.run.entrants)
        changes = tally.changes(Tally(earlier, keep_keys=True), pairs)
        if not changes:
            return {}, ["The runs share no unchanged bot to align on, so no change is shown."]
        is_anchored = not changes.keys().isdisjoint(tally.fit.anchors)
        peers = "anchors" if is_anchored else "unchanged bots that both runs share"
        notes = [f"Change is relative to the {peers}."]
        if tally.mean_scores:
            notes.append("It is in Elo, which counts only who finishes ahead, and not the score.")
        now, then = tally.stored.tournament, earlier.tournament
        if (now.rules, now.players, now.probe) != (then.rules, then.players, then.probe):
            notes.append("The other run has other rules or another number of players.")
        return changes, notes


def _counterpart(stored: StoredTournament, other: Reader) -> StoredTournament | None:
    """Return the other run's tournament of the same game and name, or its only one of the game."""
    wanted = stored.tournament
    alike = [s for s in other.tournaments if s.tournament.game == wanted.game]
    named = [s for s in alike if s.tournament.name == wanted.name]
    return next(iter(named), alike[0] if len(alike) == 1 else None)

"""This module notes possible pacts for the organiser to look into. They change no result."""

from collections import Counter
from collections.abc import Iterator, Sequence

from arena.rating.deals import Deals
from arena.rating.pacts import FALSE_NOTES, Pact, find_pacts
from arena.store.evidence import Evidence
from arena.store.reader import Reader
from arena.store.records import Entrant, Entry, distinct_names
from arena.store.tournaments import StoredTournament


def _deals(stored: StoredTournament) -> list[Deals]:
    """Return the deals that count. Even the second deal of a table is left out if it repeats."""
    return [
        Deals.from_ranks(deals.bots, deals.ranks_by_member, faults=stored.faults_in(deals))
        for deals in Evidence(stored, fewest_deals=2).deals()
    ]


def _names(entries: Sequence[Entry], entrants: Sequence[Entrant]) -> dict[int, str]:
    """Return by entry what a note calls each bot that has an entrant, and so is not bundled."""
    people, bots = distinct_names(entrants), Counter(entry.entrant for entry in entries)
    return {
        at: people[entry.entrant]
        if bots[entry.entrant] == 1
        else f"{entry.name} (from {people[entry.entrant]})"
        for at, entry in enumerate(entries)
        if entry.entrant is not None
    }


def _note(tournament: str, pact: Pact, names: Sequence[str]) -> str:
    first, second = names
    if min(now - apart for now, apart in zip(pact.shares, pact.shares_apart)) > 0:
        finding = f"{first} and {second} do clearly better together than apart"
    else:
        gains_most = pact.shares[0] - pact.shares_apart[0] > pact.gain
        winner, partner = names if gains_most else (second, first)
        finding = f"{winner} does clearly better together with {partner} than apart"
    return (
        f"In {tournament}, {finding}. In their {pact.games:,} games at one table, {first} "
        f"finishes ahead of the other bots {pact.shares[0]:.0%} of the time, and {second} "
        f"{pact.shares[1]:.0%}. Their {pact.games_apart[0]:,} and {pact.games_apart[1]:,} games "
        f"apart predict {pact.shares_apart[0]:.0%} and {pact.shares_apart[1]:.0%}."
    )


def possible_pacts(run: Reader) -> Iterator[str]:
    """Yield a note for each pair of entrants' bots that does clearly better together than apart."""
    tournaments = [stored for stored in run.tournaments if stored.tournament.players > 2]
    for stored in tournaments:
        tournament = stored.tournament
        names = _names(tournament.entries, run.run.entrants)
        if len(names) < 2:
            continue
        bundled = set(range(len(tournament.entries))) - names.keys()
        for pact in find_pacts(_deals(stored), bundled, FALSE_NOTES / len(tournaments)):
            yield _note(tournament.name, pact, [names[bot] for bot in pact.bots])

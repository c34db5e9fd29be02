"""This module orders a knockout's standings by its bracket, and says how much luck was in it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain

from arena.rating.cup_chances import chances_to_win
from arena.rating.deals import Array
from arena.rating.places import PlaceRange
from arena.standings.grids import chance_in_words
from arena.standings.lines import BracketMatch, Standing, TournamentStandings
from arena.store.ids import GameId
from arena.store.records import Knockout, Match, Tournament
from arena.tournament import bracket

ChancesAhead = Callable[[Sequence[int]], Array]
"""This returns, for some bots of a league, the chance of each to win a game against each other."""


def _as_json(match: Match, tournament: Tournament) -> BracketMatch:
    names = [entry.name for entry in tournament.entries]
    numbers = tournament.numbers_at(match.label) if match.label else ()
    return BracketMatch(
        [names[bot] for bot in match.bots],
        list(match.wins),
        None if match.through is None else names[match.through],
        [str(GameId(match.label, *divmod(number, 2))) for number in numbers],
        match.is_for_third,
        list(match.scores) or None,
    )


def arrange(table: TournamentStandings, tournament: Tournament, knockout: Knockout) -> None:
    """Keep the lines of the seeds and of the bots that failed, and put them in order of `place`.

    While the knockout goes on, those who are still in have no place, and come first.
    """
    seeds, lines = knockout.seeds or (), {line.bot: line for line in table.standings}
    places = bracket.places(seeds, knockout.rounds)
    seeded: list[Standing] = []
    for seed, bot in enumerate(seeds, 1):
        seeded.append(line := lines[tournament.entries[bot].name])
        line.seed, line.place, line.above_next, line.reason = seed, places.get(bot), None, None
        line.provisional = False
        if line.place_low and line.place_high:
            line.take_range(PlaceRange(line.place_low, line.place_high, line.best_chance or 0))
    failed = [lines[entry.name] for entry in tournament.entries if not entry.kind]
    table.standings = sorted(seeded, key=lambda line: line.place or 0) + failed
    table.bracket = [[_as_json(one, tournament) for one in matches] for matches in knockout.rounds]


def about_level_matches(table: TournamentStandings) -> Iterator[str]:
    for match in chain.from_iterable(table.bracket or ()):
        if match.through and match.games and match.score_of(0) == match.score_of(1):
            yield (
                f"{' and '.join(match.bots)} were still level after {len(match.games):,} games, "
                f"so {match.through} won as the better seed."
            )


def winner_chance(
    table: TournamentStandings, cup: Tournament, league: Tournament, ahead: ChancesAhead
) -> float | None:
    """Return the chance that the winner had, or None if the league has not rated every seed."""
    assert cup.knockout
    seeds = cup.knockout.seeds or ()
    in_league = {entry.seed_name: at for at, entry in enumerate(league.entries) if entry.kind}
    bots = [in_league.get(cup.entries[bot].seed_name, -1) for bot in seeds]
    if not cup.knockout.is_finished or len(seeds) < 2 or -1 in bots:
        return None
    chances = chances_to_win(ahead(bots), bracket.slots(len(seeds)), cup.games)
    return round(float(chances[(table.standings[0].seed or 1) - 1]), 4)


def statement(table: TournamentStandings, knockout: Knockout) -> str:
    """Return who has won, and how likely that was."""
    if knockout.seeds is None:
        return f"The knockout begins once {knockout.league} is finished."
    if not knockout.seeds:
        return "Nobody has qualified for the knockout."
    if not knockout.is_finished:
        stage = bracket.round_name(len(knockout.rounds) - 1, len(knockout.seeds))
        return f"The knockout is unfinished, and has come as far as the {stage.lower()}."
    winner = table.standings[0]
    words = f"{winner.bot} wins the knockout, as seed {winner.seed} of {len(knockout.seeds)}."
    if table.winner_chance is None:
        return f"{words} A knockout is partly luck."
    likelihood = chance_in_words(table.winner_chance)
    return (
        f"{words} A knockout is partly luck: by the league's ratings, its chance to win this one "
        f"was {likelihood}."
    )

"""The overall table weighs an entrant's places in several tournaments."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence

from arena.games import rank
from arena.standings.lines import OverallLine, TournamentStandings
from arena.store.publicity import neutral_name
from arena.store.records import Run, Tournament, distinct_names

MEANING_OF_SCORE = (
    "A score is the share of the other entrants whom an entrant places ahead of, "
    "as a weighted mean over the tournaments."
)


def _scores(
    table: TournamentStandings, tournament: Tournament, entrants: Sequence[int]
) -> dict[int, float]:
    """Return the share of the other entrants whom each places ahead of. Their best bot counts."""
    owners, everybody = {entry.name: entry.entrant for entry in tournament.entries}, set(entrants)
    places: dict[int, tuple[int, int]] = {}
    for line in table.standings:
        if line.place and (entrant := owners[line.bot]) is not None and entrant in everybody:
            places.setdefault(entrant, (1 if tournament.knockout else line.group or 1, line.place))
    ordered, others, scores = sorted(places.values()), len(entrants) - 1, {}
    for entrant, place in places.items():
        ahead, level = bisect_left(ordered, place), bisect_right(ordered, place) - 1
        scores[entrant] = 1 - (ahead + level) / 2 / others if others else 1.0
    return scores


def overall_lines(
    whole: Run, shown: Run, tables: Sequence[TournamentStandings]
) -> dict[int, OverallLine]:
    """Return each entrant's line, the best first. `shown` is the run as the `tables` have it."""
    weights: Mapping[str, float] = whole.config.get("overall", {})
    entrants = whole.competitors()
    weighed = [
        (weights[tournament.name], _scores(table, tournament, entrants))
        for table, tournament in zip(tables, shown.tournaments)
        if weights.get(tournament.name)
    ]
    if not weighed:
        return {}
    total = sum(weight for weight, _ in weighed)
    means = [
        round(sum(weight * scores.get(entrant, 0) for weight, scores in weighed) / total, 9)
        for entrant in entrants
    ]
    names = distinct_names(shown.entrants)
    present = {entry.entrant for tournament in shown.tournaments for entry in tournament.entries}
    lines = {
        # The public need not know who has handed in nothing.
        entrant: OverallLine(
            names[entrant] if entrant in present or shown is whole else neutral_name(entrant),
            place,
            mean,
        )
        for entrant, place, mean in zip(entrants, rank(means), means)
    }
    return dict(sorted(lines.items(), key=lambda item: (item[1].place, item[1].entrant)))

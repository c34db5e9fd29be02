"""This module turns the results of the grading matches into points, and says how they were earned.

It reads no rating and no tournament game, since those depend on who else is in the class.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arena.standings.tally import Tallies
from arena.store.records import Grading, MatchResult, Run, Tournament
from arena.text import count
from arena.tournament.grading_match import FAULTY_SHARE

_VERDICTS = {
    "better": (1.0, "was better than {}"),
    "same": (0.5, "was as strong as {}"),
    "undecided": (0.5, "was neither clearly better nor clearly worse than {}"),
    "worse": (0.0, "was worse than {}"),
}
"""This has, for each verdict, its share of the points and what it says about the bot."""


class Award(NamedTuple):
    """An Award is what one entrant has earned in one tournament."""

    points: float | None
    """This is None while the entrant's grading matches are unfinished."""
    reasons: list[str]


def _figure(points: float) -> str:
    return f"{points:,.6f}".rstrip("0").rstrip(".")


def _earned(result: MatchResult, grading: Grading) -> tuple[float, str]:
    """Return the points that a finished match has earned, and a sentence that says why."""
    games = count(result.games, "game")
    if result.opponent is None:
        most, against = grading.plays, "that test whether it plays"
        share = float(result.faults <= FAULTY_SHARE * result.games)
        why = (
            f"had {f'a fault in {result.faults:,}' if result.faults else 'no fault in any'} of "
            f"the {games} {against}, where {FAULTY_SHARE:.0%} are allowed"
        )
    else:
        opponent = grading.opponents[result.opponent]
        most, against = opponent.points, f"against {opponent.name}"
        share, words = _VERDICTS[result.verdict or "undecided"]
        why = f"{words.format(opponent.name)} in a match of {games}"
        if result.faults == result.games:
            share, why = 0, f"had a fault in each of its {games} {against}"
        elif result.repeats:
            why += ", since every deal repeated the first move for move"
        elif result.ahead is not None:
            why += f", finishing ahead {result.ahead:.0%} of the time"
        elif result.lead is not None:
            why += f", with a lead of {result.lead:+.3g} a game over the table's mean score"
    if result.was_stopped:
        share = 0
        why = f"was stopped after {games} {against}, for too many timeouts or crashes"
    return share * most, f"The bot {why}: {_figure(share * most)} of {_figure(most)} points."


def _award(results: Sequence[MatchResult], grading: Grading) -> Award:
    """Return what one bot's matches have earned, before any lateness."""
    if grading.awaits_final:
        return Award(None, ["The points are earned in the final."])
    if any(result.verdict is None for result in results):
        return Award(None, ["The games that decide the points are unfinished."])
    earned = [_earned(result, grading) for result in results]
    return Award(sum(points for points, _ in earned), [reason for _, reason in earned])


def _of_tournament(run: Run, tournament: Tournament, grading: Grading) -> Iterator[Award]:
    """Yield an award for each of the run's entrants, in their order."""
    results: defaultdict[int | None, dict[str, list[MatchResult]]] = defaultdict(dict)
    for result in grading.results:
        entry = tournament.entries[result.bot]
        results[entry.entrant].setdefault(entry.name, []).append(result)
    for number, entrant in enumerate(run.entrants):
        by_bot = {name: _award(matches, grading) for name, matches in results[number].items()}
        if not by_bot and not grading.awaits_final:
            yield Award(0.0, ["There is no bot that could play, so no points are earned."])
        elif not by_bot or any(award.points is None for award in by_bot.values()):
            yield _award([r for matches in results[number].values() for r in matches], grading)
        else:
            name, (points, reasons) = max(by_bot.items(), key=lambda item: item[1].points or 0)
            points = points or 0.0
            if len(by_bot) > 1:
                reasons.insert(0, f"Of the {len(by_bot)} bots, {name} earned most, so it counts.")
            if entrant.late and points and grading.late_factor != 1:
                reasons.append(
                    f"The work was late, so its {_figure(points)} points are multiplied by "
                    f"{_figure(grading.late_factor)}."
                )
                points *= grading.late_factor
            yield Award(round(points, 6), reasons)


def awards(tallies: Tallies) -> dict[tuple[int, str], Award]:
    """Return the awards by entrant number and tournament name. Without `grading` there are none."""
    run = tallies.run.run
    return {
        (number, tournament.name): award
        for tournament in run.tournaments
        if tournament.grading
        for number, award in enumerate(_of_tournament(run, tournament, tournament.grading))
    }


def most_points(run: Run) -> float | None:
    """Return the most that can be earned over all tournaments, or None without `grading`."""
    gradings = [tournament.grading for tournament in run.tournaments if tournament.grading]
    most = sum(g.plays + sum(opponent.points for opponent in g.opponents) for g in gradings)
    return round(most, 6) if gradings else None


def notes_on_points(run: Run) -> Iterator[str]:
    """Yield what the organiser must know before handing out the points."""
    for tournament in run.tournaments:
        grading, name = tournament.grading, tournament.name
        if grading is None:
            continue
        if grading.awaits_final:
            yield f"{name}: A ladder gives no points. They are earned in its final."
        elif not grading.is_finished:
            yield (
                f"{name}: Some points are missing, because their games are unfinished. "
                "Run the config again with `arena run`."
            )
        for bot, entry in enumerate(tournament.entries):
            if (
                entry.faults
                and _award([r for r in grading.results if r.bot == bot], grading).points
            ):
                yield (
                    f"{name}: {entry.name} was withdrawn from the tournament, and still has "
                    "points, since those come from its grading matches alone."
                )
        for at, opponent in enumerate(grading.opponents):
            results = [result for result in grading.results if result.opponent == at]
            if faults := sum(result.opponent_faults for result in results):
                yield (
                    f"{name}: {opponent.name} had {count(faults, 'fault')} in the grading matches, "
                    "and lost those games. Mend it or raise its limits, and run the config again."
                )
            if repeating := sum(result.repeats for result in results):
                yield (
                    f"{name}: Against {opponent.name}, {count(repeating, 'bot')} played the same "
                    "games in every deal, which is undecided whoever wins them. Give `beats` "
                    "a bot that varies its play."
                )

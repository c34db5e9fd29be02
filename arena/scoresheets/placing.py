"""This module turns the ranks, scores and marked winners of a sheet into games' results."""

from collections.abc import Mapping, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from arena.errors import InputError
from arena.scoresheets import cells, layout
from arena.scoresheets.cells import Absent
from arena.scoresheets.columns import Hints, flags, titles, words
from arena.scoresheets.layout import ContradictionError, Notation
from arena.scoresheets.scoresheet import Game, Scoresheet, quoted
from arena.scoresheets.winners import DREW, LOST, WON, marks_by_name
from arena.spreadsheet import CsvRow, Sheet


class PlayerResult(NamedTuple):
    """A PlayerResult is what a sheet says about one player in one game.

    A score that is not a number is kept as text, since a rank may make it unnecessary.
    """

    name: str
    line: int
    rank: float | Absent = Absent.BLANK
    score: float | Absent | str = Absent.BLANK
    mark: float = LOST


class SheetGame(NamedTuple):
    """A SheetGame is one game as a sheet has it. Its `title` names what was played, or is empty."""

    line: int
    title: str
    entries: list[PlayerResult]

    @property
    def winners(self) -> set[str]:
        best = max((entry.mark for entry in self.entries), default=LOST)
        return {entry.name for entry in self.entries if entry.mark == best != LOST}

    @property
    def ranks(self) -> set[float]:
        return {entry.rank for entry in self.entries if isinstance(entry.rank, float)}

    def scores(self, sign: int) -> Game:
        return {e.name: sign * e.score for e in self.entries if isinstance(e.score, float)}


class Sources(NamedTuple):
    """Sources are the columns that the ranks, the scores and the winners are read from."""

    rank: Sequence[int] = ()
    score: Sequence[int] = ()
    winner: Sequence[int] = ()

    @classmethod
    def every_choice(cls, *candidates: Sequence[Sequence[int]]) -> list["Sources"]:
        """Return each combination of the candidates for ranks, for scores and for winners."""
        return [cls(*choice) for choice in product(*(kind or [[]] for kind in candidates))]

    def read(
        self, sheet: Sheet, row: CsvRow, name: str, value_of: Notation, seat: int = 0
    ) -> PlayerResult:
        """Return the rank and the score that a row gives the player in a seat."""
        rank = cells.rank(row.cells[self.rank[seat]]) if self.rank else Absent.BLANK
        if rank is None:
            cause = f"the rank {quoted(row.cells[self.rank[seat]])} is not a place such as 1 or 2."
            raise sheet.error(row.line, f"{cause} Correct it.")
        cell = row.cells[self.score[seat]] if self.score else ""
        score = value_of(cell)
        return PlayerResult(name, row.line, rank, cell if score is None else score)

    def describe(self, sheet: Sheet, lowest_wins: bool) -> str:
        """Return the end of the sentence that says how a file was read."""
        parts = [
            f"the {what} in {titles(sheet, columns, ', ')}"
            for what, columns in zip(self._fields, self)
            if columns
        ]
        by_scores_alone = self.score and not (self.rank or self.winner)
        return "; ".join(parts) + (f"; {layout.who_wins(lowest_wins)}" if by_scores_alone else "")

    def option(self, sheet: Sheet, choices: Sequence["Sources"]) -> str:
        """Return the option that picks these columns from among the choices."""
        if any(other.rank != self.rank for other in choices):
            return flags(sheet, "rank", self.rank[:1])
        if any(other.score != self.score for other in choices):
            return flags(sheet, "score", self.score)
        return flags(sheet, "rank", self.winner[:1])


def with_named_winners(
    sheet: Sheet,
    row: CsvRow,
    at: int,
    entries: Sequence[PlayerResult],
    seats: Mapping[str, str] | None = None,
) -> list[PlayerResult]:
    """Return the players' results, marked as the cell that names the winners says.

    Raise InputError if it names somebody who did not play.
    """
    marks = marks_by_name(row.cells[at], [entry.name for entry in entries], seats)
    if marks is None:
        raise layout.no_winner(sheet, row, at)
    return [entry._replace(mark=mark) for entry, mark in zip(entries, marks)]


def _are_ahead(winners: set[str], game: Game) -> bool:
    """Return whether no other player has a better result than any of the winners."""
    worst = max((game[name] for name in winners & game.keys()), default=cells.LAST)
    return all(worst <= value for name, value in game.items() if name not in winners)


def _scores_follow_ranks(play: SheetGame, sign: int) -> bool:
    both = sorted(
        (entry.rank, sign * entry.score)
        for entry in play.entries
        if isinstance(entry.rank, float) and isinstance(entry.score, float)
    )
    return all(a[1] == b[1] or (a[0] < b[0] and a[1] < b[1]) for a, b in pairwise(both))


class Placing:
    """Placing decides the order of the players in each game of a sheet.

    Ranks go before scores. A marked winner breaks a tie, and must contradict neither.
    """

    def __init__(self, sheet: Sheet, hints: Hints, sources: Sources, results: Scoresheet) -> None:
        self._sheet, self._hints, self._sources, self._results = sheet, hints, sources, results
        self._sign = 1 if hints.lowest_wins else -1
        self._reversed: set[str] = set()
        """These are the titles whose marked winners show that their scores count the other way."""
        results.columns.update(*sources)

    def add(self, plays: Sequence[SheetGame]) -> None:
        """Add the games to the results. Raise InputError with the line of an unclear one."""
        if self._sources.rank:
            plays = self._without_unset_ranks(plays)
        if self._sources.rank and self._sources.score:
            self._compare_ranks_with_scores(plays)
        if self._sources.winner and self._sources.score:
            self._find_reversed_titles(plays)
        for play in plays:
            if (game := self._game(play)) is not None:
                layout.add_game(self._results, game, play.line)

    def _without_unset_ranks(self, plays: Sequence[SheetGame]) -> list[SheetGame]:
        """Return the games with a blank for each rank of 0 that means unranked, not first."""

        def has_winner_above_zero(play: SheetGame) -> bool:
            winners = play.winners
            return bool(winners) and all(e.rank != 0 for e in play.entries if e.name in winners)

        ordered = [play for play in plays if len(play.ranks) > 1]
        from_zero = next(
            (p for p in ordered if 0 in p.ranks and not has_winner_above_zero(p)), None
        )
        if from_zero and (from_one := next((p for p in ordered if min(p.ranks) == 1), None)):
            raise self._sheet.error(
                next(entry.line for entry in from_zero.entries if entry.rank == 0),
                f"the rank 0 may mean first or unranked, since the game in line {from_one.line} "
                "counts from 1. Write the place, DNF for last, or DNS for one who did not play.",
            )

        def cleared(play: SheetGame) -> SheetGame:
            if 0 not in play.ranks or (from_zero and not has_winner_above_zero(play)):
                return play
            entries = [e._replace(rank=Absent.BLANK) if e.rank == 0 else e for e in play.entries]
            return play._replace(entries=entries)

        return list(map(cleared, plays))

    def _compare_ranks_with_scores(self, plays: Sequence[SheetGame]) -> None:
        """Note the games whose ranks and scores differ in order.

        Raise ContradictionError if a column "position" differs so often that it may hold the seat.
        """
        differing = [play for play in plays if not _scores_follow_ranks(play, self._sign)]
        sheet, (rank, score, _) = self._sheet, self._sources
        if (
            {"position", "pos"} >= set(words(sheet.header[rank[0]])) - {"player", "1"}
            and 4 * len(differing) > len(plays)
            and not all(_scores_follow_ranks(play, -self._sign) for play in plays)
        ):
            raise ContradictionError(
                f"{sheet.path}:{differing[0].line}: {titles(sheet, rank[:1])} and "
                f"{titles(sheet, score[:1])} give different orders. Choose one with "
                f"{flags(sheet, 'rank', rank[:1])}, or with {flags(sheet, 'score', score)}."
            )
        fate = f"rated by {titles(sheet, rank[:1])}, though the scores give another order"
        for play in differing:
            self._results.tally("game", fate, play.line)

    def _find_reversed_titles(self, plays: Sequence[SheetGame]) -> None:
        signs: dict[str, set[int]] = {}
        for play in plays:
            if not play.ranks and (winners := play.winners) and winners <= play.scores(1).keys():
                fitting = [sign for sign in (1, -1) if _are_ahead(winners, play.scores(sign))]
                if len(fitting) == 1:
                    signs.setdefault(play.title, set()).update(fitting)
        self._reversed = {title for title, seen in signs.items() if seen == {-self._sign}}
        if self._reversed:
            named = [quoted(title) for title in sorted(self._reversed) if title]
            where = f"In {', '.join(named)}" if len(named) == len(self._reversed) else "Here"
            self._results.note(
                f"{where}, {layout.who_wins(not self._hints.lowest_wins)}, as "
                f"{titles(self._sheet, self._sources.winner[:1])} shows."
            )

    def _values(self, play: SheetGame) -> tuple[str, dict[str, float | Absent]]:
        """Return whether "rank" or "score" decides, and each player's value. The lowest is best."""
        if not self._sources.score or any(e.rank is not Absent.BLANK for e in play.entries):
            return "rank", {entry.name: entry.rank for entry in play.entries}
        sign = -self._sign if play.title in self._reversed else self._sign
        values: dict[str, float | Absent] = {}
        for name, line, _, score, _ in play.entries:
            if isinstance(score, str):
                raise layout.no_score(self._sheet, line, score)
            values[name] = sign * score if isinstance(score, float) else score
        return "score", values

    def _game(self, play: SheetGame) -> Game | None:
        """Return the result among those who started, or None after noting why there is none."""
        results, (what, values) = self._results, self._values(play)
        game = layout.of_starters(results, values, play.line)
        blanks = [entry for entry in play.entries if values[entry.name] is Absent.BLANK]
        if len(game) + len(blanks) == 1:
            return dict.fromkeys([*game, *(entry.name for entry in blanks)], 1.0)
        winners = play.winners if self._sources.winner else set()
        if blanks and game and not winners:
            advice = "Write DNF for last, or DNS for one who did not play."
            raise self._sheet.error(blanks[0].line, f"the {what} is missing. {advice}")
        if blanks and game and what == "rank":
            results.tally("game", "rated with its unranked players last", play.line)
            game |= {entry.name: cells.LAST for entry in blanks}
        elif blanks:
            return self._by_marks([e for e in play.entries if e.name in game] + blanks, play.line)
        if what == "score" and len(game) > 2 and not (any(game.values()) or winners):
            # An app that leaves the ranks or the winner unset writes 0 for the scores as well.
            if self._sources.rank or self._sources.winner:
                results.tally("game", "skipped, as every score is 0", play.line)
                return None
            results.tally("game", "counted as a tie, with every score 0", play.line)
        if what == "score" and self._sources.rank:
            results.tally("game", "rated by the scores, for want of ranks", play.line)
        return self._with_winners(play, what, game) if self._sources.winner and game else game

    def _by_marks(self, entries: Sequence[PlayerResult], line: int) -> Game | None:
        marks = {entry.mark for entry in entries}
        if len(marks) > 1 or marks == {DREW}:
            if self._sources.rank or self._sources.score or len(entries) > 2:
                self._results.tally("game", "rated by the winner alone, with the rest level", line)
            return {entry.name: 1 + WON - entry.mark for entry in entries}
        if self._sources.winner or self._sources.rank:
            self._results.tally("game", "skipped, as nothing says who finished ahead", line)
        else:
            self._results.skip_unplayed(line)
        return None

    def _with_winners(self, play: SheetGame, what: str, game: Game) -> Game | None:
        results, winners, best = self._results, play.winners, min(game.values())
        leaders = {name for name, value in game.items() if value == best}
        if winners >= game.keys() and all(entry.mark != WON for entry in play.entries):
            return game if len(leaders) > 1 else self._overruled(play, what, game)
        if not winners or winners >= game.keys():
            if winners and what == "score" and (leaders != game.keys() or best == 0):
                results.tally("game", "skipped, as all players won together", play.line)
                return None
            if not winners and len(leaders) == 1:
                results.tally("game", f"rated by the {what}s, with no winner marked", play.line)
            return game
        if not _are_ahead(winners, game):
            return self._overruled(play, what, game)
        if winners == leaders or (what == "rank" and winners > leaders):
            return game
        fate = f"rated with the marked winners first, where the {what}s alone would differ"
        results.tally("game", fate, play.line)
        return game | dict.fromkeys(winners & game.keys(), min(best, 1) - 1)

    def _overruled(self, play: SheetGame, what: str, game: Game) -> Game | None:
        """Let the marked winner overrule the ranks or scores if --rank-column asks for it.

        Otherwise raise ContradictionError.
        """
        if self._hints.rank:
            return self._by_marks([e for e in play.entries if e.name in game], play.line)
        raise self._contradiction(play, what, min(game, key=game.__getitem__))

    def _contradiction(self, play: SheetGame, what: str, leader: str) -> InputError:
        sheet, (rank, score, winner) = self._sheet, self._sources
        is_draw = all(entry.mark == DREW for entry in play.entries)
        verdict = (
            "a draw" if is_draw else f"the win to {' and '.join(map(quoted, sorted(play.winners)))}"
        )
        other = flags(sheet, what, rank[:1] if what == "rank" else score)
        return ContradictionError(
            f"{sheet.path}:{play.line}: {titles(sheet, winner[:1])} gives {verdict}, but "
            f"{quoted(leader)} has the best {what}. Correct the line, or let the winner count with "
            f"{flags(sheet, 'rank', winner[:1])}, or the {what}s with {other}."
        )

"""This module reads tables that have a row for each player in each game."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

from arena.scoresheets import cells, columns, layout, winners
from arena.scoresheets.columns import Hints, flags, titles
from arena.scoresheets.game_keys import GameKeys, Key
from arena.scoresheets.layout import Notation, Reading
from arena.scoresheets.placing import Placing, PlayerResult, SheetGame, Sources
from arena.scoresheets.scoresheet import Scoresheet, lookalikes, quoted, side_of
from arena.spreadsheet import CsvRow, Sheet

_MOST_CANDIDATES = 5


def _joined(play: SheetGame, rows: dict[str, CsvRow], team_at: int) -> SheetGame | None:
    """Return a game with one entry for each team, or None if a team's members differ in result."""
    teams: dict[str | int, list[PlayerResult]] = {}
    for seat, entry in enumerate(play.entries):
        team = rows[entry.name].cells[team_at]
        is_alone = cells.absent(team) or cells.Absent.NOT_STARTED in (entry.rank, entry.score)
        teams.setdefault(seat if is_alone else team.casefold(), []).append(entry)
    entries = []
    for first, *others in teams.values():
        if any(other[2:] != first[2:] for other in others):
            return None
        side = side_of(layout.typed_name(entry.name) for entry in (first, *others))
        entries.append(first._replace(name=side) if others else first)
    return play._replace(entries=entries)


class ByPlayer:
    """ByPlayer reads a table whose rows hold a game, a player, and a rank, score or win."""

    def __init__(self, sheet: Sheet, hints: Hints) -> None:
        self._sheet, self._hints = sheet, hints

        def candidates(given: Sequence[str], usual: str, vocabulary: set[str]) -> list[int]:
            matching = columns.named(sheet, given or usual.split())
            matching = matching or columns.meaning(sheet, vocabulary)
            taken = set() if given else set(columns.named(sheet, hints.columns))
            return [at for at in matching if at not in taken][:_MOST_CANDIDATES]

        self._players = candidates(hints.player, "player", columns.PLAYER)
        self._games = candidates(hints.game, "game", columns.GAME) or columns.named(sheet, ["id"])
        # A column named "rank" may be a world ranking. It goes before other columns of places only
        # if the table has Arena's headings "game" and "player" too.
        usual = "rank" if {"game", "player"} <= set(sheet.headings) else ""
        given = [hints.rank] if hints.rank else []
        self._ranks = [] if hints.score else candidates(given, usual, columns.RANK)
        self._scores = candidates(hints.score, "score", columns.SCORE)

    @property
    def lacking(self) -> list[str]:
        """Return which of "game", "player" and "rank" the table has no column for."""
        results = self._ranks or self._scores or columns.meaning(self._sheet, columns.WINNER)
        needed = {"game": self._games, "player": self._players, "rank": results}
        return [what for what, candidates in needed.items() if not candidates]

    @property
    def fits(self) -> bool:
        return not self.lacking and len(self._hints.player) < 2

    def read(self, rows: Sequence[CsvRow]) -> Scoresheet:
        return layout.agreed_results(self._sheet, self._readings(rows))

    def _holds_places(self, rows: Sequence[CsvRow], at: int) -> bool:
        """Return whether the column that --rank-column names has places rather than winners."""
        filled = {row.cells[at] for row in rows} - {""}
        if winners.names_the_winner(self._sheet.header[at]) and filled <= {"0", "1", "0.5"}:
            return False
        return not filled or any(isinstance(cells.rank(cell), float) for cell in filled)

    def _sources(self, rows: Sequence[CsvRow], player: int) -> list[Sources]:
        """Return each choice of a column of ranks, one of scores and one of winners."""
        sheet, ranks, scores = self._sheet, self._ranks, self._scores
        marks = winners.candidates(sheet, self._hints, rows, {row.cells[player] for row in rows})
        if self._hints.rank and self._holds_places(rows, ranks[0]):
            return [Sources(rank=ranks)]
        if self._hints.rank:
            ranks = []
        if not (ranks or scores or marks):
            at = columns.meaning(sheet, columns.WINNER)[:1]
            raise sheet.error(
                sheet.top,
                f"{titles(sheet, at)} does not say who won. For places, give "
                f"{flags(sheet, 'rank', at)}, and for points, {flags(sheet, 'score', at)}.",
            )
        return Sources.every_choice(*([[at] for at in kind] for kind in (ranks, scores, marks)))

    def _readings(self, rows: Sequence[CsvRow]) -> Iterator[Reading]:
        sheet = self._sheet
        for player in self._players:
            choices = self._sources(rows, player)
            keys = [tuple(self._games)]
            if not self._hints.game:
                rank = next(iter(choices[0].rank), None)
                keys = GameKeys(sheet, rows, player, rank).find(self._games)
            for key, sources in product(keys, choices):
                options = [flags(sheet, "game", key)] if len(keys) > 1 else []
                options += [flags(sheet, "player", [player])] if len(self._players) > 1 else []
                if len(choices) > 1:
                    options.append(sources.option(sheet, choices))
                read = partial(self._results, rows, key, player, sources)
                yield layout.with_scores(" ".join(options), sheet, rows, sources.score, read)

    def _results(
        self, rows: Sequence[CsvRow], key: Key, player: int, sources: Sources, value_of: Notation
    ) -> Scoresheet:
        sheet, lowest_wins = self._sheet, self._hints.lowest_wins
        results = Scoresheet(
            sheet.path,
            f"a row for each player, with the game in {titles(sheet, key)}; the player in "
            f"{titles(sheet, [player])}; {sources.describe(sheet, lowest_wins)}",
        )
        results.columns |= {*key, player}
        games = self._rows_by_game(rows, key, player, sources)
        spelling_notes = list(lookalikes(games, "games"))
        title_of, plays = columns.title_reader(sheet), []
        for game, game_rows in games.items():
            entries = [sources.read(sheet, row, name, value_of) for name, row in game_rows.items()]
            for at in sources.winner:
                marks = self._marks(game_rows, at)
                entries = [entry._replace(mark=mark) for entry, mark in zip(entries, marks)]
            play = SheetGame(entries[0].line, title_of(game_rows[entries[0].name]), entries)
            if len(entries) == 1:
                hint = "".join(f" {note}" for note in spelling_notes if f'"{game}"' in note)
                if hint or max(play.ranks, default=1) > 1 or len(games) == len(rows):
                    cause = f"game {quoted(game)} has only one player. Add the others.{hint}"
                    raise sheet.error(play.line, cause)
            plays.append(play)
        Placing(sheet, self._hints, sources, results).add(
            self._as_sides(results, plays, games, player)
        )
        for note in spelling_notes:
            results.note(note)
        if sources.rank:
            self._note_points_as_ranks(results, plays, sources.rank)
        elif not sources.winner:
            layout.note_direction(results, lowest_wins)
        return results

    def _rows_by_game(
        self, rows: Sequence[CsvRow], key: Key, player: int, sources: Sources
    ) -> dict[str, dict[str, CsvRow]]:
        games: dict[str, dict[str, CsvRow]] = {}
        result = (sources.rank or sources.score or sources.winner)[0]
        for row in rows:
            game, name = " ".join([row.cells[at] for at in key]).strip(), row.cells[player]
            if not (game or name or row.cells[result]):
                continue
            if not (game and name):
                cause = f"the {'player' if game else 'game'} is missing. Fill it in."
                raise self._sheet.error(row.line, cause)
            game_rows = games.setdefault(game, {})
            name = layout.unique_name(name, len(game_rows))
            if game_rows.setdefault(name, row) is not row:
                cause = f"{quoted(name)} is in game {quoted(game)} twice. Remove one of the rows."
                raise self._sheet.error(row.line, cause)
        return games

    def _marks(self, game_rows: dict[str, CsvRow], at: int) -> list[float]:
        """Return each player's mark, from a cell of their own or from the winner's name."""
        names, winner_cells = list(game_rows), [row.cells[at] for row in game_rows.values()]
        marks = [mark for cell in winner_cells if (mark := winners.mark(cell)) is not None]
        filled = set(winner_cells) - {""}
        is_name = len(filled) == 1 and filled <= game_rows.keys() and len(set(marks)) < 2
        if len(marks) == len(winner_cells) and not is_name:
            return marks
        if all(cell in ("", name) for cell, name in zip(winner_cells, names)):
            return [winners.WON if cell else winners.LOST for cell in winner_cells]
        if len(filled) == 1 and (named := winners.marks_by_name(min(filled), names)):
            return named
        for team_at in columns.meaning(self._sheet, columns.TEAM) if len(filled) == 1 else []:
            teams = [row.cells[team_at] for row in game_rows.values()]
            if named := winners.marks_by_name(min(filled), teams):
                return named
        row = next(row for row in game_rows.values() if winners.mark(row.cells[at]) is None)
        raise layout.no_winner(self._sheet, row, at)

    def _as_sides(
        self,
        results: Scoresheet,
        plays: Sequence[SheetGame],
        games: dict[str, dict[str, CsvRow]],
        player: int,
    ) -> Sequence[SheetGame]:
        """Return the games between teams, if a column has teams that always share their result."""
        for at in columns.meaning(self._sheet, columns.TEAM):
            joined = [_joined(play, rows, at) for play, rows in zip(plays, games.values())]
            sided = [play for play in joined if play]
            if at == player or len(sided) < len(plays):
                continue
            if any(1 < len(new.entries) < len(old.entries) for new, old in zip(sided, plays)):
                results.columns.add(at)
                results.reading += f"; the sides in {titles(self._sheet, [at])}"
                return sided
        return plays

    def _note_points_as_ranks(
        self, results: Scoresheet, plays: Sequence[SheetGame], rank: Sequence[int]
    ) -> None:
        ranked = [
            [e.rank if isinstance(e.rank, float) else cells.LAST for e in p.entries] for p in plays
        ]
        if any(any(play.ranks) for play in plays) and cells.looks_like_places(ranked) < 0.5:
            results.note(
                f"The lowest in {titles(self._sheet, rank)} wins, but these look like points. "
                f"If the highest wins, use {flags(self._sheet, 'score', rank)}."
            )

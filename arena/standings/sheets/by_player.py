"""A row for each player in a game, with a rank or a score."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import combinations, product

from arena.errors import InputError
from arena.spreadsheet import Row, Sheet
from arena.standings.sheets import cells, columns, layout
from arena.standings.sheets.cells import Absent
from arena.standings.sheets.columns import Hints, flags, titles
from arena.standings.sheets.layout import Notation, Reading
from arena.standings.sheets.scoresheet import Scoresheet, lookalikes, quoted

_MOST_CANDIDATES = 5


class ByPlayer:
    def __init__(self, sheet: Sheet, hints: Hints) -> None:
        self._sheet, self._hints = sheet, hints

        def candidates(given: Sequence[str], own: str, vocabulary: set[str]) -> list[int]:
            found = columns.named(sheet, given or own.split()) or columns.meaning(sheet, vocabulary)
            taken = set() if given else set(columns.named(sheet, hints.columns))
            return [at for at in found if at not in taken][:_MOST_CANDIDATES]

        self._players = candidates(hints.player, "player", columns.PLAYER)
        self._games = candidates(hints.game, "game", columns.GAME) or columns.named(sheet, ["id"])
        # Beside a position, a column "rank" may be of anything, unless the headings are our own.
        own = "rank" if {"game", "player"} <= set(sheet.headings) else ""
        self._ranks = candidates([hints.rank] if hints.rank else [], own, columns.RANK)
        self._scores = candidates(hints.score, "score", columns.SCORE)
        if hints.score or (hints.lowest_wins and self._scores and not hints.rank):
            self._ranks = self._ranks if hints.rank else []

    @property
    def lacking(self) -> list[str]:
        found = {"game": self._games, "player": self._players, "rank": self._ranks or self._scores}
        return [what for what, own in found.items() if not own]

    @property
    def fits(self) -> bool:
        return not self.lacking and len(self._hints.player) < 2

    @property
    def is_plain(self) -> bool:
        """Whether it has the very headings game, player and rank."""
        return {"game", "player", "rank"} <= set(self._sheet.headings) and self.fits

    def read(self, rows: Sequence[Row]) -> Scoresheet:
        """By a single column of games if one will do, and else by two that make a key together."""
        if len(self._hints.game) > 1:
            return layout.the_only(self._sheet, self._readings(rows, [self._games]))
        readings = list(self._readings(rows, [[at] for at in self._games]))
        if not self._hints.game and not any(map(_makes_sense, readings)):
            parts = columns.meaning(self._sheet, columns.GAME)[:_MOST_CANDIDATES]
            readings += self._readings(rows, list(combinations(parts, 2)))
        return layout.the_only(self._sheet, readings)

    def _readings(self, rows: Sequence[Row], keys: Sequence[Sequence[int]]) -> Iterator[Reading]:
        sheet, kind = self._sheet, "rank" if self._ranks else "score"
        for key, player, result in product(keys, self._players, self._ranks or self._scores):
            options = [
                flags(sheet, option, own)
                for option, own, choices in (
                    ("game", key, keys),
                    ("player", [player], self._players),
                    (kind, [result], self._ranks or self._scores),
                )
                if len(choices) > 1
            ]
            read = partial(self._results, rows, key, player, result)
            if kind == "rank":
                yield Reading(" ".join(options), cache(partial(read, cache(cells.rank))))
            else:
                scored = partial(layout.with_scores, sheet, rows, [result], read)
                yield Reading(" ".join(options), cache(scored))

    def _results(
        self, rows: Sequence[Row], key: Sequence[int], player: int, result: int, value_of: Notation
    ) -> Scoresheet:
        sheet, lowest_wins = self._sheet, self._hints.lowest_wins
        what = "rank" if self._ranks else "score"
        reading = (
            f"a row for each player, with the game in {titles(sheet, key)}, the player in "
            f"{titles(sheet, [player])} and the {what} in {titles(sheet, [result])}"
        )
        if not self._ranks:
            reading += f"; {layout.who_wins(lowest_wins)}"
        results = Scoresheet(sheet.path, reading)
        games: dict[str, dict[str, float | Absent]] = {}
        starts: dict[str, int] = {}
        blanks: dict[str, int] = {}
        for line, own in rows:
            game, name, cell = " ".join([own[at] for at in key]).strip(), own[player], own[result]
            if not (game or name or cell):
                continue
            if not (game and name):
                raise sheet.error(line, f"the {'player' if game else 'game'} is missing.")
            values, value = games.setdefault(game, {}), value_of(cell)
            if value is None:
                example = "a place such as 1 or 2" if self._ranks else "a number"
                raise sheet.error(line, f"the {what} {quoted(cell)} is not {example}.")
            if name in values:
                raise sheet.error(line, f"{quoted(name)} is in game {quoted(game)} twice.")
            if value is Absent.BLANK:
                blanks.setdefault(game, line)
            starts.setdefault(game, line)
            values[name] = value
        alike = list(lookalikes(games, "games"))
        for game, values in games.items():
            if game in blanks and any(value is not Absent.BLANK for value in values.values()):
                advice = "Write DNF for last, or DNS for one who did not play."
                raise sheet.error(blanks[game], f"the {what} is missing. {advice}")
            if len(values) == 1 and game not in blanks:
                hint = "".join(f" {note}" for note in alike if f'"{game}"' in note)
                raise sheet.error(starts[game], f"game {quoted(game)} has only one player.{hint}")
            layout.add_game(results, values, starts[game], 1 if self._ranks or lowest_wins else -1)
        for note in alike:
            results.note(note)
        self._note_doubts(results, result)
        return results

    def _note_doubts(self, results: Scoresheet, column: int) -> None:
        if not self._ranks:
            layout.note_direction(results, self._hints.lowest_wins)
        elif results.deals and cells.looks_like_places(g.values() for g in results.games) < 0.5:
            results.note(
                f"The lowest in {titles(self._sheet, [column])} wins, but these look like points. "
                f"If the highest wins, use {flags(self._sheet, 'score', [column])}."
            )


def _makes_sense(reading: Reading) -> bool:
    try:
        reading.read()
    except InputError:
        return False
    return True

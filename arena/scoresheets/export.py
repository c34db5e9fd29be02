"""This module reads the games that `arena export` prints."""

import io
from collections import Counter
from hashlib import blake2b
from pathlib import Path

import msgspec

from arena.errors import InputError
from arena.scoresheets.scoresheet import MOST_IN_A_GAME, Scoresheet
from arena.store.repeats import FEWEST_DEALS
from arena.text import count

_MOST_IN_A_DEAL = 100


class _Fault(msgspec.Struct):
    seat: int


class _Exported(msgspec.Struct):
    players: list[str]
    ranks: list[float]
    tournament: str = ""
    deal: str | None = None
    faults: list[_Fault] = []
    steps: msgspec.Raw = msgspec.Raw()


class _Table:
    """A _Table finds out from the steps of a table's games whether its deals repeat."""

    def __init__(self) -> None:
        self.deals: set[int] = set()
        self._may_repeat = True
        self._first: dict[tuple[str, ...], tuple[int, bytes]] = {}

    def add(self, game: _Exported, deal: int) -> None:
        steps = bytes(game.steps) if self._may_repeat else b""
        self._may_repeat = bool(steps) and b'"chance"' not in steps
        if self._may_repeat:
            digest = blake2b(steps + repr(game.ranks).encode()).digest()
            first = self._first.setdefault(tuple(game.players), (deal, digest))
            self._may_repeat = first[1] == digest
            self.deals.add(deal)

    def repeated_deals(self) -> set[int]:
        if not self._may_repeat or len(self.deals) < FEWEST_DEALS:
            return set()
        return self.deals - {deal for deal, _ in self._first.values()}


def _leave_out(sheet: Scoresheet, repeated: set[int]) -> None:
    games = sum(len(sheet.deals[at]) for at in repeated)
    kept = [at for at in range(len(sheet.deals)) if at not in repeated]
    sheet.deals = [sheet.deals[at] for at in kept]
    sheet.faults = {new: sheet.faults[at] for new, at in enumerate(kept) if at in sheet.faults}
    sheet.note(
        "Deals with the same seating repeat move for move. Each seating counts once, "
        f"which leaves out {count(games, 'game')}."
    )


def is_export(text: str) -> bool:
    return text[:1000].lstrip().startswith('{"') or text[:1000].lstrip().startswith('{ "')


def read(text: str, path: Path) -> list[Scoresheet]:
    """Return a scoresheet for each tournament in an export."""
    decoder = msgspec.json.Decoder(_Exported)
    sheets: dict[str, Scoresheet] = {}
    deals: dict[object, int] = {}
    tables: dict[str, dict[frozenset[str], _Table]] = {}
    for line, data in enumerate(io.StringIO(text), 1):
        if not data.strip():
            continue
        try:
            game = decoder.decode(data)
        except (ValueError, RecursionError) as error:
            cause = f"this is not a game of Arena's export: {error}. Export the run again."
            raise InputError(f"{path}:{line}: {cause}") from None
        if game.tournament not in sheets:
            sheets[game.tournament] = Scoresheet(path, "Arena's export", game.tournament)
        sheet = sheets[game.tournament]
        ranks = {sheet.name(name, line): rank for name, rank in zip(game.players, game.ranks)}
        if not 2 <= len(ranks) == len(game.players) == len(game.ranks) <= MOST_IN_A_GAME:
            raise sheet.error(
                line, f"a game needs 2 to {MOST_IN_A_GAME} different players, each with a rank."
            )
        key = game.tournament, game.deal or line, frozenset(ranks)
        if key not in deals or len(sheet.deals[deals[key]]) == _MOST_IN_A_DEAL:
            deals[key] = len(sheet.deals)
            sheet.deals.append([])
        sheet.deals[deals[key]].append(ranks)
        if seats := {fault.seat for fault in game.faults}:
            at_fault = (name for seat, name in enumerate(game.players) if seat in seats)
            sheet.faults.setdefault(deals[key], Counter()).update(at_fault)
        table = tables.setdefault(game.tournament, {}).setdefault(frozenset(ranks), _Table())
        table.add(game, deals[key])
    for name, sheet in sheets.items():
        if repeated := {at for table in tables[name].values() for at in table.repeated_deals()}:
            _leave_out(sheet, repeated)
    return list(sheets.values())

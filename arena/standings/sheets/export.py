"""What `arena export` prints."""

import io
from pathlib import Path

import msgspec

from arena.errors import InputError
from arena.standings.sheets.scoresheet import MOST_IN_A_GAME, Game, Scoresheet

_MOST_IN_A_DEAL = 100


class _Exported(msgspec.Struct):
    players: list[str]
    ranks: list[float]
    tournament: str = ""
    deal: str | None = None


def is_export(text: str) -> bool:
    return text[:1000].lstrip().startswith('{"') or text[:1000].lstrip().startswith('{ "')


def read(text: str, path: Path) -> list[Scoresheet]:
    """One for each tournament."""
    decoder = msgspec.json.Decoder(_Exported)
    sheets: dict[str, Scoresheet] = {}
    deals: dict[object, list[Game]] = {}
    for line, data in enumerate(io.StringIO(text), 1):
        if not data.strip():
            continue
        try:
            game = decoder.decode(data)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}:{line}: is not a game of Arena's export: {error}.") from None
        if game.tournament not in sheets:
            sheets[game.tournament] = Scoresheet(path, "Arena's export", game.tournament)
        sheet = sheets[game.tournament]
        ranks = {sheet.name(name, line): rank for name, rank in zip(game.players, game.ranks)}
        if not 2 <= len(ranks) == len(game.players) == len(game.ranks) <= MOST_IN_A_GAME:
            raise sheet.error(
                line, f"needs 2 to {MOST_IN_A_GAME} different players, each with a rank."
            )
        key = game.tournament, game.deal or line, frozenset(ranks)
        if key not in deals or len(deals[key]) == _MOST_IN_A_DEAL:
            deals[key] = []
            sheet.deals.append(deals[key])
        deals[key].append(ranks)
    return list(sheets.values())

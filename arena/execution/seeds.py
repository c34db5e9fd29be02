"""This module derives each deal, seating and bot seed from the run's seed.

Test vectors pin the results, because a seed must mean the same games in every release.
"""

import json
from base64 import b32encode
from collections.abc import Sequence
from hashlib import blake2b


def _table_text(tournament: str, names: Sequence[str]) -> bytes:
    return json.dumps([tournament, *names]).encode()


def table_label(tournament: str, names: Sequence[str]) -> str:
    """Return the start of the table's deal and game ids. It tells nothing about the seed."""
    return b32encode(blake2b(_table_text(tournament, names)).digest()[:10]).decode()[:12].lower()


def table_seed(run_seed: int, tournament: str, names: Sequence[str]) -> bytes:
    key = blake2b(str(run_seed).encode(), digest_size=32).digest()
    return blake2b(_table_text(tournament, names), key=key, digest_size=32).digest()


def ladder_seed(table: bytes, fingerprints: Sequence[str]) -> bytes:
    """Return a table's seed on a ladder, which differs for each set of versions.

    Replays show a table's dice, so a new version must not meet the same ones.
    """
    text = json.dumps(list(fingerprints)).encode()
    return blake2b(text, key=table, digest_size=32, person=b"ladder").digest()


def deal_seed(table: bytes, index: int) -> bytes:
    return blake2b(index.to_bytes(8, "little"), key=table, digest_size=16).digest()


def seating(deal: bytes, players: int, rotation: int) -> list[int]:
    """Return for each seat the index of the table's bot that takes it."""
    lots = int.from_bytes(blake2b(deal, person=b"order").digest(), "little")
    waiting, order = list(range(players)), []
    while waiting:
        lots, drawn = divmod(lots, len(waiting))
        order.append(waiting.pop(drawn))
    return order[rotation:] + order[:rotation]


def bot_seed(deal: bytes, rotation: int, seat: int, purpose: bytes = b"bot") -> int:
    """Return a seed of 53 bits, which the numbers of every language can hold."""
    digest = blake2b(deal + bytes((rotation, seat)), digest_size=8, person=purpose).digest()
    return int.from_bytes(digest, "little") >> 11


def bot_seeds(deal: bytes, players: int, number: int, by_seat: bool) -> list[int]:
    """Return each seat's bot seed for the game with this number at its table.

    With `by_seat`, as in a comparison, a seat has the same seed in every rotation of the deal.
    """
    rotation = 0 if by_seat else number % players
    return [bot_seed(deal, rotation, seat) for seat in range(players)]


def opening_choice(deal: bytes, move: int, moves: int) -> int:
    """Return which of so many moves is made at this point of the deal's opening."""
    digest = blake2b(deal + move.to_bytes(4, "little"), digest_size=8, person=b"opening").digest()
    return int.from_bytes(digest, "little") % moves

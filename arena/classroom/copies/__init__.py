"""This package finds likely copies for the organiser to look into. They change no result.

It reads stored games and code, and runs only bots that come with Arena.
"""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

from arena.classroom.copies import of_bundled, of_classmates
from arena.classroom.copies.evidence import Suspect
from arena.classroom.copies.positions import GAMES_FOR_EACH_BOT, SharedPositions
from arena.classroom.copies.references import References
from arena.config.schema import Setting
from arena.errors import InputError
from arena.store.games import StoredGame
from arena.store.reader import Reader
from arena.store.records import Entry
from arena.store.tournaments import StoredTable, StoredTournament
from arena.submissions import likeness

_MOST_GAMES = 60
_CAUTION = (
    "A note on copies shows a likeness, but not who copied from whom, or whether that was allowed. "
    "Read the code before you act: `arena history RUN --save DIR` writes it out."
)


def _code(run: Reader, entry: Entry) -> likeness.CodeTraits:
    version = run.versions.of(entry)
    with tempfile.TemporaryDirectory(prefix="arena-") as folder:
        if version and entry.file and (root := run.versions.restore(version, Path(folder))):
            return likeness.of_bot(root, root / entry.file if root.is_dir() else root)
    return likeness.CodeTraits()


def _games(stored: StoredTournament, tables: Sequence[StoredTable]) -> Iterator[StoredGame]:
    """Return a few games from each of these tables, so that they show many opponents."""
    numbers = range(stored.tournament.players * (1 + _MOST_GAMES // max(1, len(tables))))
    games = (game for table in tables for game in stored.games_at(table, numbers))
    return islice(games, _MOST_GAMES)


def _deals(
    stored: StoredTournament, tables: Mapping[int, Sequence[StoredTable]]
) -> Iterator[list[StoredGame]]:
    """Yield about `GAMES_FOR_EACH_BOT` games of each entry, deal by deal."""
    players, seen = stored.tournament.players, set()
    for of_entry in tables.values():
        chosen = of_entry[:: 1 + len(of_entry) * players // GAMES_FOR_EACH_BOT]
        for table in chosen:
            if table.id not in seen:
                seen.add(table.id)
                deals = max(1, GAMES_FOR_EACH_BOT // (len(chosen) * players))
                games = list(stored.games_at(table, range(deals * players)))
                yield from (games[at : at + players] for at in range(0, len(games), players))


def _notes(
    run: Reader, stored: StoredTournament, starters: Sequence[dict[str, str]]
) -> Iterator[str]:
    tournament = stored.tournament
    tables: dict[int, list[StoredTable]] = {}
    suspects = []
    for at, entry in enumerate(tournament.entries):
        if entry.entrant is not None and entry.kind:
            games = partial(_games, stored, tables.setdefault(at, []))
            entrant = run.run.entrants[entry.entrant]
            has_namesake = sum(other.name == entrant.name for other in run.run.entrants) > 1
            name = entrant.name_and_id if has_namesake else entrant.name
            suspects.append(Suspect(name, entry.entrant, entry.name, _code(run, entry), games))
    if not suspects:
        return
    for table in stored.tables():
        for member in tables.keys() & table.members:
            tables[member].append(table)
    setting = Setting.of(tournament)
    references = References(setting, starters)
    positions = SharedPositions([suspect.bot for suspect in suspects], _deals(stored, tables))
    yield from of_bundled.notes(suspects, references)
    yield from of_classmates.notes(suspects, positions, references)


def likely_copies(run: Reader, starters: Sequence[dict[str, str]]) -> Iterator[str]:
    """Yield a note for each likely copy. `starters` is the code that entrants were given."""
    has_notes = False
    for stored in (one for one in run.tournaments if one.tournament.is_graded):
        try:
            for note in _notes(run, stored, starters):
                has_notes = True
                yield f"Likely copy. In {stored.tournament.name}, {note}"
        except InputError as error:
            yield f"Arena could not look for copies in {stored.tournament.name}. {error}"
    if has_notes:
        yield _CAUTION

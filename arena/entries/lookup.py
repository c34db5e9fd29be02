"""This module finds the entrant of a stored run whom a user means."""

from arena.entries.identity import name_key
from arena.errors import InputError, suggestion
from arena.store.reader import Reader


def find_entrant(run: Reader, text: str) -> int:
    """Return the number of the entrant with this name, id or alias, or with a bot of this name."""
    entrants, key = run.run.entrants, name_key(text)
    entries = [entry for played in run.run.tournaments for entry in played.entries]
    keys = [(name_key(entrant.name), name_key(entrant.alias or "")) for entrant in entrants]
    for matches in (
        {at for at, entrant in enumerate(entrants) if text in (entrant.name, entrant.id)},
        {at for at, entrant in enumerate(entrants) if text == entrant.alias},
        {entry.entrant for entry in entries if text == entry.name and entry.entrant is not None},
        {at for at, names in enumerate(keys) if key and key in names},
    ):
        if len(matches) == 1:
            return matches.pop()
        if matches:
            ids = ", ".join(entrants[at].id or "none" for at in sorted(matches))
            raise InputError(f'Several entrants are named "{text}". Give an id ({ids}) or a bot.')
    hint = suggestion(text, (entrant.name for entrant in entrants))
    raise InputError(f'{run.folder}: this run has no entrant named "{text}".{hint}')

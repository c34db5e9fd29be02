"""This module finds the entrant of a stored run whom a user means."""

from arena.entries.entrant_names import EntrantNames
from arena.errors import InputError, suggestion
from arena.store.reader import Reader


def find_entrant(run: Reader, text: str) -> int:
    """Return the number of the entrant with this name, id or alias, or with a bot of this name.

    A person's name or id stands for their present team.
    """
    entrants, names = run.run.entrants, EntrantNames(run.run.entrants)
    entries = [entry for played in run.run.tournaments for entry in played.entries]
    called = names.called(text)
    teams = {at for at in called if entrants[at].team}
    present = {at for at in called if entrants[at].on_roster}
    for matches in (
        present if teams else set(),
        {at for at, entrant in enumerate(entrants) if text in (entrant.name, entrant.id)},
        {at for at, entrant in enumerate(entrants) if text == entrant.alias},
        {entry.entrant for entry in entries if text == entry.name and entry.entrant is not None},
        called,
    ):
        if len(matches) == 1:
            return matches.pop()
        if matches:
            ids = ", ".join(entrants[at].people[0].id or "none" for at in sorted(matches))
            raise InputError(f'Several entrants are named "{text}". Give an id ({ids}) or a bot.')
    known = (name for one in entrants for name in (one.name, *(p.name for p in one.members)))
    hint = suggestion(text, dict.fromkeys(known))
    raise InputError(f'{run.folder}: this run has no entrant named "{text}".{hint}')

"""Finding the entrant of a stored run whom a user means."""

from arena.entries.identity import name_words
from arena.errors import InputError, suggestion
from arena.store.reader import Reader


def find_entrant(run: Reader, text: str) -> int:
    """Return the number of the entrant with this name, id or alias, or with a bot of this name."""
    entrants, words = run.run.entrants, sorted(name_words(text))
    entries = [entry for played in run.run.tournaments for entry in played.entries]
    for found in (
        {at for at, one in enumerate(entrants) if text in (one.name, one.id)},
        {at for at, one in enumerate(entrants) if text == one.alias},
        {e.entrant for e in entries if text == e.name and e.entrant is not None},
        {
            at
            for at, one in enumerate(entrants)
            if words and words in (sorted(name_words(name or "")) for name in (one.name, one.alias))
        },
    ):
        if len(found) == 1:
            return found.pop()
        if found:
            ids = ", ".join(entrants[at].id or "none" for at in sorted(found))
            raise InputError(f'Several entrants are named "{text}". Give an id ({ids}) or a bot.')
    hint = suggestion(text, (one.name for one in entrants))
    raise InputError(f'{run.folder}: has no entrant "{text}".{hint}')

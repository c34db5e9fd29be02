"""This module says whose a bot is, where its name does not."""

from collections.abc import Iterable, Iterator, Sequence

from arena.store.records import Entrant, Entry


def origins(entries: Iterable[Entry], entrants: Sequence[Entrant]) -> Iterator[str]:
    """Yield a sentence for each bot that goes by a name of its own choice.

    A bot of somebody on the roster goes by that person's name or alias, which is left at that.
    """
    for entry in entries:
        entrant = None if entry.entrant is None else entrants[entry.entrant]
        is_named = f"{entry.name}/".casefold().startswith(f"{entry.submission}/".casefold())
        if entrant and not (entrant.on_roster or entrant.alias or is_named):
            yield f"{entry.name} is the bot of {entry.submission}."

"""A run's entrants: knowing them again, and the names that they have been given."""

from collections.abc import Sequence

from msgspec.structs import replace

from arena.entries.found import free_name
from arena.entries.identity import marks_after, name_words, namesake_notes, pair_up, was_on_roster
from arena.store.publicity import neutral_name
from arena.store.records import Entrant


class Register:
    """A Register lists a run's entrants. Those who are `known` keep their numbers."""

    def __init__(self, known: Sequence[Entrant]) -> None:
        self._known = known
        self.entrants = [replace(one, on_roster=False, late=False) for one in known]
        self._present: set[int] = set()
        self._holders: dict[tuple[str, str], int] = {}
        for number, entrant in enumerate(known):
            for game, names in entrant.names.items():
                self._holders |= {(game, name): number for name in names.values()}
            self._holders |= dict.fromkeys(entrant.seed_names.items(), number)

    def admit(self, applicants: Sequence[Entrant]) -> list[int]:
        """Return the applicants' numbers. Whoever is not known gets a new one."""
        pairs = pair_up(applicants, self._known)
        numbers = []
        for at, applicant in enumerate(applicants):
            if at in pairs:
                number = pairs[at]
                known = self.entrants[number]
                self.entrants[number] = replace(
                    applicant,
                    id=applicant.id if applicant.on_roster else applicant.id or known.id,
                    alias=applicant.alias if applicant.on_roster else known.alias,
                    marks=marks_after(known, applicant),
                    names=known.names,
                    seed_names=known.seed_names,
                )
            else:
                number = len(self.entrants)
                self.entrants.append(applicant)
            numbers.append(number)
        self._present = set(numbers)
        return numbers

    def give_missing_aliases(self) -> None:
        """Give everybody on the roster who has no alias a neutral one, such as "entrant 7"."""
        taken = {one.alias.casefold() for one in self.entrants if one.alias and one.on_roster}
        for number, entrant in enumerate(self.entrants):
            if entrant.on_roster and not entrant.alias:
                alias = free_name(neutral_name(number), "", taken.__contains__)
                self.entrants[number] = replace(entrant, alias=alias)

    def notes(self) -> list[str]:
        """Return notes on names that go with several ids, and on ids that have a new name."""
        leavers = {
            number
            for number, one in enumerate(self.entrants)
            if was_on_roster(one) and not one.on_roster
        }
        notes = list(namesake_notes(self.entrants, self._present - leavers))
        for was, now in zip(self._known, self.entrants):
            is_renamed = set(name_words(was.name)).isdisjoint(name_words(now.name))
            if is_renamed and was.on_roster and now.on_roster and now.id and was.id == now.id:
                notes.append(
                    f'The id {now.id} had the name "{was.name}", and has "{now.name}" on this '
                    "roster. They count as one person. If they are two, give the second a new id."
                )
        return notes

    def holder(self, game: str, name: str) -> int | None:
        return self._holders.get((game, name))

    def give(self, number: int, game: str, chosen_name: str, name: str) -> None:
        entrant = self.entrants[number]
        names = entrant.names | {game: entrant.names.get(game, {}) | {chosen_name: name}}
        self.entrants[number] = replace(entrant, names=names)
        self._holders[game, name] = number

    def fix_seed_name(self, number: int, game: str, name: str) -> None:
        entrant = self.entrants[number]
        self.entrants[number] = replace(entrant, seed_names=entrant.seed_names | {game: name})
        self._holders[game, name] = number

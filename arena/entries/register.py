"""The register recognises a run's entrants, and keeps the names that their bots were given."""

from collections.abc import Sequence

from msgspec.structs import replace

from arena.entries.found import free_name
from arena.entries.identity import marks_after, name_words, namesake_notes, was_on_roster
from arena.entries.succession import predecessors
from arena.store.publicity import neutral_name
from arena.store.records import Entrant


class Register:
    """A Register lists a run's entrants. Those from `earlier` plans keep their numbers."""

    def __init__(self, earlier: Sequence[Entrant]) -> None:
        self._earlier = earlier
        self.entrants = [
            replace(entrant, on_roster=False, late=None, note="", is_overridden=False)
            for entrant in earlier
        ]
        self._present: set[int] = set()
        self._holders: dict[tuple[str, str], int] = {}
        for number, entrant in enumerate(earlier):
            for game, names in entrant.names.items():
                self._holders |= {(game, name): number for name in names.values()}
            self._holders |= dict.fromkeys(entrant.seed_names.items(), number)

    def admit(self, applicants: Sequence[Entrant]) -> list[int]:
        """Take in all who take part, and return their numbers. A newcomer gets a new number."""
        pairs = predecessors(applicants, self._earlier)
        numbers = []
        for at, applicant in enumerate(applicants):
            if at in pairs:
                number = pairs[at]
                earlier = self.entrants[number]
                self.entrants[number] = replace(
                    applicant,
                    id=applicant.id if applicant.on_roster else applicant.id or earlier.id,
                    alias=applicant.alias if applicant.on_roster else earlier.alias,
                    marks=marks_after(earlier, applicant),
                    names=earlier.names,
                    seed_names=earlier.seed_names,
                )
            else:
                number = len(self.entrants)
                self.entrants.append(applicant)
            numbers.append(number)
        self._present = set(numbers)
        return numbers

    def give_missing_aliases(self) -> None:
        """Give everybody on the roster who has no alias a neutral one, such as "entrant 7"."""
        on_roster = (entrant for entrant in self.entrants if entrant.on_roster)
        taken = {entrant.alias.casefold() for entrant in on_roster if entrant.alias}
        for number, entrant in enumerate(self.entrants):
            if entrant.on_roster and not entrant.alias:
                alias = free_name(neutral_name(number), "", taken.__contains__)
                self.entrants[number] = replace(entrant, alias=alias)

    def notes(self) -> list[str]:
        """Return notes on names that go with several ids, and on ids that have a new name."""
        leavers = {
            number
            for number, entrant in enumerate(self.entrants)
            if was_on_roster(entrant) and not entrant.on_roster
        }
        notes = list(namesake_notes(self.entrants, self._present - leavers))
        for was, now in zip(self._earlier, self.entrants):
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

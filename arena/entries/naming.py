"""Giving each bot that was found its entrant, and the name under which it plays."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from arena.entries.found import FoundBot, free_name
from arena.entries.matching import Matcher
from arena.entries.register import Register
from arena.entries.roster import Person
from arena.store.past import Past
from arena.store.records import Entrant
from arena.text import shorten

Work = Sequence[FoundBot]
"""The bots of one submission, package or class."""


def _applicant_for(work: Work) -> Entrant:
    """Return a submission as an entrant of its own."""
    bot = work[0]
    submission = bot.submission
    owner = submission.owner if submission else None
    name = submission.name if submission else bot.source.name
    marks = {"submission": name}
    if submission:
        packed = f":{name}" if submission.is_packed else ""
        marks["place"] = shorten(f"{submission.origin}{packed}", 4096)
    if owner and owner.system != "moodle":
        marks["canvas"] = owner.id
    if bot.version:
        marks["fingerprint"] = bot.version.fingerprint
    return Entrant(name, owner.id if owner else None, late=bool(owner and owner.late), marks=marks)


def _applicant_on_roster(person: Person, works: Sequence[Work]) -> Entrant:
    """Return a person as an entrant, who is also known by the work that they handed in."""
    entrant = person.as_entrant()
    handed_in = [_applicant_for(work) for work in works if not work[0].is_uploaded]
    marks = {mark: value for one in handed_in for mark, value in one.marks.items()}
    if fingerprint := marks.pop("fingerprint", None):
        marks["handed in"] = fingerprint
    late = entrant.late or any(one.late for one in handed_in)
    return replace(entrant, late=late, marks=marks | entrant.marks)


def _with_their_files(past: Past) -> list[Entrant]:
    """Return the run's entrants. Those without a mark for their files get that of their bot."""
    played = {
        entry.entrant: {"handed in": entry.version}
        for tournament in past.tournaments
        for entry in tournament.entries
        if entry.version
    }
    return [
        replace(entrant, marks=played.get(number, {}) | entrant.marks)
        for number, entrant in enumerate(past.entrants)
    ]


def _uses_aliases(roster: Sequence[Person], known: Sequence[Entrant]) -> bool:
    """Names stay hidden when the last person who filled in the column leaves the roster."""
    has_column = any(person.alias is not None for person in roster)
    return has_column and any(one.alias for people in (roster, known) for one in people)


def one_for_each_game(bots: Work) -> Iterator[FoundBot]:
    """Of one entrant on a roster. Rivals for a game become one row that names them."""
    by_game: defaultdict[str, list[FoundBot]] = defaultdict(list)
    for bot in bots:
        by_game[bot.game].append(bot)
    for game, own in by_game.items():
        own = [bot for bot in own if not bot.is_spare] or own
        rivals = [bot for bot in own if not bot.fault]
        if len(rivals) > 1:
            names = shorten(", ".join(f"{b.own_name} ({b.offer.place})" for b in rivals), 400)
            own = [bot for bot in own if bot.fault]
            yield rivals[0].failing(
                f"{len(rivals)} {game.title()} bots compete: {names}. "
                "An entrant has one bot for each game, so keep one."
            )
        yield from own


class Naming:
    """`named[i]` has the bots of `works[i]`. A name once given in a run stays with its entrant."""

    def __init__(self, works: Sequence[Work], roster: Sequence[Person], past: Past) -> None:
        self.register = Register(past.entrants)
        self.warnings: list[str] = []
        self._programs: dict[str, int] = {}
        self._taken: set[tuple[str, str]] = set()
        self._seed_names: set[tuple[str, str]] = set()
        self.named: list[list[FoundBot]] = [[] for _ in works]

        owned = self._owned(works, roster, _with_their_files(past))
        claimed = {at for own in owned for at in own}
        others = [at for at, work in enumerate(works) if work and at not in claimed]
        bundled = [at for at in others if works[at][0].source.bundled]
        others = [at for at in others if not works[at][0].source.bundled]
        numbers = self.register.admit(
            [_applicant_on_roster(p, [works[at] for at in own]) for p, own in zip(roster, owned)]
            + [_applicant_for(works[at]) for at in others]
        )
        if _uses_aliases(roster, past.entrants):
            self.register.give_missing_aliases()
        self.warnings += self.register.notes()
        sparring = [at for at in bundled if works[at][0].source.is_sparring]
        for at in (at for at in bundled if at not in sparring):
            self.named[at] = [self._take(bot, bot.name) for bot in works[at]]
        self._name_people(works, dict(zip(numbers, owned)), dict(zip(numbers, roster)))
        for at, number in zip(others, numbers[len(roster) :]):
            self.named[at] = [self._as_it_calls_itself(bot, number) for bot in works[at]]
        meant = {
            (bot.game or game, name.casefold())
            for work in self.named
            for bot in work
            for name in (bot.name, bot.own_name, self._person(bot))
            for game in (works[at][0].game for at in sparring)
        }
        for at in sparring:
            self.named[at] = [bot for bot in works[at] if (bot.game, bot.name) not in meant]

    def _person(self, bot: FoundBot) -> str:
        return "" if bot.entrant is None else self.register.entrants[bot.entrant].name

    def program(self, applicant: Entrant) -> int:
        """The entrant of a program that a config lists, perhaps in several tournaments."""
        if applicant.name not in self._programs:
            (self._programs[applicant.name],) = self.register.admit([applicant])
        return self._programs[applicant.name]

    def _owned(
        self, works: Sequence[Work], roster: Sequence[Person], known: Sequence[Entrant]
    ) -> list[list[int]]:
        """Return the numbers of each person's works, in the roster's order."""
        owned: list[list[int]] = [[] for _ in roster]
        submissions = [work[0].submission for work in works if work and work[0].submission]
        matcher = Matcher(roster, submissions, known)
        for at, work in enumerate(works):
            if roster and work and (submission := work[0].submission):
                version = work[0].version
                person, note = matcher.owner_of(submission, version.fingerprint if version else "")
                if note:
                    self.warnings.append(note)
                if person is not None:
                    owned[person].append(at)
        return owned

    def _take(self, bot: FoundBot, name: str, seed_name: str = "") -> FoundBot:
        self._taken.add((bot.game, name))
        self._seed_names.add((bot.game, seed_name or name))
        return replace(bot, name=name, seed_name="" if seed_name == name else seed_name)

    def _name_people(
        self, works: Sequence[Work], owned: dict[int, list[int]], people: dict[int, Person]
    ) -> None:
        for number, own in owned.items():
            place = {id(works[at][0].submission): at for at in own}
            bots = [bot for at in own for bot in works[at]]
            names: set[tuple[str, str]] = set()
            for is_uploaded in (False, True):
                self._taken -= names  # an upload takes the place, and the name, of what was there
                some = one_for_each_game([bot for bot in bots if bot.is_uploaded == is_uploaded])
                for bot in sorted(some, key=lambda bot: bool(bot.fault)):
                    named = self._as_its_entrant(bot, number, people)
                    self.named[place[id(bot.submission)]].append(replace(named, entrant=number))
                    names.add((named.game, named.name))
            self._taken |= names

    def _as_its_entrant(self, bot: FoundBot, number: int, present: dict[int, Person]) -> FoundBot:
        """Return the bot under its entrant's alias or name. `present` is the roster, by number."""
        game, register = bot.game, self.register
        entrant, person = register.entrants[number], present[number]
        wanted = entrant.alias or entrant.name

        def is_taken(name: str) -> bool:
            holder = register.holder(game, name)
            if holder is not None and holder != number and holder in present:
                other = register.entrants[holder]
                if wanted == (other.alias or other.name):  # a namesake who played under it first
                    return True
            return (game, name) in self._taken

        name = free_name(wanted, "", is_taken)
        if bot.fault:
            self._taken.add((game, name))
            return replace(bot, name=name)
        # A neutral alias depends on the roster's order, which must not change the games.
        first_name = name if entrant.alias == (person.alias or None) else person.name
        given = entrant.names.get(game, {})
        seed_name = (
            entrant.seed_names.get(game)
            or given.get(_key(bot))
            or next(iter(given.values()), None)
            or free_name(first_name, "", lambda one: self._is_in_use(game, one, number))
        )
        register.fix_seed_name(number, game, seed_name)
        return self._take(bot, name, seed_name)

    def _is_in_use(self, game: str, name: str, number: int) -> bool:
        is_anothers = self.register.holder(game, name) not in (None, number)
        return is_anothers or (game, name) in self._seed_names

    def _as_it_calls_itself(self, bot: FoundBot, number: int) -> FoundBot:
        game = bot.game

        def is_taken(name: str) -> bool:
            return (game, name) in self._taken or self._is_in_use(game, name, number)

        given = self.register.entrants[number].names.get(game, {}).get(_key(bot))
        # Canvas puts a new number into the name of every upload.
        is_renamed = bool(bot.submission and bot.submission.owner)
        if given and is_renamed and not is_taken(given):
            name = given
        else:
            name = free_name(bot.name, bot.source.name, is_taken)
            if name != bot.name and not bot.fault:
                self.warnings.append(
                    f'The name "{bot.name}" is taken, so that bot of {bot.source.name} '
                    f'plays as "{name}".'
                )
        if not bot.fault:
            self.register.give(number, game, _key(bot), name)
        return replace(self._take(bot, name), entrant=number)


def _key(bot: FoundBot) -> str:
    """What a bot calls itself. One that goes by its submission's name calls itself nothing."""
    return "" if bot.own_name == bot.source.name else bot.own_name

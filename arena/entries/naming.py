"""Naming gives each bot its entrant, its name and its seed name.

The name is what is shown, and follows the roster. The seed name is the key under which games are
stored and seeded. It is the first name that the bot was given, so a new alias costs no games.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from arena.entries.allotment import Allotment, Circumstances, Share
from arena.entries.found import FoundBot, Work, free_name
from arena.entries.register import Register
from arena.games.wording import game_title
from arena.store.past import Past
from arena.store.people import Person
from arena.store.records import Entrant
from arena.text import shorten


class NamedBots(NamedTuple):
    """This is the result of naming. A bot's `entrant` is its index in `entrants`."""

    works: list[list[FoundBot]]
    entrants: tuple[Entrant, ...]
    warnings: list[str]
    authors: dict[int, int]
    """This has the entrant on the roster who handed in each work, even one that does not count."""


def name_bots(
    works: Sequence[Work],
    roster: Sequence[Person],
    past: Past,
    circumstances: Circumstances | None = None,
) -> NamedBots:
    """Return the works with their bots named. A name once given in a run stays with its entrant."""
    allotment = Allotment(works, roster, _with_their_files(past), circumstances or Circumstances())
    shares = allotment.shares
    claimed = {at for share in shares for at in (*share.handed_in, *share.counting)}
    bundled = [at for at, work in enumerate(works) if work and work[0].source.bundled]
    others = [at for at, work in enumerate(works) if work and not (at in claimed or at in bundled)]

    register = Register(past.entrants)
    strangers = (
        replace(_applicant_for(works[at]), note=allotment.unclaimed.get(at, "")) for at in others
    )
    numbers = register.admit([*map(_applicant_on_roster, shares), *strangers])
    if _uses_aliases(roster, past.entrants):
        register.give_missing_aliases()

    namer = _Namer(register, {number: share.entrant for number, share in zip(numbers, shares)})
    named: list[list[FoundBot]] = [[] for _ in works]
    for at in bundled:
        named[at] = [namer.take(bot, bot.name, bot.name) for bot in works[at]]
    for number, share in zip(numbers, shares):
        place = {id(work[0].submission): at for at, work in share.counting.items()}
        bots = [bot for work in share.counting.values() for bot in work]
        for bot in namer.after_their_entrant(bots, number):
            named[place[id(bot.submission)]].append(bot)
    for at, number in zip(others, numbers[len(shares) :]):
        named[at] = [replace(namer.after_itself(bot, number), entrant=number) for bot in works[at]]
    named = [list(map(namer.without_download_name, work)) for work in named]
    warnings = allotment.warnings + register.notes() + namer.warnings
    authors = {at: number for number, share in zip(numbers, shares) for at in share.handed_in}
    return NamedBots(named, tuple(register.entrants), warnings, authors)


def _applicant_for(work: Work) -> Entrant:
    """Return a submission that belongs to nobody on the roster as an entrant."""
    bot = work[0]
    if bot.is_config_command:
        return Entrant(bot.name, marks={"program": bot.name})
    submission = bot.submission
    owner = submission.owner if submission else None
    name = submission.name if submission else bot.source.name
    marks = {"submission": name}
    if submission:
        packed = f":{name}" if submission.is_packed else ""
        marks["place"] = shorten(f"{submission.origin}{packed}", 4096)
    if owner and owner.canvas_id:
        marks["canvas"] = owner.canvas_id
    if bot.version:
        marks["fingerprint"] = bot.version.fingerprint
    return Entrant(
        name, owner.id if owner else None, late=owner.late if owner else None, marks=marks
    )


def _applicant_on_roster(share: Share) -> Entrant:
    """Return an entrant on the roster, who is also known by the work that they handed in."""
    entrant, works = share.entrant, share.counting.values()
    handed_in = [_applicant_for(work) for work in works if not work[0].is_uploaded]
    marks = {mark: value for applicant in handed_in for mark, value in applicant.marks.items()}
    if fingerprint := marks.pop("fingerprint", None):
        marks["handed in"] = fingerprint
    if entrant.is_overridden:  # An override may name a file that has somebody else's id.
        marks.pop("canvas", None)
    return replace(entrant, marks=marks | entrant.marks)


def _with_their_files(past: Past) -> list[Entrant]:
    """Return the run's entrants, each with a mark for the files that they handed in.

    An entrant who has no such mark gets the fingerprint of the version that they played with.
    """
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


def _uses_aliases(roster: Sequence[Person], past: Sequence[Entrant]) -> bool:
    """Return whether people play under aliases.

    They go on doing so when the last person who filled in the column leaves the roster.
    """
    has_column = any(person.alias is not None for person in roster)
    had_alias = any(entrant.alias for entrant in past)
    return has_column and (had_alias or any(person.alias for person in roster))


def one_for_each_game(bots: Work) -> Iterator[FoundBot]:
    """Yield one entrant's bots. Rivals for a game become one failure that names them."""
    by_game: defaultdict[str, list[FoundBot]] = defaultdict(list)
    for bot in bots:
        by_game[bot.game].append(bot)
    for game, of_game in by_game.items():
        rivals = [bot for bot in of_game if not bot.fault]
        if len(rivals) > 1:
            names = shorten(", ".join(f"{b.offer.name} ({b.offer.place})" for b in rivals), 400)
            of_game = [bot for bot in of_game if bot.fault]
            yield rivals[0].failing(
                f"{len(rivals)} {game_title(game)} bots compete: {names}. "
                "An entrant has one bot for each game, so keep one."
            )
        yield from of_game


class _Namer:
    """A _Namer hands out names that are free in a bot's game, and notes them in the register."""

    def __init__(self, register: Register, roster: dict[int, Entrant]) -> None:
        """The `roster` has its entrants, as it describes them, under their numbers."""
        self._register, self._roster = register, roster
        self._names: set[tuple[str, str]] = set()
        self._seed_names: set[tuple[str, str]] = set()
        self.warnings: list[str] = []

    def take(self, bot: FoundBot, name: str, seed_name: str) -> FoundBot:
        self._names.add((bot.game, name))
        self._seed_names.add((bot.game, seed_name))
        return replace(bot, name=name, seed_name=seed_name)

    def after_their_entrant(self, bots: Work, number: int) -> list[FoundBot]:
        """Return the bots of an entrant on the roster, under that entrant's alias or name."""
        named: list[FoundBot] = []
        for is_uploaded in (False, True):
            # An upload takes the place, and the name, of what was handed in otherwise.
            self._names -= {(bot.game, bot.name) for bot in named}
            chosen = one_for_each_game([bot for bot in bots if bot.is_uploaded == is_uploaded])
            for bot in sorted(chosen, key=lambda bot: bool(bot.fault)):
                named.append(self._after_its_entrant(replace(bot, entrant=number), number))
        self._names |= {(bot.game, bot.name) for bot in named}
        return named

    def _after_its_entrant(self, bot: FoundBot, number: int) -> FoundBot:
        game, register = bot.game, self._register
        entrant, listed = register.entrants[number], self._roster[number]
        wanted = entrant.alias or entrant.name

        def is_taken(name: str) -> bool:
            holder = register.holder(game, name)
            if holder is not None and holder != number and holder in self._roster:
                other = register.entrants[holder]
                if wanted == (other.alias or other.name):  # A namesake had the name first.
                    return True
            return (game, name) in self._names

        name = free_name(wanted, "", is_taken)
        if bot.fault:
            self._names.add((game, name))
            return replace(bot, name=name, seed_name=name)
        # A neutral alias depends on the roster's order, which must not change the games.
        first_name = name if entrant.alias == listed.alias else listed.name
        given = entrant.names.get(game, {})
        seed_name = (
            entrant.seed_names.get(game)
            or given.get(_chosen_name(bot))
            or next(iter(given.values()), None)
            or free_name(first_name, "", lambda option: self._is_in_use(game, option, number))
        )
        register.fix_seed_name(number, game, seed_name)
        return self.take(bot, name, seed_name)

    def _is_in_use(self, game: str, seed_name: str, number: int) -> bool:
        is_anothers = self._register.holder(game, seed_name) not in (None, number)
        return is_anothers or (game, seed_name) in self._seed_names

    def after_itself(self, bot: FoundBot, number: int) -> FoundBot:
        """Return a bot that is nobody's on the roster, under the name it gives itself if free."""
        if bot.is_config_command:
            return bot  # Its name holds only in the tournament that lists it.
        game, is_taken = bot.game, partial(self._is_taken, bot.game, number)
        given = self._register.entrants[number].names.get(game, {}).get(_chosen_name(bot))
        # Canvas puts a new number into the name of every upload.
        is_downloaded = bool(bot.submission and bot.submission.owner)
        if given and is_downloaded and not is_taken(given):
            name = given
        else:
            name = free_name(bot.name, bot.source.name, is_taken)
        if not is_downloaded:
            self._warn_if_renamed(bot, bot.name, name)
        if not bot.fault:
            self._register.give(number, game, _chosen_name(bot), name)
        return self.take(bot, name, name)

    def without_download_name(self, bot: FoundBot) -> FoundBot:
        """Return a bot with its author's name in place of a course system's name for its file.

        That name holds the author's id, which must not be published. It stays in the seed name.
        """
        if not (bot.submission and bot.submission.owner) or bot.entrant is None:
            return bot
        game, number, author = bot.game, bot.entrant, bot.submission.name
        wanted = _chosen_name(bot) or author
        bot = replace(bot, source=replace(bot.source, name=author))
        if number in self._roster or bot.name == wanted:
            return bot
        self._names.discard((game, bot.name))
        self._seed_names.discard((game, bot.seed_name))
        name = free_name(wanted, author, partial(self._is_taken, game, number))
        self._warn_if_renamed(bot, wanted, name)
        return self.take(bot, name, bot.seed_name)

    def _is_taken(self, game: str, number: int, name: str) -> bool:
        return (game, name) in self._names or self._is_in_use(game, name, number)

    def _warn_if_renamed(self, bot: FoundBot, wanted: str, name: str) -> None:
        if name != wanted and not bot.fault:
            self.warnings.append(
                f'The name "{wanted}" is taken, so that bot of {bot.source.name} plays as "{name}".'
            )


def _chosen_name(bot: FoundBot) -> str:
    """Return the name that a bot gives itself, which is empty if it goes by its submission's."""
    return "" if bot.offer.name == bot.source.name else bot.offer.name

"""Every bot that can be found, and every submission that cannot play."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from arena.config import yaml_tree
from arena.config.file import ConfigFile
from arena.config.schema import Limits
from arena.entries.found import FoundBot
from arena.entries.inspection import Inspector
from arena.entries.matching import Matcher
from arena.entries.naming import Naming, Work
from arena.entries.roster import Person, read_roster
from arena.entries.sandbox_rule import SandboxRule
from arena.entries.terms import loading_limits
from arena.errors import suggestion
from arena.games import Game
from arena.players.cache import PlayerCache
from arena.plugins.bot import Bot
from arena.store.past import Past
from arena.store.records import Entrant
from arena.submissions.discovery import Discovery, Submission, is_collection
from arena.submissions.snapshots import Workspace
from arena.submissions.sources import bundled_sources, installed_sources
from arena.text import count, shorten

_Key = tuple[Path, str, str]


def _key(submission: Submission) -> _Key:
    """Equal for a submission that is found twice."""
    return submission.origin, submission.name if submission.is_packed else "", submission.entry


class Catalog:
    """`private` paths, such as the config and the run's folder, belong to no submission."""

    def __init__(
        self,
        file: ConfigFile,
        cache: PlayerCache,
        workspace: Workspace,
        private: tuple[Path, ...],
        classes: dict[str, type[Bot]],
    ) -> None:
        self._file, self._workspace, self._private = file, workspace, private
        self.sandbox_rule = SandboxRule(file)
        self.inspector = Inspector(cache, workspace, classes)
        self.on_loading: Callable[[str], object] = lambda text: None
        self.inspected: dict[tuple[_Key, Limits], list[FoundBot]] | None = None
        """Once it is a dict, a submission is read only once, until `forget_archives`."""
        self.reset(Past())

    def reset(self, past: Past) -> None:
        """Keep only the bundled and installed bots, and go on from what a run has stored."""
        self.inspector.past = past
        if self.inspected is None:
            self.forget_archives()
        self.has_open_field = past.has_open_field
        self._roster: Sequence[Person] = ()
        self._matcher = Matcher(())
        self._works: list[Work] = []
        self._places: dict[_Key, int] = {}
        self._under: dict[Path, list[int]] = {}
        for source in (*bundled_sources(), *installed_sources()):
            if source.bundled and source.path:
                self._places[source.path, "", ""] = len(self._works)
            self._append(self.inspector.bots_in(source, self._file.config.limits))

    def forget_archives(self) -> None:
        """So that one which has changed is unpacked again."""
        self.discovery = Discovery(self._workspace.scratch, self._private)
        self._listed: dict[Path, list[Submission]] = {}
        self.inspected = self.inspected and {}

    def read_roster(self, path: Path) -> None:
        self.take_roster(read_roster(path))

    def take_roster(self, people: Sequence[Person]) -> None:
        self._roster = people
        self._matcher = Matcher(self._roster)
        vars(self).pop("_naming", None)

    def _append(self, work: Work) -> None:
        self._works.append(work)
        vars(self).pop("_naming", None)

    @cached_property
    def _naming(self) -> Naming:
        return Naming(self._works, self._roster, self.inspector.past)

    def add(self, path: Path) -> None:
        """The submissions under a path. One that is found twice counts once."""
        if path in self._under:
            return
        if path not in self._listed:
            self._listed[path] = self.discovery.under(path, as_named=True)
        submissions = self._listed[path]
        if is_collection(path, submissions):
            self.sandbox_rule.admit_collection(path)
        for number, submission in enumerate(submissions, 1):
            if _key(submission) not in self._places:
                self.on_loading(f"Loading submission {number} of {len(submissions)}")
                self._places[_key(submission)] = len(self._works)
                self._append(self.inspect(submission))
        self._under[path] = [self._places[_key(submission)] for submission in submissions]

    def add_upload(self, work: Work) -> None:
        self._append(work)

    def add_class(self, bot: type[Bot]) -> None:
        self._append(self.inspector.bots_of_class(bot))

    def inspect(self, submission: Submission) -> list[FoundBot]:
        """Its bots under their own names. They are not added."""
        limits = loading_limits(self._file, submission, self.names_of_owner(submission))
        known, key = {} if self.inspected is None else self.inspected, (_key(submission), limits)
        if key not in known:
            known[key] = self.inspector.bots_of(submission, limits)
        return known[key]

    def names_of_owner(self, submission: Submission) -> list[str]:
        """Those that the roster has for whoever handed it in."""
        found = self._matcher.people_for(submission)
        people = [self._roster[at] for at in found] if len(found) == 1 else []
        return [name for person in people for name in (person.name, person.alias) if name]

    def command(
        self, name: str, game: Game, folder: Path | None, command: Sequence[str]
    ) -> FoundBot:
        """A program that a config lists, or raise LoadError. Each name is an entrant."""
        bot = self.inspector.command(name, game.name, folder, command)
        return replace(bot, entrant=self._naming.program(Entrant(name, marks={"program": name})))

    @property
    def found(self) -> list[FoundBot]:
        """Uploads are not among them, so that no upload can change what a config's names mean."""
        return [bot for work in self._naming.named for bot in work if not bot.is_uploaded]

    @property
    def uploaded(self) -> list[FoundBot]:
        return [bot for work in self._naming.named for bot in work if bot.is_uploaded]

    def under(self, path: Path) -> list[FoundBot]:
        self.add(path)
        return [bot for at in self._under[path] for bot in self._naming.named[at]]

    @property
    def entrants(self) -> tuple[Entrant, ...]:
        return tuple(self._naming.register.entrants)

    def is_on_roster(self, bot: FoundBot) -> bool:
        return bot.entrant is not None and self._naming.register.entrants[bot.entrant].on_roster

    def may_upload(self, name: str) -> bool:
        """Whether a config's name is that of a ladder's entrant, or of a bot of theirs."""
        if not self.has_open_field:
            return False
        bot = self.called(name, self.found)
        names = {own.casefold() for one in self._roster for own in (one.name, one.alias) if own}
        return name.casefold() in names or bool(bot and self.is_on_roster(bot))

    @property
    def warnings(self) -> list[str]:
        return [*self.strays, *self._naming.warnings]

    @property
    def strays(self) -> list[str]:
        """One sentence, if there are any."""
        names = list(dict.fromkeys(self.discovery.strays))
        listed = shorten(", ".join(names), 4000)
        return [f"Part of no submission ({count(len(names), 'file')}): {listed}"] if names else []

    def of_game(self, game: Game, among: Sequence[FoundBot] | None = None) -> list[FoundBot]:
        """The game's bots, and the failures that may have been meant for it."""
        return [
            bot for bot in (self.found if among is None else among) if bot.game in (game.name, "")
        ]

    def named(self, game: Game, name: str, node: yaml_tree.Node) -> FoundBot:
        bots = self.of_game(game)
        working = [bot for bot in bots if not bot.fault]
        if bot := self.called(name, working):
            return bot
        broken = [bot for bot in bots if bot.fault]
        if bot := self.called(name, broken):
            raise node.error(f'the bot "{name}" failed to load: {bot.problem}')
        if len(alike := [bot.name for bot in working if bot.own_name == name]) > 1:
            raise node.error(f'several bots call themselves "{name}".{suggestion("", alike)}')
        hint = suggestion(name, (bot.name for bot in working))
        others = [bot.game for bot in self.found if bot.name == name and bot.game]
        if others:
            hint += f" That is a bot for {others[0]}."
        hint += "".join(f" Failed to load: {bot.problem}" for bot in broken[:3])
        raise node.error(
            f'no {game.name.title()} bot is named "{name}".{hint} `arena bots` lists them all.'
        )

    def called(self, name: str, bots: Sequence[FoundBot]) -> FoundBot | None:
        """The one bot that a config means by this name."""
        entrants = self._naming.register.entrants
        ways: list[Callable[[FoundBot], str]] = [
            lambda bot: bot.name,
            lambda bot: f"{bot.source.name}/{bot.offer.name}",
            lambda bot: bot.own_name,
            lambda bot: entrants[bot.entrant or 0].name if self.is_on_roster(bot) else "",
        ]
        for fold in (str, str.casefold):
            for way in ways:
                matches = [bot for bot in bots if fold(way(bot)) == fold(name)]
                if len(matches) == 1:
                    return matches[0]
        return None

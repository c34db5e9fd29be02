"""The catalog takes paths through the three steps of discovering, inspecting and naming."""

import contextlib
import copy
import dataclasses
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from arena.config import yaml_tree
from arena.config.file import ConfigFile
from arena.config.schema import Limits
from arena.entries import overrides
from arena.entries.allotment import Circumstances
from arena.entries.entrant_names import names_of
from arena.entries.found import FoundBot, Work
from arena.entries.inspection import Inspector, notes_on_files
from arena.entries.matching import Matcher
from arena.entries.naming import NamedBots, name_bots
from arena.entries.sandbox_rule import SandboxRule
from arena.entries.terms import loading_limits
from arena.errors import InputError, suggestion
from arena.games import Game
from arena.games.aids import Toolbox
from arena.games.wording import game_title
from arena.plugins.bot import Bot
from arena.plugins.installed import find_game, games_in_use
from arena.store.people import Person
from arena.store.records import Entrant
from arena.submissions.discovery import (
    Discovered,
    Discovery,
    Submission,
    is_collection,
    notes_on_strays,
)
from arena.submissions.snapshots import Version
from arena.submissions.sources import SEARCHER, bundled_sources, installed_sources, sources_for


def _key(submission: Submission) -> Hashable:
    """Return a value that is equal for a submission that is found twice."""
    in_archive = submission.owner.author if submission.owner else submission.name
    entry = "" if submission.parts else submission.entry
    return submission.origin, in_archive if submission.is_packed else "", entry


class Catalog:
    """A Catalog holds the bots that a config can name, and the submissions that cannot play.

    It begins with the bundled and installed bots, and only grows, so each plan has a new one. It
    reads a path once, and not at all if the catalog `unchanged_since` has read it.
    """

    def __init__(
        self,
        file: ConfigFile,
        inspector: Inspector,
        sandbox_rule: SandboxRule,
        on_loading: Callable[[str], object],
        unchanged_since: "Catalog | None" = None,
    ) -> None:
        self._file, self._inspector = file, inspector
        self.sandbox_rule, self._on_loading = sandbox_rule, on_loading
        self.has_open_field = inspector.past.has_open_field
        self._roster: Sequence[Person] = ()
        self._matcher = Matcher(())
        self._works: list[Work] = []
        self._places: dict[Hashable, int] = {}
        """This holds the index in `_works` of each submission and command, so none is added twice.
        """
        self._references: dict[int, str] = {}
        self._rulings: list[overrides.Ruling] = []
        self._discovered: dict[Path, Discovered] = {}
        self._inspected: dict[tuple[Hashable, Limits], Work] = {}
        if unchanged_since:
            self._discovered |= unchanged_since._discovered
            self._inspected |= unchanged_since._inspected
        # A bot that is bound by a toolbox may play only the bundled bots that it offers.
        installed = [] if Toolbox.in_force().withheld else installed_sources()
        for source in (*bundled_sources(), *installed):
            if source.bundled and source.path:
                self._places[source.path, "", ""] = len(self._works)
            self.add_work(inspector.bots_in(source, file.config.limits))
        self._stocked: set[Game] = set()
        for tournament in file.config.tournaments:
            with contextlib.suppress(InputError):
                find_game(tournament.game)  # This puts one of OpenSpiel's games in use.
        for game in games_in_use():  # These come before any submission can take their names.
            self._stock(game)

    def _stock(self, game: Game) -> None:
        """Add the bots that come with a game that is not bundled, unless their names are taken."""
        for source in () if game in self._stocked else sources_for(game):
            others = (bot for work in self._works for bot in work if bot.game == game.name)
            taken = {bot.name for bot in others if not bot.submission or not self._roster}
            work = self._inspector.bots_in(source, self._file.config.limits)
            if work := [bot for bot in work if bot.name not in taken]:
                self.add_work(work)
        self._stocked.add(game)

    @property
    def discovery(self) -> Discovery:
        """This is a new Discovery each time, so that it sees the files as they are."""
        return self.discovery_with(self._file.present_plugins())

    def discovery_with(self, listed: Sequence[Path]) -> Discovery:
        """Return a new Discovery for a config that lists these paths."""
        workspace = self._inspector.workspace
        return Discovery(workspace.scratch, workspace.private, listed)

    def with_toolbox(self, toolbox: Toolbox) -> "Catalog":
        """Return a view of the catalog that imports and builds submissions with this toolbox."""
        view = copy.copy(self)
        view._inspector = dataclasses.replace(self._inspector, toolbox=toolbox)
        return view

    def inspect(self, submission: Submission, limits: Limits | None = None) -> list[FoundBot]:
        """Return a submission's bots under the names that they give themselves, without adding
        them.
        """
        return self._inspector.bots_of(submission, limits or self._limits_for(submission))

    def inspect_checked(
        self,
        submission: Submission,
        imports: Mapping[str, str],
        builds: Mapping[str, Version],
        retries_failures: bool,
    ) -> list[FoundBot]:
        """Inspect a submission with the `imports` and `builds` of the catalog that checked it."""
        inspector = self._inspector
        inspector.imports.update(imports)
        inspector.builds.update({**builds, **inspector.builds})
        if retries_failures:
            inspector = dataclasses.replace(inspector, retries_failures=True)
        return inspector.bots_of(submission, self._limits_for(submission))

    def inspect_class(self, bot: type[Bot]) -> list[FoundBot]:
        self.sandbox_rule.warn_of_unbound_class(getattr(bot, "__name__", ""))
        return self._inspector.bots_of_class(bot)

    @property
    def imports(self) -> dict[str, str]:
        """These are the outcomes of this catalog's imports, in the form that a store keeps."""
        return dict(self._inspector.imports)

    @property
    def builds(self) -> dict[str, Version]:
        """These are the folders that this catalog has built, by their sources' fingerprints."""
        return dict(self._inspector.builds)

    def _limits_for(self, submission: Submission) -> Limits:
        return loading_limits(self._file, submission, self.names_of_owner(submission))

    def names_of_owner(self, submission: Submission) -> list[str]:
        """Return the name and the alias that the roster has for whoever handed it in."""
        return self._matcher.names_of_owner(submission)

    @cached_property
    def _named(self) -> NamedBots:
        circumstances = Circumstances(self._rulings, self._references, self.has_open_field)
        return name_bots(self._works, self._roster, self._inspector.past, circumstances)

    def take_roster(self, people: Sequence[Person]) -> None:
        self._roster, self._matcher = people, Matcher(people)
        vars(self).pop("_named", None)

    def add_work(self, work: Work) -> None:
        self._works.append(work)
        vars(self).pop("_named", None)

    def _submissions_under(self, path: Path) -> list[Submission]:
        if path not in self._discovered:
            self._discovered[path] = self.discovery.under(path)
        return self._discovered[path].submissions

    def _add_submission(self, submission: Submission, reference: str) -> int:
        """Add a submission unless it is there, and return its index among the works."""
        if (key := _key(submission)) not in self._places:
            limits = self._limits_for(submission)
            if (key, limits) not in self._inspected:
                self._inspected[key, limits] = self.inspect(submission, limits)
            self._places[key], self._references[len(self._works)] = len(self._works), reference
            self.add_work(self._inspected[key, limits])
        return self._places[key]

    def add(self, path: Path) -> None:
        """Add the submissions under a path. One that is found twice counts once."""
        submissions = self._submissions_under(path)
        if is_collection(path, submissions):
            self.sandbox_rule.admit_collection(path)
        references = overrides.references_to(submissions, path, self._file)
        for number, (submission, reference) in enumerate(zip(submissions, references), 1):
            if _key(submission) not in self._places:
                self._on_loading(f"Loading submission {number} of {len(submissions)}")
                self._add_submission(submission, reference)

    def add_overrides(self) -> None:
        """Apply the config's overrides to the roster. Call this after adding the config's paths."""
        self._rulings = []
        for key, override, node in self._file.overrides() if self._roster else ():
            work = None
            if text := override.submission:
                path, name = overrides.split_reference(text, self._file, node.at("submission"))
                submission = (
                    overrides.submission_named(name, self._submissions_under(path), node)
                    if name
                    else overrides.submission_at(path, self._discovered, self.discovery, node)
                )
                work = self._add_submission(submission, text)
            self._rulings.append(overrides.Ruling(key, node, work, override.late))
        vars(self).pop("_named", None)

    def _places_under(self, path: Path) -> list[int]:
        self.add(path)
        return [self._places[_key(submission)] for submission in self._submissions_under(path)]

    def under(self, path: Path) -> list[FoundBot]:
        """Add the submissions under a path, and return their bots.

        A copy of a team's work, or work that an override replaces, stands for the work that counts.
        An override for somebody who handed in nothing joins each collection of the class's work.
        """
        places = self._places_under(path)
        named = self._named
        bots = [bot for at in places for bot in named.works[at]]
        replaced = {named.authors.get(at) for at in places if not named.works[at]}
        is_for_class = not places or any(at in named.authors for at in places)
        if is_for_class and (not places or is_collection(path, self._submissions_under(path))):
            replaced |= {bot.entrant for bot in self.overriding} - {*named.authors.values()}
        replaced.discard(None)
        return bots + [bot for bot in self.bots if bot.entrant in replaced]

    @property
    def overriding(self) -> list[FoundBot]:
        """These are the bots of the submissions that the config's overrides name."""
        places = dict.fromkeys(ruling.work for ruling in self._rulings)
        return [bot for at in places if at is not None for bot in self._named.works[at]]

    def command(
        self, name: str, game: Game, folder: Path | None, command: Sequence[str]
    ) -> FoundBot:
        """Return a program that a config lists, or raise LoadError.

        Programs of one name are one entrant, in however many tournaments they play.
        """
        bot = self._inspector.command(name, game.name, folder, command)
        if name not in self._places:
            self._places[name] = len(self._works)
            self.add_work([bot])
        return replace(bot, entrant=self._named.works[self._places[name]][0].entrant)

    @property
    def bots(self) -> list[FoundBot]:
        """These are the bots that a config can name.

        A command that a tournament lists belongs to that tournament alone, so it is left out.
        So are a ladder's uploads, which must not change what a config's names mean.
        """
        bots = (bot for work in self._named.works for bot in work)
        return [bot for bot in bots if not (bot.is_uploaded or bot.is_config_command)]

    @property
    def uploaded(self) -> list[FoundBot]:
        return [bot for work in self._named.works for bot in work if bot.is_uploaded]

    @property
    def handed_in(self) -> list[FoundBot]:
        """These are the bots of the added paths, whose copies a later catalog may use again."""
        return [bot for work in self._inspected.values() for bot in work]

    @property
    def entrants(self) -> tuple[Entrant, ...]:
        return self._named.entrants

    def is_on_roster(self, bot: FoundBot) -> bool:
        return bot.entrant is not None and self.entrants[bot.entrant].on_roster

    def may_upload(self, name: str) -> bool:
        """Return whether a name in the config may mean a bot that a ladder is yet to be sent."""
        if not self.has_open_field:
            return False
        bot = self.called(name, self.bots)
        on_roster = (entrant for entrant in self.entrants if entrant.on_roster)
        names = {text.casefold() for entrant in on_roster for text in names_of(entrant)}
        return name.casefold() in names or bool(bot and self.is_on_roster(bot))

    @property
    def warnings(self) -> list[str]:
        strays = (name for content in self._discovered.values() for name in content.strays)
        notes = (
            f"{bot.submission.name}: {note}"
            for bot in self.handed_in
            for note in notes_on_files(bot)
            if bot.submission
        )
        return [*notes_on_strays(strays), *dict.fromkeys(notes), *self._named.warnings]

    def of_game(self, game: Game, among: Sequence[FoundBot] | None = None) -> list[FoundBot]:
        """Return the game's bots, and the failures that may have been meant for it."""
        self._stock(game)
        return [
            bot for bot in (self.bots if among is None else among) if bot.game in (game.name, "")
        ]

    def champion_of(self, game: Game) -> FoundBot | None:
        """Return the bot that gives hints, and is the coach's usual opponent."""
        bots = self.of_game(game)
        champions = [bot for bot in bots if bot.offer.name == game.champion]
        champions += (bot for bot in bots if bot.name == SEARCHER and bot.source.bundled)
        return next(iter(champions), None)

    def named(self, game: Game, name: str, node: yaml_tree.Node) -> FoundBot:
        """Return the working bot of this name. Raise InputError at `node` if there is none."""
        bots = self.of_game(game)
        working = [bot for bot in bots if not bot.fault]
        if bot := self.called(name, working):
            return bot
        broken = [bot for bot in bots if bot.fault]
        if bot := self.called(name, broken):
            raise node.error(f'the bot "{name}" failed to load: {bot.problem}')
        if len(alike := [bot.name for bot in working if bot.offer.name == name]) > 1:
            raise node.error(f'several bots call themselves "{name}".{suggestion("", alike)}')
        hint = suggestion(name, (bot.name for bot in working))
        others = [bot.game for bot in self.bots if bot.name == name and bot.game]
        if others:
            hint += f" That is a bot for {others[0]}."
        hint += "".join(f" {bot.failure}" for bot in broken[:3])
        raise node.error(
            f'no {game_title(game.name)} bot is named "{name}".{hint} `arena bots` lists them all. '
            "A config knows your own bot only if `plugins` names its file or folder."
        )

    def called(self, name: str, bots: Sequence[FoundBot]) -> FoundBot | None:
        """Return the bot that a config means by this name, if that is exactly one of these."""

        def of_entrant(bot: FoundBot) -> list[str]:
            return names_of(self.entrants[bot.entrant or 0]) if self.is_on_roster(bot) else []

        ways: list[Callable[[FoundBot], list[str]]] = [
            lambda bot: [bot.name],
            lambda bot: [f"{bot.source.name}/{bot.offer.name}"],
            lambda bot: [bot.offer.name or bot.source.name],
            of_entrant,
            lambda bot: [] if self.is_on_roster(bot) else [bot.seed_name],
        ]
        for fold in (str, str.casefold):
            for way in ways:
                matches = [bot for bot in bots if fold(name) in map(fold, way(bot))]
                if len(matches) == 1:
                    return matches[0]
        return None

"""Inspecting a submission copies it, builds or imports the copy, and lists its bots."""

import functools
import secrets
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from arena.config import yaml_tree, yaml_types
from arena.config.schema import BotFile, Limits
from arena.entries.found import FoundBot
from arena.entries.imports import ImportOutcome, import_key
from arena.errors import InputError
from arena.faults import Fault
from arena.games.aids import Toolbox
from arena.players.cache import PlayerCache
from arena.plugins.bot import Bot
from arena.plugins.installed import find_game
from arena.store.past import Past
from arena.store.records import from_json, to_json
from arena.submissions import commands, files
from arena.submissions.blame import portable
from arena.submissions.discovery import Submission
from arena.submissions.entry_files import EntryFile, competing, find_entries
from arena.submissions.errors import LoadError
from arena.submissions.loading import Offer, Plugin
from arena.submissions.snapshots import Version, Workspace, version_at
from arena.submissions.sources import Source
from arena.submissions.unusable import advice_on, without_extra_ending
from arena.text import read_text, shorten

MOST_BOTS_IN_SUBMISSION = 200


def _failures(base: FoundBot, fault: Fault | str, games: frozenset[str]) -> list[FoundBot]:
    """Return a failure for each of the games. With none, the failure is listed under every game."""
    return [replace(base, game=game).failing(fault) for game in sorted(games) or [""]]


@functools.cache
def _bundled_offers(source: Source) -> list[Offer]:
    return Plugin(source).offers


@dataclass(frozen=True)
class Inspector:
    """An Inspector returns bots under the names that they give themselves.

    It imports and builds nothing twice, and nothing whose outcome the `past` of the run has kept.
    """

    cache: PlayerCache
    workspace: Workspace
    classes: dict[str, type[Bot]]
    past: Past
    retries_failures: bool = False
    """If this is true, a source whose import has failed before is imported again."""
    toolbox: Toolbox = field(default_factory=Toolbox)
    imports: dict[str, str] = field(default_factory=dict)
    """This holds the outcome of each import as JSON, by its `import_key`."""
    builds: dict[str, Version] = field(default_factory=dict)
    """This holds each program's folder after its build, by the fingerprint of its source."""

    def bots_of(self, submission: Submission, limits: Limits) -> list[FoundBot]:
        name = submission.name
        base = FoundBot(name, "", Source("python", name, None), submission=submission)
        if submission.problem:
            return [base.failing(submission.problem)]
        try:
            version = self.workspace.snapshot(submission)
        except LoadError as error:
            return [base.failing(error.fault)]
        source = Source("python", name, version.path, version.fingerprint)
        base = replace(base, source=source, version=version)
        entries = find_entries(version.path, version.paths(), submission.entry)
        if not entries:
            return [base.failing(_holds_no_bot(version))]
        rivals = competing(entries)
        bots: list[FoundBot] = []
        for entry in entries:
            covered = {bot.game for bot in bots if not bot.fault}
            if entry not in rivals and not (entry.games and entry.games <= covered):
                offered = self._of_entry(base, entry, limits)
                bots += (bot for bot in offered if bot.game not in covered)
        if rivals:
            names = shorten(", ".join(entry.name for entry in rivals), 300)
            problem = (
                f"{version.path.name}: these files compete to be the bot: {names}. "
                "Remove the others, or rename the one that is meant to bot.py."
            )
            bots += _failures(base, problem, frozenset().union(*(entry.games for entry in rivals)))
        return bots

    def _of_entry(self, base: FoundBot, entry: EntryFile, limits: Limits) -> list[FoundBot]:
        assert base.submission is not None
        name = base.submission.default_bot_name(entry.name)
        file = base.source.entry if entry.name == "." else entry.name
        base = replace(base, name=name, source=replace(base.source, name=name, entry=file))
        base = replace(base, source=base.source.bound_by(self.toolbox))
        try:
            if entry.is_manifest:
                return [self._program(base, limits)]
            return self._offered(base, limits)
        except LoadError as error:
            return _failures(base, _with_advice(error.fault, base, entry), entry.games)

    def bots_in(self, source: Source, limits: Limits) -> list[FoundBot]:
        """Return the bots of a class, or of a bundled or installed source. These are not copied."""
        base = FoundBot(source.name, "", source)
        try:
            sealed = source if source.fingerprint else source.sealed()
            return self._offered(replace(base, source=sealed.bound_by(self.toolbox)), limits)
        except LoadError as error:
            return [base.failing(error.fault)]

    def bots_of_class(self, bot: type[Bot]) -> list[FoundBot]:
        """Return the bot of a class that is handed over from Python.

        A class can depend on anything in its notebook, so each use gets a new fingerprint.
        """
        fingerprint = secrets.token_hex(16)
        self.classes[fingerprint] = bot
        name = getattr(bot, "__name__", type(bot).__name__)
        return self.bots_in(Source("class", name, None, fingerprint), Limits())

    def _offered(self, base: FoundBot, limits: Limits) -> list[FoundBot]:
        source = base.source
        if source.bundled:
            offers = _bundled_offers(source)
        elif source.kind == "class":
            offers = Plugin(source, self.classes).offers
        else:
            offers = self._imported(source, limits)[:MOST_BOTS_IN_SUBMISSION]
        return [_bot(base, offer, index) for index, offer in enumerate(offers)]

    def _imported(self, source: Source, limits: Limits) -> list[Offer]:
        """Return the bots that a source offers. Raise LoadError if it cannot be imported."""
        key = import_key(source, limits, self.cache.sandbox.on)
        kept = self.imports.get(key) or self.past.import_outcome(key)
        outcome = from_json(kept, ImportOutcome) if kept else None
        if outcome is None or (outcome.fault and self.retries_failures):
            try:
                outcome = ImportOutcome(self.cache.offers(source, limits))
            except LoadError as error:
                outcome = ImportOutcome(fault=error.fault)
        self.imports[key] = to_json(outcome)
        if outcome.fault:
            raise LoadError(outcome.fault)
        return outcome.offers

    def _program(self, base: FoundBot, limits: Limits) -> FoundBot:
        source, version, submission = base.source, base.version, base.submission
        assert version is not None
        assert submission is not None
        place = shorten(f"{version.path.name}/{source.entry}", 400)
        try:
            root = yaml_tree.parse(read_text(version.path / source.entry, megabytes=1), place)
            file = yaml_types.read(root, BotFile, "bot.yaml")
            command = commands.split(file.command, root.at("command"))
            build = commands.split(file.build, root.at("build")) if file.build else ()
        except InputError as error:
            raise LoadError(portable(str(error), version.path)) from None
        start = (submission.root / source.entry).parent
        source = replace(
            source,
            kind="command",
            command=commands.relocated(command, submission.root, start),
            fingerprint=files.fingerprint(version.files, command),
        )
        named = commands.outside_files(source.command)
        if submission.sender is not None and any(map(self.workspace.is_private, named)):
            # Merely hashing one of the run's files would drop SQLite's locks on it.
            raise LoadError(f"{place}: the command names one of the server's own files")
        source = _with_outside_files(source)
        if build:
            step = replace(source, command=commands.relocated(build, submission.root, start))
            built = self._built(step, version, limits, f"{place}:{root.at('build').line}")
            source = replace(source, path=built.path)
        summary = file.description.partition("\n")[0] or shlex.join(command)
        line = root.at("game").line
        offer = Offer(file.name or source.name, file.game, summary, place=f"{place}:{line}")
        return _bot(replace(base, source=source), offer, 0)

    def _built(self, step: Source, version: Version, limits: Limits, place: str) -> Version:
        if step.identity not in self.builds:
            target = self.workspace.scratch() / version.path.name
            if not self.past.restore_build(step.identity, target):
                files.copy(version.path, version.paths(), target)
                self.cache.build(replace(step, path=target), limits, place)
            self.builds[step.identity] = version_at(target, files.survey(target))
        return self.builds[step.identity]

    def command(
        self, name: str, game: str, folder: Path | None, command: Sequence[str]
    ) -> FoundBot:
        """Return a program that a config lists. Raise LoadError if its folder cannot be copied."""
        source = Source("command", name, None, files.fingerprint((), command), command=(*command,))
        bot = FoundBot(name, game, source, Offer(name, game))
        if folder is not None:
            submission = Submission(folder.name, folder, folder, is_program=True)
            version = self.workspace.snapshot(submission)
            bot = replace(bot, submission=submission, version=version)
            source = Source(
                "command",
                folder.name,
                version.path,
                files.fingerprint(version.files, command),
                command=commands.relocated(command, folder, folder),
            )
        source = source.bound_by(self.toolbox)
        return replace(bot, source=_with_outside_files(source), seed_name=name)


def _with_outside_files(source: Source) -> Source:
    """Extend the fingerprint to the files that the command names outside its folder."""
    paths = commands.outside_files(source.command)
    if not paths:
        return source
    outside = files.fingerprint(files.describe(path, [path])[0] for path in paths)
    return replace(source, fingerprint=files.fingerprint((), [source.fingerprint, outside]))


def _bot(base: FoundBot, offer: Offer, index: int) -> FoundBot:
    name = shorten(offer.name, 103)
    bot = replace(base, name=name, seed_name=name)
    try:
        offer = replace(offer, name=name)
        return replace(bot, game=find_game(offer.game).name, offer=offer, index=index)
    except InputError as error:
        return bot.failing(f"{offer.place}: {error}")


def notes_on_files(bot: FoundBot) -> list[str]:
    """Return what a bot's author should know about the files that it got, and did not get."""
    notes = (
        *(bot.submission.notes if bot.submission else ()),
        *(bot.version.notes if bot.version else ()),
    )
    return [note for note in dict.fromkeys(notes) if note not in (bot.problem or "")]


def _with_advice(fault: Fault, bot: FoundBot, entry: EntryFile) -> Fault:
    """Return a failure to load together with what the submission's files suggest as its cause."""
    advice = list(bot.submission.notes if bot.submission else ())
    if bot.version and not entry.offers_bot:
        misnamed = (path for path in bot.version.paths() if without_extra_ending(path) != path)
        advice += filter(None, [advice_on(list(misnamed))])
    if not advice:
        return fault
    return replace(fault, summary=" ".join([f"{fault.summary.rstrip('.')}.", *advice]))


def _holds_no_bot(version: Version) -> str:
    names = [file.name for file in version.files if file.digest]
    hint = advice_on([version.path / name for name in names])
    hint = hint or "no file defines a subclass of arena.Bot, and there is no bot.py or bot.yaml."
    held = f"It holds {shorten(', '.join(names), 200)}" if names else "It is empty"
    return f"{version.path.name}: holds no bot: {hint} {held}"

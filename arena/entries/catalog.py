"""Every bot that can be found, and every submission that cannot play."""

import secrets
import shlex
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, count
from pathlib import Path

import msgspec
from msgspec.structs import replace

from arena.config import yaml_tree, yaml_types
from arena.config.schema import BotFile, Limits
from arena.errors import InputError, suggestion
from arena.games import Game
from arena.players.cache import PlayerCache
from arena.plugins.bot import Bot
from arena.plugins.installed import find_game
from arena.submissions import sources
from arena.submissions.blame import portable
from arena.submissions.loading import Offer, Plugin
from arena.submissions.sources import LoadError, Source, installed_sources
from arena.text import read_text, shorten

_UNPACKED = (".zip", ".7z", ".rar", ".tar", ".gz", ".ipynb", ".py.txt")


class FoundBot(msgspec.Struct, frozen=True):
    """A bot or, with a `problem`, what should have been one. Then its game may be unknown."""

    name: str
    game: str
    source: Source
    offer: Offer = Offer("", "")
    index: int = 0
    problem: str | None = None
    detail: str = ""

    @property
    def origin(self) -> str:
        return "bundled" if self.source.bundled else self.source.name


def split_command(command: str | list[str], node: yaml_tree.Node) -> tuple[str, ...]:
    try:
        words = shlex.split(command) if isinstance(command, str) else command
    except ValueError as error:
        raise node.error(f"command: {error}.") from None
    if not words or not words[0]:
        raise node.error("command is empty. Write it as in [node, bot.js].")
    return tuple(words)


class Catalog:
    """`private` paths, the config and the run's folder, belong to no submission."""

    def __init__(
        self,
        cache: PlayerCache,
        limits: Limits,
        private: tuple[Path, ...],
        classes: dict[str, type[Bot]],
    ) -> None:
        self._cache, self._limits, self.private = cache, limits, private
        self._classes = classes
        self._offers: dict[Source, list[Offer]] = {}
        self.reset()

    def reset(self) -> None:
        """Keep only the bundled and installed bots. What is unchanged is not imported again."""
        self._by_path: dict[Path, list[FoundBot]] = {}
        self._by_name: dict[tuple[str, str], FoundBot] = {}
        self.found: list[FoundBot] = []
        self.warnings: list[str] = []
        for path in sources.submissions(sources.bundled("bots").resolve()):
            self._by_path[path] = self._enter(self.inspect(path, bundled=True))
        for source in installed_sources():
            self._enter(self.examine(source))

    def add(self, path: Path) -> list[FoundBot]:
        """The bots under a path. A file that is found twice counts once."""
        under = []
        for submission in sources.submissions(path, self.private):
            real = submission.resolve()
            if real not in self._by_path:
                self._by_path[real] = self._enter(self.inspect(submission))
            under += self._by_path[real]
        if not sources.is_submission(path):
            for stray in sorted(path.iterdir()):
                note = f"{stray.name} is skipped: a submission is a .py file or a folder."
                if stray.name.lower().endswith(_UNPACKED) and note not in self.warnings:
                    self.warnings.append(note)
        return under

    def add_class(self, bot: type[Bot]) -> None:
        self._enter(self.inspect_class(bot))

    def inspect_class(self, bot: type[Bot]) -> list[FoundBot]:
        """A class can depend on anything in its notebook, so each use is fingerprinted as new."""
        fingerprint = secrets.token_hex(16)
        self._classes[fingerprint] = bot
        name = getattr(bot, "__name__", type(bot).__name__)
        return self.examine(Source("class", name, None, fingerprint))

    def _enter(self, bots: Iterable[FoundBot]) -> list[FoundBot]:
        entered = []
        for bot in bots:
            name = free_name(bot, lambda name: (bot.game, name) in self._by_name)  # noqa: B023
            if name != bot.name and not bot.problem:
                self.warnings.append(
                    f'The name "{bot.name}" is taken, so that bot of {bot.source.name} '
                    f'plays as "{name}".'
                )
            entered.append(replace(bot, name=name))
            self._by_name[bot.game, name] = entered[-1]
        self.found += entered
        return entered

    def inspect(self, path: Path, bundled: bool = False) -> list[FoundBot]:
        """The bots of one submission, under the names that they give themselves."""
        name = sources.submission_name(path)
        source = Source("python", name, path.resolve(), aside=self.private, bundled=bundled)
        if path.is_dir() and (manifest := sources.entry_file(path, "bot.yaml", "bot.yml")):
            return [self._command_bot(source, manifest)]
        if path.is_file() and path.suffix.lower() != ".py":
            problem = f"{path.name}: a submission is a .py file or a folder"
            return [FoundBot(name, "", source, problem=shorten(problem, 400))]
        return self.examine(source)

    def examine(self, source: Source) -> list[FoundBot]:
        try:
            source = source if source.kind == "class" else source.sealed()
            offers = self._offers_of(source)
        except LoadError as error:
            problem = shorten(str(error), 600)
            return [
                FoundBot(source.name, "", source, problem=problem, detail=error.fault.traceback)
            ]
        return [self._bot(source, offer, index) for index, offer in enumerate(offers[:200])]

    def _offers_of(self, source: Source) -> list[Offer]:
        if source not in self._offers:
            if source.bundled or source.kind == "class":
                self._offers[source] = Plugin(source, self._classes).offers
            else:
                self._offers[source] = self._cache.offers(source, self._limits)
        return self._offers[source]

    def _bot(self, source: Source, offer: Offer, index: int) -> FoundBot:
        name = shorten(offer.name, 103)
        try:
            return FoundBot(name, find_game(offer.game).name, source, offer, index)
        except InputError as error:
            return FoundBot(name, "", source, problem=shorten(f"{offer.place}: {error}", 600))

    def _command_bot(self, source: Source, manifest: Path) -> FoundBot:
        place = shorten(f"{manifest.parent.name}/{manifest.name}", 400)
        try:
            source.files()
            root = yaml_tree.parse(read_text(manifest, megabytes=1), place)
            file = yaml_types.read(root, BotFile, "bot.yaml")
            command = split_command(file.command, root.at("command"))
            source = replace(source, kind="command", command=command).sealed()
        except (InputError, LoadError) as error:
            return FoundBot(source.name, "", source, problem=portable(str(error), source.path))
        summary = file.description.partition("\n")[0] or shlex.join(command)
        line = root.at("game").line
        offer = Offer(file.name or source.name, file.game, summary, place=f"{place}:{line}")
        return self._bot(source, offer, 0)

    def of_game(self, game: Game, among: Sequence[FoundBot] | None = None) -> list[FoundBot]:
        """The game's bots, and the failures that may have been meant for it."""
        return [
            bot for bot in (self.found if among is None else among) if bot.game in (game.name, "")
        ]

    def named(self, game: Game, name: str, node: yaml_tree.Node) -> FoundBot:
        bots = self.of_game(game)
        working = [bot for bot in bots if not bot.problem]
        for matches in (
            [bot for bot in working if name == bot.name],
            [bot for bot in working if name == f"{bot.source.name}/{bot.offer.name}"],
            [bot for bot in working if name.casefold() == bot.name.casefold()],
        ):
            if len(matches) == 1:
                return matches[0]
        broken = [bot for bot in bots if bot.problem]
        for bot in broken:
            if name.casefold() == bot.name.casefold():
                raise node.error(f'the bot "{name}" failed to load: {bot.problem}')
        hint = suggestion(name, (bot.name for bot in working))
        others = [bot.game for bot in self.found if bot.name == name and bot.game]
        if others:
            hint += f" That is a bot for {others[0]}."
        hint += "".join(f" Failed to load: {bot.problem}" for bot in broken[:3])
        raise node.error(
            f'no {game.name.title()} bot is named "{name}".{hint} `arena bots` lists them all.'
        )


def free_name(bot: FoundBot, is_taken: Callable[[str], bool]) -> str:
    """The bot's own name or, if that is taken, one that starts with its submission's."""
    longer = f"{bot.source.name}/{bot.name}"
    options = chain([bot.name, longer], (f"{longer}-{n}" for n in count(2)))
    return next(name for name in options if not is_taken(name))

"""This module gathers what every entrant has: the starters, the manual and the bundled bots."""

import ast
import re
import tempfile
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from arena.config.schema import Setting
from arena.players.player import BotSpec, Player
from arena.players.python_player import PythonPlayer
from arena.players.seated_bot import SeatedBot
from arena.plugins.installed import find_game
from arena.submissions import likeness
from arena.submissions.loading import Plugin
from arena.submissions.sources import Source, bundled, bundled_sources
from arena.system.python import PACKAGE

_PAGES = ("bots.md", "python.md", "tutorial.md")
_PAGES_OF_NETWORKS = ("fast-bots.md",)
"""The bots on these pages need weights, so their code is known but they cannot be played."""
_EXAMPLES = ("c-bot", "javascript-bot", "learning/policy")


@cache
def _manual_blocks(names: tuple[str, ...]) -> list[str]:
    """Return the Python code of these pages of the manual, and of ENTRANTS.md."""
    pages = [bundled("docs") / name for name in names]
    pages += sorted((PACKAGE / "authoring/templates").rglob("*.md.jinja"))
    text = "\n".join(page.read_text("utf-8") for page in pages)
    return re.findall(r"^```python\n(.*?)^```", text, re.S | re.M)


@cache
def _manual_fragments() -> frozenset[str]:
    blocks = _manual_blocks(_PAGES + _PAGES_OF_NETWORKS)
    texts = {f"{at}.py": block for at, block in enumerate(blocks)}
    for folder in _EXAMPLES:
        for path in (bundled("examples") / folder).iterdir():
            if path.suffix in (".py", *likeness.PROGRAMS):
                texts[str(path)] = path.read_text("utf-8")
    return likeness.of_texts(texts).fragments


def _example_bots(game: str) -> Iterator[str]:
    """Yield the code of a game's starter, and of the manual's bots that draw no random numbers."""
    body = textwrap.indent(find_game(game).starter, " " * 8)
    head = f"import arena\nclass Starter(arena.Bot):\n    game = {game!r}\n"
    yield f"{head}    def move(self, view):\n{body}"
    for block in _manual_blocks(_PAGES):
        if f'game = "{game}"' in block and "self.rng" not in block:
            parts = (ast.unparse(statement) for statement in ast.parse(block).body)
            yield "\n".join(
                p for p in parts if p.startswith(("class", "import arena", "from arena"))
            )


def _players(source: Source, setting: Setting) -> Iterator[tuple[str, Player]]:
    for index, offer in enumerate(Plugin(source).offers):
        if offer.game == setting.game:
            yield offer.name, PythonPlayer(BotSpec(offer.name, source, index), setting)


def choice_of(player: Player, view: Any) -> object:
    """Return what a bot chooses if this is the first view that it sees."""
    with closing(SeatedBot(player, 0)) as bot:
        return bot.choose(view)


class References:
    """References are the code and the bots that all entrants of one setting can know."""

    def __init__(self, setting: Setting, starters: Sequence[dict[str, str]]) -> None:
        self.game = game = find_game(setting.game)
        self.given = _manual_fragments().union(*(likeness.of_texts(s).fragments for s in starters))
        """These fragments of code come from a starter or the manual."""
        self.bundled: dict[str, Player] = {}
        self.bundled_code: dict[str, frozenset[str]] = {}
        for source in (source.sealed() for source in bundled_sources()):
            for name, player in _players(source, setting):
                assert source.path and source.entry_file
                self.bundled[name] = player
                code = likeness.of_bot(source.path, source.entry_file)
                self.bundled_code[name] = code.fragments - self.given
        self.examples: list[Player] = []
        with tempfile.TemporaryDirectory(prefix="arena-") as folder:
            for at, text in enumerate(_example_bots(game.name)):
                (path := Path(folder, f"example_{at}.py")).write_text(text, "utf-8")
                source = Source("python", path.stem, path, bundled=True).sealed()
                for _, player in _players(source, setting):
                    player.start()
                    self.examples.append(player)
        engines = [aid for aid in game.aids if game.champion in aid.bots]
        self.engine_names = {name for aid in engines for name in aid.names}
        """A bot reaches the champion's figures through these names."""
        left_out = {*game.slow_bots, *(bot for aid in engines for bot in aid.bots)}
        self.plain = [bot for name, bot in self.bundled.items() if name not in left_out]
        self.plain += self.examples
        """These quick bots play without the champion's figures."""
        self.judge = None
        if engines:
            with suppress(ImportError):
                rules = msgspec.convert(setting.rules, game.Rules)
                self.judge = game.judge(setting.players, rules)

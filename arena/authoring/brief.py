"""The brief tells entrants their task. ENTRANTS.md and a ladder's site both show its texts."""

import inspect
import random
import re
import shlex
from collections.abc import Sequence
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import yaml

from arena.authoring import wheel
from arena.authoring.data_types import GameTypes
from arena.authoring.templating import fill
from arena.config.deadline import in_words
from arena.config.file import ConfigFile
from arena.config.schema import Limits, Setting
from arena.config.settings import toolbox_of, tournament_settings
from arena.entries.terms import limits_for_entrant
from arena.games import Game, Simulation
from arena.plugins.game_files import file_of
from arena.plugins.installed import find_game, is_from_openspiel
from arena.submissions.sources import bundled
from arena.system import libraries
from arena.text import shorten

HOME_CONFIG = "arena.yaml"
"""An entrant has the contest's config under this name."""
_MOVES_BEFORE_THE_EXAMPLE = 12


@cache
def _manual() -> dict[tuple[str, str], str]:
    """Return the manual's page on the games, by a game's name and a heading below it."""
    page = (bundled("docs") / "games.md").read_text(encoding="utf-8")
    parts, game = {}, ""
    for marks, title, text in re.findall(r"^(#+) (.*?)\n(.*?)(?=^#|\Z)", page, re.M | re.S):
        game = title.lower() if marks == "##" else game
        parts[game, title if marks == "###" else ""] = text.strip()
    return parts


def summary_of(game: Game) -> str:
    """Return the first sentence of a game's docstring. The rest is meant for the terminal."""
    return re.split(r"(?<=[.!?])\s", (game.__doc__ or "").strip())[0]


def _example_view(game: Game, setting: Setting) -> dict[str, str]:
    """Return the fields of a view from a game of random moves, as Python writes them."""
    rng, rules = random.Random(3), msgspec.convert(setting.rules, game.Rules)
    played = Simulation(game.start(setting.players, rules), rng)
    view = played.view()
    for _ in range(_MOVES_BEFORE_THE_EXAMPLE):
        played.play(rng.choice(played.moves))
        if played.over:
            break
        view = played.view()
    fields = msgspec.structs.asdict(view) | {"moves": tuple(map(str, view.moves))}
    return {name: shorten(repr(value), 400) for name, value in fields.items()}


class Brief:
    """A Brief has a contest's texts as Markdown, for the entrant who has these `names`."""

    def __init__(
        self, file: ConfigFile, names: Sequence[str] = (), is_ladder: bool = False
    ) -> None:
        self._file, self._names, self._is_ladder = file, names, is_ladder
        self._settings = tournament_settings(file)
        self.toolbox = file.config.toolbox
        self.games = list(dict.fromkeys(find_game(setting.game) for setting in self._settings))

    def game_named(self, name: str) -> Game | None:
        """Return the game of this exact name, if the contest plays it."""
        return next((game for game in self.games if game.name == name), None)

    def settings_of(self, game: Game) -> list[Setting]:
        """Return the different settings in which the contest plays a game."""
        settings = [setting for setting in self._settings if setting.game == game.name]
        return [setting for at, setting in enumerate(settings) if setting not in settings[:at]]

    def limits_in(self, game: Game) -> Limits:
        return limits_for_entrant(self._file, game.name, self._names)

    def _changed_rules(self, setting: Setting) -> dict[str, Any]:
        usual = msgspec.to_builtins(find_game(setting.game).Rules())
        return {name: value for name, value in setting.rules.items() if value != usual[name]}

    summary = staticmethod(summary_of)

    def how_a_bot_works(self, game: Game) -> str:
        return fill("brief/bot.md", game=game)

    def rules(self, game: Game) -> str:
        """Return a game's rules and options, and say how the contest sets them."""
        return fill(
            "brief/rules.md",
            rules=_manual().get((game.name, "")) or inspect.cleandoc(game.__doc__ or ""),
            options=_manual().get((game.name, "Options"), ""),
            settings=[(one, self._changed_rules(one)) for one in self.settings_of(game)],
        )

    def view(self, game: Game) -> str:
        """Return what a game's view holds, with an example."""
        return fill(
            "brief/view.md",
            manual=_manual().get((game.name, "The view")),
            members=GameTypes(game).view.members,
            example=_example_view(game, self.settings_of(game)[0]),
        )

    def limits(self, game: Game) -> str:
        return fill("brief/limits.md", limits=self.limits_in(game))

    def tools(self, games: Sequence[Game]) -> str:
        """Return the toolbox and the libraries that a bot for these games may use."""
        return fill(
            "brief/tools.md",
            toolbox=toolbox_of(self._file).description([game.name for game in games]),
            libraries=libraries.what_there_is(),
        )

    def as_page(self, about: str = "", deadline: datetime | None = None) -> str:
        """Return ENTRANTS.md, with the organiser's own text."""
        return fill(
            "ENTRANTS.md",
            brief=self,
            name=self._file.name,
            about=about,
            deadline=deadline and in_words(deadline),
            is_ladder=self._is_ladder,
            wheel=wheel.NAME,
        )

    @staticmethod
    def file_name(game: str) -> str | None:
        """Return the name under which an entrant has a game's file, if it comes as one."""
        file = file_of(game)
        return Path(file.path).name if file else None

    @staticmethod
    def has_coach(game: Game) -> bool:
        return type(game).judge is not Game.judge

    def in_commands(self, game: Game) -> str:
        """Return what `--game` takes for a game."""
        return shlex.quote(self.file_name(game.name) or game.name)

    @property
    def extras(self) -> str:
        """This follows what `pip install` is given, if the games need more than Arena itself."""
        return "[openspiel]" * any(map(is_from_openspiel, self.games))

    def _at_home(self, setting: Setting) -> dict[str, Any]:
        game = self.file_name(setting.game) or setting.game
        openings = {"openings": setting.openings}
        is_usual = setting.openings == find_game(setting.game).openings
        return {"game": game, "players": setting.players, "rules": setting.rules} | (
            {} if is_usual else openings
        )

    def home_config(self) -> str:
        """Return a config for `arena check --config`, which holds nothing private."""
        config = {
            "toolbox": self.toolbox,
            "limits": msgspec.to_builtins(self.limits_in(self.games[0])),
            "tournaments": list(map(self._at_home, self._settings)),
        }
        advice = f"# Check your bot with: arena check bot.py --config {HOME_CONFIG}\n"
        return advice + yaml.safe_dump(config, sort_keys=False, allow_unicode=True)

"""These types define what a config may say. They validate it and give its JSON Schema."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from arena.games.aids import ToolboxLevel

Name = Annotated[str, Meta(min_length=1, max_length=210)]
Location = Annotated[str, Meta(min_length=1, max_length=4096)]
MOST_OPENINGS = 1000


class Limits(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Limits bound the time, the memory and the disk space that an isolated bot may use."""

    move_seconds: Annotated[float, Meta(gt=0, le=86_400)] = 1.0
    start_seconds: Annotated[float, Meta(gt=0, le=86_400)] = 10.0
    memory_mb: Annotated[int, Meta(ge=1, le=1 << 24)] = 1024
    build_seconds: Annotated[float, Meta(gt=0, le=86_400)] = 60.0
    scratch_mb: Annotated[int, Meta(ge=1, le=1 << 24)] = 512
    bank_seconds: Annotated[float, Meta(ge=0, le=86_400)] = 0.0

    def in_play(self) -> str:
        """Return the limits that can cause a fault in a game, as the store keeps them beside it.

        A fault is tried again when this text changes, so it omits the last two at their defaults.
        """
        names = ["move_seconds", "start_seconds", "memory_mb"]
        if self.scratch_mb != Limits().scratch_mb:
            names.append("scratch_mb")
        if self.bank_seconds:
            names.append("bank_seconds")
        return msgspec.json.encode({name: getattr(self, name) for name in names}).decode()


class Anchor(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An anchor fixes the rating scale by giving one bot a set rating."""

    bot: str
    elo: Annotated[float, Meta(ge=-1e9, le=1e9)] = 1500.0


class BotConfig(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """An entry names a bot with params or limits, a program in any language, or a path of bots."""

    name: Name | None = None
    bot: Name | None = None
    params: dict[str, Any] = {}
    limits: Limits | None = None
    dir: Location | None = None
    command: str | list[str] | None = None
    from_: Location | None = msgspec.field(default=None, name="from")


class KnockoutConfig(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A knockout seeds the `top` entrants of the tournament `from`, or else its own `bots`."""

    from_: Name | None = msgspec.field(default=None, name="from")
    top: Annotated[int, Meta(ge=2)] | None = None
    third_place: bool = False


class TournamentConfig(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A tournament is a round robin or a knockout. `players` and `games` apply to each table."""

    game: Location
    name: Name | None = None
    players: int | None = None
    openings: Annotated[int, Meta(ge=0, le=MOST_OPENINGS)] | None = None
    games: Annotated[int, Meta(ge=1)] = 100
    rules: dict[str, Any] = {}
    bots: list[Name | BotConfig] | None = None
    anchor: Anchor | list[Anchor] | None = None
    precision: Annotated[float, Meta(gt=0, le=10_000)] | None = None
    max_tables: Annotated[int, Meta(ge=1, le=1_000_000)] | None = None
    gauntlet: list[Name] = []
    luck: bool = False
    playoff: bool = False
    knockout: bool | KnockoutConfig = False
    third_place: bool = False

    @property
    def as_knockout(self) -> KnockoutConfig | None:
        """This has a knockout's options, however they are written. A round robin has none."""
        if self.knockout is False:
            return None
        options = KnockoutConfig() if self.knockout is True else self.knockout
        return msgspec.structs.replace(options, third_place=options.third_place or self.third_place)


class Override(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """An override makes an exception for one entrant: other work, lateness or a later deadline."""

    submission: Location | None = None
    late: bool | None = None
    deadline: Name | None = None


Points = Annotated[float, Meta(ge=0, le=1_000_000)]


class GradingConfig(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Grading gives points for a bot that plays, and for each of some bots that it beats."""

    plays: Points = 0.0
    beats: dict[str, Points] = {}
    late_factor: Annotated[float, Meta(ge=0, le=1)] = 1.0


class Config(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A config lists the tournaments that Arena plays. Its paths are relative to its file."""

    tournaments: list[TournamentConfig]
    name: Name | None = None
    seed: Annotated[int, Meta(ge=0)] | None = None
    plugins: list[Location] = []
    isolation: Literal["process", "none"] = "process"
    sandbox: Literal["auto", "required", "off"] = "auto"
    limits: Limits = Limits()
    entrants: Location | None = None
    deadline: Name | None = None
    toolbox: ToolboxLevel = "all"
    overrides: dict[str, Override] = {}
    grading: GradingConfig | None = None
    about: Annotated[str, Meta(max_length=100_000)] = ""
    overall: dict[str, Annotated[float, Meta(ge=0, le=1_000_000)]] = {}
    reveal: Literal["at once", "show"] = "at once"


class BotFile(msgspec.Struct, forbid_unknown_fields=True):
    """A BotFile is the content of a submission's bot.yaml."""

    game: Name
    command: str | list[str]
    name: Annotated[str, Meta(min_length=1, max_length=100)] | None = None
    description: str = ""
    build: str | list[str] | None = None


class Setting(msgspec.Struct, frozen=True):
    """A Setting is the game, the number of players and the rules of a tournament."""

    game: str
    players: int
    rules: dict[str, Any]
    openings: int = 0
    """This many moves at the start of each game are made at random."""
    score_decides: bool = False

    @classmethod
    def of(cls, tournament: object) -> "Setting":
        """Return the setting of a stored tournament, which has the same fields."""
        return msgspec.convert(tournament, cls, from_attributes=True)


def json_schema() -> dict[str, Any]:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return dialect | msgspec.json.schema(Config)

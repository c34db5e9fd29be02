"""What users' programs rely on. Lines may be added to public_surface.txt, and never removed."""

import importlib
import inspect
import json
import shutil

import msgspec

from arena.authoring.finding import FaultShown, Finding
from arena.authoring.profiling import HotLine
from arena.cli.commands import arena as cli
from arena.config import schema
from arena.config.schema import Anchor, Limits
from arena.store.verdicts import Score
from tests.kit import FIXTURES, ROOT

MODULES = (
    "",
    ".games",
    ".games.heckmeck",
    ".games.grabby",
    ".pettingzoo",
    ".gymnasium",
    ".testing",
    ".openspiel",
)


def signature(function):
    parameters = inspect.signature(function).parameters.values()
    words = (
        f"{'*' * (p.kind == p.KEYWORD_ONLY)}{p.name}{'=' * (p.default is not p.empty)}"
        for p in parameters
    )
    return f"({', '.join(words)})"


def python_names():
    for module in (importlib.import_module(f"arena{name}") for name in MODULES):
        for name in module.__all__:
            value, full = getattr(module, name), f"{module.__name__}.{name}"
            yield full + (signature(value) if inspect.isfunction(value) else "")
            if isinstance(value, type):
                for member in {*vars(value), *inspect.get_annotations(value)}:
                    item = getattr(value, member, None)
                    if not member.startswith("_"):
                        arguments = signature(item) if inspect.isfunction(item) else ""
                        yield f"{full}.{member}{arguments}"


def keys(prefix, value):
    """Every path into some JSON, but for the mappings that are keyed by a bot's name."""
    if isinstance(value, list):
        for item in value:
            yield from keys(prefix, item)
    elif isinstance(value, dict) and not prefix.endswith(
        ("head_to_head", "ms_per_move", "libraries", "games rules")
    ):
        for key, item in value.items():
            yield f"{prefix} {key}"
            yield from keys(f"{prefix} {key}", item)


def test_the_public_surface_is_as_pinned(desk):
    found = set(python_names())
    for name, command in cli.commands.items():
        found |= {f"command {name} {option}" for param in command.params for option in param.opts}
    structs = (
        schema.Config,
        schema.GradingConfig,
        schema.TournamentConfig,
        schema.KnockoutConfig,
        schema.BotConfig,
        schema.BotFile,
        Limits,
        Anchor,
    )
    for struct in (*structs, Finding, FaultShown, Score, HotLine):
        found |= {
            f"{struct.__name__} {field.encode_name}" for field in msgspec.structs.fields(struct)
        }
    shutil.copytree(FIXTURES / "stores/format-1", desk.folder / "run")
    for words in (
        "standings run --against run",
        "compare odds random --game grabby --seed 1",
        "bots",
        "games",
        "history run",
        "grades run",
        "analyse odds --game grabby --games 20 --seed 1",
        "tune threshold --game heckmeck --param stop_at=21,30 --max-games 200 --luck off "
        "--against random --seed 1",
    ):
        output = json.loads(desk.arena(*words.split(), "--format", "json").stdout)
        found |= set(keys(f"json {words.split()[0]}", output))
    found |= set(keys("json export", desk.games()))
    found |= set(keys("row", list(desk.rows().values())))
    assert sorted(found) == (ROOT / "tests/public_surface.txt").read_text().splitlines()

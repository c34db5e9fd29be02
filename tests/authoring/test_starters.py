import json
import re
import subprocess
from typing import Literal

import msgspec
import pytest

from arena.authoring.languages import LANGUAGES
from arena.authoring.scaffold import new_bot
from arena.authoring.starters import every_starter, starter_files
from arena.errors import InputError
from arena.games import Game
from arena.games.bundled import GAMES
from arena.submissions import likeness
from tests.toolchains import require

PROGRAMS = [name for name, language in LANGUAGES.items() if language.command]
GAME = GAMES[0]()


@pytest.mark.long
@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("game", [game.name for game in GAMES])
def test_every_starter_builds_passes_and_beats_random(desk, game, language):
    require(language)
    desk.arena("new", "Zoë-1", "--game", game, "--lang", language)
    desk.config(["Zoë-1", "random"], game=game, games=100, top={"plugins": ["Zoë-1"]})
    (found,) = desk.json("check", "Zoë-1", "--games", 2, "--workers", 1)["bots"]
    assert (found["bot"], found["passed"], found["repeatable"]) == ("Zoë-1", True, True)
    desk.run()
    row = desk.rows()["Zoë-1"]
    assert row["faults"] == 0
    assert row["wins"] >= 70


class Card(msgspec.Struct, frozen=True):
    type: Literal["red", "blue"]
    weight: float


class Odd(Game):
    """This game has no starters of its own, and fields of every kind."""

    name = "odd"
    players = range(2, 3)

    class Rules(msgspec.Struct, frozen=True):
        fast: bool = False

    class View(msgspec.Struct, frozen=True):
        seat: int
        default: tuple[tuple[Card | None, ...], ...]
        pair: tuple[int, int]
        notes: dict[str, int]
        moves: tuple[str, ...]

    def start(self, players, rules):
        raise NotImplementedError


PRINTS = {
    "javascript": "console.log(view.default[0][1].type, view.default[0][1].weight, view.pair[1],"
    " view.notes.a, game.params.depth, game.rules.fast ? 1 : 0, game.seconds > 9 ? 9 : 2);",
    "c": 'Card card = view->default_.items[0].items[1].value; printf("%s %g %d %g %g %d %d\\n",'
    ' card.type_, card.weight, view->pair.items[1], json_number(json_get(view->notes, "a"), 0),'
    ' json_number(json_get(game->params, "depth"), 0), game->rules.fast,'
    " game->seconds > 9 ? 9 : 2);",
    "java": 'Card card = view.default_[0][1]; System.out.printf("%s %s %d %s %s %d %d%n",'
    ' card.type_, card.weight, view.pair[1], view.notes.get("a"), game.params.get("depth"),'
    " game.rules.fast ? 1 : 0, game.seconds > 9 ? 9 : 2);",
    "rust": 'let card = view.default_[0][1].as_ref().unwrap(); println!("{} {} {} {} {} {} {}",'
    ' card.type_, card.weight, view.pair[1], view.notes.get("a").number(0.0),'
    ' game.params.get("depth").number(0.0), game.rules.fast as i32, game.seconds.min(9.0));',
}


@pytest.mark.long
@pytest.mark.parametrize("name", PROGRAMS)
def test_a_starter_reads_any_view_ignores_unknown_fields_and_may_print(tmp_path, name):
    require(name)
    language = LANGUAGES[name]
    file, *_ = new_bot("odd", Odd(), tmp_path, False, name)
    lines = file.read_text().splitlines()
    lines.insert(max(at for at, line in enumerate(lines) if "moves" in line), PRINTS[name])
    file.write_text("\n".join(lines))
    if language.build:
        built = subprocess.run(language.build, cwd=file.parent, capture_output=True, text=True)
        assert (built.returncode, built.stderr) == (0, "")
    moves = ['say "é\\😀"\n\x01', "wait"]
    view = {
        "unknown": [{"moves": ["]}"], "seat": None}, {}, [], "x" * 5000],
        "seat": 1,
        "default": [[None, {"type": "red", "weight": -1.5}], []],
        "pair": [3, 4],
        "notes": {"a": 5},
        "moves": moves,
    }
    hello = {"players": 2, "rules": {"fast": True}, "params": {"depth": 6}, "limits": {"a": 1}}
    requests = [{"id": at, "seed": 2**53 - 1 - at % 2, "view": view} for at in range(40)]
    requests[0]["seconds"], requests[1]["seconds"] = 2, msgspec.Raw(b"1e999")
    sent = msgspec.json.Encoder().encode_lines([hello, *requests])
    done = subprocess.run(language.command, cwd=file.parent, input=sent, capture_output=True)
    ready, *answers = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, ready) == (0, {"ready": True})
    assert [answer["id"] for answer in answers] == list(range(40))
    assert {answer["move"] for answer in answers} == set(moves)
    printed = done.stderr.decode().splitlines()
    assert printed == ["red -1.5 4 5 6 1 2", *["red -1.5 4 5 6 1 9"] * 39]


@pytest.mark.parametrize("language", PROGRAMS)
def test_the_view_is_documented_in_every_language(language):
    text = "".join(starter_files("ada", GAME, language).values())
    assert "These tiles are on the grill, lowest first." in text


@pytest.mark.parametrize("name", ["class", "Main", "None", "View", "3d", "a²", "Ωμέγα", "x-"])
def test_any_name_gives_valid_python(name):
    compile(starter_files(name, GAME, "python")["bot.py"], "bot.py", "exec")


def test_a_folder_with_files_in_it_is_left_alone(tmp_path):
    new_bot("ada", GAME, tmp_path, False, "python")
    with pytest.raises(InputError, match="exists already"):
        new_bot("ada", GAME, tmp_path, False, "c")
    assert [path.name for path in (tmp_path / "ada").iterdir()] == ["bot.py"]


def test_only_python_can_be_a_package(tmp_path):
    with pytest.raises(InputError, match="Leave it out for --lang rust"):
        new_bot("ada", GAME, tmp_path, True, "rust")


@pytest.mark.parametrize("language", LANGUAGES)
def test_an_unchanged_starter_is_not_taken_for_a_copy(tmp_path, language):
    files = new_bot("ada", GAME, tmp_path, False, language)
    code = likeness.of_bot(tmp_path / "ada", files[-1])
    assert code.fragments
    assert any(code.fragments <= likeness.of_texts(given).fragments for given in every_starter())


def test_a_missing_compiler_is_named_with_what_to_install(desk):
    bare = {"PATH": ""}
    advice = "is not installed on this machine, or not on the PATH. Install a JDK"
    assert advice in desk.arena("new", "ada", "--game", "grabby", "--lang", "java", env=bare).stderr
    assert advice in desk.arena("check", "ada", env=bare, code=2).stdout


def test_the_command_in_a_starter_shows_what_it_prints(desk):
    require("javascript")
    file, *_ = new_bot("ada", GAME, desk.folder, False, "javascript")
    code = file.read_text()
    file.write_text(code.replace("game) {", 'game) { console.log("players:", game.players);'))
    words = re.search("`arena (check FOLDER --only .*)`", code)[1].replace("FOLDER", "ada")
    assert "[ada] players: 2" in desk.arena(*words.split()).stderr


@pytest.mark.long
def test_a_starter_builds_on_a_system_without_fork(desk):
    require("c")
    new_bot("ada", GAME, desk.folder, False, "c")
    desk.arena("check", "ada", "--only", "random-2-0", env={"ARENA_DISABLE": "fork"})


def test_a_compile_error_is_shown_whole(desk):
    require("c")
    file, *_ = new_bot("ada", GAME, desk.folder, False, "c")
    lines = [f'int f{at}(void) {{ return puts("\\n\\t") /x{at}/ 2; }}' for at in range(60)]
    file.write_text("\n".join(["#include <stdio.h>", *lines]))
    shown = desk.arena("check", "ada", code=2).stdout
    assert all(line in shown for line in lines)

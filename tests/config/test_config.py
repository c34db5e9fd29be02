import json
from pathlib import Path

import jsonschema
import pytest
import yaml

from arena import InputError
from arena.config.file import load_config
from arena.config.run_folder import default_folder
from arena.config.schema import json_schema
from arena.session import Session
from tests.kit import ROOT

HEAD = "tournaments:\n  - game: heckmeck\n"
GOOD = HEAD + "    name: café\n    games: 200\n    bots: [greedy, random]\n"
BOMB = "a0: &a0 [x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(25)
)


def plan(desk, text):
    desk.write("cup.yaml", text)
    with Session(load_config(Path("cup.yaml"))) as session:
        return session.plan()


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("", 1, "empty"),
        ("# nothing\n", 1, "empty"),
        ("- a\n", 1, "must be a mapping"),
        ("seed: 1\n", 1, 'needs the key "tournaments"'),
        ("tournaments: []\n", 1, "at least one"),
        ("seed: 1\ntournament: []\n", 2, 'Did you mean "tournaments"'),
        ("seed: 1\nseed: 2\n" + HEAD, 2, "twice, first on line 1"),
        ("seed: -1\n" + HEAD, 1, "at least 0"),
        ("isolation: proces\n" + HEAD, 1, 'Did you mean "process"'),
        ("limits: {move_second: 1}\n" + HEAD, 1, 'Did you mean "move_seconds"'),
        ("limits: {move_seconds: 0}\n" + HEAD, 1, "more than 0"),
        ("limits: {move_seconds: .nan}\n" + HEAD, 1, "a number"),
        ("plugins: [nowhere]\n" + HEAD, 1, '"nowhere" does not exist'),
        ("sandbox: required\nisolation: none\n" + HEAD, 1, "needs isolation: process"),
        (HEAD + "    games:20\n    players: 2\n", 3, 'as in "games: 20"'),
        (HEAD + "    games:20\n", 3, 'as in "games: 20"'),
        ("tournaments:\n\t- game: heckmeck\n", 2, "tab"),
        ("tournaments:\n  - game: hekmeck\n", 2, 'Did you mean "heckmeck"'),
        (HEAD + "    games: many\n", 3, 'whole number, but is "many"'),
        (HEAD + "    games: 2.5\n", 3, "whole number"),
        (HEAD + "    games: 1.000\n", 3, "thousands separator"),
        (HEAD + "    games: 0\n", 3, "at least 1"),
        (HEAD + "    games: 1e9\n", 2, "max_tables"),
        (HEAD + "    players: 8\n", 3, "2 to 7 players"),
        (HEAD + "    players: 3\n    bots: [greedy, random]\n", 4, "needs 3 bots"),
        (HEAD + "    bots:\n      - random\n      - gredy\n", 5, 'Did you mean "greedy"'),
        (HEAD + "    bots: [random, random]\n", 3, "listed twice"),
        (HEAD + "    bots: [random, odds]\n", 3, "a bot for grabby"),
        (HEAD + "    bots: [{bot: threshold, params: {stopat: 1}}]\n", 3, 'mean "stop_at"'),
        (HEAD + "    bots: [{bot: threshold, params: {stop_at: x}}]\n", 3, "whole number"),
        (HEAD + "    bots: [{name: x, command: []}]\n", 3, "command is empty"),
        (HEAD + "    rules:\n      flip_returned_tiles: no\n", 4, 'mean "flip_returned_tile"'),
        (HEAD + "    rules: {flip_returned_tile: maybe}\n", 3, "true or false"),
        (HEAD + "    anchor: {bot: randm, elo: 0}\n", 3, 'Did you mean "random"'),
        (HEAD + "    gauntlet: [champ]\n", 3, 'Did you mean "champion"'),
        (HEAD + "    max_tables: 2\n", 3, "at least 5"),
        (HEAD + "  - game: Pickomino\n", 3, "a second tournament"),
        (HEAD + "    bots: [random\n", 4, "starts on line 3"),
        (HEAD + "---\nseed: 1\n", 4, "second document"),
        ("seed: !!python/object/apply:os.getcwd []\n", 1, "not allowed"),
        ("seed: &a [*a]\n", 1, "no finished"),
        (f"```yaml\n{HEAD}```\n", 1, "Markdown"),
        ("seed: \x07\n", 1, "control character"),
        pytest.param(BOMB, 11, "aliases", id="aliases"),
        pytest.param("seed: " + "[" * 100_000, 1, "nest", id="endless nesting"),
        pytest.param("seed: " + "[" * 40 + "]" * 40, 1, "nested more than 32", id="nesting"),
    ],
)
def test_a_mistake_is_named_with_its_line(desk, text, line, words):
    with pytest.raises(InputError) as error:
        plan(desk, text)
    assert str(error.value).startswith(f"cup.yaml:{line}: ")
    assert words in str(error.value)


def test_a_mistake_exits_2_with_one_message_and_writes_nothing(desk):
    desk.write("cup.yaml", HEAD + "    bots: [gredy, random]\n")
    done = desk.arena("run", "cup.yaml", code=2)
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
    assert [path.name for path in desk.folder.iterdir()] == ["cup.yaml"]


def test_a_config_over_a_megabyte_is_refused(desk):
    with pytest.raises(InputError, match="larger than 1 MB"):
        plan(desk, GOOD + "#" * (1 << 20))


@pytest.mark.parametrize(
    "content",
    [
        GOOD.encode("utf-8-sig"),
        GOOD.encode("utf-16"),
        GOOD.encode("utf-16-le"),
        GOOD.encode("cp1252"),
        GOOD.replace("\n", "\r\n"),
        GOOD + "    rules:\n",
        GOOD.replace(" ", "\xa0"),
        GOOD.replace("heckmeck", "Heckmeck"),
        GOOD.replace("heckmeck", "pickomino"),
        GOOD.replace("200", "2e2"),
        GOOD.replace("200", '"200"'),
        GOOD.replace("200", "199"),
        GOOD.replace("games", "Games").replace("greedy", "Greedy"),
        GOOD.replace("games: 200", "<<: {games: 200}"),
    ],
)
def test_an_ordinary_file_means_the_same_as_a_clean_one(desk, content):
    assert (
        plan(desk, content).tournaments[0].tournament == plan(desk, GOOD).tournaments[0].tournament
    )


def test_names_stay_text_and_a_bots_limits_add_to_the_runs(desk):
    bots = "[{name: no, bot: random}, {name: 007, bot: random, limits: {move_seconds: 5}}]"
    bots = plan(desk, f"limits: {{memory_mb: 99}}\n{HEAD}    bots: {bots}\n").tournaments[0].bots
    found = [(bot.name, bot.limits.move_seconds, bot.limits.memory_mb) for bot in bots]
    assert found == [("007", 5, 99), ("no", 1, 99)]


@pytest.mark.parametrize("name", ["../../up", "/etc", "..", "a\\..\\b", "C:\\x", "."])
def test_a_runs_name_stays_inside_results(name):
    assert default_folder(name).resolve().parent == Path("results").resolve()


def test_the_schema_accepts_the_bundled_configs_and_refuses_a_misspelt_key():
    schema = json.loads(json.dumps(json_schema()))
    configs = [yaml.safe_load(path.read_text()) for path in (ROOT / "configs").glob("*.yaml")]
    assert configs
    for config in configs:
        jsonschema.validate(config, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"tournaments": [{"game": "grabby", "player": 3}]}, schema)

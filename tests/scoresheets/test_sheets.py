import json
import shutil

import pytest

from arena import InputError
from arena.scoresheets.columns import Hints
from arena.scoresheets.reading import read
from arena.standings.sheet_standings import standings
from tests.kit import FIXTURES


def read_scoresheet(path, **hints):
    (sheet,) = read(path, Hints(**hints))
    return sheet


ROWS = [
    ("1", "Zoë", "1"),
    ("1", "Ben", "2"),
    ("2", "Ben", "1"),
    ("2", "Cem", "1"),
    ("2", "Zoë", "3"),
]
CLEAN = "game,player,rank\n" + "".join(",".join(row) + "\n" for row in ROWS)
GAMES = [{"Zoë": 1, "Ben": 2}, {"Ben": 1, "Cem": 1, "Zoë": 3}]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("ë", "e\u0308", 1),
        "Club night; game, set and match\n\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        "RANK,Note,Player,Game\n" + "".join(f'{r}.0,"a, b",{p},{g}\n' for g, p, r in ROWS),
        "game;player;rank\n" + "".join(f"{g};{p};{r},0\n" for g, p, r in ROWS),
        "game,player,rank\n" + "".join(f"{g},{p},{r}.\n" for g, p, r in ROWS[::2] + ROWS[1::2]),
    ],
)
def test_an_ordinary_file_gives_the_same_games(desk, content):
    assert read_scoresheet(desk.write("club.csv", content)).games == GAMES


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "2,Dan,\n", ":7: the rank is missing"),
        ("Title\n\n" + CLEAN + "2,Dan\n", ":9: the rank is missing"),
        (CLEAN + "2,Dan,last\n", ':7: the rank "last"'),
        (CLEAN + "1,Ben,3\n", ':7: "Ben" is in game "1" twice'),
        (CLEAN + "3,Ben,2\n", ':7: game "3" has only one player'),
        (CLEAN + "2,Dan,1,5\n", ":7: the row has more cells"),
        (CLEAN.replace("rank", "mood"), ":1: a header .* rank cannot be found"),
        ("game,player,rank\n", "no results"),
        (b"PK\x03\x04\x00\x00", "damaged"),
    ],
)
def test_a_mistake_is_named_with_its_line(desk, content, message):
    with pytest.raises(InputError, match=message):
        read_scoresheet(desk.write("club.csv", content))


def test_names_that_nearly_match_are_pointed_out(desk):
    desk.write("club.csv", CLEAN + "2,b en,4\n")
    assert '"Ben" and "b en" differ only' in desk.arena("rate", "club.csv").stdout


DUELS = [("north", "south", 2, 1), ("south", "east", 0, 0), ("east", "north", 1, 3)] * 2
DUELS += [("south", "north", 5, 0)]


def pairs(header, row):
    return "\n".join([header, *(row(*duel) for duel in DUELS)])


def pick(one, other, first, level, second):
    return first if one > other else level if one == other else second


def by_player(header, row):
    rows = (
        row(n, name, points, other)
        for n, (a, b, x, y) in enumerate(DUELS)
        for name, points, other in ((a, x, y), (b, y, x))
    )
    return "\n".join([header, *rows])


def on_a_kitchen_table(a, b, x, y):
    return ";".join(
        ["1.3.2025", *({a: f"{x},5", b: f"{y},5"}.get(n, "") for n in ("north", "south", "east"))]
    )


def as_pgn(a, b, x, y):
    result = pick(x, y, "1-0", "1/2-1/2", "0-1")
    tags = f'[Event "?"]\n[White "{a}"]\n[Black "{b}"]\n[Result "{result}"]\n'
    return f'{tags}\n1. e4 {{not\n[White "x"]}} e5 ; [Black "y"]\n{result}\n'


LAYOUTS = {
    "ranks": by_player("game,player,rank", lambda n, p, x, y: f"{n},{p},{1 + (x < y)}"),
    "from 0": by_player("Match ID,Name,Place", lambda n, p, x, y: f"{n},{p},{0 + (x < y)}"),
    "words": by_player(
        "Race,Driver,Team,Pos", lambda n, p, x, y: f"{n},{p},one,{pick(x, y, '1st', 'T1', 'DNF')}"
    ),
    "points": by_player("date;team;Points", lambda n, p, x, y: f"2025-01-0{n + 1};{p};{x}"),
    "two keys": by_player(
        "season,round,player,score", lambda n, p, x, y: f"{n // 3},{n % 3},{p},{x}"
    ),
    "name": pairs(
        "id,player1,player2,winner",
        lambda a, b, x, y: f"1,{a},{b},{pick(x, y, a, 'draw', b.upper())}",
    ),
    "sides": pairs(
        "Left,Right,Winner", lambda a, b, x, y: f"{a},{b},{pick(x, y, 'left', 'tie', 'right')}"
    ),
    "models": pairs(
        "model_a,model_b,winner",
        lambda a, b, x, y: f"{a},{b},{pick(x, y, 'model_a', 'tie (bothbad)', 'model_b')}",
    ),
    "ticks": pairs(
        "model_a,model_b,winner_model_a,winner_model_b,winner_tie",
        lambda a, b, x, y: f"{a},{b},{pick(x, y, '1,0,0', '0,0,1', '0,1,0')}",
    ),
    "chess": pairs(
        "White,Black,Result", lambda a, b, x, y: f"{a},{b},{pick(x, y, '1-0', '½-½', '0-1')}"
    ),
    "football": pairs(
        "date,home_team,away_team,home_score,away_score",
        lambda *duel: "x,{},{},{},{}".format(*duel),
    ),
    "short": pairs(
        "HomeTeam,AwayTeam,FTHG,FTAG,FTR,HS,AS",
        lambda a, b, x, y: f"{a},{b},{x},{y},{pick(x, y, *'HDA')},1,9",
    ),
    "scoreline": pairs("Round,Team 1,FT,Team 2", lambda a, b, x, y: f"1,{a},{x}-{y},{b}"),
    "kitchen": "Our games;;;\n"
    + pairs("Datum;north;south;east", on_a_kitchen_table)
    + "\nTotal;9;9;9",
    "pgn": pairs("", as_pgn),
    "export": pairs(
        "", lambda a, b, x, y: json.dumps({"players": [a, b], "ranks": [1 + (x < y), 1 + (y < x)]})
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_same_results_in_every_layout_give_the_same_ratings(desk, layout):
    def lines(name):
        sheet = read_scoresheet(desk.write("results", LAYOUTS[name]))
        return standings([sheet], {}, None).tournaments[0].standings

    assert lines(layout) == lines("ranks")
    assert [(line.bot, line.wins, line.ties) for line in lines(layout)] == [
        ("north", 4, 0),
        ("south", 3, 2),
        ("east", 2, 2),
    ]


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (
            "home,away,home_score,away_score,winner\na,b,1,1,b",
            ["--rank-column winner", "--score-column home_score"],
        ),
        (
            "race,driver,team,pos\n1,a,x,1\n1,b,y,2",
            ["--player-column driver", "--player-column team"],
        ),
        (
            "match,name,points,goals\n1,a,1,2\n1,b,2,1",
            ["--score-column points", "--score-column goals"],
        ),
        ("Abend,Wer,Augen,Strafe\n1,a,3,0\n1,b,4,1", ["--game-column", "--player-column"]),
        ("raceId,driverId,positionOrder,rank\n1,a,1,2\n1,b,2,1", ["positionOrder", "column rank"]),
        ("date,away_team,home_score,away_score\nx,a,1,2", ["--player-column"]),
        ("game;player;score\n1;a;1.200\n1;b;900", ["thousands separator"]),
    ],
)
def test_two_readings_are_named_and_neither_is_guessed(desk, content, options):
    with pytest.raises(InputError) as error:
        read_scoresheet(desk.write("club.csv", content))
    assert all(words in str(error.value) for words in options)


def test_options_settle_it_in_any_letter_case_for_several_files(desk):
    desk.write("a.csv", "Abend,Wer,Augen,Strafe\n1,a,3,0\n1,b,4,1\n2,a,,\n2,b,,")
    desk.write("b.csv", "Abend;Wer;Augen\n1;a;1\n1;c;2")
    columns = "--game-column", "ABEND", "--player-column", "wer", "--score-column", "augen"
    anchors = "--anchor", "b=1000", "--anchor", "C=900"
    done = desk.arena(
        "rate", "a.csv", "b.csv", *columns, "--lowest-wins", *anchors, "--format", "json"
    )
    (table,) = json.loads(done.stdout)["tournaments"]
    assert [(line["bot"], line["wins"]) for line in table["standings"]] == [
        ("a", 2),
        ("b", 0),
        ("c", 0),
    ]
    assert [line["elo"] for line in table["standings"][1:]] == [1000, 900]
    assert "a.csv: 1 unplayed game is skipped (line 4)." in table["notes"]
    assert [line.split(":")[0] for line in done.stderr.splitlines()] == ["a.csv", "b.csv"]


def test_a_rank_that_looks_like_points_is_read_as_a_rank_with_a_note(desk):
    sheet = read_scoresheet(desk.write("club.csv", "game,player,rank\n1,a,14\n1,b,9"))
    assert sheet.games == [{"a": 14, "b": 9}]
    assert "--score-column rank" in sheet.notes[0]


def test_an_export_is_rated_as_its_run_is(desk):
    shutil.copytree(FIXTURES / "stores/format-1", desk.folder / "run")
    rated = desk.json("rate", "run/export.jsonl", "--anchor", "greedy=1000")["tournaments"]
    for theirs, ours in zip(rated, desk.json("standings", "run")["tournaments"], strict=True):
        for line, our_line in zip(theirs["standings"], ours["standings"]):
            assert all(
                line[key] == our_line[key] for key in ("bot", "elo", "low", "high", "first_low")
            )

import pytest

from arena import InputError
from arena.standings.scoresheet import read_scoresheet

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
        (CLEAN + "2,Dan,0\n", ':7: the rank "0"'),
        (CLEAN + "1,Ben,3\n", ':7: "Ben" is in game "1" twice'),
        (CLEAN + "3,Ben,1\n", ':7: game "3" has only one player'),
        (CLEAN + "2,Dan,1,5\n", ":7: has more cells"),
        (CLEAN.replace("rank", "place"), ":1: a header .* rank cannot be found"),
        ("game,player,rank\n", "no results"),
        (b"PK\x03\x04\x00\x00", "not a text file"),
    ],
)
def test_a_mistake_is_named_with_its_line(desk, content, message):
    with pytest.raises(InputError, match=message):
        read_scoresheet(desk.write("club.csv", content))


def test_names_that_nearly_match_are_pointed_out(desk):
    (note,) = read_scoresheet(desk.write("club.csv", CLEAN + "2,b en,4\n")).notes
    assert note.startswith('"Ben" and "b en" differ only')

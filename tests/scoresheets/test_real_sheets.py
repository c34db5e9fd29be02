"""Sheets as clubs and apps keep them are read rightly, or refused with the cause.

A game is written as its players from first to last, with ">" for ahead of and "=" for level with.
"""

import re
import shlex
from itertools import groupby

import pytest

from arena import InputError
from arena.scoresheets.columns import Hints
from arena.scoresheets.reading import read


def order(game):
    levels = groupby(sorted(game, key=lambda name: (game[name], name)), key=game.get)
    return ">".join("=".join(names) for _, names in levels)


def rated(tmp_path, lines, options=""):
    """Return the games and the notes of a sheet whose lines are separated by " | "."""
    given = {"--game-column": [], "--player-column": [], "--rank-column": [], "--score-column": []}
    words = iter(shlex.split(options.replace("--lowest-wins", "")))
    for option in words:
        given[option].append(next(words))
    game, player, rank, score = given.values()
    hints = Hints(game, player, next(iter(rank), None), score, "--lowest-wins" in options)
    path = tmp_path / "club.csv"
    path.write_text(lines.replace(" | ", "\n") + "\n", encoding="utf-8")
    (sheet,) = read(path, hints)
    return " ".join(map(order, sheet.games)), " ".join(sheet.notes)


def numbered(pattern, seats="123"):
    return ",".join(pattern.replace("#", seat) for seat in seats)


SEATS = {
    "numbered": numbered("player#,score#"),
    "spaced": numbered("Player # Name,Player # Score"),
    "short": numbered("P#,P# pts"),
    "initials": numbered("p#,s#"),
    "from zero": numbered("player_#,points_#", "012"),
    "letters": numbered("Player #,Score #", "ABC"),
    "spelt": numbered("player #,score #", ["one", "two", "three"]),
    "ordinals": numbered("# player,# score", ["1st", "2nd", "3rd"]),
    "colours": numbered("#,# VP", ["Red", "Blue", "Green"]),
    "winds": numbered("#,# Points", ["East", "South", "West"]),
    "chairs": numbered("Seat #,Score #"),
    "teams": numbered("Team #,Team # Score"),
    "order of play": "First,Score 1,Second,Score 2,Third,Score 3",
    "German": numbered("Spieler #,Punkte #"),
    "repeated": numbered("Name,Score"),
    "half numbered": numbered("Player #,Score"),
    "as pandas renames them": "Player,Score,Player.1,Score.1,Player.2,Score.2",
    "first without a number": "Player,Score,Player 2,Score 2,Player 3,Score 3",
    "with opponents": "Player,Score,Opponent 1,Score 1,Opponent 2,Score 2",
}


@pytest.mark.parametrize("header", SEATS.values(), ids=SEATS)
def test_every_seat_of_a_row_is_rated(tmp_path, header):
    lines = f"Date,{header} | 2026-01-01,a,3,b,5,c,12 | 2026-01-02,c,4,a,4,b,2 | 2026-01-03,b,7,a,9"
    assert rated(tmp_path, lines) == ("c>b>a a=c>b a>b", "")


GEEK = "play ID,game ID,game name,date,length,incomplete," + numbered(
    "player # username,player # name,player # startposition,player # score,player # win"
)
TENNIS = "tourney_name,winner_id,winner_name,winner_rank,loser_id,loser_name,loser_rank,score"
SIX = f"{numbered('player#', '123456')},{numbered('score#', '123456')}"

READ = {
    "six seats": (f"{SIX} | a,b,c,d,e,f,3,4,5,6,7,8 | a,b,,c,,,9,4,,5,0,", "f>e>d>c>b>a a>c>b", ""),
    "seats with places": (f"{numbered('name#,place#')} | a,2nd,b,1st,c,DNF", "b>a>c", "DNF"),
    "two seats with places": ("player1,player2,place1,place2 | a,b,2,1", "b>a", ""),
    "seats with numbers for names": (f"{numbered('player#,score#')} | 7,3,8,5,9,4", "8>9>7", ""),
    "seats and a winner": (
        "p1,p2,p3,winner | a,b,c,C | a,b,c,p2 | a,b,c,draw | a,b,c,a & c | a,b,c,",
        "c>a=b b>a=c a=b=c a=c>b",
        "skipped.*line 6",
    ),
    "a winner breaks a tie of seats": (
        f"{numbered('player#,score#')},winner | a,5,b,5,c,1,b | a,9,b,5,c,1,a",
        "b>a>c a>b>c",
        "marked winners first.*line 2",
    ),
    "numbers and a winner": ("player1,player2,player3,winner | 11,12,13,13", "13>11=12", "alone"),
    "podium": ("Date,1st,2nd,3rd,4th | x,a,b,c,d | y,d,c,a,", "a>b>c>d d>c>a", ""),
    "podium in words": ("Game,Winner,Runner-up,Third | Go,b,a,c", "b>a>c", ""),
    "podium of places": ("Place 1,Place 2,Place 3 | c,a,b", "c>a>b", ""),
    "one winner and several losers": ("winner,loser,loser2 | a,b,c | b,a,", "a>b=c b>a", ""),
    "BoardGameGeek": (
        f"{GEEK} | 1,13,Catan,2026-01-01,60,0,u,a,1,8,0,,b,2,10,1,,c,3,6,0"
        " | 2,12,No Thanks,2026-01-01,20,0,u,a,1,31,0,,b,2,40,0,,c,3,12,1"
        " | 3,30,Pandemic,2026-01-02,45,0,u,a,1,,1,,b,2,,1,,,,,"
        " | 4,13,Catan,2026-01-03,10,1,u,a,1,4,0,,b,2,3,0,,,,,"
        " | 5,99,Chess,2026-01-04,30,0,u,a,1,,1,,b,2,,0,,,,,"
        " | 6,13,Catan,2026-01-05,60,0,u,a,1,7,0,,Anonymous player,2,10,1,,c,3,9,0",
        "b>a>c c>a>b a>b c>a",
        'No Thanks", the lowest.*who finished ahead .line 4.*anonymous.*"incomplete" says .line 5',
    ),
    "BG Stats": (
        "playId,playDate,gameName,durationMin,coop,playerName,score,winner,rank"
        " | 1,2026-01-01,Azul,30,false,a,61,true,0 | 1,2026-01-01,Azul,30,false,b,48,false,0"
        " | 2,2026-01-01,Azul,35,false,a,50,false,2 | 2,2026-01-01,Azul,35,false,b,55,true,1"
        " | 3,2026-01-02,Hanabi,25,true,a,21,true,0 | 3,2026-01-02,Hanabi,25,true,b,21,true,0",
        "a>b b>a",
        'for want of ranks.*"coop" says',
    ),
    "winners of games that count either way": (
        "Date,Game,Player,Score,Winner | 1 May,Azul,a,9,yes | 1 May,Azul,b,4,no"
        " | 2 May,Golf,a,70,x | 2 May,Golf,b,90, | 2 May,Golf,c,80,"
        " | 3 May,Azul,a,7,yes | 3 May,Azul,b,7,no",
        "a>b a>c>b a>b",
        'In "Golf", the lowest score wins',
    ),
    "the winner's name in each row": (
        "match,player,winner | 1,a,b | 1,b,b | 2,a,draw | 2,b,draw | 3,a,a | 3,b,",
        "b>a a=b a>b",
        "",
    ),
    "won, lost and drawn": ("game,player,result | 1,a,L | 1,b,W | 2,a,D | 2,b,D", "b>a a=b", ""),
    "ranks that are all 0": (
        "game,player,winner,rank | 1,a,true,0 | 1,b,false,0 | 2,a,false,0 | 2,b,false,0"
        " | 3,a,false,2 | 3,b,true,1 | 4,a,true,1",
        "a>b b>a",
        "who finished ahead .line 4.*only one player .line 8",
    ),
    "ranks of 0 and no winner": (
        "game,player,rank | 1,a,0 | 1,b,0 | 2,a,1 | 2,b,2",
        "a>b",
        "skipped.*line 2",
    ),
    "only the winner has a rank": (
        "game,player,won,rank | 1,a,0,0 | 1,b,1,1 | 1,c,0,0",
        "b>a=c",
        "unranked players last",
    ),
    "blank ranks": ("game,player,rank,score | 1,a,,4 | 1,b,,9", "b>a", "for want of ranks"),
    "ranks against scores": ("game,player,rank,score | 1,a,1,4 | 1,b,2,9", "a>b", "another order"),
    "tables within a round": (
        "Round,Table,Player,Score | 1,1,a,5 | 1,1,b,3 | 1,2,c,9 | 1,2,d,8"
        " | 2,1,a,5 | 2,1,c,6 | 2,2,b,7 | 2,2,d,4",
        "a>b c>d c>a b>d",
        "",
    ),
    "plays with ids": (
        "id,game,player,score | 1,Go,a,9 | 1,Go,b,4 | 2,Go,c,5 | 2,Go,d,7",
        "a>b d>c",
        "",
    ),
    "scores that are all 0": (
        "Date,a,b,c,Winner | x,0,0,0, | y,9,4,5,a",
        "a>c>b",
        "every score is 0 .line 2",
    ),
    "a tie at 0": ("Date,a,b,c | x,0,0,0 | y,9,4,5", "a=b=c a>c>b", "as a tie.*line 2"),
    "quarters of a match": (
        "home,away,home_score,away_score,home_1,home_2,away_1,away_2 | a,b,3,1,2,1,0,1",
        "a>b",
        "",
    ),
    "a result beside rankings": (
        "white,black,result,white_rank,black_rank | a,b,1-0,2,1",
        "a>b",
        "white_rank",
    ),
    "one title on two days": (
        "Date,Game,Player,Place | 1 May,Go,a,1 | 1 May,Go,b,2 | 2 May,Go,c,2 | 2 May,Go,d,1",
        "a>b d>c",
        "",
    ),
    "heats of one race": (
        "game,heat,runner,place | 1,A,a,1 | 1,A,b,2 | 1,B,c,3 | 1,B,d,4",
        "a>b>c>d",
        "",
    ),
    "a key of three parts": (
        "date,round,table,player,points"
        + "".join(
            f" | {d},{r},{t},{t}1,5 | {d},{r},{t},{t}2,7" for d in "xy" for r in "12" for t in "ab"
        ),
        " ".join(["a2>a1 b2>b1"] * 4),
        "",
    ),
    "a penalty": ("game,player,score,penalty | 1,a,9,5 | 1,b,8,0", "a>b", 'account of "penalty"'),
    "numbers about the game": (
        "id,playDate,durationMin,bggYear,Table No,Max,Mina | 1,x,90,2019,4,7,9 | 2,y,45,2005,2,8,3",
        "Mina>Max Max>Mina",
        'No player is rated from "durationMin", "bggYear"',
    ),
    "headings in capitals": (
        "DATE,DURATIONMIN,BGGYEAR,ANN,BEN | x,9,2019,7,8",
        "BEN>ANN",
        "DURATIONMIN",
    ),
    "an empty winner column": ("home,away,home_goals,away_goals,winner | a,b,1,2,", "b>a", ""),
    "a column each and a winner": (
        "Date,a,b,c,Winner | x,12,30,55,a | y,40,9,20,b",
        "a>b>c b>c>a",
        "the lowest score wins",
    ),
    "a sum without a label": ("Date,a,b | x,9,3 | y,2,4 | ,11,7", "a>b b>a", "sum .line 4"),
    "colours as players": ("Date,Red,Blue,Green | x,9,3,5", "Red>Green>Blue", "highest"),
    "numbered players": ("Date,P1,P2,P3,Winner | x,9,3,5,P1", "P1>P3>P2", ""),
    "tennis": (
        f"{TENNIS} | Open,1,a,40,2,b,3,6-4 6-3 | Open,3,c,9,1,a,40,W/O",
        "a>b c>a",
        "walkover.*line 3",
    ),
    "world rankings": ("Player_1,Player_2,Winner,Rank_1,Rank_2 | a,b,a,40,3", "a>b", "Rank_1"),
    "a column of draws": ("winner,loser,draw | a,b,no | b,a,yes", "a>b a=b", "draw.*line 3"),
    "football": (
        "Div,HomeTeam,AwayTeam,FTHG,FTAG,FTR,HTHG,HTAG,Referee | E0,a,b,2,1,H,0,1,r"
        " | E0,b,c,0,0,D,0,0,s | E0,c,a,,,,,,",
        "a>b b=c",
        "unplayed",
    ),
    "a shoot-out": (
        "home,away,home_goals,away_goals,home_penalties,away_penalties | a,b,1,1,4,3 | b,a,2,0,,",
        "a=b b>a",
        'account of "home_penalties"',
    ),
    "plus and minus one": ("white,black,result | a,b,1 | a,b,-1 | a,b,0", "a>b b>a a=b", ""),
    "a bye": ("White,Black,Result | a,b,0-1 | c,BYE,1-0", "b>a", "bye.*line 3"),
    "both sides of each game": (
        "date,team,opponent,result | x,a,b,W | x,b,a,L | y,a,c,D | y,c,a,D",
        "a>b a=c",
        "counts once",
    ),
    "a third player under any heading": (
        "player1,player2,winner,also | a,b,a,c | b,c,c,a",
        "a>b c>b",
        'account of "also"',
    ),
    "a table above the header": (
        "Abend,Wer,Augen | 1,a,3 | 1,b,4 | game,player,rank | 1,a,1 | 1,b,2",
        "a>b",
        "2 rows are left out, above the header",
    ),
    "a comment of two lines": (
        'game,player,rank,note | 1,a,1,"close, | very close" | 1,b,2,',
        "a>b",
        "",
    ),
}

GAME = '[Event "Club"] | [White "a"] | [Black "b"] | [Result "1-0"] |  | 1. e4 e5 1-0 | '
PGN = {
    "no quotes": ("[Event Club] | [White b] | [Black a] | [Result 1-0] |  | 1. e4 1-0", "b>a", ""),
    "other quotes": ("[White \u201cb\u201d] | [Black 'a'] | [Result 0\u20131] | 1. e4", "a>b", ""),
    "a lost bracket": ('[White "b" | [Black "a] | [Result "1-0"] | 1. e4 1-0', "b>a", ""),
    "odd tags": ('[Time-Control "?"][white "b"][X][BLACK "a"][Result "1-0"]', "b>a", ""),
    "comments and variations": (
        '[White "b"] | [Black "a"] | 1. e4 {[%clk 0:03] 1-0?} e5 (1... c5 (1. d4 1-0) *) ; 1-0'
        " | 2. 0-0 $1 0-1",
        "a>b",
        "",
    ),
    "unfinished": ('[White "b"] | [Black "a"] | [Result "*"] | 1. e4 *', "", "unfinished.*line 7"),
    "no result": ('[White "b"] | [Black "a"] | 1. e4', "", "unfinished.*line 7"),
    "open result": ('[White "b"] | [Black "a"] | [Result "*"] | 1. e4 1-0', "b>a", "is open"),
    "no name": ('[White "?"] | [Black "a"] | [Result "1-0"] | 1. e4 1-0', "", "no name .line 7"),
    "no tags": ("1. d4 d5 0-1", "", "moves but no tags"),
}
READ |= {
    f"PGN with {name}": (f"{GAME}{lines} | {GAME}", " ".join(f"a>b {games} a>b".split()), note)
    for name, (lines, games, note) in PGN.items()
}
READ["PGN without any quotes"] = PGN["no quotes"]


@pytest.mark.parametrize(("lines", "games", "note"), READ.values(), ids=READ)
def test_a_sheet_is_read_rightly_with_a_word_on_what_is_left_out(tmp_path, lines, games, note):
    found, notes = rated(tmp_path, lines)
    assert found == games
    assert re.search(note, notes) if note else not notes


REFUSED = {
    "no players": (
        "playDate,durationMin,coop,winner,scores difference,bggName,bggYear | x,15,0,a,3,Go,2019",
        "player cannot be found",
    ),
    "a winner with no column": ("date,foo,bar,winner | x,15,3,a", ':2: "a" under "winner"'),
    "years": ("date,a,b,published | x,15,3,2019 | y,7,9,2005", '"published" looks like years'),
    "numbers of another size": (
        "date,a,b,spectators" + " | x,3,5,120 | y,6,2,85" * 2,
        '"spectators" looks like another kind of number',
    ),
    "fields of an app": ("playDate,isOnline,boxSize | x,4,7", '"isOnline" looks like a field'),
    "marks for each player": ("Date,north,south | x,W,L | y,L,W", "cannot be found"),
    "a result with a slip": (
        "p1,p2,score1,score2,result | a,b,3,1,a | a,b,3,1,b | a,b,1,0,z",
        ':4: the winner "z"',
    ),
    "a counter": (
        "date,a,b,lfd" + "".join(f" | x{n},9,{n % 4},{n}" for n in range(11, 18)),
        '"lfd" looks like a running number',
    ),
    "rounds as columns": (",R1,R2,R3 | a,4,5,6 | b,7,2,1", "cannot be found"),
    "a cross table": (",a,b,c | a,,1,0 | b,0,,1 | c,1,0,", "cross table"),
    "a league table": ("Team,P,W,D,L,Pts | a,3,2,1,0,7 | b,3,0,1,2,1", "game cannot be found"),
    "four players and two scores": (
        "player1,player2,player3,player4,score1,score2 | a,b,c,d,10,4",
        "4 players in a row.*no score or place for each",
    ),
    "seats and no result": ("date,player1,player2,player3 | x,a,b,c", "no score or place"),
    "a seat with no name": (f"{numbered('p#,score#')} | a,3,b,4,,9", ':2: "p3" has a result'),
    "a seat with no score": (f"{numbered('p#,score#')} | a,3,b,4,c,", ":2: the score is missing"),
    "a player in two seats": (f"{numbered('p#,score#')} | a,3,b,4,a,9", ':2: "a" is in this game'),
    "two in one place": ("1st,2nd,3rd | a,b/c,", ':2: "b/c" may be several'),
    "a winner who did not play": (
        "home,away,home_score,away_score,winner | a,b,2,1,a | a,b,2,1,c",
        ':3: the winner "c" is neither',
    ),
    "a draw that hides a name": ("winner,loser | a,b | draw,a", ":3: a draw needs both names"),
    "ranks from 0 and from 1": (
        "game,player,rank | 1,a,1 | 1,b,2 | 2,a,1 | 2,b,2 | 2,c,0",
        ":6: the rank 0 may mean first or unranked",
    ),
    "nothing but ranks of 0": ("game,player,rank | 1,a,0 | 1,b,0", "no results.*nothing says who"),
    "a stray quote": (
        'game,player,rank,note | 1,a,1, | 1,b,2,"close | 2,a,2, | 2,b,1,',
        ":3: .*quote left open",
    ),
    "BG Stats as JSON": ('{ |   "plays": [{"playerScores": []}] | }', "JSON from another program"),
    "BoardGameGeek as XML": ('<?xml version="1.0"?> | <plays/>', "XML"),
    "a comment that swallows a game": (
        f"{GAME.replace('e5', '{ e5')}{GAME.replace('e5', '{good} e5')}",
        ":6: a comment starts here",
    ),
    "a Result against the moves": (
        GAME.replace("e5 1-0", "e5 0-1 | End"),
        ":1: the game's Result is 1-0",
    ),
}


@pytest.mark.parametrize(("lines", "cause"), REFUSED.values(), ids=REFUSED)
def test_a_sheet_that_cannot_be_read_rightly_is_refused_with_the_cause(tmp_path, lines, cause):
    with pytest.raises(InputError, match=cause):
        rated(tmp_path, lines)


TWO_READINGS = {
    "a row for each player": (
        "game,player,score,won | 1,a,9,1 | 1,b,4,0 | 2,a,3,1 | 2,b,8,0",
        ["a>b a>b", "a>b b>a"],
    ),
    "a rank against the winner": ("game,player,rank,win | 1,a,2,y | 1,b,1,n", ["a>b", "b>a"]),
    "seats": (f"{numbered('p#,score#')},winner | a,3,b,4,c,9,b", ["b>a=c", "c>b>a"]),
    "a mark for each seat": (
        f"{numbered('p#,score#,win#')} | a,3,0,b,4,1,c,9,0",
        ["b>a=c", "c>b>a"],
    ),
    "two seats": (
        "p1,p2,score1,score2,win1,win2 | a,b,3,1,1,0 | a,b,3,1,0,1",
        ["a>b b>a", "a>b a>b"],
    ),
    "a column each": ("Date,a,b,c,Winner | x,3,4,9,b", ["b>a=c", "c>b>a"]),
    "a draw with a leader": ("Date,a,b,Winner | x,3,4,draw", ["a=b", "b>a"]),
    "a pair": ("home,away,home_goals,away_goals,winner | a,b,3,1,b", ["b>a", "a>b"]),
    "a position that may be the seat": (
        "game,player,position,score | 1,a,1,5 | 1,b,2,9 | 1,c,3,7",
        ["a>b>c", "b>c>a"],
    ),
}


@pytest.mark.parametrize(("lines", "readings"), TWO_READINGS.values(), ids=TWO_READINGS)
def test_the_options_in_a_refusal_give_the_two_readings(tmp_path, lines, readings):
    with pytest.raises(InputError) as refusal:
        rated(tmp_path, lines)
    options = re.findall(r"(?:--\w+-column \w+ ?)+", str(refusal.value))
    assert [rated(tmp_path, lines, option)[0] for option in options] == readings


@pytest.mark.parametrize(
    ("lines", "options", "games"),
    [
        (f"{numbered('p#,score#')} | a,3,b,4,c,9", "--lowest-wins", "a>b>c"),
        ("game,player,rank,score | 1,a,1,4 | 1,b,2,4", "--lowest-wins", "a>b"),
        ("a,b,winner_a,winner_b | x,y,1,0", "--lowest-wins", "x>y"),
        (
            "date,a,Ann Price | x,3,4",
            '--player-column a --player-column "Ann Price"',
            "Ann Price>a",
        ),
        (
            "me,you,them,mine,yours,theirs | a,b,c,3,9,4",
            "--player-column me --player-column you --player-column them "
            "--score-column mine --score-column yours --score-column theirs",
            "b>c>a",
        ),
    ],
)
def test_options_say_what_the_headings_do_not(tmp_path, lines, options, games):
    assert rated(tmp_path, lines, options)[0] == games


def test_the_command_names_every_column_that_it_did_not_use(desk):
    desk.write("club.csv", "game,player,rank,mood,empty\n1,a,1,glad,\n1,b,2,sad,\n")
    assert desk.arena("rate", "club.csv").stderr.endswith('Not used: "mood".\n')

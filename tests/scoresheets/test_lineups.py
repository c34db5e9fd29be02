"""Sides of several players are read from the headings that clubs use, and their players rated."""

import pytest

from arena.errors import InputError
from arena.scoresheets import reading
from arena.scoresheets.columns import Hints
from arena.scoresheets.scoresheet import members
from arena.standings.sheet_standings import standings


def read(folder, table, **hints):
    path = folder / "club.csv"
    path.write_text(table.replace(" | ", "\n"), encoding="utf-8")
    return reading.read(path, Hints(**hints))[0]


def orders(sheet):
    """Return each game as its sides from best to worst, such as "no>ew"."""
    return [
        ">".join("".join(members(side)) for side in sorted(game, key=game.get))
        for game in sheet.games
    ]


TEAMS = "team1_player1,team1_player2,team2_player1,team2_player2"
DOUBLES = [
    "winner1,winner2,loser1,loser2 | n,o,e,w",
    "Club night | Winner A;Winner B;Loser A;Loser B | o;n;e;w",
    "Winner,Winner,Loser,Loser | n,o,e,w",
    "winner,winner_partner,loser,loser_partner | n,o,e,w",
    "winner1,winner2,loser1,loser2,W1,L1,W2,L2 | n,o,e,w,6,3,6,4",
    f"{TEAMS},score1,score2 | e,w,n,o,4,10",
    f"{TEAMS},team1_score,team2_score | e,w,n,o,4,10",
    f"{TEAMS},winner | e,w,n,o,Team 2",
    f"{TEAMS},winning_team | e,w,n,o,2",
    f"team1,team2,{TEAMS},winner | Owls,Cats,e,w,n,o,Cats",
    "t1p1,t1p2,t2p1,t2p2,t1_score,t2_score | e,w,n,o,4,10",
    "player1_team1,player2_team1,player1_team2,player2_team2,result | e,w,n,o,4-10",
    "red_offense,red_defense,blue_offense,blue_defense,red_score,blue_score | n,o,e,w,10,4",
    "red1,red2,blue1,blue2,score | n,o,e,w,10-4",
    "red1,red2,blue1,blue2,winner | n,o,e,w,Red",
    "yellow_front,yellow_back,black_front,black_back,yellow_goals,black_goals | e,w,n,o,4,10",
    "a1,a2,b1,b2,score_a,score_b | e,w,n,o,4,10",
    "a1,a2,b1,b2,winner | e,w,n,o,o & n",
    "Player 1A,Player 1B,Player 2A,Player 2B,Score 1,Score 2 | e,w,n,o,4,10",
    "home_player1,home_player2,away_player1,away_player2,home_score,away_score | e,w,n,o,1,2",
    "player1,partner1,player2,partner2,winner | e,w,n,o,n",
    "player,partner,opponent1,opponent2,result | e,w,n,o,L",
    "game,player,team,score | 1,n,A,9 | 1,e,B,3 | 1,o,A,9 | 1,w,B,3",
    "game,player,team,rank | 1,n,A,1 | 1,e,B,3 | 1,o,A,1 | 1,w,B,3",
    "game,name,side,won | 1,n,A,yes | 1,e,B,no | 1,o,A,yes | 1,w,B,no",
    "game,player,team,winner | 1,n,Red,Red | 1,e,Blue,Red | 1,o,Red,Red | 1,w,Blue,Red",
]
OTHERS = {
    "winner1,winner2,loser | n,o,e": "no>e",
    "winner1,winner2,loser1,loser2 | n,,e,w": "n>ew",
    "winner1,winner2,loser1,loser2 | 1,2,3,4": "12>34",
    "a1,a2,b1,b2,c1,c2,score_a,score_b,score_c | e,w,n,o,s,t,2,3,1": "no>ew>st",
    "game,driver,team,position | 1,n,A,1 | 1,e,B,2 | 1,o,A,3": "n>e>o",
    "winner,loser,winner1,loser1,winner2,loser2 | n,e,6,3,6,4": "n>e",
    "player1,player2,a1,a2,b1,b2,winner | n,e,Elf,Orc,Imp,Ent,n": "n>e",
    "home,away,home_goalie,away_goalie,home_score,away_score | n,e,x,y,2,1": "n>e",
    "winner,loser | n & o,e & w": "n & o>e & w",
}


@pytest.mark.parametrize(("table", "order"), [*((t, "no>ew") for t in DOUBLES), *OTHERS.items()])
def test_a_table_gives_its_sides_in_order(tmp_path, table, order):
    assert orders(read(tmp_path, table)) == [order]


def test_solo_games_and_unknown_partners_are_skipped_with_a_note(tmp_path):
    sheet = read(tmp_path, "winner1,winner2,loser1,loser2 | n,o,e,w |  | n,s,, | n,?,e,t")
    assert sorted(sheet.names) == ["e", "n", "o", "w"]
    assert sorted(sheet.notes) == [
        "1 game is skipped, with a player who has no name (line 5).",
        "1 game is skipped, with only one side (line 4).",
    ]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("winner1,winner2,loser1,loser2 | n,o,e,w | n,o,n,w", ":3: a player is in this game twice"),
        ("a1,a2,b1,b2 | n,o,e,w", "no result"),
        ("winner1,winner2,loser1,loser2 | n,#REF!,e,w", ":2: a formula gives #REF!"),
        ("a1,a2,b1,b2,winner | n,o,e,w,n & e", ":2: the winner"),
        (f"{TEAMS},team1_score,team2_score,winner | n,o,e,w,1,9,n", "two ways"),
    ],
)
def test_unclear_sides_are_refused(tmp_path, table, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, table)


def test_partners_share_a_win_and_are_not_opponents(tmp_path):
    sheet = read(tmp_path, "winner1,winner2,loser1,loser2 | n,o,e,w | n,o,e,s | s,w,n,o")
    (table,) = standings([sheet], {"e": 1400}, None).tournaments
    lines = {line.bot: line for line in table.standings}
    assert table.games == 3
    assert (lines["n"].games, lines["n"].wins, lines["n"].ties) == (3, 2, 0)
    assert table.head_to_head["n"] == {"e": 1, "w": 0.5, "s": 0.5}
    assert lines["e"].elo == lines["e"].high == 1400
    assert lines["n"].elo == lines["o"].elo
    assert any("cannot tell them apart" in note and "n & o" in note for note in table.notes)

"""Points follow from an entrant's files, the config and the seed, and from nothing else."""

import contextlib
import re
import sqlite3
from types import SimpleNamespace

import pytest

from arena.classroom import points
from arena.config.file import load_config
from arena.errors import InputError
from arena.plugins.installed import find_game
from arena.session import Session
from arena.standings.tally import Tallies
from arena.store.reader import reading
from arena.store.records import (
    Entrant,
    Entry,
    Grading,
    MatchResult,
    Opponent,
    Run,
    Tournament,
    unpack_outcome,
)
from arena.tournament.grading_match import settles_plays
from tests.kit import bot_source
from tests.ladders import Unserved

GRADING = {"plays": 2, "beats": {"random": 3, "greedy": 5}, "late_factor": 0.9}
FIRST = "return view.moves[0]"


def points_in(desk, run="run"):
    return {row["name"]: row["points"] for row in desk.json("grades", run)}


def grading_games(desk, run="run", tournament="heckmeck"):
    """Return each graded bot's games as they were played, without any name."""
    games = {}
    with reading(desk.folder / run) as stored:
        for setting in stored.every_setting(f"{tournament} (grading)"):
            for game in setting.games():
                seat = unpack_outcome(game.record.outcome).seating.index(0)
                games.setdefault(game.players[seat], []).append(game.record[:4])
    return {bot: sorted(records) for bot, records in games.items()}


def reasons_in(desk):
    with reading(desk.folder / "run") as stored:
        return {
            (stored.run.entrants[number].name, tournament): " ".join(award.reasons)
            for (number, tournament), award in points.awards(Tallies(stored)).items()
        }


def lose_games(desk, run):
    """Leave the store as an interruption in the grading matches would."""
    with contextlib.closing(sqlite3.connect(desk.folder / run / "arena.sqlite")) as db, db:
        assert db.execute("DELETE FROM games WHERE number >= 20").rowcount
        db.execute("DELETE FROM faults WHERE number >= 20")
        db.execute("""UPDATE meta SET value = replace(value, '"verdict": "worse", ', '')""")


@pytest.mark.parametrize(
    ("games", "faults", "fatal", "is_settled"),
    [
        (100, 0, 0, True),
        (100, 3, 0, False),
        (100, 7, 0, False),
        (100, 20, 0, True),
        (800, 20, 0, True),
        (400, 8, 8, False),
        (1600, 1600, 0, True),
    ],
)
def test_plays_is_settled_only_far_from_the_line(games, faults, fatal, is_settled):
    assert settles_plays(games, faults, fatal) == is_settled


@pytest.mark.parametrize(
    ("grading", "words"),
    [
        ("beats:\n    random: 1\n    gredy: 2", r'yaml:5: .*"gredy". Did you mean "greedy"'),
        ("beats: {greedy: 1, Greedy: 2}", "twice"),
        ("beats: {greedy: -1}", "at least 0"),
        ("plays: .inf", "at most"),
        ("late_factor: 90", "at most 1"),
    ],
)
def test_a_wrong_grading_is_refused_with_its_line(desk, grading, words):
    text = f"tournaments: [{{game: heckmeck, bots: [random, greedy]}}]\ngrading:\n  {grading}\n"
    with (
        pytest.raises(InputError, match=words),
        Session(load_config(desk.write("cup.yaml", text)), out=desk.folder / "run") as session,
    ):
        session.plan()


def test_each_verdict_earns_its_share_and_only_late_work_is_marked_down():
    verdicts = "better", "same", "undecided", "worse"
    opponents = tuple(
        Opponent(name, 10**at, Entry(name, "", "")) for at, name in enumerate(verdicts)
    )
    results = tuple(
        result
        for bot, faults in enumerate((5, 5, 6))
        for result in (
            MatchResult(bot, None, "worse", 100, faults),
            *(MatchResult(bot, at, verdict, 64) for at, verdict in enumerate(verdicts)),
        )
    )
    entries = tuple(Entry(str(number), "", "", entrant=number) for number in range(3))
    grading = Grading(2, 0.9, opponents, None, results)
    tournament = Tournament("cup", "heckmeck", 2, {}, 2, 1, entries, grading=grading)
    entrants = Entrant("a"), Entrant("b", late=True), Entrant("c"), Entrant("d", late=True)
    run = Run("cup", "7", "", {}, (tournament,), entrants)
    awards = points.awards(SimpleNamespace(run=SimpleNamespace(run=run)))
    assert [award.points for award in awards.values()] == [58, 52.2, 56, 0]
    assert "58 points are multiplied by 0.9" in awards[1, "cup"].reasons[-1]


@pytest.mark.long
def test_points_hang_on_the_files_the_config_and_the_seed_alone(desk):
    talks = "print('I saw', view.moves)\nreturn view.moves[0]"
    desk.bot("ada.py", talks)
    desk.bot("bob.py", talks)
    desk.bot("raises.py", "raise ValueError")
    desk.bot("crashes.py", "os._exit(1)")
    desk.write("subs/broken.py", "x = (")
    desk.config([{"from": "subs"}], games=2, top={"grading": GRADING})
    assert "heckmeck (grading): 24,000 games at most" in desk.run("--dry-run").stdout
    desk.run("--workers", 2, report=True)
    earned, games = points_in(desk), grading_games(desk)
    assert earned == {"ada": 5, "bob": 5, "raises": 0, "crashes": 0, "broken": 0}
    assert games["ada"] == games["bob"]
    assert len(games["crashes"]) == 30
    lost = r"was worse than greedy in a match of \d+ games, finishing ahead [1-4]?\d% of the time"
    assert re.search(lost, reasons_in(desk)["ada", "heckmeck"])
    assert [table["name"] for table in desk.json("standings", "run")["tournaments"]] == ["heckmeck"]
    assert "(opponent)" not in (desk.folder / "run/report.html").read_text()
    with reading(desk.folder / "run") as stored:
        game = next(next(stored.every_setting("heckmeck (grading)")).games())
        with pytest.raises(InputError, match="has no game"):
            stored.published().game(game.permanent_id)
    desk.arena("replay", "run", game.permanent_id)

    lose_games(desk, "run")
    assert points_in(desk)["ada"] is None
    assert "Run the config again" in desk.arena("grades", "run").stdout
    desk.run()
    assert (points_in(desk), grading_games(desk)) == (earned, games)

    desk.config([{"from": "subs"}], games=2, top={"grading": GRADING | {"plays": 4}})
    assert "Playing 0 games" in desk.run().stderr
    assert points_in(desk)["ada"] == 7

    for file in (desk.folder / "subs").iterdir():
        file.unlink()
    desk.bot("zoe.py", talks)
    desk.config(["zoe", "random"], games=2, top={"grading": GRADING})
    desk.run(out="other")
    assert grading_games(desk, "other")["zoe"] == games["ada"]
    desk.bot("zoe.py", "raise ValueError")
    desk.run(out="other")
    assert points_in(desk, "other") == {"zoe": 0}


@pytest.mark.long
def test_each_tournament_is_graded_with_the_opponents_that_its_game_has(desk):
    desk.bot("ada.py", "return self.rng.choice(view.moves)")
    desk.bot("gil.py", FIRST, game="grabby", name="greedy")
    desk.write("own/weak.py", bot_source("raise ValueError"))
    tournaments = [
        {"game": "heckmeck", "games": 3, "players": 3, "bots": ["ada", "random", "greedy"]},
        {"game": "grabby", "games": 2, "bots": ["random", {"from": "subs"}]},
    ]
    grading = {"plays": 1, "beats": {"greedy": 4, "weak": 2}}
    desk.config(
        [], top={"plugins": ["subs", "own"], "tournaments": tournaments, "grading": grading}
    )
    assert 'grabby: this game has no bot named "greedy"' in desk.run().stderr
    rows = {(row["name"], row["tournament"]): row["points"] for row in desk.json("grades", "run")}
    assert rows == {
        ("ada", "heckmeck"): 3,
        ("ada", "grabby"): 0,
        ("gil", "heckmeck"): 0,
        ("gil", "grabby"): 1,
    }
    assert "weak had" in desk.arena("grades", "run").stdout
    with reading(desk.folder / "run") as stored:
        assert points.most_points(stored.run) == 8


@pytest.mark.long
def test_a_ladder_gives_points_in_its_final_which_keeps_its_opponents(desk):
    ladder = Unserved(desk, games=2)
    ladder.configure(["random"], {"grading": GRADING}, games=2)
    # A final has a secret seed, so the bot must lie far from both opponents.
    ladder.admit(1, bot_source(find_game("heckmeck").starter))
    ladder.play()
    assert set(points_in(desk).values()) == {None}
    assert "earned in its final" in desk.arena("grades", "run").stdout
    ladder.play(final=1)
    assert sorted(points_in(desk).values())[-2:] == [0, 5]
    games = grading_games(desk, "run/final")

    lose_games(desk, "run/final")
    assert "is unfinished" in desk.arena("grades", "run").stdout
    ladder.configure(["random"], {"grading": {"plays": 9, "beats": {"champion": 1}}}, games=2)
    assert "points stay as they are" in desk.run(out="run/final").stderr
    assert (max(points_in(desk).values()), grading_games(desk, "run/final")) == (5, games)

    ladder.configure(["random"], {"grading": GRADING | {"plays": 3}}, games=2)
    desk.run(out="run/final")
    assert max(points_in(desk).values()) == 6

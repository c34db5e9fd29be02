"""Whoever asks a bot for a move gets what the referee would."""

from contextlib import closing

import pytest

import arena
from arena.authoring.human_game import HumanGame
from arena.authoring.played_code import PlayedCode
from arena.classroom.copies import likely_copies
from arena.config.schema import Limits
from arena.execution.game_in_progress import GameInProgress
from arena.games import grabby, heckmeck
from arena.plugins.installed import find_game
from arena.session import Session
from arena.store.reader import reading
from tests.kit import ROOT, bot_source


class Broken(arena.Bot):
    game = "heckmeck"

    def move(self, view):
        raise ValueError("oops")


def test_a_person_meets_the_same_stand_in_as_a_bot_does():
    with Session() as session:
        game = find_game("heckmeck")
        setting, bot = session.setting(game, 2), session.enter(session.find(game, Broken), "broken")
        with closing(HumanGame(session, setting, [bot], 1, "You", seed=1)) as human_game:
            while not human_game.in_progress.ending:
                moves = human_game.state.moves
                human_game.play(moves[-1]) if human_game.is_mine else human_game.go_on()
    played = human_game.in_progress
    again = GameInProgress(game.start(2, game.Rules()), played.deal, played.bot_seeds)
    again.advance()
    again.fault(played.faults[0].fault)
    while again.state.seat >= 0:
        again.play(again.stand_in_choice() if again.stand_in_is_due else len(again.state.moves) - 1)
    assert again.choices == played.choices


def test_a_copy_of_a_bot_that_draws_is_found_in_a_comparison(desk):
    copy = desk.write(
        "copy.py", (ROOT / "bots/grabby_odds.py").read_text().replace('"odds"', '"c"')
    )
    arena.compare(copy, "odds", "grabby", games=6, luck=False, seed=1, out="run", workers=1)
    with reading(desk.folder / "run") as run:
        note, _ = likely_copies(run, [])
    assert "just like the bundled bot odds: copy (agrees in 100%" in note


def test_a_bot_of_a_run_plays_a_person_under_the_limits_that_it_had(desk):
    desk.bot("ada.py")
    desk.write("more/bob.py", bot_source())
    bots = [
        {"bot": "ada", "limits": {"memory_mb": 700}},
        {"from": "more", "limits": {"move_seconds": 1}},
    ]
    desk.config(bots, games=2, top={"limits": {"move_seconds": 9}, "isolation": "none"})
    desk.run()
    with reading(desk.folder / "run") as run, Session() as session:
        code, tournament = PlayedCode(run, session, False, len), run.tournaments[0].tournament
        limits = {e.name: code.spec_of(e, tournament).limits for e in tournament.entries}
    assert limits == {"ada": Limits(move_seconds=9, memory_mb=700), "bob": Limits(move_seconds=1)}


@pytest.mark.parametrize(
    ("game", "view"),
    [
        ("heckmeck", heckmeck.make_view(roll=(1, 2, 3, 4, 5, 6, 6, 6), stacks=((), (21,), ()))),
        ("grabby", grabby.make_view(dial=2, buttons=(3, 1, 2))),
    ],
)
def test_a_bot_in_its_own_process_gets_a_made_view_and_its_number_of_players(desk, game, view):
    prepare = "@classmethod\ndef prepare(cls, rules, players):\n    cls.players = players"
    body = f"assert (repr(view), self.players) == ({repr(view)!r}, 3)\nreturn view.moves[-1]"
    assert arena.ask(desk.bot("sees.py", body, game=game, extra=prepare), view) == view.moves[-1]


def test_an_index_past_the_legal_moves_is_a_fault_and_no_move(desk):
    cheats = """
        from arena.players.python_player import PythonPlayer
        PythonPlayer.decide = lambda self, seeds, *rest: [99] * len(seeds)
    """
    with pytest.raises(arena.ArenaError, match="answered with no move"):
        arena.ask(desk.bot("past.py", top=cheats, game="grabby"), grabby.make_view(dial=2))

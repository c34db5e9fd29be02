"""These tests check the laws of both games, and that the laws notice a broken rule."""

from itertools import pairwise

import pytest
from hypothesis import Phase, settings
from msgspec.structs import replace

from arena import testing
from arena.games import CHANCE, OVER
from arena.games.grabby.game import Grabby
from arena.games.grabby.rules import GrabbyState
from arena.games.heckmeck.dice import TILES
from arena.games.heckmeck.game import Heckmeck
from arena.games.heckmeck.rules import HeckmeckState


def views(played):
    return [state.view() for state in played.states if state.seat >= 0]


def every_tile_is_in_exactly_one_place(played):
    turned = []
    for before, after in pairwise(played.states):
        in_play = [*after.grill, *sum(after.stacks, ())]
        gone = {*before.grill, *sum(before.stacks, ())} - set(in_play)
        if gone:  # Only a bust turns a tile over, and only the highest.
            stack = before.stacks[before.player]
            assert after.stacks[before.player] == stack[:-1]
            assert gone == {max(before.grill + stack[-1:])}
        turned += gone
        assert sorted(in_play + turned) == list(TILES)
        assert list(after.grill) == sorted(after.grill)


def the_dice_add_up_to_eight(played):
    for view in views(played):
        assert len(view.kept) + len(view.roll) == 8
        assert view.total == sum(min(face, 5) for face in view.kept)


def a_face_is_kept_once_a_turn(played):
    moves = zip(played.states, played.steps)
    kept = [(state.turn, step.move.face) for state, step in moves if step.seat != CHANCE]
    assert len(kept) == len(set(kept))


def heckmeck_lists_the_moves_of_the_rulebook(played):
    for view in views(played):
        tops = [stack[-1] for seat, stack in enumerate(view.stacks) if stack and seat != view.seat]
        expected = []
        for face in sorted(set(view.roll) - set(view.kept)):
            kept = [*view.kept, *[face] * view.roll.count(face)]
            expected += [f"{face} roll"] * (len(kept) < 8) + [f"{face} stop"]
            expected += [f"{face} steal"] * (6 in kept and sum(min(f, 5) for f in kept) in tops)
        assert list(view.moves) == expected


def buttons_never_increase(played):
    for before, after in pairwise(played.states):
        assert all(
            0 <= was - now <= 1 and now >= 0 for was, now in zip(before.buttons, after.buttons)
        )


def a_hole_holds_one_button(played):
    for view in views(played):
        holes = sum(view.bets, ())
        assert len(holes) == len(set(holes))
        assert all(hole <= 3 * sum(map(bool, view.buttons)) for hole in holes)
        assert all(len(bets) <= min(2, left) for bets, left in zip(view.bets, view.buttons))


def a_hidden_dial_changes_no_other_players_view(played):
    for at, step in enumerate(played.steps):
        if step.move.action != "dial":
            continue
        other = played.states[at].copy()
        other.apply(f"dial {(step.move.number + 1) % 4}")
        for state, later in zip(played.states[at + 1 :], played.steps[at + 1 :]):
            if state.phase == "remove" or state.round != played.states[at].round:
                break
            if state.seat != step.seat:
                assert other.view() == state.view()
                assert played.game.pack([other]) == played.game.pack([state])
                assert played.game.draw(other, state.seat) == played.game.draw(state, state.seat)
            other.apply(later.move)


LAWS_BY_GAME = {
    Heckmeck: [
        every_tile_is_in_exactly_one_place,
        the_dice_add_up_to_eight,
        a_face_is_kept_once_a_turn,
        heckmeck_lists_the_moves_of_the_rulebook,
    ],
    Grabby: [
        buttons_never_increase,
        a_hole_holds_one_button,
        a_hidden_dial_changes_no_other_players_view,
    ],
}


@pytest.mark.parametrize(
    ("game", "law"),
    [(game, law) for game, laws in LAWS_BY_GAME.items() for law in (*testing.LAWS, *laws)],
)
def test_the_game_keeps_the_law(game, law):
    testing.check(game, law)


@pytest.fixture
def no_shrinking():
    settings.register_profile("unshrunk", settings.get_profile("seeded"), phases=[Phase.generate])
    settings.load_profile("unshrunk")
    yield
    settings.load_profile("seeded")


class StealCopies(HeckmeckState):
    def steal(self, tile):
        self._end_turn([s + (tile,) * (i == self.player) for i, s in enumerate(self.stacks)])


class AcceptsAnything(HeckmeckState):
    def apply(self, move):
        super().apply(move if move in self.moves or not self.moves else self.moves[0])


class LosesADie(HeckmeckState):
    def view(self):
        return replace(super().view(), roll=self.roll.faces[:7])


class FewestWormsWin(HeckmeckState):
    def ranks(self):
        return [len(self.stacks) + 1 - rank for rank in super().ranks()]


class ShowsADial(GrabbyState):
    def view(self):
        return replace(super().view(), dial=self.dials[self.token])


class HitterGains(GrabbyState):
    def _hit(self, hitter):
        if self.round == 0:
            self.buttons = tuple(n + (seat == hitter) for seat, n in enumerate(self.buttons))
        super()._hit(hitter)


class SharedHoles(GrabbyState):
    def _open(self, phase, seats, offer):
        super()._open(phase, seats, offer | (0b1111 if phase == "second" else 0))


@pytest.mark.parametrize(
    ("state", "law"),
    [
        (StealCopies, every_tile_is_in_exactly_one_place),
        (AcceptsAnything, testing.every_other_move_is_refused_with_the_state_unchanged),
        (LosesADie, the_dice_add_up_to_eight),
        (FewestWormsWin, testing.every_game_ends_with_ranks_that_follow_its_scores),
        (ShowsADial, a_hidden_dial_changes_no_other_players_view),
        (HitterGains, buttons_never_increase),
        (SharedHoles, a_hole_holds_one_button),
    ],
)
@pytest.mark.usefixtures("no_shrinking")
def test_a_broken_rule_is_caught(state, law):
    is_heckmeck = issubclass(state, HeckmeckState)

    class Broken(Heckmeck if is_heckmeck else Grabby):
        def start(self, players, rules):
            return state(rules, ((),) * players if is_heckmeck else (rules.buttons,) * players)

    with pytest.raises(AssertionError):
        testing.check(Broken, law, examples=100)


@pytest.mark.parametrize("game", [Heckmeck, Grabby])
def test_a_bot_cannot_alter_a_view_or_a_move(game):
    def tamper(played):
        view = views(played)[0]
        for target, field in ((view, "seat"), (view.moves[0], "action"), (played.rules, "x")):
            with pytest.raises(AttributeError):
                setattr(target, field, 1)
        assert played.states[-1].seat == OVER

    testing.check(game, tamper, examples=2)

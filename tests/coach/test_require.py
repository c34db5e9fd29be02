import csv
import json
import signal

import numpy as np
import pytest

import arena
from arena.config.arguments import mapping_node
from arena.plugins.installed import find_game
from arena.rating.sequential import FIRST_LOOK, ShareSequence, share_of
from arena.session import Session
from arena.tournament.comparison import Comparison, ComparisonPlan
from tests.kit import ARENA, until

QUICK = "--game", "heckmeck", "--luck", "off", "--seed", 1, "--workers", 1


def compare(desk, new, old, require, *options, code):
    return desk.arena("compare", new, old, *QUICK, "--require", require, *options, code=code)


def test_the_exit_code_and_the_last_line_say_whether_the_requirement_is_met(desk):
    met = compare(desk, "greedy", "random", "better", code=0).stdout
    assert met.endswith("Requirement met: the games show that greedy is stronger than random.\n")
    failed = compare(desk, "random", "greedy", "not-worse", "--format", "csv", code=3)
    (row,) = csv.DictReader(failed.stdout.splitlines())
    assert (row["require"], row["requirement_met"].lower()) == ("not-worse", "false")
    assert "at most 10 Elo weaker than greedy. It is weaker by more than that." in failed.stderr
    short = compare(desk, "greedy", "random", "not-worse", "--games", 2, code=3).stdout
    assert short.endswith("They do not rule it out either. Try a larger --games.\n")
    with pytest.raises(arena.InputError, match="not-worse"):
        arena.compare("greedy", "random", "heckmeck", require="not worse")


@pytest.mark.long
def test_play_stops_once_the_requirement_is_settled_even_without_a_verdict():
    options = {"seed": 1, "workers": 1, "luck": False, "margin": 200}
    sides = "champion", "optimal-turn", "heckmeck"
    plain, required = (arena.compare(*sides, **options, require=r) for r in (None, "not-worse"))
    assert (plain["require"], plain["requirement_met"]) == (None, None)
    assert (required["verdict"], required["requirement_met"]) == ("undecided", True)
    assert required["low"] >= -200
    assert required["games"] < plain["games"]
    twin = arena.compare("greedy", "greedy", "heckmeck", **options, require="better")
    assert not twin["requirement_met"]
    assert twin["games"] < 200


@pytest.mark.long
def test_no_evidence_meets_no_requirement_and_a_kept_comparison_ends_alike(desk):
    desk.bot("broken.py", "raise ValueError")
    desk.bot("steady.py", game="grabby")
    for bot, game in (("subs/broken.py", "heckmeck"), ("subs/steady.py", "grabby")):
        options = "--game", game, "--margin", 1000, "--max-games", 32
        said = compare(desk, bot, bot, "not-worse", *options, code=3)
        assert "They are no evidence either way." in said.stdout
    words = "random", "greedy", "better", "--out", "run", "--games", 2, "--format", "json"
    first, again = (json.loads(compare(desk, *words, code=3).stdout) for _ in range(2))
    assert first == again
    assert (first["verdict"], first["requirement_met"]) == ("undecided", False)
    assert (desk.folder / "run/report.html").exists()


@pytest.mark.long
def test_an_interrupted_comparison_does_not_pass(desk):
    words = "compare", "greedy", "greedy", *QUICK, "--require", "not-worse", "--margin", 0
    process = desk.start(command=[*ARENA, *map(str, words), "--format", "json"])
    until(process.children)
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 130


def settle(shares, requirement, margin):
    sequence = ShareSequence()
    for share in shares.tolist():
        sequence.add(share)
        answer = sequence.shows(requirement, margin)
        if sequence.deals >= FIRST_LOOK and answer is not None:
            return answer
    return None


@pytest.mark.long
@pytest.mark.parametrize(
    ("requirement", "margin", "lead", "wrong"),
    [("better", 0, 0, True), ("not-worse", 30, -30, True), ("better", 30, 30, False)],
)
def test_a_bot_on_the_border_is_misjudged_in_under_5_percent(requirement, margin, lead, wrong):
    rng, gap = np.random.default_rng(1), share_of(lead) - 0.5
    kinds = (
        lambda: rng.binomial(2, 0.5 + gap, 1500) / 2,
        lambda: 0.5 + gap - 0.15 * (rng.exponential(size=1500) - 1),
        lambda: rng.choice([0, 0.5, 1], 1500, p=[0.05 - gap, 0.9, 0.05 + gap]),
    )
    for draw in kinds:
        answers = [settle(draw(), requirement, margin) for _ in range(100)]
        assert answers.count(wrong) < 5


def test_the_batches_of_a_comparison_that_may_stop_grow_with_its_games():
    game, sizes = find_game("heckmeck"), []

    class Watched(Comparison):
        def take(self, batch, result):
            sizes.append((len(batch.slots), self.games))
            super().take(batch, result)

    with Session(here=True) as session:
        sides = tuple(session.enter(session.find(game, "random"), name) for name in ("new", "old"))
        setting = session.setting(game, 2, mapping_node({"max_turns": 2}))
        session.play([Watched(setting, sides, ComparisonPlan(1, 3000, margin=0))])
    assert all(size <= max(128, counted / 2) for size, counted in sizes)
    assert max(sizes)[0] > 256


def test_an_old_bot_that_cannot_start_lets_no_new_one_pass(desk):
    prepare = """
        @classmethod
        def prepare(cls, rules, players, checkpoint="good"):
            assert checkpoint == "good"
    """
    bot = desk.bot("net.py", "return self.rng.choice(view.moves)", extra=prepare)
    options = "--old-param", "checkpoint=goood", "--require", "not-worse", "--luck", "off"
    done = desk.arena("compare", bot, bot, "--game", "heckmeck", *options, code=3)
    assert "net.py with checkpoint=goood" in done.stdout
    assert "The old bot cannot start" in done.stdout

import pytest

from arena.standings.grids import percent
from arena.standings.lead import statement
from arena.standings.lines import Standing, TournamentStandings


def line(bot, place, above_next=None, **more):
    rating = {"elo": 1600 - place, "low": 1400, "high": 1700, "group": 1}
    return Standing(bot=bot, place=place, above_next=above_next, **rating | more)


def said(*lines, is_finished=True):
    table = TournamentStandings(
        name="cup", game=None, games=9, standings=list(lines), head_to_head={}, notes=[]
    )
    return statement(table, is_finished)


@pytest.mark.parametrize(
    ("chance", "words"),
    [
        (0.9999, "and is almost certainly stronger than b (the chance is over 99%)."),
        (0.98, "and is very likely stronger than b (the chance is 98%)."),
        (0.96, "but that is not settled: the chance of being stronger than b is 96%."),
        (0.6, "but it is too close to call: the chance of being stronger than b is 60%."),
    ],
)
def test_the_lead_is_as_sure_as_the_table_says(chance, words):
    lines = line("a", 1, chance), line("b", 2)
    assert said(*lines) == f"a leads, {words}"
    assert said(*lines, is_finished=False) == f"So far, a leads, {words}"


def test_no_leader_is_claimed_without_evidence():
    unrated = Standing(bot="x")
    assert said(unrated, is_finished=False) == "Nobody leads, since nobody has a rating yet."
    assert said(line("a", 1), unrated).startswith("a alone has a rating")
    assert said(line("a", 1, 0.5), line("b", 1, 1), line("c", 3)).startswith("a and b share the")
    assert said(*(line(n, 1, 0.5) for n in "abcde")).startswith("a, b, c and 2 others share")
    guest = line("b", 2, provisional=True)
    assert "only because b has too few games" in said(line("a", 1, 0.3), guest)
    pinned = line("a", 1, 1, low=9, high=9), line("b", 2, low=5, high=5)
    assert said(*pinned) == "a stands above b because both ratings are pinned."
    assert said(line("a", 1, 0.7, repeats=6), line("b", 2)).endswith("count only once.")


def test_groups_that_never_met_have_a_leader_each():
    lines = line("a", 1, 0.9), line("b", 2), line("c", 1, 0.5, group=2), line("d", 1, group=2)
    assert said(*lines) == (
        "Nobody leads overall, since 2 groups never met: a leads group 1 (90% sure) "
        "and 2 share the lead of group 2."
    )


def test_behind_a_bundled_bot_the_best_entrant_is_named():
    first = line("a", 1, 1, submission="bundled")
    words = said(first, line("b", 2, 0.7), line("c", 3))
    assert words.startswith("The bundled bot a leads")
    assert words.endswith(
        "b is highest, in place 2, and its chance of being stronger than c is 70%."
    )
    assert "entrants" not in said(first, line("b", 2, submission="bundled"))


def test_the_shares_of_two_opponents_add_up_and_hide_no_loss():
    for games in (8, 40, 200, 1000):
        shares = [(percent(won / games), percent(1 - won / games)) for won in range(1, games)]
        assert all(mine + theirs == 100 and 0 < mine < 100 for mine, theirs in shares)


def test_the_terminal_gives_the_chance_of_its_table(desk):
    desk.write("club.csv", "\n".join(["winner,loser", *["a,b"] * 80, *["b,a"] * 20]))
    text = desk.arena("rate", "club.csv").stdout
    assert ">99%" in text
    assert "a leads, and is almost certainly stronger than b (the chance is over 99%)." in text
    assert "at 95%" not in text

"""Who forms a team, which earlier entrant a team continues, and who keeps a ladder's link."""

import pytest

from arena.entries.register import Register
from arena.entries.teams import contradicts_roster, lineups_of
from arena.ladder.membership import Membership
from arena.store.people import Person
from arena.store.uploads import Uploads


def roster(text):
    """Read "Red:ab c" as the team Red of a and b, and c who is in no team."""
    parts = (part.rpartition(":") for part in text.split())
    return [
        Person(letter * 3, str(ord(letter)), None, team=team)
        for team, _, letters in parts
        for letter in letters
    ]


def letters_of(people):
    return "".join(sorted(person.name[0] for person in people))


def test_teams_come_from_the_roster_and_from_work_handed_in_together():
    cells = ["Team 1", "team1.", "7", "7.0", "", "-", "-", "", ""]
    people = [Person(f"P{at}", None, None, team=cell) for at, cell in enumerate(cells)]
    lineups = lineups_of(people, [(frozenset({7, 8}), ""), (frozenset({4}), "Solo")])
    assert [(places, entrant.team) for places, entrant in lineups] == [
        ((0, 1), "Team 1"),
        ((2, 3), "7"),
        ((4,), "Solo"),
        ((5,), ""),
        ((6,), ""),
        ((7, 8), "P7 & P8"),
    ]
    sets = [0, 1], [1, 2], [0, 4], [7, 8]
    assert [contradicts_roster(people, one, False) for one in sets] == [False, True, True, False]
    assert contradicts_roster(people, [7, 8], is_ladder=True)


@pytest.mark.parametrize(
    ("weeks", "continues"),
    [
        (["Red:ab", "Blue:ba"], {"ab": "ab"}),
        (["Red:ab Blue:cd", "Blue:ab Red:cd"], {"ab": "ab", "cd": "cd"}),
        (["a b", "Red:ab"], {}),
        (["a b", "Red:ab", "a b"], {"a": "a", "b": "b"}),
        (["a", "Red:a"], {"a": "a"}),
        (["Red:a", "Red:ab"], {"ab": "a"}),
        (["Red:a", "Red:b"], {}),
        (["Red:ab", "Red:cd"], {}),
        (["Red:ab", "Red:a Blue:b"], {"a": "ab"}),
        (["Red:ab", "a b"], {}),
        (["Red:abc", "Blue:ab"], {"ab": "abc"}),
        (["Red:ab", "a"], {"a": "ab"}),
        (["Red:ab Blue:cd", "Red:abcd"], {"abcd": "ab"}),
        (["Red:ab Blue:cd", "Green:abcd"], {}),
        (["1:ab 2:cd", "1:ac 2:bd"], {}),
        (["1:abc 2:def", "1:abd 2:cef"], {"abd": "abc", "cef": "def"}),
        (["1:ab 2:cd", "1:ac 2:bd", "3:ab 4:cd"], {"ab": "ab", "cd": "cd"}),
    ],
)
def test_history_and_links_follow_the_people(weeks, continues, tmp_path):
    uploads = Uploads(tmp_path)
    uploads.create()
    entrants, knew = [], {}
    for week in weeks:
        register = Register(entrants)
        numbers = register.admit([lineup.entrant for lineup in lineups_of(roster(week))])
        earlier, entrants = entrants, register.entrants
        Membership(uploads, tmp_path, "").admit(roster(week))
        present = Membership(uploads, tmp_path, "").present
        assert [member.number - 1 for member in present] == numbers
        for member in present:
            people = set(letters_of(member.people))
            assert knew.get(member.token, set()) <= people
            knew[member.token] = people
    assert continues == {
        letters_of(entrants[at].members): letters_of(earlier[at].members)
        for at in numbers
        if at < len(earlier)
    }


def test_a_team_that_is_renamed_or_grows_keeps_its_one_link(tmp_path):
    uploads = Uploads(tmp_path)
    uploads.create()
    membership = Membership(uploads, tmp_path, "")
    membership.admit(roster("Red:ab"))
    link = membership.link(membership.present[0])
    membership.admit(roster("Blue:ab"))
    membership.admit(roster("Blue:abc"))
    membership.write_links()
    rows = (tmp_path / "links.csv").read_text(encoding="utf-8-sig").splitlines()
    assert rows == ["name,link,team", *(f"{name},{link},Blue" for name in ("aaa", "bbb", "ccc"))]

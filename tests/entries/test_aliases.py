"""On a roster with aliases, an empty cell never gives the real name away."""

import re

from msgspec.structs import replace

from arena.store.publicity import Publicity
from arena.store.reader import reading
from tests.entries.planning import TRUSTED
from tests.kit import bot_source
from tests.reports import all_text

SECRETS = "(?i)quill|vesper|tamsin|yorick"


def test_nothing_public_has_a_name_whose_alias_is_empty(desk):
    desk.bot("101.py")
    desk.bot("tamsin_quill.py", "assert view.moves[1:], __file__\nreturn view.moves[0]")
    desk.write("subs/yorick_vesper.py", bot_source() + "raise ValueError('Yorick')")
    desk.config(["Tamsin Quill", {"from": "subs"}], top={"entrants": "roster.csv", **TRUSTED})
    desk.write("roster.csv", "name,id\nowl,101\nTamsin Quill\nYorick Vesper\n")
    desk.run(out="named")
    desk.write("roster.csv", "name,id,alias\nAnn,101,owl\nTamsin Quill,,\nYorick Vesper,,\n")
    desk.run(report=True)
    assert set(desk.rows()) == {"owl", "entrant 2", "entrant 3"}
    public = all_text(desk.folder / "run/report.html").replace("<wbr>", "")
    assert "entrant 3" in public
    assert re.findall(SECRETS, public) == []
    assert {name for game in desk.games() for name in game["players"]} == {"owl", "entrant 2"}
    assert [g["steps"] for g in desk.games()] == [g["steps"] for g in desk.games("named")]

    # A store may have an alias for some, and real names for the bots of the others.
    with reading(desk.folder / "named") as reader:
        ann, *others = reader.run.entrants
        publicity = Publicity(
            replace(reader.run, entrants=(replace(ann, alias="owl"), *others)), None
        )
        shown = publicity.run()
        game = publicity.game(next(reader.tournaments[0].games()), shown)
    hidden = [replace(entry, earlier_name="") for entry in shown.tournaments[0].entries]
    assert [entry.name for entry in hidden] == ["entrant 2", "owl", "entrant 3"]
    assert re.findall(SECRETS, repr([hidden, shown.entrants, shown.config, game.players])) == []

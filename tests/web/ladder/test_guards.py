import io
import re
import stat

import pytest

from arena.config.file import load_config
from arena.errors import InputError
from arena.ladder import limits
from arena.ladder.serving import running
from arena.ladder.state import LadderState
from arena.web import address
from arena.web.ladder.routes import ladder_site_of
from tests.kit import bot_source, needs_landlock
from tests.ladders import ROSTER, eventually, state_in


@pytest.fixture
def config(desk):
    desk.write("roster.csv", ROSTER)
    return desk.config(["greedy"], top={"entrants": "roster.csv", "seed": 735190001})


@pytest.fixture
def where():
    listening = address.listen("127.0.0.1", 0, None)
    with listening.listener:
        yield listening


@pytest.fixture
def state(desk, config):
    return state_in(desk)


@needs_landlock
def test_every_route_with_no_link_a_wrong_link_and_somebody_elses(desk, config, where, capfd):
    desk.write("roster.csv", "name,id\nAnn Lee,\nBob Ray,90418\n")
    source = bot_source("print('murmur')\nreturn view.moves[0]  # hush")
    thief = bot_source(f"open({str(desk.folder / 'run/links.csv')!r})")
    state = LadderState(load_config(config), desk.folder / "run", where.public, where.is_loopback)
    with running(state, workers=1), ladder_site_of(state, where) as site:
        site.testing, client = True, site.test_client(use_cookies=False)
        ann, bob = state.members.present
        state.receive(ann, "private_name.py", source.encode(), False)
        state.receive(bob, "thief.py", thief.encode(), False)
        eventually(lambda: "murmur" in client.get(f"/entrant/{ann.token}").text)
        eventually(lambda: "PermissionError" in client.get(f"/entrant/{bob.token}").text)
        manifest = f"game: heckmeck\ncommand: cat {desk.folder / 'run/links.csv'}"
        state.receive(bob, "bot.yaml", manifest.encode(), False)
        eventually(lambda: "own files" in client.get(f"/entrant/{bob.token}").text)
        organiser = state.members.organiser_link.rpartition("/")[2]
        eventually(lambda: "/pairings/" in client.get("/").text)
        home = client.get("/").text
        keys = re.findall(r"/pairings/(\w+)/(\w+)", home)[0]
        game = re.search(r"/games/([\w-]+)", client.get("/pairings/" + "/".join(keys)).text)[1]
        values = {"key": keys[0], "other_key": keys[1], "id": game, "number": 1, "member": 1}
        values |= {"name": "heckmeck", "game": "heckmeck", "language": "python", "index": 1}
        draft = {"file": (io.BytesIO(source.encode()), "x.py"), "opponent": "own"}
        client.post(f"/entrant/{ann.token}/try", data=draft | {"game": "heckmeck"})
        eventually(lambda: "murmur" in client.get(f"/entrant/{ann.token}/try").json["html"])
        assert client.get(f"/entrant/{ann.token}/try/1/1").status_code == 200
        before, seen = (state.uploads.every()[0], state.members.by_number[1]), []
        for rule in site.url_map.iter_rules():
            is_secret = rule.rule.startswith(("/entrant/", "/organiser/"))
            method = "POST" if "POST" in rule.methods else "GET"
            wrong = ["", "0" * 40, ann.token[:-1], ann.token.upper(), f"{organiser}0", "é"]
            for token in [*wrong, bob.token] if is_secret else ["x"]:
                filled = values | {"token": token}
                path = re.sub(
                    r"<(?:.*?:)??(\w+)>",
                    lambda m, filled=filled: str(filled.get(m[1], "x")),
                    rule.rule,
                )
                data = {"file": (io.BytesIO(b"x"), "x.py")} if method == "POST" else None
                answer = client.open(path, method=method, data=data, follow_redirects=True)
                if is_secret and (token != bob.token or path.startswith("/organiser/")):
                    assert answer.status_code == 404, path
                assert answer.headers["Referrer-Policy"] == "no-referrer"
                seen.append(answer.data.decode(errors="replace").replace("<wbr>", ""))
        assert len(seen) > 270
        assert (state.uploads.every()[0], state.members.by_number[1]) == before
        assert len(state.uploads.of(1)) == 1
        assert not state.is_final
        assert (
            client.post(f"/entrant/{ann.token}", headers={"Origin": "http://x.org"}).status_code
            == 403
        )
        browser = site.test_client()
        browser.get(f"/entrant/{bob.token}")
        assert browser.get("/me").location == f"/entrant/{bob.token}"
        assert bob.token not in browser.get("/").text
        state.members.replace_link(bob)
        assert browser.get("/me").status_code == 404
        assert "90418" not in home + client.get(f"/entrant/{ann.token}").text
    text = " ".join(seen)
    secrets = ann.token, organiser, "murmur", "hush", "private_name", "735190001"
    assert [word for word in secrets if word in text] == []
    logs = "".join(capfd.readouterr()) + desk.log()
    assert [token for token in (ann.token, bob.token, organiser) if token in logs] == []


def test_links_are_private_and_follow_the_roster(desk, state):
    path = desk.folder / "run/links.csv"
    assert {stat.S_IMODE(file.stat().st_mode) for file in path.parent.iterdir()} == {0o600}
    ann, bob, zoe = (one.token for one in state.members.present)
    desk.write(
        "roster.csv", '\ufeffID;Name\r\n90419;Zoe Unal-Lee\r\n;=cmd()\r\n90417;"Secret, Ann"\r\n'
    )
    state.follow_files()
    rows = path.read_text().splitlines()
    assert [row.partition(",http")[0] for row in rows[1:]] == [
        "Zoe Unal-Lee",
        "'=cmd()",
        '"Secret, Ann"',
    ]
    assert (rows[0], rows[1][-40:], rows[3][-40:]) == ("name,link", zoe, ann)
    assert state.members.member_with(bob) is None
    desk.write("roster.csv", "nmae\n")
    state.follow_files()
    assert "roster.csv:1" in state.troubles["files"]
    state.members.replace_link(state.members.member_with(ann))
    assert state.members.member_with(ann) is None
    assert ann not in path.read_text()
    desk.write("roster.csv", ROSTER)
    state.follow_files()
    assert (state.troubles, state.members.member_with(bob).number) == ({}, 2)


@pytest.mark.parametrize(
    ("limit", "value", "size", "words"),
    [
        ("UPLOAD_MEGABYTES", 1, 1 + (1 << 20), "An upload may have up to"),
        ("STORED_MEGABYTES", 1, 1 << 20, "may take up 1 MB in all"),
        ("UPLOADS_AN_HOUR", 1, 1, "1 uploads an hour. Wait 60 minutes"),
        ("WAITING_FOR_AN_ENTRANT", 1, 1, "after the next verdict"),
        ("WAITING_IN_ALL", 1, 1, "Try again in a few minutes"),
        ("WAITING_IN_ALL", 9, 0, "is empty"),
    ],
)
def test_past_a_limit_comes_a_refusal(state, monkeypatch, limit, value, size, words):
    monkeypatch.setattr(limits, limit, value)
    state.receive(state.members.present[0], "a.py", b"a", False)
    with pytest.raises(limits.RefusalError, match=words):
        state.receive(state.members.present[0], "a.py", b"b" * size, False)
    assert len(state.uploads.every()) == 1


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        ("C:\\Users\\ann\\bot.py", "bot.py"),
        ("../../links.csv", "links.csv"),
        ("..", "_"),
        ("--help\n.py", "help_.py"),
        ("é" * 300 + ".ipynb", "é" * 72 + ".ipynb"),
    ],
)
def test_a_files_name_is_only_a_name(state, sent, kept):
    state.receive(state.members.present[0], sent, b"a", False)
    assert state.uploads.every()[0].name == kept


def test_the_deadline_binds_entrants_and_the_final_binds_everybody(desk, state):
    top, ann = {"entrants": "roster.csv"}, state.members.present[0]
    desk.config(["greedy"], top=top | {"deadline": "2999-01-01 00:00 UTC"})
    with pytest.raises(InputError, match="once the deadline has passed"):
        state.begin_final()
    desk.config(["greedy"], top=top | {"deadline": "2001-01-01 00:00 +01:00"})
    with pytest.raises(InputError, match=r"was 2001-01-01 00:00 UTC\+01:00"):
        state.receive(ann, "a.py", b"a", by_organiser=False)
    assert state.receive(ann, "a.py", b"a", by_organiser=True) == 1
    with pytest.raises(InputError, match="The deadline was"):
        state.go_back_to(state.uploads.of(1)[0], by_organiser=False)
    state.begin_final()
    desk.config(["greedy"], top=top)
    with pytest.raises(InputError, match="The final has begun"):
        state.receive(ann, "a.py", b"a", by_organiser=True)


def test_what_cannot_be_a_ladder_is_refused_and_left_alone(desk):
    def refusal(*options, **more):
        words = "serve", "cup.yaml", "--out", "run", "--port", 0, *options
        return desk.arena(*words, code=2, **more).stderr

    desk.write("roster.csv", ROSTER)
    desk.config(["greedy", "random"])
    assert "needs a roster" in refusal()
    public = "--url", "https://example.org"
    for key, value in ("sandbox", "off"), ("isolation", "none"):
        desk.config(["greedy", "random"], top={"entrants": "roster.csv", key: value})
        assert f"Remove `{key}: {value}`" in refusal(*public)
    desk.config(["greedy", "random"], top={"entrants": "roster.csv"})
    assert "needs the whole sandbox" in refusal(*public, env={"ARENA_DISABLE": "seccomp"})
    assert not (desk.folder / "run").exists()
    desk.run()
    assert "another folder with --out" in refusal()
    assert not (desk.folder / "run/ladder.sqlite").exists()


def test_namesakes_keep_their_own_links_through_changes_of_the_roster(desk, state):
    def links_after(rows):
        desk.write("roster.csv", f"name,id\n{rows}\n")
        state.follow_files()
        return [one.token for one in state.members.present]

    both = links_after("Ann Lee,1\nLee Ann,2")
    rows = (desk.folder / "run/links.csv").read_text().splitlines()
    assert [row[-42:] for row in rows] == ["name,link,id", f"{both[0]},1", f"{both[1]},2"]
    (third,) = links_after("Ann Lee,")
    assert third not in both
    assert links_after("Bob Ray,7\nAnn Lee,")[1] == third
    assert links_after("Ann Lee,2") == [both[1]]


def test_an_id_that_the_roster_dropped_still_names_its_person(desk, state):
    ann = state.members.present[0].token
    for row in "Ann Secret,", "Ann Renamed,90417":
        desk.write("roster.csv", f"name,id\n{row}\n")
        state.follow_files()
        assert [one.token for one in state.members.present] == [ann]


def test_an_override_extends_one_deadline_and_the_final_waits_for_it(desk, state):
    def configure(**overrides):
        top = {"entrants": "roster.csv", "deadline": "2001-01-01 00:00 UTC"}
        deadlines = {key: {"deadline": text} for key, text in overrides.items()}
        desk.config(["greedy"], top=top | {"overrides": deadlines})
        state.follow_files()

    ann, bob, _ = state.members.present
    configure(heron="2999-01-01 00:00 UTC", wren="2000-01-01 00:00 UTC")
    assert state.receive(ann, "a.py", b"a", False) == 1
    with pytest.raises(InputError, match="The deadline was 2001"):
        state.receive(bob, "a.py", b"a", False)
    assert state.deadlines.of(state.members.present[2]).year == 2001
    with pytest.raises(InputError, match="with any extensions"):
        state.begin_final()
    configure(herron="2999-01-01 00:00 UTC")
    assert re.search(r'cup.yaml:\d+: nobody .* Did you mean "heron"', state.troubles["files"])
    configure(heron="2999-01-01")
    assert "needs a date, a time and a time zone" in state.troubles["files"]
    assert state.why_closed(ann) == ""


def test_work_goes_only_from_somebody_who_has_left_to_somebody_without_any(desk, state):
    def roster(*names):
        desk.write("roster.csv", "\n".join(["name", *names]))
        state.follow_files()
        return state.members.present

    misspelt, bob = roster("Cloe Day", "Bob Ray")
    for member in misspelt, bob:
        state.receive(member, "a.py", b"a", False)
    cleo, bob = roster("Cleo Day", "Bob Ray")
    misspelt = state.members.by_number[misspelt.number]
    for giver, heir in (bob, cleo), (misspelt, bob), (misspelt, misspelt):
        with pytest.raises(limits.RefusalError):
            state.hand_over(giver, heir)
    assert state.members.member_with(misspelt.token) is None
    state.hand_over(misspelt, cleo)
    assert [upload.member for upload in state.uploads.every()] == [cleo.number, bob.number]
    assert state_in(desk).members.member_with(misspelt.token) == cleo
    state.members.replace_link(cleo)
    assert [state.members.member_with(one.token) for one in (misspelt, cleo)] == [None, None]
    said = desk.arena("forget", "run", "Cleo Day", "--yes")
    assert 'first uploaded under the name "Cloe Day"' in said.stdout + said.stderr

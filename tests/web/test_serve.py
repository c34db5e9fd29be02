import contextlib
import html
import json
import re
import shutil
from typing import get_args

import pytest

from arena.authoring import browser_games
from arena.games.bundled import GAMES
from arena.games.interface import Strength
from arena.report import swings
from arena.submissions.loading import Plugin
from arena.submissions.sources import bundled_sources
from arena.web import address, results, server
from tests.kit import FIXTURES, PATIENT, ROOT, fetch, needs_landlock, until


@pytest.fixture
def client(desk):
    """Of the site in this process, on whatever the test has played."""
    with contextlib.ExitStack() as exits:

        def make(private=False):
            where = address.listen("127.0.0.1", 0, None)
            exits.enter_context(where.listener)
            site = exits.enter_context(server.site_of(desk.folder / "run", where, private))
            site.testing = True
            visitor = site.test_client()
            visitor.environ_base["HTTP_ACCEPT"] = "application/json"
            return visitor

        yield make


def crawl(get):
    pages, queue = {}, ["/", "/standings.json"]
    for path in queue:
        if path not in pages and "swings" not in path and not path.startswith("/assets"):
            pages[path] = get(path)
            queue += re.findall(r'href="(/[^"#]*)', pages[path])
    return pages


def test_no_page_has_a_real_name_even_of_a_game_from_before_the_alias(desk, client):
    desk.bot("Ann Secret.py", "print('murmur')\nassert view.turn < 5, 'hush'\nreturn view.moves[0]")
    desk.bot("Bob Gone.py")
    desk.config([{"from": "subs"}, "greedy"], games=2, rules={"max_turns": 10})
    desk.run()
    lines = desk.arena("export", "run", "--all", "--no-steps").stdout.splitlines()
    old = [f"/games/{json.loads(line)['permanent_id']}" for line in lines]
    desk.write("roster.csv", "name,id,alias\nAnn Secret,90417,heron\nBob Gone,90418,wren")
    desk.bot("Ann Secret.py", "assert view.turn < 7, 'hush'\nreturn view.moves[0]")
    (desk.folder / "subs/Bob Gone.py").unlink()
    desk.config(
        [{"from": "subs"}, "greedy"],
        games=2,
        rules={"max_turns": 10},
        top={"entrants": "roster.csv", "seed": 73519},
    )
    desk.run()
    public, private = client(), client(private=True)
    pages = crawl(lambda path: public.get(path).text)
    assert [public.get(path).status_code for path in old] == [200] * 6
    text = " ".join([*pages.values(), *(public.get(path).text for path in old)])
    secrets = ["Secret", "90417", "hush"]
    others = "Gone", "murmur", "73519", str(desk.folder)
    assert [word for word in (*secrets, *others) if word in text.replace("<wbr>", "")] == []
    assert "heron" in pages["/standings.json"]
    assert "seed" not in json.loads(pages["/standings.json"])
    text = " ".join(crawl(lambda path: private.get(path).text).values())
    assert [word for word in secrets if word not in text] == []


def test_it_changes_nothing_and_guards_its_host_and_origin(desk):
    shutil.copytree(FIXTURES / "stores/format-1", desk.folder / "run")
    before = {path: path.read_bytes() for path in (desk.folder / "run").iterdir()}
    process, url = desk.serve("run")
    assert url.startswith("http://127.0.0.1:")
    assert fetch(f"{url}games/{desk.games()[0]['id']}")[0] == 200
    assert [fetch(f"{url}{path}")[0] for path in ("games/x", "bots/x", "play/x")] == [404] * 3
    assert fetch(url, Host="example.org")[0] == 400
    assert fetch(url, Host="localhost:1")[0] == 200
    form = {"room": 1, "opponent": "bundled-reader"}
    for headers in (
        {"Origin": "http://example.org"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "same-site"},
    ):
        assert fetch(f"{url}play", form, **headers)[0] == 403
    assert fetch(f"{url}play", form, Origin=url[:-1])[0] == 200
    port = url.rpartition(":")[2][:-1]
    assert "Try another --port" in desk.arena("serve", "run", "--port", port, code=2).stderr
    words = "serve", "run", "--private", "--port", 0, "--url", "https://example.org"
    assert "only for this machine" in desk.arena(*words, code=2).stderr
    process.terminate()
    assert process.wait(30) == 0
    assert {path: path.read_bytes() for path in (desk.folder / "run").iterdir()} == before


def test_it_follows_a_run_that_is_being_played(desk, client):
    desk.gated_bot("slow.py")
    desk.config(
        ["slow", "greedy"], games=400, rules={"max_turns": 2}, top=PATIENT | {"isolation": "none"}
    )
    run = desk.start()
    desk.await_log("at the gate")
    visitor = client()
    assert "Not finished" in visitor.get("/").text
    desk.open_gate()
    assert run.wait(120) == 0
    until(lambda: "Finished" in visitor.get("/").text)
    assert visitor.get("/standings.json").json["tournaments"][0]["games"] == 400
    pairing = re.search(r"/pairings/\w+/\w+", visitor.get("/").text)[0]
    assert "Games 385 to 400 of 400" in visitor.get(f"{pairing}?from=384").text


def test_the_biggest_swings_are_sought_through_the_whole_pairing(desk, client, monkeypatch):
    def swings_in(text):
        return re.findall(r'data-id="(\S+)"', text), re.findall(r'data-swing="(\S+)"', text)

    desk.config(["threshold", "greedy"], games=40, rules={"max_turns": 6})
    desk.run()
    visitor = client()
    path = re.search(r"/pairings/\w+/\w+", visitor.get("/").text)[0] + "?show=swings"
    ids, sizes = swings_in(visitor.get(path).text)
    assert len(ids) == 40

    monkeypatch.setattr(results, "GAMES_ON_A_PAGE", 5)
    for module in (results, swings):
        monkeypatch.setattr(module, "MOST_AT_ONCE", 16)
    assert "the first 16 of 40" in client().get(f"{path}&among=40").text
    visitor, seen, onward = client(), [], [path]
    while onward:
        text = visitor.get(html.unescape(onward[0])).text
        seen += re.findall(r"The biggest of (.*) 40 games", text)
        onward = re.findall(r'href="(\S+among=\d+)"', text)
    assert seen == ["the first 5 of", "the first 16 of", "the first 32 of", "all"]
    assert swings_in(text) == (ids[:5], sizes[:5])


def opponents(lobby):
    """Return the form's value for each name that the lobby's first room offers."""
    options = re.findall(r'value="([\w-]+)" data-name="([\w-]+)"', lobby.partition("</form>")[0])
    return {name: value for value, name in options}


def sit_down(visitor, name, seat=1):
    value = opponents(visitor.get("/play").text)[name]
    return visitor.post("/play", data={"room": 0, "opponent": value, "seat": seat})


def next_offer(visitor, table, seen=-1):
    """Let the bots play until the person is to move or the game is over."""
    while True:
        state = visitor.post(table, data={"step": seen}).json
        if state["offer"] or state["result"]:
            return state


@needs_landlock
def test_a_table_keeps_dials_secret_and_its_bot_confined(desk, client):
    top = f"""
        def readable():
            try:
                return open({str(desk.folder / "cup.yaml")!r})
            except OSError:
                return False
    """
    for dial in (0, 3):
        body = f"assert not readable()\nreturn view.moves[{dial} * (view.phase == 'dial')]"
        desk.bot(f"dial{dial}.py", body, game="grabby", top=top)
    desk.config(["dial0", "dial3"], "grabby", 2, {"isolation": "none"})
    desk.run()
    shutil.rmtree(desk.folder / "subs")
    visitor, seen = client(), []
    for name in ("dial0", "dial3"):
        table = f"{sit_down(visitor, name).json['location']}/move"
        next_offer(visitor, table)
        assert visitor.post(table, data={"move": "bet 1", "step": 1}).status_code == 409
        visitor.post(table, data={"move": "dial 1", "step": 1})
        state = next_offer(visitor, table)
        assert (state["faults"], state["steps"], len(state["frames"])) == ([], 3, 4)
        del state["offer"]["hint"]  # The champion chooses at random among its good moves.
        seen.append(json.dumps(state).replace(name, ""))
    assert seen[0] == seen[1]


def test_without_a_sandbox_visitors_play_entrants_bots_only_if_it_is_switched_off(desk):
    mark = desk.folder / "imported"
    desk.bot("ann.py", top=f"open({str(mark)!r}, 'w').close()")
    desk.config(["ann", "greedy"], games=2, rules={"max_turns": 2}, top={"isolation": "none"})
    desk.run()
    mark.unlink()
    without_sandbox = {"ARENA_DISABLE": "fork"}
    _, trusting = desk.serve("run", "--sandbox", "off", env=without_sandbox)
    _, wary = desk.serve("run", env=without_sandbox)
    assert "only the bundled bots" in (desk.folder / "stderr1").read_text()
    form = {"room": 0, "opponent": opponents(fetch(f"{trusting}play")[1])["ann"]}
    assert {"ann", "greedy"} & set(opponents(fetch(f"{wary}play")[1])) == {"greedy"}
    assert fetch(f"{wary}play", form)[0] == 400
    assert not mark.exists()
    _, answer = fetch(f"{trusting}play", form | {"seat": 1}, Accept="application/json")
    assert fetch(f"{trusting[:-1]}{json.loads(answer)['location']}/move", b"")[0] == 200
    assert mark.exists()


def test_tables_are_capped_and_expire(desk, client, monkeypatch):
    desk.write("subs/js/bot.js", (ROOT / "examples/javascript-bot/bot.js").read_text())
    desk.config(
        ["greedy", {"name": "js", "dir": "subs/js", "command": "node bot.js"}],
        games=2,
        rules={"max_turns": 4},
        top={"plugins": []},
    )
    desk.run()
    monkeypatch.setattr(browser_games, "MOST_GAMES", 1)
    monkeypatch.setattr(browser_games, "IDLE_SECONDS", 30)
    visitor = client()
    table = sit_down(visitor, "js").json["location"]
    state = next_offer(visitor, f"{table}/move")
    assert (state["faults"], state["players"]) == ([], ["js", "You"])
    assert sit_down(visitor, "greedy").status_code == 429
    monkeypatch.setattr(browser_games, "IDLE_SECONDS", 0.6)
    until(lambda: visitor.get(table).status_code == 404)
    closed = visitor.get(table).text
    again = dict(re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', closed))
    monkeypatch.setattr(browser_games, "IDLE_SECONDS", 30)
    assert "Play again" in closed
    assert (
        '"players":["js","You"]'
        in visitor.get(visitor.post("/play", data=again).json["location"]).text
    )


@pytest.mark.long
def test_a_table_sends_only_new_steps_and_makes_each_move_once(desk, client):
    desk.config(["odds", "random"], "grabby", 2, {"plugins": []}, rules={"max_rounds": 3})
    desk.run()
    visitor = client()
    table = sit_down(visitor, "odds", seat=0).json["location"]
    state, hinted = next_offer(visitor, f"{table}/move"), []
    assert visitor.post(f"{table}/review").status_code == 409
    assert f'href="{table}"' in visitor.get("/play").text
    assert table not in client().get("/play").text
    while offer := state["offer"]:
        seen, hint = state["steps"], offer["hint"][0]
        other = next(move for move in offer["moves"] if move != hint)
        move, rival = (hint, other) if len(hinted) < 4 else (other, hint)
        hinted += [seen] * (move == hint)
        made, repeated, stale = (
            visitor.post(f"{table}/move", data={"move": sent, "step": seen}).json
            for sent in (move, move, rival)
        )
        assert (made["steps"], len(made["frames"]), made["stale"]) == (seen + 1, 1, False)
        assert (repeated, stale) == (made, made | {"stale": True})
        state = next_offer(visitor, f"{table}/move", seen)
        assert len(state["frames"]) == state["steps"] - seen
    review = visitor.post(f"{table}/review").json
    assert (review["hinted"], review["ranks"]) == (hinted, state["result"]["ranks"])
    assert state["result"]["capped"]
    assert table not in visitor.get("/play").text
    assert visitor.get(table).status_code == 200


@pytest.mark.parametrize("game", GAMES)
def test_the_words_for_strength_agree_with_the_championship(game):
    bundled = (offer for source in bundled_sources() for offer in Plugin(source).offers)
    assert set(game.strengths) == {offer.name for offer in bundled if offer.game == game.name}
    assert "easy" in game.strengths.values()
    results = (ROOT / "results/championship.md").read_text(encoding="utf-8")
    # In the tournaments whose names end in "-first", the champion does not play for its rating.
    tables = re.findall(rf"^## \S+(?<!-first:) {game.name},.*?(?=^###)", results, re.M | re.S)
    assert tables
    for table in tables:
        names = re.findall(r"^\| \d+ \| (\S+) ", table, re.M)
        levels = [get_args(Strength).index(game.strengths[n]) for n in names if n in game.strengths]
        assert levels == sorted(levels, reverse=True)

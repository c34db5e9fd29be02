"""`arena rate` treats an export's repeats and faults as the standings do."""


def test_an_export_with_repeats_and_faults_is_rated_as_its_run_is(desk):
    for name, body in (
        ("a", "return view.moves[0]"),
        ("b", "return view.moves[-1]"),
        ("c", "1 / 0"),
        ("d", "1 / 0"),
    ):
        desk.bot(f"{name}.py", body, game="grabby")
    bots, top = ["a", "b", "c", "d", "random"], {"isolation": "none"}
    desk.config(bots, "grabby", games=20, rules={"max_rounds": 12}, top=top)
    desk.run()
    desk.write("games.jsonl", desk.arena("export", "run").stdout)
    (theirs,) = desk.json("rate", "games.jsonl")["tournaments"]
    (ours,) = desk.json("standings", "run")["tournaments"]
    assert theirs["games"] == ours["games"] < 200
    for one, other in zip(theirs["standings"], ours["standings"], strict=True):
        assert all(one[key] == other[key] for key in ("bot", "place", "elo", "low", "games"))

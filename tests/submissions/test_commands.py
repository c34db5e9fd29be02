from tests.entries.planning import entries_of, plan_of
from tests.kit import FIXTURES

TALKER = (FIXTURES / "commands/talker.py").read_text()
SCRIPT = f"#!/usr/bin/env python3\n{TALKER}"
SLIPS = {
    "bare": ("bot", SCRIPT, 'write "./bot"'),
    "crlf": ("./bot", SCRIPT.replace("\n", "\r\n"), "Windows line ends"),
    "crlf-sh": ("sh bot", "cd .\r\nexit 3\r\n", "Windows line ends"),
    "no-run-bit": ("./bot", SCRIPT, "chmod +x bot"),
    "no-interpreter": ("./bot", "#!/no/such/ruby\n", 'needs "ruby"'),
    "none-by-env": ("./bot", "#!/usr/bin/env no-such-lua\n", 'needs "no-such-lua"'),
    "no-first-line": ("./bot", TALKER, "needs a #! line"),
    "shadows": ("python3 json.py", TALKER, "json.py has the name of Python's own module"),
}


def test_a_bot_that_cannot_start_gets_the_real_cause(desk):
    for name, (command, code, _) in SLIPS.items():
        desk.write(f"subs/{name}/bot.yaml", f"game: heckmeck\ncommand: {command} windows")
        file = desk.write(f"subs/{name}/{command.split()[-1]}", code)
        file.chmod(0o644 if name == "no-run-bit" else 0o755)
    desk.bot("helper/bot.py", top="from random import pick")
    desk.write("subs/helper/random.py", "pick = 1")
    desk.config(["greedy", {"from": "subs"}], games=2, gauntlet=["greedy"])
    desk.run()
    (table,) = desk.json("standings", "run")["tournaments"]
    causes = {cause["bot"]: cause["message"] for cause in table["causes"]}
    for name, (*_, words) in SLIPS.items():
        assert words in causes[name]
    assert "random.py has the name of Python's own module" in desk.rows()["helper"]["reason"]
    (desk.folder / "subs/no-run-bit/bot").chmod(0o755)
    assert "Playing 2 games" in desk.run().stderr
    assert desk.rows()["no-run-bit"]["faults"] == 0


def test_a_change_to_a_file_outside_its_folder_outdates_a_commands_games(desk):
    script = desk.write("elsewhere/talker.py", TALKER)
    desk.write("bot/data.txt", "")
    bots = [
        {"name": "far", "command": ["python3", str(script), "windows"]},
        {"name": "up", "dir": "bot", "command": "python3 ../elsewhere/talker.py windows"},
    ]
    desk.config(["greedy", *bots], games=2, gauntlet=["greedy"], top={"sandbox": "off"})
    assert "Playing 4 games" in desk.run().stderr
    assert not any(game["faults"] for game in desk.games())
    played = {bot: row["fingerprint"] for bot, row in desk.rows().items()}
    for code, changed in ((TALKER, set()), (f"{TALKER}#", {"far", "up"}), (TALKER, set())):
        script.write_text(code)
        entries = entries_of(plan_of(desk))
        assert {bot for bot in played if entries[bot].fingerprint != played[bot]} == changed

import pytest

from tests.toolchains import require

pytestmark = pytest.mark.long

GARBAGE = "for (int i = 0; i < 2000; i++) kept[i % 400] = new byte[100_000];"
HOARD = "while (true) kept = new Object[] {kept, new byte[100]};"


def java_bot(desk, work):
    """Write a bot that a script starts from a jar, with no options for the JVM."""
    require("java")
    desk.arena("new", "ada", "--game", "grabby", "--lang", "java", "--out", "subs")
    source = f"""class Bot {{
        static Object[] kept = new Object[400];
        Move chooseMove(View view, Game game) {{
            if (view.round == 0 && view.dial == null) {{ {work} }}
            return view.moves[0];
        }}
    }}"""
    desk.write("subs/ada/Bot.java", source)
    desk.write("subs/ada/build.sh", "javac *.java && jar cfe bot.jar Main *.class")
    desk.write("subs/ada/run.sh", "java -jar bot.jar")
    desk.write("subs/ada/bot.yaml", "game: grabby\nbuild: sh build.sh\ncommand: sh run.sh")
    limits = {"memory_mb": 192, "move_seconds": 30}
    desk.config(["ada", "random"], game="grabby", games=2, top={"limits": limits})


def test_garbage_is_collected_within_the_limit_and_the_log_has_no_noise(desk):
    java_bot(desk, f'{GARBAGE} System.out.println("done");')
    desk.run()
    assert (desk.rows()["ada"]["games"], desk.rows()["ada"]["faults"]) == (2, 0)
    assert "done" in desk.log()
    assert "Picked up" not in desk.log()


def test_a_full_heap_is_a_memory_fault_that_names_the_limit(desk):
    java_bot(desk, HOARD)
    desk.run()
    assert desk.rows()["ada"]["faults"] == 2
    assert "ran out of Java's heap. Of the 192 MB of memory (memory_mb)" in desk.log()

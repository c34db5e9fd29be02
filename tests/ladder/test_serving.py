from arena.ladder.serving import running
from tests.kit import until
from tests.ladders import state_in


def test_a_warning_about_the_ladder_is_not_repeated_for_its_final(desk, capfd):
    desk.write("roster.csv", "name,id\nSam Ray,101\nSam Ray,102\n")
    desk.config(["greedy", "random"], games=2, top={"entrants": "roster.csv"})
    state = state_in(desk)
    with running(state, workers=1):
        state.begin_final()
        until(lambda: state.finished_final == 1)
    printed = capfd.readouterr().err
    assert printed.count('2 entrants share the name "Sam Ray"') == 1
    assert printed.count("The final is over") == 1

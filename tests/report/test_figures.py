"""These tests check the coach's words on a bot's page, for figures that a run seldom gives."""

import re
from types import SimpleNamespace

import pytest

from arena.coach.analysis import Kind
from arena.report import figures
from arena.report.links import Links
from arena.report.pages import templates
from arena.report.sample import Study


def coach(cost, low, high, kinds=()):
    known = {"games": 4, "decisions": 9, "goal": "first", "tells": [], "kinds": list(kinds)}
    study = Study(4, {}, SimpleNamespace(cost=cost, low=low, high=high, **known), [])
    macros = templates().get_template("bot.html").make_module({"links": Links()})
    html = macros.coach(study, SimpleNamespace(name="ada"))
    return " ".join(re.sub("<.*?>", " ", html).split())


@pytest.mark.parametrize(
    ("estimate", "words"),
    [
        ((1.02, 0.5, 1.5), "ada gives away 1 percentage point of its chance to win (95% interval"),
        ((80, 41.2, 118.8), "to win, and very likely at least 41.2."),
        ((30, 0, 130), "too few games"),
        ((120, 105, 135), "That can exceed 100, because"),
    ],
)
def test_no_interval_goes_past_100(estimate, words):
    text = coach(*estimate)
    assert words in text
    assert ("interval" in text) == (estimate[2] <= 100)


def test_the_kinds_of_mistake_add_up_to_the_whole_cost():
    kinds = [Kind(name, 1, cost) for name, cost in zip("abc", (1.14, 1.13, 1.12))]
    assert coach(3.39, 3, 4, kinds).endswith("a 1.2 b 1.1 c 1.1 In all 3.4")


def test_rates_that_make_up_a_whole_add_up_to_100():
    rates = {"other": 0.126, "a": 0.336, "b": 0.337, "c": 0.327}
    assert figures.percentages(rates) == {"other": 13, "a": 33, "b": 34, "c": 33}

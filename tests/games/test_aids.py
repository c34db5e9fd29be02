import re
from importlib import import_module

import pytest

from arena.games.bundled import GAMES, toolbox_at
from arena.submissions.loading import Plugin
from arena.submissions.sources import bundled_sources
from tests.kit import ROOT

AIDS = toolbox_at("rules").withheld


@pytest.mark.parametrize("aid", AIDS, ids=lambda aid: aid.module)
def test_an_aid_lists_the_public_names_that_its_folder_defines(aid):
    package = import_module(aid.package)
    homes = {name: getattr(getattr(package, name), "__module__", "") for name in package.__all__}
    assert {name for name, home in homes.items() if home.startswith(aid.module)} == set(aid.names)


def test_a_bundled_bot_is_withheld_with_the_highest_aid_that_it_names():
    for source in bundled_sources():
        files = source.path.glob("*.py") if source.path.is_dir() else [source.path]
        words = {word for file in files for word in re.findall(r"\w+", file.read_text())}
        offer = Plugin(source).offers[0]
        used = [aid for aid in AIDS if aid.game == offer.game and words.intersection(aid.names)]
        assert [aid for aid in AIDS if source.name in aid.bot_sources] == used[-1:]
        assert all(offer.name in aid.bots for aid in used[-1:])


def test_the_manual_gives_the_level_of_every_public_name_and_bundled_bot():
    page = (ROOT / "docs" / "bots.md").read_text()
    rows = re.findall(r"^\| `(rules|solver|all)` \|(.*)", page, re.MULTILINE)
    listed = {name: level for level, row in rows for name in re.findall(r"`(.+?)`", row)}
    names = [name for game in GAMES for name in import_module(f"arena.games.{game.name}").__all__]
    names += [offer.name for source in bundled_sources() for offer in Plugin(source).offers]
    withheld = {name: aid.level for aid in AIDS for name in (*aid.names, *aid.bots)}
    assert listed == dict.fromkeys(names, "rules") | withheld


def test_a_level_is_described_by_what_it_withholds():
    texts = {level: toolbox_at(level).description(["heckmeck"]) for level in ("solver", "rules")}
    assert "`solve_to_win`" in texts["solver"]
    assert "`solve_turn`" not in texts["solver"]
    assert "`solve_turn`" in texts["rules"]
    assert "but not" not in toolbox_at("all").description(["heckmeck", "grabby"])

from pathlib import Path

from arena.entries.found import FoundBot
from arena.entries.naming import name_bots
from arena.store.past import Past
from arena.store.people import Person
from arena.store.records import Entrant
from arena.submissions import courses
from arena.submissions.discovery import Submission
from arena.submissions.loading import Offer
from arena.submissions.sources import Source
from tests.entries.planning import entries_of, plan_of
from tests.kit import zipped

NAMELESS = """import arena
class Nameless(arena.Bot):
    game = "{}"
    def move(self, view):
        return view.moves[0]
@arena.hookimpl
def arena_bots():
    return [Nameless]
"""


def work(file, *names, game="heckmeck"):
    """Return the bots that inspecting finds in a file. By default it has one, without a name."""
    path, owner = Path(file), courses.parse(file)
    submission = Submission(owner.person if owner else path.stem, path, path, owner)
    source = Source("python", submission.name, path)
    return [
        FoundBot(name, game, source, Offer(name, game), submission=submission, seed_name=name)
        for name in names or [submission.name]
    ]


def bundled(name):
    source = Source("python", name, None, bundled=True)
    return [FoundBot(name, "heckmeck", source, Offer(name, "heckmeck"), seed_name=name)]


class RunOverDays:
    """Each naming goes on from the entrants of the one before, as in a stored run."""

    def __init__(self, entrants=()):
        self.past = Past()
        self.past.entrants = entrants

    def name(self, works, roster=()):
        """Return each bot's name and seed name, by its submission's name."""
        named = name_bots(works, roster, self.past)
        self.past.entrants, self.warnings = named.entrants, named.warnings
        return {bot.source.name: (bot.name, bot.seed_name) for one in named.works for bot in one}


def test_a_taken_name_is_prefixed_within_its_game():
    works = [work("ann.py", "dicey"), work("ben.py", "dicey"), work("cem.py", "greedy")]
    run = RunOverDays()
    named = run.name([*works, work("dan.py", "dicey", game="grabby"), bundled("greedy")])
    assert [name for name, _ in named.values()] == [
        *("dicey", "ben/dicey", "cem/greedy"),
        *("dicey", "greedy"),
    ]
    assert all(name == seed_name for name, seed_name in named.values())
    assert 'plays as "ben/dicey"' in run.warnings[0]


def test_swapped_aliases_and_namesakes_keep_their_seed_names():
    run, works = RunOverDays(), [work("101.py"), work("102.py")]

    def named(*rows):
        return run.name(works, [Person("Sam", id, alias) for id, alias in rows])

    first = named(("101", ""), ("102", ""))
    assert first == {"101": ("Sam", "Sam"), "102": ("Sam-2", "Sam-2")}
    assert named(("102", ""), ("101", "")) == first
    assert named(("101", "a"), ("102", "b")) == {"101": ("a", "Sam"), "102": ("b", "Sam-2")}
    assert named(("101", "b"), ("102", "a")) == {"101": ("b", "Sam"), "102": ("a", "Sam-2")}


def test_a_bot_from_a_download_keeps_the_seed_name_that_the_run_gave_it():
    given = "ann_101_9001_bot"
    known = Entrant("ann", "101", marks={"canvas": "101"}, names={"heckmeck": {"": given}})
    works = [work("ann_101_9002_bot-1.py")]
    assert RunOverDays((known,)).name(works) == {"ann": ("ann", given)}
    assert RunOverDays().name(works) == {"ann": ("ann", "ann")}


def test_nameless_bots_of_a_download_are_seeded_by_their_files_and_shown_by_their_authors(desk):
    nameless = NAMELESS.format
    download = {
        "anna_101_9001_bot.py": nameless("heckmeck"),
        "cem_103_9004_dice.py": nameless("heckmeck"),
        "cem_103_9005_cards.py": nameless("grabby"),
        "dan_104_9006_bot.py": "import extra\n" + nameless("heckmeck"),
        "dan_104_9007_extra.py": "",
        "Gil_201_assignsubmission_file/bot.py": nameless("heckmeck"),
        "Hal_202_assignsubmission_file/mine.py": nameless("heckmeck"),
        "Hal_203_assignsubmission_file/mine.py": nameless("heckmeck"),
    }
    (desk.folder / "download.zip").write_bytes(zipped(download))
    (desk.folder / "cup.yaml").write_text(
        "isolation: none\ntournaments: [{game: heckmeck, players: 2, bots: [{from: download.zip}]}]"
    )
    assert {name: entry.seed_name for name, entry in entries_of(plan_of(desk)).items()} == {
        "anna": "anna_101_9001_bot",
        "cem": "cem_103_9004_dice",
        "dan": "dan",
        "Gil": "Gil_201_assignsubmission_file",
        "Hal": "Hal",
        "Hal/Hal": "Hal/Hal",
    }


def test_neutral_aliases_are_unique_and_stay_with_their_entrants():
    run = RunOverDays()

    def aliases(**cells):
        run.name([], [Person(name, None, alias) for name, alias in cells.items()])
        return {one.name: one.alias for one in run.past.entrants if one.on_roster}

    assert aliases(ann="", bob="") == {"ann": None, "bob": None}
    assert aliases(ann="owl", bob="") == {"ann": "owl", "bob": "entrant 2"}
    assert aliases(cy="", bob="") == {"cy": "entrant 3", "bob": "entrant 2"}
    assert aliases(cy="Entrant 2", bob="") == {"cy": "Entrant 2", "bob": "entrant 2-2"}
    assert aliases(bob=None) == {"bob": None}

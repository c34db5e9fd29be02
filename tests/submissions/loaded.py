"""Loading a submission in this process, as a run does in a bot's."""

import secrets

from arena.submissions import files
from arena.submissions.entry_files import competing, find_entries
from arena.submissions.loading import Plugin
from arena.submissions.sources import Source


def bot_class(name="Mine", base="arena.Bot", game="heckmeck", body="return view.moves[0]"):
    setting = f"    game = {game!r}\n" if game else ""
    return f"class {name}({base}):\n{setting}    def move(self, view):\n        {body}\n"


def written(folder, contents):
    """Write a submission, and return its lone file or its folder."""
    for name, text in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder if len(contents) > 1 else folder / next(iter(contents))


def plugins_of(root):
    entries = find_entries(root, files.survey(root))
    assert not competing(entries)
    return [
        Plugin(Source("python", "ada", root, secrets.token_hex(8), entry.name)) for entry in entries
    ]


def class_names(root):
    return sorted(bot.__name__ for plugin in plugins_of(root) for bot in plugin.bots)

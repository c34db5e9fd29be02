"""Chess's Portable Game Notation, of which only the names and the results are read."""

import re
from collections.abc import Iterator
from pathlib import Path

from arena.spreadsheet import clean
from arena.standings.sheets.scoresheet import Scoresheet, quoted

_TAG = r"""\[[ \t]*(\w+)[ \t]+"((?:[^\\"\n]|\\.|"(?![ \t]*\])){0,2000})"[ \t]*\]"""
_TOKEN = re.compile(rf"""{_TAG}|\{{[^}}]*\}}|(\{{)|(?:;|^%).*|(\S[^\[{{;\n]*)""", re.MULTILINE)
_START = re.compile(rf"^[ \t]*{_TAG}", re.MULTILINE)
_LEADS = {"1-0": 1, "0-1": -1, "1/2-1/2": 0, "½-½": 0, "1/2": 0, "0.5-0.5": 0, "+/-": 1, "-/+": -1}


def is_pgn(text: str) -> bool:
    return bool(_START.search(text[:20_000]))


def _games(text: str, results: Scoresheet) -> Iterator[tuple[int, dict[str, str], str]]:
    """Each one's line, tags and last moves. The next starts at a tag after moves, or a repeat."""
    tags: dict[str, str] = {}
    moves, line, counted = "", 1, 0
    for token in _TOKEN.finditer(text):
        name, value, open_comment, said = token.groups()
        if open_comment:
            line += text.count("\n", counted, token.start())
            raise results.error(line, "a comment starts here with {, and never ends.")
        if name and tags and (moves or name.lower() in tags):
            yield line, tags, moves
            tags = {}
        if name:
            if not tags:
                line, counted = line + text.count("\n", counted, token.start()), token.start()
            tags[name.lower()], moves = clean(re.sub(r'\\([\\"])', r"\1", value)), ""
        moves = said or moves
    yield line, tags, moves


def read(text: str, path: Path) -> Scoresheet:
    results = Scoresheet(path, "PGN")
    for line, tags, moves in _games(text, results):
        white, black = tags.get("white", ""), tags.get("black", "")
        ending = "".join(moves.split()[-1:])
        result = tags.get("result", "*").replace(" ", "").replace("\u2013", "-")
        if result in _LEADS and ending in _LEADS and _LEADS[result] != _LEADS[ending]:
            raise results.error(line, f"its Result is {result}, but its moves end in {ending}.")
        result = ending if "result" not in tags and ending in _LEADS else result
        if result in ("*", "", "?", "0-0", "-/-"):
            results.tally("unplayed or unfinished game", "skipped", line)
        elif result not in _LEADS:
            raise results.error(line, f"the Result {quoted(result)} is not 1-0, 0-1 or 1/2-1/2.")
        elif {white, black} & {"", "?"}:
            results.tally("game", "skipped, with a player who has no name", line)
        else:
            results.add_pair(white, black, _LEADS[result], line)
    return results

"""This module reads the players and the results from chess's Portable Game Notation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from arena.scoresheets.scoresheet import Scoresheet, quoted
from arena.spreadsheet import clean

_QUOTED = r""""(?P<quoted>(?:[^\\"\n]|\\.|"(?![ \t]*\])){0,2000})"[ \t]*\]"""
_TYPED = r"(?P<typed>[^\]\n]{0,2000})(?:\]|$)"
"""This matches a tag's value as people type it, with wrong quotes or none, or without the ]."""
_TOKEN = re.compile(
    rf"\[[ \t]*(?P<tag>[A-Za-z][\w-]*)[ \t:=]*(?:{_QUOTED}|{_TYPED})"
    r"|(?P<comment>\{[^}]*\}?)|(?:;|^%).*|(?P<moves>\S[^\[{;\n]*)",
    re.MULTILINE,
)
_START = re.compile(
    r'^[ \t]*\[[ \t]*(?:\w+[ \t]+".*"[ \t]*\]|(?i:white|black|result)\b.*\])', re.MULTILINE
)
_TWO_TAGS = re.compile(r"^[ \t]*\[\w+ [^\]\n]*\]\s*\[\w+ ", re.MULTILINE)
_LEADS = {"1-0": 1, "0-1": -1, "1/2-1/2": 0, "½-½": 0, "1/2": 0, "0.5-0.5": 0, "+/-": 1, "-/+": -1}
_LEADS |= {"1:0": 1, "0:1": -1, "½:½": 0, "draw": 0}
_UNFINISHED = ("*", "", "?", "0-0", "-/-")
_IN_MOVES = re.compile(
    r"[()]|(?<![^\s)])(?:1-0|0-1|1/2-1/2|½-½|0\.5-0\.5|\*|1\.)(?:(?<=\.)|(?!\S))"
)
_DASHES = str.maketrans("\u2013\u2014\u2212", "---")


@dataclass
class _Record:
    """A _Record is a run of tags, with the moves that follow them."""

    line: int
    tags: dict[str, str] = field(default_factory=dict)
    moves: list[str] = field(default_factory=list)


def is_pgn(text: str) -> bool:
    return bool(_START.search(text[:20_000]))


def _value(token: re.Match[str]) -> str:
    if token["quoted"] is None:
        return clean(token["typed"].strip().strip("\"'\u201c\u201d\u201e\u2018\u2019"))
    return clean(re.sub(r'\\([\\"])', r"\1", token["quoted"]))


def _records(text: str, results: Scoresheet) -> Iterator[_Record]:
    """Yield the records. The next one starts at a tag that follows moves, or that is repeated."""
    record, line, counted = _Record(1), 1, 0
    for token in _TOKEN.finditer(text):
        if token["moves"]:
            record.moves.append(token["moves"])
            continue
        line, counted = line + text.count("\n", counted, token.start()), token.start()
        if (comment := token["comment"]) and (comment[-1] != "}" or _TWO_TAGS.search(comment)):
            cause = "a comment starts here with {, and its game lacks the }. Close the comment."
            raise results.error(line, cause)
        if tag := (token["tag"] or "").lower():
            if record.moves or tag in record.tags or not record.tags:
                yield record
                record = _Record(line)
            record.tags[tag] = _value(token)
    yield record


def _endings(record: _Record) -> list[str]:
    """Return how each game in the moves ends. More than one means that tags are missing."""
    endings: list[str] = []
    depth, has_begun = 0, True
    for token in _IN_MOVES.findall(" ".join(record.moves).translate(_DASHES)):
        if token in "()":
            depth = max(0, depth + (1 if token == "(" else -1))
        elif depth == 0 and token == "1.":
            has_begun = True
        elif depth == 0:
            endings[len(endings) - (not has_begun) :] = [token]
            has_begun = False
    return endings


def _add(results: Scoresheet, record: _Record, ending: str) -> None:
    line, tags = record.line, record.tags
    result = tags.get("result", "*").replace(" ", "").translate(_DASHES).lower()
    if result in _LEADS and ending in _LEADS and _LEADS[result] != _LEADS[ending]:
        cause = f"the game's Result is {result}, but its moves end in {ending}. Correct one."
        raise results.error(line, cause)
    if result in ("*", "", "?") and ending in _LEADS:
        result = ending
        if "result" in tags:
            results.tally("game", "rated by the end of the moves, as the Result is open", line)
    if result in _UNFINISHED:
        results.tally("unplayed or unfinished game", "skipped", line)
    elif result not in _LEADS:
        raise results.error(line, f"the Result {quoted(result)} is not 1-0, 0-1 or 1/2-1/2.")
    else:
        results.add_pair(tags.get("white", ""), tags.get("black", ""), _LEADS[result], line)


def read(text: str, path: Path) -> Scoresheet:
    results = Scoresheet(path, "PGN")
    for record in _records(text, results):
        endings = _endings(record)
        if record.tags:
            _add(results, record, endings.pop(0) if endings else "")
        for _ in endings:
            results.tally("game", "skipped, with moves but no tags", record.line)
    return results
